//! What a catalog was made from. It holds one theme, so the others are looked up here when lint asks.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use once_cell::sync::OnceCell;

use super::{Language, Variable};
use crate::error::Result;
use crate::paths::extension;

/// One text to load.
#[derive(Clone, Debug)]
pub(crate) struct TokenFile<'a> {
    pub path: PathBuf,
    pub text: Cow<'a, str>,
    /// For a file that was found rather than named, its path within the folder.
    pub(super) in_folder: Option<String>,
}

impl TokenFile<'_> {
    /// Whether it is a style sheet: by its extension, else by how it starts.
    pub(super) fn is_css(&self) -> bool {
        match extension(&self.path).as_str() {
            "css" | "scss" | "less" | "pcss" => true,
            "json" | "json5" | "jsonc" | "tokens" => false,
            _ if self.language() == Some(Language::Script) => false,
            _ => {
                let text = self.text.trim_start_matches('\u{feff}').trim_start();
                let is_selector = |rest: &str| rest.starts_with(char::is_alphabetic);
                !text.starts_with('{') && text.strip_prefix('[').is_none_or(is_selector)
            }
        }
    }

    pub(super) fn language(&self) -> Option<Language> {
        language_of(&self.path)
    }

    pub(super) fn into_owned(self) -> TokenFile<'static> {
        TokenFile { path: self.path, text: self.text.into_owned().into(), in_folder: self.in_folder }
    }
}

/// The language of a file that is code, and so neither JSON nor plain CSS.
pub(super) fn language_of(path: &Path) -> Option<Language> {
    match extension(path).as_str() {
        "scss" | "sass" => Some(Language::Sass),
        "less" => Some(Language::Less),
        "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => Some(Language::Script),
        _ => None,
    }
}

#[derive(Debug)]
pub(super) enum TokenInput {
    /// `on_disk` says where a resolver's files are.
    Files {
        files: Vec<TokenFile<'static>>,
        on_disk: bool,
    },
    Json(String),
    /// The definitions of every theme.
    Variables(Vec<Variable>),
}

/// Kept only by a catalog whose tokens do not say all that its input did.
#[derive(Debug)]
pub(super) struct KeptInput {
    pub input: TokenInput,
    /// An error says why a theme cannot be read.
    pub in_all_themes: OnceCell<Result<InAllThemes>>,
}

#[derive(Debug)]
pub(super) struct InAllThemes {
    /// The names whose value is not always the same.
    pub varying: HashSet<String>,
    /// The CSS of each variable of Sass or Less that has a `var()` in it.
    pub deferred: HashMap<String, String>,
}

impl From<TokenInput> for KeptInput {
    fn from(input: TokenInput) -> Self {
        Self { input, in_all_themes: OnceCell::new() }
    }
}
