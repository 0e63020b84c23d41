//! Lints a style sheet.

use std::cell::LazyCell;
use std::ops::Range;

use foldhash::HashSet;

use super::families::Families;
use super::finding::Finding;
use super::judge::Judge;
use super::own::OwnProperties;
use super::scope::Scope;
use super::waiver::Waivers;
use crate::css::sheet::{Declaration, Item, walk};
use crate::error::{Error, ErrorKind, Result};
use crate::guard::stored::{CheckMode, Found};
use crate::tokens::{Catalog, Token};

/// The findings in the text of a style sheet. Fails if the catalog is empty.
///
/// ```
/// let findings = garzone::lint::lint_css("a { color: #1c1b22; gap: 8px }", &garzone::Catalog::seed())?;
/// assert_eq!((findings.len(), findings[0].line, findings[0].column), (1, 1, 5));
/// assert_eq!(findings[0].fix.as_deref(), Some("var(--text-primary)"));
/// # Ok::<(), garzone::Error>(())
/// ```
pub fn lint_css(css: &str, catalog: &Catalog) -> Result<Vec<Finding>> {
    check(css, catalog, &|_| false).map(Checked::into_findings)
}

/// The sheet with each raw value bound that exactly one token has, and how many declarations changed.
pub fn fix_css(css: &str, catalog: &Catalog) -> Result<(String, usize)> {
    Ok(check(css, catalog, &|_| false)?.fixed(css))
}

pub(super) fn require_tokens(catalog: &Catalog) -> Result<()> {
    if catalog.is_empty() {
        return Err(Error::new(ErrorKind::Config, "there are no tokens to check against"));
    }
    Ok(())
}

/// What a sheet holds that is off-token.
pub(super) struct Checked {
    /// Each with the bytes of its value.
    findings: Vec<(Finding, Range<usize>)>,
    pub waived: usize,
}

/// `is_set_elsewhere` tells whether another file sets a custom property.
pub(super) fn check(
    css: &str,
    catalog: &Catalog,
    is_set_elsewhere: &dyn Fn(&str) -> bool,
) -> Result<Checked> {
    require_tokens(catalog)?;
    let (mut own, mut waivers) = (OwnProperties::default(), Waivers::default());
    walk(css, |item| match item {
        Item::Comment(comment) => waivers.read(&comment),
        Item::Declaration(declaration) => own.read(&declaration, catalog),
        Item::AtRule(_) => {}
    })?;
    let families = LazyCell::new(|| Families::of(catalog, &own));
    let in_other_themes = LazyCell::new(|| catalog.ids_in_other_themes().collect::<HashSet<_>>());
    let resolve = |name: &str| {
        own.resolve(name, catalog).unwrap_or_else(|| {
            let id = &name[2..];
            let found = match (families.claims(id), catalog.options().strict) {
                (true, _) => Found::Nothing,
                (false, true) => Found::Foreign,
                // A script or a sheet that is out of sight may set it.
                (false, false) => return Found::Own,
            };
            if in_other_themes.contains(id) || is_set_elsewhere(name) { Found::Own } else { found }
        })
    };

    let (mut judge, mut checked) = (Judge::default(), Checked { findings: Vec::new(), waived: 0 });
    let mut scope = Scope::default();
    walk(css, |item| {
        let Item::Declaration(Declaration { path, name, value, span, line, column, .. }) = item else {
            return;
        };
        let may_bind = |token: &Token| !own.redefines(token);
        let Some(mut finding) = judge.judge(name, value, catalog, CheckMode::Sheet(&resolve), may_bind)
        else {
            return;
        };
        scope.enter(path, catalog);
        if scope.is_exempt {
            return;
        }
        if waivers.covers(line..=line + value.matches('\n').count() as u32) {
            checked.waived += 1;
            return;
        }
        finding.fix.take_if(|_| scope.is_other_theme);
        let (line, column, selector) = (line as usize, column as usize, Some(scope.selector.clone()));
        checked.findings.push((Finding { line, column, selector, ..finding }, span));
    })?;
    Ok(checked)
}

impl Checked {
    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.into_iter().map(|(finding, _)| finding).collect()
    }

    /// The sheet with each fix made and no other byte changed, and how many were made.
    pub fn fixed(&self, css: &str) -> (String, usize) {
        let (mut out, mut copied, mut count) = (String::with_capacity(css.len()), 0, 0);
        for (finding, span) in &self.findings {
            if let Some(fix) = &finding.fix {
                out.extend([&css[copied..span.start], fix]);
                (copied, count) = (span.end, count + 1);
            }
        }
        (out + &css[copied..], count)
    }
}
