//! What is settled once every file has been read.

use std::sync::Arc;

use foldhash::HashSet;

use super::state::Import;
use super::{extends, other_themes, sheet, tailwind};
use crate::error::Result;
use crate::tokens::inputs::TokenInput;
use crate::tokens::variable::{Rank, Value};
use crate::tokens::{Catalog, Variable, id};

impl Import {
    /// Drops what a later `--color-*: initial` took out of Tailwind's theme.
    fn apply_resets(&mut self) {
        let resets: foldhash::HashMap<_, _> = self.resets.drain(..).collect();
        let mut places = 0..;
        self.builder.variables.retain(|variable| {
            let (name, at) = (&variable.name, places.next().unwrap_or_default());
            let namespaces = name.match_indices('-').take(8).map(|(end, _)| format!("{}*", &name[..=end]));
            let mut patterns = namespaces.chain(std::iter::once_with(|| name.clone()));
            !variable.in_theme_rule
                || !patterns.any(|pattern| resets.get(&pattern).is_some_and(|&after| at < after))
        });
    }

    /// Hides the custom properties that only repeat tokens of a token file, since that file says more about them.
    fn hide_built_css(&mut self) {
        if !self.builder.variables.iter().any(Variable::is_property) {
            return;
        }
        let prefix = id::prefix(self.builder.options.prefix.as_deref());
        let ids: HashSet<_> = (self
            .builder
            .variables
            .iter()
            .filter(|one| !one.is_property() && !one.private && one.language.is_none()))
        .map(|one| one.id.clone().unwrap_or_else(|| id::prefixed(&one.name, &prefix)))
        .collect();
        for variable in self.builder.variables.iter_mut().filter(|one| one.is_property()) {
            variable.private |= variable.id.as_ref().is_some_and(|id| ids.contains(id));
        }
    }

    fn apply_tailwind_rules(&mut self) {
        if !self.resets.is_empty() {
            self.apply_resets();
        }
        if let Some(prefix) = &self.tailwind_prefix {
            sheet::apply_prefix(prefix, &mut self.builder.variables);
        }
        tailwind::expand_functions(&mut self.builder.variables);
    }

    /// Builds the catalog. It keeps `input` if that may hold values that the tokens lack, such as other themes'.
    pub(super) fn finish(mut self, input: impl FnOnce() -> TokenInput) -> Result<Catalog> {
        self.apply_tailwind_rules();
        self.themes.settle_near_names(&mut self.builder.variables);
        other_themes::leave_out(&mut self.builder.variables, &mut self.builder.diagnostics);
        extends::apply(&self.extensions, &mut self.builder.variables, &mut self.builder.diagnostics)?;
        self.hide_built_css();
        if self.has_light_dark {
            self.themes.pick(None, ["light", "dark"].into_iter());
        }
        self.builder.themes = self.themes.finish()?;
        let is_themed = self.builder.variables.iter().any(|variable| !variable.themed.is_empty());
        let has_more = self.has_sheets || is_themed || !self.builder.themes.is_empty();
        Ok(self.builder.build_keeping(|overrides| (has_more || overrides).then(|| Arc::new(input().into()))))
    }

    /// Each definition that holds under some theme or at some width, after an import of every theme.
    pub(super) fn into_definitions(mut self) -> Result<Vec<Variable>> {
        self.apply_tailwind_rules();
        let mut variables = self.builder.variables;
        variables.retain(|variable| variable.rank != Rank::Local);
        let stated = variables.len();
        // An inherited token follows its original through the themes.
        for (original, at) in
            extends::apply(&self.extensions, &mut variables, &mut Vec::new())?.into_iter().zip(stated..)
        {
            variables[at].value = Value::Alias(variables[original].name.clone());
        }
        Ok(variables)
    }
}
