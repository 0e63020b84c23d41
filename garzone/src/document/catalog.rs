//! A document's tokens and themes, as its users choose and read them.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::Document;
use super::content::Content;
use super::format::{Theme, ThemeAxis};
use crate::error::Result;
use crate::layout::Scene;
use crate::tokens::{Catalog, Options};

impl Document {
    /// Uses `catalog`, with its options, instead of the document's own tokens.
    ///
    /// In a .pen file, a token that an edit uses is added as a variable.
    pub fn set_tokens(&mut self, catalog: Catalog) {
        self.content.habits = Default::default();
        self.content.reload_tokens(Some(catalog));
    }

    /// Reads the document's own tokens again under these options.
    ///
    /// Fails if the `theme` option names none of its themes.
    pub fn set_options(&mut self, options: Options) -> Result<()> {
        let mut content = Content { habits: Default::default(), ..self.content.clone() };
        content.load_tokens(options, content.tokens.given.clone())?;
        self.content = content;
        Ok(())
    }

    /// Whether it has tokens, its own or ones that were set, and so does not rest on the seed catalog.
    pub fn has_tokens(&self) -> bool {
        self.content
            .tokens
            .given
            .as_ref()
            .or(self.content.tokens.own.as_ref())
            .is_some_and(|catalog| !catalog.gives_way_to_seed())
    }

    /// The catalog in force: the one that was set, else the document's own, else the tokens that
    /// [`extract_tokens`](Self::extract_tokens) would make of its colours, else the seed catalog.
    ///
    /// Its colours have the roles that are [learned](crate::Token::learned_roles) from the document.
    pub fn catalog(&self) -> Catalog {
        self.content.read_habits();
        self.content.tokens.in_force()
    }

    /// A copy whose catalog has no learned roles and no extracted tokens.
    pub(crate) fn without_habits(&self) -> Self {
        let mut copy = self.clone();
        copy.content.habits = std::sync::Arc::new(super::habits::Habits::default().into());
        copy.content.tokens = copy.content.tokens.without_habits().into();
        copy
    }

    /// The document's theme axes.
    pub fn themes(&self) -> Vec<ThemeAxis> {
        self.content.format.themes(&self.content.store)
    }

    /// The theme that the `theme` option names. Without that option it is empty.
    pub fn theme(&self) -> &Theme {
        &self.content.tokens.theme
    }

    /// The catalog in force, with the values that it has under `theme`.
    ///
    /// In a .pen file, a token of a catalog that was [set](Self::set_tokens) follows the file's variable for it.
    pub fn catalog_under(&self, theme: &Theme) -> Catalog {
        self.catalog().under(theme)
    }

    /// The variables that it has gained since `before`, other than by these edits.
    pub(crate) fn variables_gained(
        &self,
        before: &Self,
        edits: &[crate::tokens::TokenEdit],
    ) -> Vec<crate::tokens::Token> {
        let [old, mut variables] = [before, self].map(|document| {
            let defined = document.content.variables_under(&Theme::new());
            defined.map(|variables| variables.tokens().to_vec()).unwrap_or_default()
        });
        let known = old.iter().chain(edits.iter().map(|edit| &edit.token));
        let known: foldhash::HashSet<_> = known.map(|token| &token.name).collect();
        variables.retain(|variable| !known.contains(&variable.name));
        variables
    }

    /// The id and CSS value, under `theme`, of every token that a prop may refer to.
    ///
    /// Where the file has a variable, its value counts, even if the catalog in force has another.
    pub fn values_under(&self, theme: &Theme) -> BTreeMap<String, String> {
        let catalogs = [self.content.tokens.own.clone(), Some(self.catalog_under(theme))];
        let tokens = catalogs.iter().flatten().flat_map(Catalog::tokens);
        let mut values: BTreeMap<_, _> =
            tokens.map(|token| (token.id.clone(), token.value.clone())).collect();
        for variable in self.content.variables_under(theme).iter().flat_map(Catalog::tokens) {
            values
                .extend(self.content.format.token_id(variable).map(|id| (id.into(), variable.value.clone())));
        }
        values
    }

    /// The ids of the variables that have several values where only these axes are fixed, whatever the `theme`
    /// option says.
    pub(crate) fn varying_under(&self, fixed: &Theme) -> BTreeSet<String> {
        self.content.format.varying_tokens(&self.content.store, fixed)
    }

    /// The theme axes that may change a board. It follows no others.
    pub(crate) fn axes_that_change(&self, board: &Scene) -> BTreeSet<String> {
        let Content { store, format, .. } = &self.content;
        if !self.content.tokens.has_themes() {
            return BTreeSet::new();
        }
        let mut items = HashSet::default();
        board.nodes().iter().for_each(|node| items.extend(store.layers(&node.id).all()));
        let own = self.own_theme(&board[0].id);
        format.axes_followed(store, &items).into_iter().filter(|axis| !own.contains_key(axis)).collect()
    }

    /// The theme that the node sets for itself and its descendants. As a rule it is empty.
    pub fn own_theme(&self, id: &str) -> Theme {
        if !self.content.tokens.has_themes() || !self.content.store.exists(id) {
            return Theme::new();
        }
        self.content.own_theme(&self.content.store.layers(id))
    }

    /// The theme that holds at a node: its own, over those of its ancestors.
    pub fn theme_at(&self, id: &str) -> Theme {
        self.content.theme_at(id)
    }
}

impl Content {
    fn variables_under(&self, theme: &Theme) -> Option<Catalog> {
        let theme = self.tokens.theme.clone().into_iter().chain(theme.clone()).collect();
        self.format.variables(&self.store, &theme, &self.tokens.options).ok()
    }

    pub(super) fn theme_at(&self, id: &str) -> Theme {
        let mut theme = Theme::new();
        let first = (self.tokens.has_themes() && self.store.exists(id)).then(|| id.into());
        for id in std::iter::successors(first, |id: &crate::tree::NodeId| self.store.parent(id)) {
            theme = self.own_theme(&self.store.layers(&id)).into_iter().chain(theme).collect();
        }
        theme
    }
}
