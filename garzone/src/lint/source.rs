//! Judges the declarations that a reader has found in a file.

use std::cell::LazyCell;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashSet;

use super::cache::{Audited, FindingCache};
use super::context::{is_exempt, selector};
use super::coverage::Coverage;
use super::fallbacks;
use super::files::display;
use super::finding::{Finding, Fixes, Withheld};
use super::habits::Habits;
use super::idioms::{Idioms, color_tokens};
use super::lookalikes::{TokenLookalikes, misspelt_in_definition};
use super::own::OwnProperties;
use super::parallel::in_parallel;
use super::readers::language::Language;
use super::readers::reading::{COMPUTED, Reading, RuleId};
use super::readers::spelling::Access;
use super::safety::{FixContext, FixSafety, Source};
use super::syntax::is_plainly_valid;
use super::waiver::Waivers;
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::Reason;
use crate::guard::stored::{CheckMode, Found};
use crate::tokens::{Catalog, Token};

/// The findings in the text of a file that need not exist, such as one that an agent is about to write.
///
/// The extension of `filename` tells the language. It fails if lint does not read that language, if the text does not
/// parse, or if the catalog is empty.
///
/// ```
/// let qss = "QLabel { color: rgba(255, 0, 0, 128); spacing: 8 }";
/// let findings = garzone::lint::lint_source(qss, "dark.qss", &garzone::Catalog::seed())?;
/// assert_eq!((findings.len(), findings[0].reason), (1, garzone::Reason::RawColour));
/// # Ok::<(), garzone::Error>(())
/// ```
pub fn lint_source(text: &str, filename: impl AsRef<Path>, catalog: &Catalog) -> Result<Vec<Finding>> {
    let path = filename.as_ref();
    let check = |_: &()| {
        let source =
            Source { language: Language::named(path)?, path: Some(path), ..css_source(text, catalog) };
        Ok(check(source)?.findings)
    };
    let found: Result<Vec<Finding>> = in_parallel(&[()], &Cancel::new(), check)?.remove(0);
    let (mut findings, name) = (found.map_err(|error| error.at(path.display()))?, display(path).into());
    findings.iter_mut().for_each(|finding| finding.file = Some(Arc::clone(&name)));
    Ok(findings)
}

fn css_source<'a>(text: &'a str, catalog: &'a Catalog) -> Source<'a> {
    Source { text, language: Language::Css, path: None, catalog, external: None, disabled: &[] }
}

/// The findings in the text of a style sheet. Fails if the catalog is empty.
///
/// ```
/// let findings = garzone::lint::lint_css("a { color: #1c1b22; gap: 8px }", &garzone::Catalog::seed())?;
/// assert_eq!((findings.len(), findings[0].line, findings[0].column), (1, 1, 5));
/// assert_eq!(findings[0].fix.as_deref(), Some("var(--text-primary)"));
/// # Ok::<(), garzone::Error>(())
/// ```
pub fn lint_css(css: &str, catalog: &Catalog) -> Result<Vec<Finding>> {
    Ok(check(css_source(css, catalog))?.findings)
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
    Ok(check(css_source(css, catalog))?.fixed(css, fixes, std::iter::repeat(true)))
}

pub(super) fn require_tokens(catalog: &Catalog) -> Result<()> {
    if catalog.is_empty() {
        return Err(Error::new(ErrorKind::Config, "there are no tokens to check against"));
    }
    Ok(())
}

/// What a file holds that is off-token.
#[derive(Default)]
pub(super) struct CheckedSource {
    pub findings: Vec<Finding>,
    /// The bytes of each finding's value.
    spans: Vec<Range<usize>>,
    pub waived: usize,
    pub coverage: Coverage,
    /// Whether a colour passed only because the project regularly uses it so.
    pub follows_habit: bool,
}

/// The rule of the latest finding. It is read once for all the declarations within it.
struct RuleContext {
    rule: RuleId,
    selector: Arc<str>,
    is_exempt: bool,
    for_fix: Option<FixContext>,
}

