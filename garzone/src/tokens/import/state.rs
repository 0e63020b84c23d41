//! What the importers have read so far.

use super::extends::Extension;
use super::theme::Themes;
use crate::css::font::weight_as_css;
use crate::error::{Error, Result};
use crate::tokens::variable::{Provenance, Value};
use crate::tokens::{Builder, Catalog, Diagnostic, DiagnosticKind, Options, TokenKind, Variable};

/// The most definitions in one catalog's files.
const MAX_VARIABLES: usize = 1_000_000;

pub(super) struct Import {
    pub builder: Builder,
    pub themes: Themes,
    pub extensions: Vec<Extension>,
    pub has_sheets: bool,
    pub has_multiples: bool,
    pub tailwind_prefix: Option<String>,
    /// Whether a value holds both a light and a dark colour.
    pub has_light_dark: bool,
    /// Tailwind's resets: a name or `--color-*`, and how many variables came before it.
    pub resets: Vec<(String, usize)>,
}

impl Import {
    pub fn new(options: Options) -> Self {
        Self {
            themes: Themes::new(options.theme.as_deref()),
            builder: Catalog::builder().options(options),
            extensions: Vec::new(),
            has_sheets: false,
            has_multiples: false,
            tailwind_prefix: None,
            has_light_dark: false,
            resets: Vec::new(),
        }
    }

    pub fn add(&mut self, mut variable: Variable, provenance: &Provenance) {
        // Done this early, it holds in the typography tokens that refer to the weight too.
        if let (Some(TokenKind::FontWeight), Value::Text(name)) = (variable.kind, &mut variable.value) {
            *name = weight_as_css(name).unwrap_or_else(|| std::mem::take(name));
        }
        let Provenance { rank, layered, .. } = *provenance;
        self.has_light_dark |= variable.is_light_dark();
        let private = variable.private || provenance.private;
        let (file, theme) = (provenance.file.clone(), provenance.theme.clone());
        self.builder.push(Variable { file, theme, rank, private, layered, ..variable });
    }

    pub fn count(&self) -> usize {
        self.builder.variables.len()
    }

    pub fn note(&mut self, kind: DiagnosticKind, provenance: &Provenance, message: &str) {
        let file = provenance.file.as_deref().map(str::to_owned);
        self.builder.diagnostics.push(Diagnostic { file, ..Diagnostic::new(kind, message) });
    }

    /// Notes a file that has added nothing since the [`count`](Self::count) was `before`.
    pub fn note_if_empty(&mut self, before: usize, provenance: &Provenance) {
        if self.count() == before {
            self.note(DiagnosticKind::Skipped, provenance, "holds no tokens");
        }
    }

    pub fn check_size(&self) -> Result<()> {
        if self.count() > MAX_VARIABLES {
            return Err(Error::invalid_input(format!(
                "the token files define more than {MAX_VARIABLES} values"
            )));
        }
        Ok(())
    }

    pub fn reset_namespace(&mut self, pattern: &str) {
        self.resets.push((pattern.to_owned(), self.count()));
    }
}
