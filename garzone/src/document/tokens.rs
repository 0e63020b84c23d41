//! Which tokens hold for a document: what the user chose, and what follows from that and the file.

use std::sync::Arc;

use super::format::{FileFormat, Theme};
use super::store::Store;
use crate::error::Result;
use crate::tokens::{Catalog, Options, choose_theme};

#[derive(Clone, Debug, Default)]
pub(super) struct Tokens {
    pub options: Options,
    pub given: Option<Catalog>,
    /// The theme that the options name.
    pub theme: Theme,
    /// The file's own.
    pub own: Option<Catalog>,
}

impl Tokens {
    /// Also gives the format, bound to these tokens.
    pub fn load(
        store: &Store,
        format: &dyn FileFormat,
        options: Options,
        given: Option<Catalog>,
    ) -> Result<(Self, Arc<dyn FileFormat>)> {
        let axes = format.themes(store);
        let axes: Vec<_> = axes.iter().map(|axis| (axis.name.as_str(), &axis.values[..])).collect();
        let theme = choose_theme(options.theme.as_deref(), &axes)?;
        let variables = format.variables(store, &theme, &options)?;
        let tokens = Self { own: format.own_catalog(&variables), options, given, theme };
        let format = format.bind(store, &tokens.theme, &variables, tokens.in_force());
        Ok((tokens, format))
    }

    pub fn listed(&self) -> Option<Catalog> {
        let has_options = self.options != Options::default();
        let seed = || has_options.then(|| self.seed());
        self.given.clone().or_else(|| self.own.clone()).or_else(seed)
    }

    fn seed(&self) -> Catalog {
        Catalog::seed().with_options(Options { theme: None, ..self.options.clone() })
    }

    pub fn in_force(&self) -> Catalog {
        self.listed().filter(|catalog| !catalog.is_empty()).unwrap_or_else(Catalog::seed)
    }
}
