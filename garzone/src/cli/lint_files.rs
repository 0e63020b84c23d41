//! The files of `garzone lint` when they come from stdin or from a commit.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::options::TokenArgs;
use crate::lint::{Language, ListedFile, Listing, MAX_SHEET_BYTES, list, real_path};
use crate::paths::{extension, relative};
use crate::tokens::Config;
use crate::{Cancel, Error, Result};

pub fn from_stdin(name: &Path) -> Result<Listing> {
    Language::named(name).map_err(|error| error.at(name.display()))?;
    let mut text = String::new();
    let read = std::io::stdin().take(MAX_SHEET_BYTES + 1).read_to_string(&mut text);
    if read.map_err(|cause| Error::io(Path::new("stdin"), &cause))? as u64 > MAX_SHEET_BYTES {
        return Err(Error::invalid_input(format!("stdin has more than {} MB", MAX_SHEET_BYTES >> 20)));
    }
    let file = ListedFile { text: Some(text), ..ListedFile::new(name.into(), true) };
    Ok(Listing { files: vec![file], errors: Vec::new(), may_be_empty: false })
}

/// The files that changed, and each project whose tokens or settings are among them.
pub fn changed(paths: &[PathBuf], args: &TokenArgs, cancel: &Cancel) -> Listing {
    let real: Vec<_> = paths.iter().map(|path| real_path(path)).collect();
    let has_changed = |tokens: &PathBuf| {
        let tokens = real_path(tokens);
        // A resolver names the files around it.
        let is_resolver = tokens.to_string_lossy().to_ascii_lowercase().ends_with("resolver.json");
        let around = tokens.parent().filter(|_| is_resolver);
        real.iter().any(|path| {
            path.starts_with(&tokens)
                || extension(path).starts_with("json")
                    && around.is_some_and(|folder| path.starts_with(folder))
        })
    };
    let here = real_path(Path::new("."));
    let mut all = paths.to_vec();
    if args.tokens.iter().any(has_changed) {
        all.push(".".into());
    }
    // A project's tokens may lie outside its folder, so every project is asked.
    let configs = list(&["."], cancel).files.into_iter().map(|file| file.path);
    for path in configs.filter(|path| path.ends_with(Config::FILE_NAME)) {
        // One that does not load says so when its files are checked.
        let tokens = Config::load(&path).map(|config| config.tokens).unwrap_or_default();
        if has_changed(&path) || args.tokens.is_empty() && tokens.iter().any(has_changed) {
            all.extend(path.parent().map(Path::to_owned));
        }
    }
    let is_tailwind = |path: &&PathBuf| path.file_stem().is_some_and(|stem| stem == "tailwind.config");
    let themed = real.iter().filter(is_tailwind).filter_map(|path| path.parent());
    all.extend(themed.map(|folder| Path::new(".").join(relative(&here, folder))));

    let mut listing = list(&all, cancel);
    // Nobody chose these files, so one that is no design or has no tokens is passed over.
    listing.files.iter_mut().for_each(|file| file.is_named = false);
    Listing { may_be_empty: true, ..listing }
}
