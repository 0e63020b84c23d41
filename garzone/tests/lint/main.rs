//! Lint and fix: style sheets, documents, runs over files and their reports.

#![cfg(feature = "lint")]

#[path = "../support/corpus.rs"]
mod corpus;
mod documents;
mod fixes;
#[path = "../support/folder.rs"]
mod folder;
mod reports;
mod runs;
mod sheets;

use garzone::Catalog;
use garzone::lint::Settings;

use self::folder::folder;

fn seeded() -> Settings {
    Settings { tokens: Some(Catalog::seed()), ..Settings::default() }
}