/// What is wrong with a declaration.
enum Fault<'a> {
    Value(Rc<Audited>),
    /// Of the value with a raw colour in the place of the `var()` that holds it.
    BehindProperty(Rc<Audited>, &'a str),
    Definition(Box<Finding>),
}

pub(super) fn check(source: Source<'_>) -> Result<CheckedSource> {
    let Source { text, language, path, catalog, external, disabled } = source;
    require_tokens(catalog)?;
    let reading = Reading::new(text, path, catalog);
    #[cfg(feature = "lint-code")]
    let reading = reading.with_themes(external.map(|run| &run.tailwind));
    let reading = language.read(reading)?;
    let waivers = Waivers::of(&reading);
    let own = OwnProperties::of(&reading, &waivers);
    let lookalikes = LazyCell::new(|| TokenLookalikes::of(catalog, &own));
    let in_other_themes = LazyCell::new(|| catalog.ids_in_other_themes().collect::<HashSet<_>>());
    let is_token = |name: &str| catalog.property(name).is_some() || in_other_themes.contains(&name[2..]);
    let resolve = |name: &str| {
        if name == &COMPUTED["var(".len()..COMPUTED.len() - 1] {
            return Found::Own;
        }
        own.resolve(name, catalog).unwrap_or_else(|| {
            let found = match (lookalikes.claims(&name[2..]), catalog.options().strict) {
                (true, _) => Found::Nothing,
                (false, true) => Found::Foreign,
                // A script or a sheet that is out of sight may set it.
                (false, false) => return Found::Own,
            };
            if is_token(name) || external.is_some_and(|run| run.sets(name)) { Found::Own } else { found }
        })
    };
    let is_misspelt = |name: &str| !is_token(name) && matches!(resolve(name), Found::Nothing);
    let checks_definitions = !disabled.iter().any(|kind| kind == Reason::UnknownToken.as_str());
    let (safety, repeated) = (FixSafety::new(source), LazyCell::new(|| fallbacks::repeated(&reading)));

    let (idioms, mut checked) = (LazyCell::new(|| Idioms::of(&reading)), CheckedSource::default());
    // For the project's tokens and for a spelling's own, each with and without roles.
    let any_role =
        [disabled, &[Reason::WrongRole, Reason::PrimitiveToken].map(|reason| reason.to_string())].concat();
    let mut caches = [[disabled, &any_role]; 2].map(|pair| pair.map(FindingCache::without));
    let (mut latest, mut latest_span): (Option<RuleContext>, _) = (None, None);
    for (rule, declaration) in &reading.declarations {
        let (name, value, span) = (&declaration.name, &declaration.value, &declaration.span);
        let wider = reading.wider_catalog(declaration);
        let ([cache, of_any_role], catalog) =
            (&mut caches[usize::from(wider.is_some())], wider.unwrap_or(catalog));
        let mut audit = |value: &str| cache.declaration(name, value, catalog, CheckMode::Sheet(&resolve));
        let is_habit = || {
            let habits = || external.zip(path).and_then(|(run, file)| run.habits(file));
            let mut used =
                color_tokens(value, catalog).into_iter().filter(|token| Habits::may_allow(token, name));
            !catalog.options().strict
                && used.any(|token| habits().is_some_and(|habits| habits.allow(token, name)))
        };
        let mut in_any_role = || of_any_role.declaration(name, value, catalog, CheckMode::Sheet(&resolve));
        let audited = audit(value);
        let audited = match audited.as_ref().and_then(|audited| Some(audited.as_ref()?.reason())) {
            Some(Reason::WrongRole) if idioms.excuse(*rule, declaration) => in_any_role(),
            Some(Reason::WrongRole | Reason::PrimitiveToken) if is_habit() => {
                checked.follows_habit = true;
                in_any_role()
            }
            Some(Reason::OffScale) if idioms.sizes_icon(*rule, declaration) => Some(None),
            _ => audited,
        };
        checked.coverage.checked += usize::from(audited.is_some());
        let fault = match audited {
            Some(Some(audited)) => Some(Fault::Value(audited)),
            Some(None) => own.raw_use(value, &is_token).and_then(|raw| {
                let audited =
                    audit(&[&value[..raw.span.start], raw.color, &value[raw.span.end..]].concat())??;
                (audited.reason() == Reason::RawColour)
                    .then(|| Fault::BehindProperty(audited, &value[raw.span]))
            }),
            None if name.starts_with("--") && checks_definitions => {
                misspelt_in_definition(name, value, catalog, &is_misspelt)
                    .map(Box::new)
                    .map(Fault::Definition)
            }
            None => None,
        };
        let Some(fault) = fault else { continue };
        latest.take_if(|context| context.rule != *rule);
        let context = latest.get_or_insert_with(|| RuleContext {
            rule: *rule,
            selector: selector(&reading.full_path(*rule)),
            is_exempt: is_exempt(&reading.path(*rule)),
            for_fix: None,
        });
        if context.is_exempt || latest_span.replace(span) == Some(span) {
            continue;
        }
        if waivers.covers(&reading, declaration.at..span.end) {
            checked.waived += 1;
            continue;
        }
        let (spelling, written) = (declaration.spelling(), reading.written(declaration));
        let finding = match fault {
            Fault::Value(audited) => {
                // One more `var()` makes no browser treat the declaration otherwise.
                let needs_raw_value = LazyCell::new(|| {
                    !written.text.contains("var(")
                        && (!audited.is_well_formed
                            || !is_plainly_valid(name, value)
                            || repeated.contains(&span.start))
                });
                let check_fix = |token: &Token, raw: &str| {
                    let rule = context.for_fix.get_or_insert_with(|| safety.context(&reading.path(*rule)));
                    let access = spelling.access(written, token);
                    safety.check(token, raw, access, rule)?;
                    let has_var = access == Access::Property || catalog.deferred_css(token).is_some();
                    let is_fallback = has_var && (rule.lacks_variables || *needs_raw_value);
                    if is_fallback { Err(Withheld::Fallback) } else { Ok(()) }
                };
                match declaration.spelling.is_none() && declaration.replaced.is_empty() && audited.is_all_css
                {
                    true => audited.finding(check_fix),
                    false => audited.spelled(spelling, written, check_fix),
                }
            }
            Fault::BehindProperty(audited, reference) => audited.behind(reference, spelling, written),
            Fault::Definition(finding) => {
                let (key, value) = spelling.subject(written);
                Finding { key, value, ..*finding }
            }
        };
        let (line, column) = (reading.lines.line(declaration.at), reading.lines.column(declaration.at));
        checked.findings.push(Finding { line, column, selector: Some(context.selector.clone()), ..finding });
        checked.spans.push(span.clone());
    }
    #[cfg(feature = "lint-code")]
    reading.tailwind.check()?;
    checked.coverage.computed = reading.computed;
    reading.unread.iter().for_each(|(kind, count)| checked.coverage.add_unread(kind.clone(), *count));
    Ok(checked)
}

impl CheckedSource {
    /// The text with the fixes made of the findings that are `allowed`, and how many. No other byte changes.
    pub fn fixed(
        &self,
        text: &str,
        fixes: Fixes,
        allowed: impl IntoIterator<Item = bool>,
    ) -> (String, usize) {
        let (mut out, mut copied, mut count) = (String::with_capacity(text.len()), 0, 0);
        for ((finding, span), is_allowed) in self.findings.iter().zip(&self.spans).zip(allowed) {
            if let Some(fix) = finding.fixed_value(fixes).filter(|_| is_allowed && span.start >= copied) {
                out.extend([&text[copied..span.start], fix]);
                (copied, count) = (span.end, count + 1);
            }
        }
        (out + &text[copied..], count)
    }
}
