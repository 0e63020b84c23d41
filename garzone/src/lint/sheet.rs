//! Judges the declarations that a reader has found in a file.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::cache::FindingCache;
use super::context::{has_theme_word, is_exempt, selector};
use super::definitions::{Definitions, SheetOwner, Site};
use super::external::ExternalProperties;
use super::fallbacks;
use super::finding::{Finding, Fixes, Withheld};
use super::lookalikes::TokenLookalikes;
use super::own::OwnProperties;
use super::reach::Reach;
use super::readers::language::Language;
use super::readers::reading::{COMPUTED, RuleId};
use super::readers::spelling::Access;
use super::syntax::is_plainly_valid;
use super::waiver::Waivers;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::stored::{CheckMode, Found};
use crate::tokens::{Catalog, Token, computes_alike};

/// The findings in the text of a style sheet. Fails if the catalog is empty.
///
/// ```
/// let findings = garzone::lint::lint_css("a { color: #1c1b22; gap: 8px }", &garzone::Catalog::seed())?;
/// assert_eq!((findings.len(), findings[0].line, findings[0].column), (1, 1, 5));
/// assert_eq!(findings[0].fix.as_deref(), Some("var(--text-primary)"));
/// # Ok::<(), garzone::Error>(())
/// ```
pub fn lint_css(css: &str, catalog: &Catalog) -> Result<Vec<Finding>> {
    Ok(check(css, Language::Css, catalog, None)?.findings)
}

/// The sheet with each raw value bound that exactly one token has, if that cannot change its look, and how many
/// declarations changed.
///
/// A token that does not come from a style sheet is taken to be defined on every element.
pub fn fix_css(css: &str, catalog: &Catalog) -> Result<(String, usize)> {
    fix_css_with(css, catalog, Fixes::Safe)
}

/// Like [`fix_css`], with a choice of the fixes to make.
pub fn fix_css_with(css: &str, catalog: &Catalog, fixes: Fixes) -> Result<(String, usize)> {
    Ok(check(css, Language::Css, catalog, None)?.fixed(css, fixes, std::iter::repeat(true)))
}

pub(super) fn require_tokens(catalog: &Catalog) -> Result<()> {
    if catalog.is_empty() {
        return Err(Error::new(ErrorKind::Config, "there are no tokens to check against"));
    }
    Ok(())
}

/// What a sheet holds that is off-token.
#[derive(Default)]
pub(super) struct CheckedSheet {
    pub findings: Vec<Finding>,
    /// The bytes of each finding's value.
    spans: Vec<Range<usize>>,
    pub waived: usize,
}

