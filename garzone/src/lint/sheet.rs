//! Lints a style sheet.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::finding::Finding;
use super::judge::Judge;
use super::waiver::Waivers;
use crate::css::color::{parse_rgba, to_bytes};
use crate::css::sheet::{Declaration, Item, walk};
use crate::css::value::{Kind, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::guard::stored::{Found, Origin};
use crate::tokens::{Catalog, Role, Token};
use crate::tree::Text;

/// Within these, `name: value` describes a font or the like, and takes no `var()`.
const DESCRIPTOR_RULES: &[&str] =
    &["@font-", "@property", "@counter-style", "@color-profile", "@view-transition"];

/// Under a rule with one of these in it, tokens may hold other values than the catalog's.
const THEME_WORDS: &[&str] = &["dark", "light", "theme", "color-scheme", "color-mode", "contrast", "print"];

/// The findings in the text of a style sheet. Fails if the catalog is empty.
///
/// ```
/// let findings = garzone::lint::lint_css("a { color: #1c1b22; gap: 8px }", &garzone::Catalog::seed())?;
/// assert_eq!((findings.len(), findings[0].line, findings[0].column), (1, 1, 5));
/// assert_eq!(findings[0].fix.as_deref(), Some("var(--text-primary)"));
/// # Ok::<(), garzone::Error>(())
/// ```
pub fn lint_css(css: &str, catalog: &Catalog) -> Result<Vec<Finding>> {
    check(css, catalog).map(Checked::into_findings)
}

/// The sheet with each raw value bound that exactly one token has, and how many declarations changed.
pub fn fix_css(css: &str, catalog: &Catalog) -> Result<(String, usize)> {
    Ok(check(css, catalog)?.fixed(css))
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

pub(super) fn check(css: &str, catalog: &Catalog) -> Result<Checked> {
    require_tokens(catalog)?;
    let (mut own, mut waivers) = (OwnProperties::default(), Waivers::default());
    walk(css, |item| match item {
        Item::Comment(comment) => waivers.read(&comment),
        Item::Declaration(declaration) => own.read(&declaration, catalog),
    })?;
    let families = LazyCell::new(|| Families::of(catalog));
    let resolve = |name: &str| {
        let undefined = || if families.claims(&name[2..]) { Found::Nothing } else { Found::Foreign };
        own.resolve(name, catalog).unwrap_or_else(undefined)
    };

    let (mut judge, mut checked) = (Judge::default(), Checked { findings: Vec::new(), waived: 0 });
    let mut last_rule: (Vec<&str>, Arc<str>) = Default::default();
    walk(css, |item| {
        let Item::Declaration(Declaration { path, name, value, span, line, column, .. }) = item else {
            return;
        };
        let may_bind = |token: &Token| !own.redefines(token);
        let Some(mut finding) = judge.judge(name, value, catalog, Origin::Sheet(&resolve), may_bind) else {
            return;
        };
        if is_exempt(path) {
            return;
        }
        if waivers.covers(line..=line + value.matches('\n').count() as u32) {
            checked.waived += 1;
            return;
        }
        finding.fix.take_if(|_| is_other_theme(path, catalog));
        if last_rule.0 != path {
            last_rule = (path.to_vec(), selector(path));
        }
        let (line, column, selector) = (line as usize, column as usize, Some(last_rule.1.clone()));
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

/// The first words of a catalog's ids, after any that all of them share, such as `bs-`.
struct Families<'c> {
    prefix: &'c str,
    words: HashSet<&'c str>,
}

impl<'c> Families<'c> {
    fn of(catalog: &'c Catalog) -> Self {
        let ids = || catalog.tokens().iter().map(|token| token.id.as_str());
        let first = ids().next().and_then(|id| id.split_inclusive('-').next());
        let prefix = first.filter(|first| ids().all(|id| id.starts_with(first))).unwrap_or_default();
        Self { prefix, words: ids().filter_map(|id| id[prefix.len()..].split('-').next()).collect() }
    }

    /// Whether an id that names no token was meant to.
    fn claims(&self, id: &str) -> bool {
        id.strip_prefix(self.prefix)
            .and_then(|rest| rest.split('-').next())
            .is_some_and(|word| self.words.contains(word))
    }
}

fn selector(path: &[&str]) -> Arc<str> {
    const LONGEST: usize = 200;
    let heads = path.iter().map(|head| &head[..head.floor_char_boundary(LONGEST)]);
    heads.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").into()
}

fn is_exempt(path: &[&str]) -> bool {
    path.iter().filter(|head| head.starts_with('@')).any(|head| {
        let head = head.to_ascii_lowercase();
        // Where the user has chosen the colours, a page is meant to use system colours.
        let forces_colors =
            head.contains("forced-colors") && !head.contains("none") && !head.contains("not ");
        forces_colors
            || head.contains("-ms-high-contrast")
            || DESCRIPTOR_RULES.iter().any(|rule| head.starts_with(rule))
    })
}

fn is_other_theme(path: &[&str], catalog: &Catalog) -> bool {
    let own = catalog.options().theme.as_deref().map(str::to_ascii_lowercase);
    path.iter().map(|head| head.to_ascii_lowercase()).any(|head| {
        let has_word = |word: &str| {
            head.match_indices(word)
                .any(|(at, _)| !head[..at].ends_with(|before: char| before.is_ascii_alphabetic()))
        };
        let is_own = own.as_deref().is_some_and(has_word) && !head.contains("not");
        !is_own && THEME_WORDS.iter().any(|word| has_word(word))
    })
}

/// The custom properties that a sheet defines.
#[derive(Default)]
struct OwnProperties<'i>(HashMap<Text, Definition<'i>>);

#[derive(Default)]
struct Definition<'i> {
    /// Its value, if it is the same wherever it is defined.
    only_value: Option<&'i str>,
    /// Whether it gives a token of the catalog another value, outside the rules of a theme.
    overrides: bool,
}

impl<'i> OwnProperties<'i> {
    fn read(&mut self, declaration: &Declaration<'_, 'i>, catalog: &Catalog) {
        let Declaration { path, name, value, .. } = *declaration;
        if let Some(registered) = path.last().and_then(|head| head.strip_prefix("@property")) {
            self.0.entry(registered.trim().into()).or_default().only_value = None;
        }
        let Some(id) = name.strip_prefix("--") else { return };
        let definition =
            self.0.entry(name.into()).or_insert(Definition { only_value: Some(value), overrides: false });
        definition.only_value.take_if(|held| *held != value);
        if let Some(token) = catalog.get(id).filter(|_| !is_other_theme(path, catalog)) {
            let rem = catalog.options().rem;
            let px = Value::parse(value).parts().only().and_then(|part| part.px(rem));
            let is_root =
                path.last().is_some_and(|head| head.contains(":root") || head.starts_with("@theme"));
            definition.overrides |= match (parse_rgba(value), px) {
                (Some(rgba), _) => token.rgba.map(to_bytes) != Some(to_bytes(rgba)),
                (_, Some(_)) => token.px != px,
                _ => !is_root,
            };
        }
    }

    /// A property that is just another name for a token is held to that token's role.
    fn resolve<'c>(&self, name: &str, catalog: &'c Catalog) -> Option<Found<'c>> {
        const MOST_STEPS: usize = 16;
        let mut definition = self.0.get(name)?;
        for _ in 0..MOST_STEPS {
            let Some(value) = definition.only_value.filter(|value| value.len() < 200).map(Value::parse)
            else {
                break;
            };
            let Some(Kind::Var(target)) = value.parts().only().map(|part| part.kind) else { break };
            match (catalog.get(&target[2..]), self.0.get(&**target)) {
                // Giving a primitive a purpose is what a token's definition does.
                (Some(token), _) if !token.roles.contains(Role::Primitive) => {
                    return Some(Found::Token(token));
                }
                (None, Some(next)) => definition = next,
                _ => break,
            }
        }
        Some(Found::Own)
    }

    fn redefines(&self, token: &Token) -> bool {
        self.0.get(format!("--{}", token.id).as_str()).is_some_and(|definition| definition.overrides)
    }
}
