//! Token files of every format, read into one catalog.

mod extends;
mod figma;
mod json;
mod list;
mod literal;
mod load;
mod metadata;
mod other_themes;
mod pointer;
mod resolver;
mod selector;
mod sheet;
mod source;
mod studio;
mod theme;
mod tree;

use std::sync::Arc;

use foldhash::HashSet;

use self::extends::Extension;
use self::theme::Themes;
use super::variable::{Rank, Value};
use super::{Builder, Catalog, Options, Variable, id};
use crate::error::{Error, Result};

/// The most definitions in one catalog's files.
const MAX_VARIABLES: usize = 1_000_000;

/// Where some variables come from, and how they stand against others of the same names.
#[derive(Clone, Default)]
struct Origin {
    file: Option<Arc<str>>,
    rank: Rank,
    /// As [`Variable::theme`].
    theme: Option<Arc<str>>,
    /// They are only for references.
    private: bool,
    /// Its format says what overrides what, so that is not worth a diagnostic.
    layered: bool,
    /// The file was found in a folder rather than named.
    is_found: bool,
}

/// What has been read so far.
struct Import {
    builder: Builder,
    themes: Themes,
    extensions: Vec<Extension>,
    has_multiples: bool,
    tailwind_prefix: Option<String>,
    /// Whether a value holds both a light and a dark colour.
    has_light_dark: bool,
    /// Tailwind's resets: a name or `--color-*`, and how many variables came before it.
    resets: Vec<(String, usize)>,
}

impl Import {
    fn new(options: Options) -> Self {
        Self {
            themes: Themes::new(options.theme.as_deref()),
            builder: Catalog::builder().options(options),
            extensions: Vec::new(),
            has_multiples: false,
            tailwind_prefix: None,
            has_light_dark: false,
            resets: Vec::new(),
        }
    }

    fn add(&mut self, variable: Variable, origin: &Origin) {
        let Origin { rank, layered, .. } = *origin;
        self.has_light_dark |=
            matches!(&variable.value, Value::Text(text) if text.starts_with("light-dark("));
        let private = variable.private || origin.private;
        let (file, theme) = (origin.file.clone(), origin.theme.clone());
        self.builder.push(Variable { file, theme, rank, private, layered, ..variable });
    }

    fn count(&self) -> usize {
        self.builder.variables.len()
    }

    fn check_size(&self) -> Result<()> {
        if self.count() > MAX_VARIABLES {
            return Err(Error::invalid_input(format!(
                "the token files define more than {MAX_VARIABLES} values"
            )));
        }
        Ok(())
    }

    fn reset_namespace(&mut self, pattern: &str) {
        self.resets.push((pattern.to_owned(), self.count()));
    }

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

    /// A sheet that was built from a token file repeats its tokens. The token file says more about them.
    fn hide_built_css(&mut self) {
        if !self.builder.variables.iter().any(Variable::is_property) {
            return;
        }
        let prefix = id::prefix(self.builder.options.prefix.as_deref());
        let ids: HashSet<_> =
            (self.builder.variables.iter().filter(|one| !one.is_property() && !one.private))
                .map(|one| one.id.clone().unwrap_or_else(|| id::prefixed(&one.name, &prefix)))
                .collect();
        for variable in self.builder.variables.iter_mut().filter(|one| one.is_property()) {
            variable.private |= variable.id.as_ref().is_some_and(|id| ids.contains(id));
        }
    }

    fn finish(mut self) -> Result<Catalog> {
        if !self.resets.is_empty() {
            self.apply_resets();
        }
        if let Some(prefix) = &self.tailwind_prefix {
            sheet::apply_prefix(prefix, &mut self.builder.variables);
        }
        if self.themes.are_all_exact() {
            let near = self.builder.variables.iter_mut().filter(|variable| variable.rank == Rank::NearChosen);
            near.for_each(|variable| variable.rank = Rank::Other);
        }
        other_themes::leave_out(&mut self.builder.variables, &mut self.builder.diagnostics);
        extends::apply(&self.extensions, &mut self.builder.variables, &mut self.builder.diagnostics)?;
        self.hide_built_css();
        if self.has_light_dark {
            self.themes.pick(None, ["light", "dark"].into_iter());
        }
        self.builder.themes = self.themes.finish()?;
        Ok(self.builder.build())
    }
}