/// `run` has the other files of the run, and the sheet's own path, unless the sheet is only a text.
pub(super) fn check(
    text: &str,
    language: Language,
    catalog: &Catalog,
    run: Option<(&ExternalProperties<'_>, &Path)>,
) -> Result<CheckedSheet> {
    require_tokens(catalog)?;
    let reading = language.read(text, catalog)?;
    let (own, waivers) = (OwnProperties::of(&reading), Waivers::of(&reading));
    let lookalikes = LazyCell::new(|| TokenLookalikes::of(catalog, &own));
    let in_other_themes = LazyCell::new(|| catalog.ids_in_other_themes().collect::<HashSet<_>>());
    let resolve = |name: &str| {
        if name == &COMPUTED["var(".len()..COMPUTED.len() - 1] {
            return Found::Own;
        }
        own.resolve(name, catalog).unwrap_or_else(|| {
            let id = &name[2..];
            let found = match (lookalikes.claims(id), catalog.options().strict) {
                (true, _) => Found::Nothing,
                (false, true) => Found::Foreign,
                // A script or a sheet that is out of sight may set it.
                (false, false) => return Found::Own,
            };
            let is_set_elsewhere = || run.is_some_and(|(external, _)| external.sets(name));
            if in_other_themes.contains(id) || is_set_elsewhere() { Found::Own } else { found }
        })
    };

    let alone = LazyCell::new(|| {
        let mut definitions = Definitions::default();
        let read = definitions.read_token_sheets(catalog, 0);
        let read = read.and_then(|()| match language == Language::Css {
            true => definitions.read_sheet(text, &SheetOwner::default(), Some(catalog)),
            false => Ok(definitions.read_source(text)),
        });
        (definitions.resolve(), read.is_ok())
    });
    let owner = LazyCell::new(|| run.map(|(external, path)| external.owner_of(path)).unwrap_or_default());
    let repeated = LazyCell::new(|| fallbacks::repeated(&reading));
    let check_token = |token: &Token, raw: &str, access: Access, rule: &FixContext| {
        let varies = catalog.varies(token);
        // The page has a theme of which the token files say nothing.
        if varies == Ok(true) || rule.names_theme && catalog.themes().is_empty() {
            return Err(Withheld::Themed);
        }
        match access {
            Access::Property => {}
            Access::Unknown => return Err(Withheld::Undefined),
            Access::Direct if !computes_alike(raw, &token.value) => return Err(Withheld::Notation),
            Access::Direct => return varies.map(drop).map_err(|_| Withheld::Unread),
        }
        let (properties, is_complete) =
            run.map_or_else(|| (&alone.0, alone.1), |(external, _)| external.properties());
        let is_from_sheet = token.name.starts_with("--") && catalog.sheets().next().is_some();
        properties.check(token, raw, &rule.site, run.is_none() && !is_from_sheet)?;
        if is_complete && varies.is_ok() { Ok(()) } else { Err(Withheld::Unread) }
    };

    let (mut cache, mut checked) = (FindingCache::new(), CheckedSheet::default());
    let mut latest: Option<RuleContext> = None;
    for (rule, declaration) in &reading.declarations {
        let (name, value, span) = (&declaration.name, &declaration.value, &declaration.span);
        let Some(audited) = cache.declaration(name, value, catalog, CheckMode::Sheet(&resolve)) else {
            continue;
        };
        latest.take_if(|context| context.rule != *rule);
        let context = latest.get_or_insert_with(|| RuleContext {
            rule: *rule,
            selector: selector(&reading.full_path(*rule)),
            is_exempt: is_exempt(&reading.path(*rule)),
            for_fix: None,
        });
        if context.is_exempt || checked.spans.last() == Some(span) {
            continue;
        }
        let line = reading.lines.line(declaration.at);
        if waivers.covers(line..=reading.lines.line(span.end).max(line)) {
            checked.waived += 1;
            continue;
        }
        let (spelling, written) = (declaration.spelling(), reading.written(declaration));
        let needs_raw_value = LazyCell::new(|| {
            // One more `var()` makes no browser treat the declaration otherwise.
            !written.text.contains("var(")
                && (!audited.is_well_formed
                    || !is_plainly_valid(name, value)
                    || repeated.contains(&span.start))
        });
        let check_fix = |token: &Token, raw: &str| {
            let rule = context.for_fix.get_or_insert_with(|| FixContext::new(&reading.path(*rule), &owner));
            let access = spelling.access(written, token);
            check_token(token, raw, access, rule)?;
            let is_fallback = access == Access::Property && (rule.lacks_variables || *needs_raw_value);
            if is_fallback { Err(Withheld::Fallback) } else { Ok(()) }
        };
        let finding = match declaration.spelling.is_none() && declaration.replaced.is_empty() {
            true => audited.finding(check_fix),
            false => audited.spelled(spelling, written, check_fix),
        };
        let (column, selector) = (reading.lines.column(declaration.at), Some(context.selector.clone()));
        checked.findings.push(Finding { line, column, selector, ..finding });
        checked.spans.push(span.clone());
    }
    Ok(checked)
}

/// The rule of the latest finding. It is read once for all the declarations within it.
struct RuleContext {
    rule: RuleId,
    selector: Arc<str>,
    is_exempt: bool,
    for_fix: Option<FixContext>,
}

/// What the rules around a declaration mean for its fix.
struct FixContext {
    site: Site,
    names_theme: bool,
    lacks_variables: bool,
}

impl FixContext {
    fn new(path: &[&str], owner: &SheetOwner) -> Self {
        Self {
            site: Site { owner: owner.clone(), reach: Reach::of(path) },
            names_theme: path.iter().any(|head| !head.starts_with("@layer") && has_theme_word(head)),
            lacks_variables: fallbacks::lacks_variables(path),
        }
    }
}

impl CheckedSheet {
    /// The sheet with the fixes made of the findings that are `allowed`, and how many. No other byte changes.
    pub fn fixed(&self, css: &str, fixes: Fixes, allowed: impl IntoIterator<Item = bool>) -> (String, usize) {
        let (mut out, mut copied, mut count) = (String::with_capacity(css.len()), 0, 0);
        for ((finding, span), is_allowed) in self.findings.iter().zip(&self.spans).zip(allowed) {
            if let Some(fix) = finding.fixed_value(fixes).filter(|_| is_allowed && span.start >= copied) {
                out.extend([&css[copied..span.start], fix]);
                (copied, count) = (span.end, count + 1);
            }
        }
        (out + &css[copied..], count)
    }
}
