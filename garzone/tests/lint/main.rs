//! Lint and fix: style sheets, documents, runs over files and their reports.

mod documents;
mod reports;
mod runs;
mod sheets;

use std::fs;

use garzone::Catalog;
use garzone::lint::Settings;
use tempfile::TempDir;

/// A folder with these files in it.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("lint").tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn seeded() -> Settings {
    Settings { tokens: Some(Catalog::seed()), ..Settings::default() }
}
