//! A document's tokens and themes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::json::Json;
use super::pen::{self, Bindings};
use super::store::{ROOT, Store};
use super::{Document, Format};
use crate::error::Result;
use crate::tokens::{Catalog, Options, choose_theme, constant_values};

/// A value for some of a document's [theme axes](ThemeAxis), by their names. The others keep their default.
pub type Theme = BTreeMap<String, String>;

/// One way in which a document's variables vary, such as light and dark.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ThemeAxis {
    /// Such as `Mode`.
    pub name: String,
    /// Such as `Light` and `Dark`. The first is the default.
    pub values: Vec<String>,
}

/// What the user chose, and what follows from that and the file.
#[derive(Clone, Debug, Default)]
pub(super) struct Tokens {
    options: Options,
    given: Option<Catalog>,
    /// The theme that the options name.
    theme: Theme,
    /// The file's own.
    own: Option<Catalog>,
    pub bindings: Bindings,
}

impl Tokens {
    pub fn load(store: &Store, options: Options, given: Option<Catalog>) -> Result<Self> {
        let root = store[ROOT].json();
        let mut tokens = Self { options, given, ..Self::default() };
        if store.format == Format::Pen {
            tokens.theme = theme_named(&pen::axes(root), tokens.options.theme.as_deref())?;
            tokens.bind(store);
        } else {
            let dtcg = root.get("tokens").filter(|dtcg| !dtcg.is_null());
            let options = serde_json::json!(tokens.options);
            let listing = dtcg.map(|dtcg| format!(r#"{{"tokens":{},"options":{options}}}"#, dtcg.0));
            let own = listing.as_deref().map(Catalog::from_json).transpose();
            tokens.own = own.map_err(|error| error.at("tokens"))?.filter(|own| !own.is_empty());
        }
        Ok(tokens)
    }

    /// Reads a .pen file's variables.
    fn bind(&mut self, store: &Store) {
        let variables = pen::variables(store[ROOT].json(), &self.theme, &self.options);
        self.own = pen::own_catalog(&variables);
        self.bindings = Bindings::new(store, &self.theme, &variables, self.in_force());
    }

    pub fn listed(&self) -> Option<Catalog> {
        let has_options = self.options != Options::default();
        let seed = || has_options.then(|| self.seed());
        self.given.clone().or_else(|| self.own.clone()).or_else(seed)
    }

    fn seed(&self) -> Catalog {
        Catalog::seed().with_options(Options { theme: None, ..self.options.clone() })
    }

    fn in_force(&self) -> Catalog {
        self.listed().filter(|catalog| !catalog.is_empty()).unwrap_or_else(Catalog::seed)
    }
}

/// The theme that the `theme` option names: values such as `dark` or `Mode=Dark`, with commas between.
fn theme_named(axes: &[ThemeAxis], name: Option<&str>) -> Result<Theme> {
    let axes: Vec<_> = axes.iter().map(|axis| (axis.name.as_str(), &axis.values[..])).collect();
    choose_theme(name, &axes)
}

impl Document {
    /// Uses `catalog`, with its options, instead of the document's own tokens.
    ///
    /// In a .pen file, a token that an edit uses is added as a variable.
    pub fn set_tokens(&mut self, catalog: Catalog) {
        self.tokens.given = Some(catalog);
        self.reload_variables();
    }

    /// Reads the document's own tokens again under these options.
    ///
    /// Fails if the `theme` option names none of its themes.
    pub fn set_options(&mut self, options: Options) -> Result<()> {
        self.tokens = Tokens::load(&self.store, options, self.tokens.given.clone())?;
        Ok(())
    }

    pub(super) fn reload_variables(&mut self) {
        if self.store.format == Format::Pen {
            self.tokens.bind(&self.store);
        }
    }

    /// Whether it has tokens, its own or ones that were set, and so does not rest on the seed catalog.
    pub fn has_tokens(&self) -> bool {
        self.tokens.given.as_ref().or(self.tokens.own.as_ref()).is_some_and(|catalog| !catalog.is_empty())
    }

    /// The catalog in force: the one that was set, else the document's own, else the seed catalog.
    pub fn catalog(&self) -> Catalog {
        self.tokens.in_force()
    }

    /// The document's theme axes. Only .pen files have any.
    pub fn themes(&self) -> Vec<ThemeAxis> {
        if self.format() == Format::Pen { pen::axes(self.store[ROOT].json()) } else { Vec::new() }
    }

    /// The theme that the `theme` option names. Without that option it is empty.
    pub fn theme(&self) -> &Theme {
        &self.tokens.theme
    }

    /// The catalog in force, with the values that it has under `theme`.
    ///
    /// A catalog that was [set](Self::set_tokens) has no themes. Each call builds the catalog anew.
    pub fn catalog_under(&self, theme: &Theme) -> Catalog {
        if theme.is_empty() || self.format() != Format::Pen || self.tokens.given.is_some() {
            return self.catalog();
        }
        pen::own_catalog(&self.variables_under(theme)).unwrap_or_else(|| self.catalog())
    }

    /// The variables that the file defines, whatever catalog is in force.
    pub(crate) fn variables(&self) -> Vec<crate::tokens::Token> {
        if self.format() == Format::Pen {
            self.variables_under(&Theme::new()).tokens().to_vec()
        } else {
            Vec::new()
        }
    }

    fn variables_under(&self, theme: &Theme) -> Catalog {
        let theme = self.tokens.theme.clone().into_iter().chain(theme.clone()).collect();
        pen::variables(self.store[ROOT].json(), &theme, &self.tokens.options)
    }

    /// The id and CSS value, under `theme`, of every token that a prop may refer to.
    ///
    /// Where the file has a variable, its value counts, even if the catalog in force has another.
    pub fn values_under(&self, theme: &Theme) -> BTreeMap<String, String> {
        let catalogs = [self.tokens.own.clone(), Some(self.catalog())];
        let tokens = catalogs.iter().flatten().flat_map(Catalog::tokens);
        let mut values: BTreeMap<_, _> =
            tokens.map(|token| (token.id.clone(), token.value.clone())).collect();
        if self.format() == Format::Pen {
            for token in self.variables_under(theme).tokens() {
                let id = self.tokens.bindings.id_of(&token.name).unwrap_or(&token.id);
                values.insert(id.into(), token.value.clone());
            }
        }
        values
    }

    /// The ids of the variables that have several values where only these axes are fixed, whatever the `theme`
    /// option says.
    pub(crate) fn varying_under(&self, fixed: &Theme) -> BTreeSet<String> {
        let values = constant_values(&pen::possible_values(self.store[ROOT].json(), fixed));
        let varying = values.iter().filter(|(_, value)| value.is_none());
        varying.filter_map(|(name, _)| self.tokens.bindings.id_of(name).map(Into::into)).collect()
    }

    /// The theme that the node sets for itself and its descendants. As a rule it is empty.
    pub fn own_theme(&self, id: &str) -> Theme {
        if !self.tokens.bindings.has_themes || !self.store.exists(id) {
            return Theme::new();
        }
        let layers = self.store.layers(id);
        let mut themed = layers.all().rev().map(|layer| &self.store[layer]).filter(|item| item.has_theme);
        let theme = themed.find_map(|item| item.json().get("theme"));
        let choices = theme.into_iter().flat_map(Json::members);
        choices.filter_map(|choice| Some((choice.key.into(), choice.value.text()?.into()))).collect()
    }

    /// The theme that holds at a node: its own, over those of its ancestors.
    pub fn theme_at(&self, id: &str) -> Theme {
        let mut theme = Theme::new();
        let first = self.tokens.bindings.has_themes.then(|| id.into());
        for id in std::iter::successors(first, |id: &crate::tree::NodeId| self.store.parent(id)) {
            theme = self.own_theme(&id).into_iter().chain(theme).collect();
        }
        theme
    }
}
