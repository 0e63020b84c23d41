//! The languages that lint reads, and the reader of each.

use std::ops::Range;
use std::path::Path;

use super::reading::Reading;
use super::{css, front_matter, qt};
use crate::error::{Error, Result};
use crate::paths::extension;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Css,
    PostCss,
    Qt,
    Obs,
    Scss,
    Sass,
    Less,
    Html,
    Vue,
    Svelte,
    Astro,
    Script,
}

/// Each language with its name and its extensions.
const LANGUAGES: &[(Language, &str, &[&str])] = &[
    (Language::Css, "CSS", &["css"]),
    (Language::PostCss, "PostCSS", &["pcss", "postcss"]),
    (Language::Qt, "Qt style sheets", &["qss"]),
    (Language::Obs, "OBS themes", &["obt", "ovt", "oha"]),
    (Language::Scss, "SCSS", &["scss"]),
    (Language::Sass, "Sass", &["sass"]),
    (Language::Less, "Less", &["less"]),
    (Language::Html, "HTML", &["html", "htm"]),
    (Language::Vue, "Vue", &["vue"]),
    (Language::Svelte, "Svelte", &["svelte"]),
    (Language::Astro, "Astro", &["astro"]),
    (Language::Script, "scripts", &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"]),
];

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        let own = extension(path);
        LANGUAGES.iter().find(|(.., extensions)| extensions.contains(&&*own)).map(|(language, ..)| *language)
    }

    /// The language of a file that must have one.
    pub fn named(path: &Path) -> Result<Self> {
        let unknown = || format!("its extension names no language that lint reads: {}", Self::extensions());
        Self::of(path).ok_or_else(|| Error::invalid_input(unknown()))
    }

    /// The extensions that this build reads, as a list for people.
    pub fn extensions() -> String {
        let read = LANGUAGES.iter().filter(|(language, ..)| language.is_built());
        read.flat_map(|(.., extensions)| *extensions)
            .map(|one| format!(".{one}"))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Whether a parser of CSS finds all its rules and custom properties.
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Css | Self::Qt | Self::Obs)
    }

    /// Whether this build has its reader.
    pub fn is_built(self) -> bool {
        self.is_plain() || self == Self::PostCss || cfg!(feature = "lint-code")
    }

    pub fn refusal(self) -> Error {
        let name = LANGUAGES.iter().find(|(language, ..)| *language == self).map_or("", |(_, name, _)| name);
        let advice = "the command, the Python package and Rust's feature `lint-code` do";
        Error::invalid_input(format!("this build does not read {name}; {advice}"))
    }

    /// Reads a whole file. The declarations are then in the order of their places.
    pub fn read(self, mut reading: Reading<'_>) -> Result<Reading<'_>> {
        let text = reading.text;
        let mut whole = text.len() - text.trim_start_matches('\u{feff}').len()..text.len();
        if let Some(settings) = front_matter::find(text, whole.start).filter(|_| self != Self::Astro) {
            whole.start = settings.end + front_matter::FENCE.len();
        }
        match self {
            Self::Css => css::read(&mut reading, whole)?,
            Self::PostCss => css::read_postcss(&mut reading, whole)?,
            Self::Qt | Self::Obs => qt::read(&mut reading, whole, self == Self::Obs)?,
            _ => self.read_code(&mut reading, whole)?,
        }
        if !reading.declarations.is_sorted_by_key(|(_, declaration)| declaration.at) {
            reading.declarations.sort_by_key(|(_, declaration)| declaration.at);
        }
        reading.comments.sort_unstable_by_key(|comment| comment.start);
        Ok(reading)
    }

    #[cfg(feature = "lint-code")]
    fn read_code(self, reading: &mut Reading<'_>, whole: Range<usize>) -> Result<()> {
        use super::markup::{self, Flavor};
        use super::sass::{self, Syntax};
        match self {
            Self::Scss => sass::read(reading, whole, Syntax::Scss),
            Self::Sass => sass::read(reading, whole, Syntax::Sass),
            Self::Less => sass::read(reading, whole, Syntax::Less),
            Self::Html => markup::read(reading, whole, Flavor::Html),
            Self::Vue => markup::read(reading, whole, Flavor::Vue),
            Self::Svelte => markup::read(reading, whole, Flavor::Svelte),
            Self::Astro => markup::read(reading, whole, Flavor::Astro),
            _ => super::script::read_file(reading, whole),
        }
    }

    #[cfg(not(feature = "lint-code"))]
    fn read_code(self, _: &mut Reading<'_>, _: Range<usize>) -> Result<()> {
        Err(self.refusal())
    }
}
