//! Lint and fix: style sheets, documents, runs over files and their reports.

#![cfg(feature = "lint")]

#[cfg(feature = "lint-code")]
mod code;
#[path = "../support/corpus.rs"]
mod corpus;
mod documents;
mod fixes;
#[path = "../support/folder.rs"]
mod folder;
mod guesses;
#[cfg(feature = "lint-code")]
mod markup;
mod qt;
mod reports;
mod runs;
#[cfg(feature = "lint-code")]
mod sass;
#[cfg(feature = "lint-code")]
mod scripts;
mod sheets;
#[cfg(feature = "lint-code")]
mod tailwind;

use garzone::Catalog;
use garzone::lint::Settings;

use self::folder::folder;

fn seeded() -> Settings {
    Settings { tokens: Some(Catalog::seed()), ..Settings::default() }
}
