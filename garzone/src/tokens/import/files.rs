//! The texts to load: files, folders, and sources held in memory.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Error, ErrorKind, Result};
use crate::paths::{extension, normalized};
use crate::tokens::Language;
use crate::tokens::inputs::{TokenFile, language_of};
use crate::tokens::words::{has, words};

/// The most text that one catalog is read from.
const MAX_BYTES: u64 = 128 << 20;

/// Where the files that a resolver names come from.
pub(super) struct Files<'a> {
    /// With `None`, the disk.
    memory: Option<&'a [TokenFile<'a>]>,
    bytes_left: AtomicU64,
}

impl<'a> Files<'a> {
    pub(super) fn on_disk() -> Self {
        Self { memory: None, bytes_left: MAX_BYTES.into() }
    }

    pub(super) fn in_memory(sources: &'a [TokenFile<'a>]) -> Self {
        Self { memory: Some(sources), ..Self::on_disk() }
    }

    /// A file that a resolver names.
    pub(super) fn read(&self, path: &Path) -> Result<Cow<'a, str>> {
        let Some(sources) = self.memory else {
            // A device or a pipe might never answer.
            if path.exists() && !path.is_file() {
                return Err(Error::new(ErrorKind::Io, "is not a file").at(path.display()));
            }
            return self.read_from_disk(path).map(Cow::Owned);
        };
        let source = sources.iter().find(|source| normalized(&source.path) == path);
        let source =
            source.ok_or_else(|| Error::invalid_input("is not among the sources").at(path.display()))?;
        self.count(&source.text, path)?;
        Ok(Cow::Borrowed(&source.text))
    }

    fn read_from_disk(&self, path: &Path) -> Result<String> {
        use std::io::Read;
        let read = || {
            let file = std::fs::File::open(path)?;
            let most = self.bytes_left.load(Relaxed) + 1;
            let mut text = String::with_capacity(file.metadata()?.len().min(most) as usize);
            file.take(most).read_to_string(&mut text).map(|_| text)
        };
        let text = read().map_err(|cause| Error::io(path, &cause))?;
        self.count(&text, path)?;
        Ok(text)
    }

    fn count(&self, text: &str, path: &Path) -> Result<()> {
        let too_much =
            || Error::invalid_input(format!("the token files add up to more than {} MiB", MAX_BYTES >> 20));
        let left = self
            .bytes_left
            .load(Relaxed)
            .checked_sub(text.len() as u64)
            .ok_or_else(|| too_much().at(path.display()))?;
        self.bytes_left.store(left, Relaxed);
        Ok(())
    }

    /// The file at `path`, or the token files of the folder there.
    pub(super) fn collect(&self, path: &Path, sources: &mut Vec<TokenFile<'static>>) -> Result<()> {
        let is_folder = path.is_dir();
        for file in if is_folder { files_in(path)? } else { vec![path.to_owned()] } {
            let within = file.strip_prefix(path).ok().filter(|_| is_folder);
            let in_folder = within.map(|within| within.to_string_lossy().into_owned());
            sources.push(TokenFile { text: self.read_from_disk(&file)?.into(), path: file, in_folder });
        }
        Ok(())
    }
}

fn is_json(path: &Path) -> bool {
    matches!(extension(path).as_str(), "json" | "json5" | "jsonc" | "tokens")
}

/// Whether it is Sass or Less, or a script that is named for tokens.
fn may_be_token_code(path: &Path) -> bool {
    let Some(language) = language_of(path).filter(|_| cfg!(feature = "lint-code")) else { return false };
    let words = words(&path.file_name().unwrap_or_default().to_string_lossy());
    language != Language::Script
        || has!(
            words,
            "theme"
                | "themes"
                | "tokens"
                | "colors"
                | "colours"
                | "palette"
                | "spacing"
                | "typography"
                | "tailwind"
        ) && !has!(words, "d" | "test" | "spec" | "stories" | "use" | "provider" | "context")
}

/// A folder's token files by name. If it has resolvers, then only the topmost of those, which name the rest.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    // Not the walker of `lint`, whose glob engine would double the size of the guard-only library.
    let walk = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name();
        entry.depth() == 0 || name != "node_modules" && !name.as_encoded_bytes().starts_with(b".")
    });
    let mut files = Vec::new();
    for entry in walk {
        let path = entry.map_err(|cause| Error::new(ErrorKind::Io, cause.to_string()))?.into_path();
        if (is_json(&path) || extension(&path) == "css" || may_be_token_code(&path)) && path.is_file() {
            files.push(path);
        }
    }
    // Beside token files, code is most likely built from them.
    if files
        .iter()
        .any(|path| is_json(path) && !path.ends_with("package.json") && !path.ends_with("tsconfig.json"))
    {
        files.retain(|path| language_of(path).is_none());
    }
    let resolver_depth = |path: &PathBuf| {
        path.to_string_lossy()
            .to_ascii_lowercase()
            .ends_with("resolver.json")
            .then(|| path.components().count())
    };
    if let Some(topmost) = files.iter().filter_map(resolver_depth).min() {
        files.retain(|path| resolver_depth(path) == Some(topmost));
    }
    Ok(files)
}
