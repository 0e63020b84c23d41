//! The tokens that a project names, which may be those of a design.

use std::path::{Path, PathBuf};

use super::design_file::Document;
use super::format::Format;
use crate::error::{Error, Result};
use crate::tokens::{Catalog, Options, is_design};

/// The catalog of the files, if there are any. One design stands for its own tokens.
pub(crate) fn catalog_of(files: &[PathBuf], options: &Options) -> Result<Option<Catalog>> {
    let design = match files {
        [] => return Ok(None),
        [path] => match Format::from_path(path) {
            // Token files have this extension too.
            Some(Format::Garzone) => match Document::open(path) {
                Err(fault) if holds_design(path) => return Err(fault),
                opened => opened.ok(),
            },
            Some(_) => Some(Document::open(path)?),
            None => None,
        },
        _ => None,
    };
    let Some(mut design) = design else {
        return Catalog::load_with(files, options.clone()).map(Some);
    };
    design.set_options(options.clone()).map_err(|error| error.at(files[0].display()))?;
    let catalog = design.catalog();
    if catalog.is_seed() {
        return Err(Error::invalid_input("the design has no tokens").at(files[0].display()));
    }
    Ok(Some(catalog))
}

/// Whether a file that does not open as a design was meant as one, as when it has a comment.
fn holds_design(path: &Path) -> bool {
    const MOST_BYTES: u64 = 128 << 20;
    let is_readable = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES);
    is_readable && std::fs::read_to_string(path).is_ok_and(|text| is_design(&text))
}
