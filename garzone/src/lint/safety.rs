//! Decides whether a fix is safe: whether a token can replace a raw value with no visible change.
//!
//! It is not enough that the token has that value today. It must have it under every theme and breakpoint, the
//! reference must be defined for every element that the rule selects, nothing may redefine it, and the two values
//! must compute alike (`8px` and `0.5rem` do not). `FixSafety::check` tests these and gives the reason if one
//! fails.
//!
//! What must be shown depends on the reference's `Access`. A custom property is resolved by the browser, so it is
//! checked against the definitions that were read. A variable of Sass or Less is resolved by the build, so it is
//! checked for other assignments.
//!
//! The definitions come from all the files of the run, or for a lone text, from that text and the token files. If
//! any of those cannot be read, no fix is safe. The caller, in `source`, also withholds a fix from a declaration
//! that is a fallback for older browsers.

use std::cell::OnceCell;
use std::path::Path;

use super::context::has_theme_word;
use super::definitions::{Definitions, Properties, SheetOwner, Site};
use super::external::ExternalProperties;
use super::fallbacks;
use super::finding::Withheld;
use super::reach::Reach;
use super::readers::language::Language;
use super::readers::spelling::Access;
use crate::tokens::{Catalog, Token, computes_alike};

/// One file to check, and what it is checked with.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub language: Language,
    pub path: Option<&'a Path>,
    pub catalog: &'a Catalog,
    /// What the other files of the run define. `None` when a text is checked alone.
    pub external: Option<&'a ExternalProperties<'a>>,
    /// The kinds of finding that are turned off.
    pub disabled: &'a [String],
}

/// What the rules around a declaration mean for its fix.
pub(super) struct FixContext {
    site: Site,
    names_theme: bool,
    pub lacks_variables: bool,
}

pub(super) struct FixSafety<'a> {
    source: Source<'a>,
    owner: OnceCell<SheetOwner>,
    /// For a text that is checked alone: what it and the token files define, and whether all of that could be read.
    alone: OnceCell<(Properties, bool)>,
}

impl<'a> FixSafety<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self { source, owner: OnceCell::new(), alone: OnceCell::new() }
    }

    pub fn context(&self, path: &[&str]) -> FixContext {
        let in_run = self.source.external.zip(self.source.path);
        let owner =
            self.owner.get_or_init(|| in_run.map(|(run, file)| run.owner_of(file)).unwrap_or_default());
        FixContext {
            site: Site { owner: owner.clone(), reach: Reach::of(path) },
            names_theme: path.iter().any(|head| !head.starts_with("@layer") && has_theme_word(head)),
            lacks_variables: fallbacks::lacks_variables(path),
        }
    }

    pub fn check(&self, token: &Token, raw: &str, access: Access, rule: &FixContext) -> Result<(), Withheld> {
        let Source { catalog, external, .. } = self.source;
        let varies = catalog.varies(token);
        // A rule such as `.dark` shows that the page has themes. If the token files have none, the token's value
        // there is unknown.
        if varies == Ok(true) || rule.names_theme && catalog.themes().is_empty() {
            return Err(Withheld::Themed);
        }
        let (properties, is_complete) = external.map_or_else(|| self.alone(), ExternalProperties::properties);
        match access {
            Access::Unknown => return Err(Withheld::Undefined),
            #[cfg(feature = "lint-code")]
            Access::SideEffect => return Err(Withheld::SideEffect),
            Access::Direct if !computes_alike(raw, &token.value) => return Err(Withheld::Notation),
            Access::Direct if properties.is_reassigned(token, catalog) => return Err(Withheld::Redefined),
            Access::Direct => {
                if let Some(css) = catalog.deferred_css(token) {
                    properties.check(css.to_owned(), token, raw, &rule.site, false)?;
                }
            }
            Access::Property => {
                let is_from_sheet = token.name.starts_with("--") && catalog.sheets().next().is_some();
                properties.check(
                    token.reference(),
                    token,
                    raw,
                    &rule.site,
                    external.is_none() && !is_from_sheet,
                )?;
            }
        }
        if is_complete && varies.is_ok() { Ok(()) } else { Err(Withheld::Unread) }
    }

    fn alone(&self) -> (&Properties, bool) {
        let Source { text, language, catalog, .. } = self.source;
        let (properties, is_complete) = self.alone.get_or_init(|| {
            let mut definitions = Definitions::default();
            let mut read = definitions.read_token_sheets(catalog, 0);
            if language.is_plain() {
                read =
                    read.and_then(|()| definitions.read_sheet(text, &SheetOwner::default(), Some(catalog)));
            } else {
                definitions.read_source(text);
                definitions.assignments.read(text);
            }
            (definitions.resolve(), read.is_ok())
        });
        (properties, *is_complete)
    }
}
