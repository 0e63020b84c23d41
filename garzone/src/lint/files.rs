//! Finds the files under the given paths.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use foldhash::HashSet;
use ignore::{WalkBuilder, WalkState};

use super::disk::read_text;
use super::readers::language::Language;
use crate::cancel::Cancel;
use crate::document::Format;
use crate::error::{Error, ErrorKind, Result};

pub(crate) struct ListedFile {
    pub path: PathBuf,
    /// Whether the caller named it, and so wants to hear if it cannot be checked.
    pub is_named: bool,
    /// Whether it came without its folder.
    pub is_alone: bool,
    /// What stands for its content, if it is not to be read.
    pub text: Option<String>,
}

/// The files of a run, and what could not be listed.
pub(crate) struct Listing {
    pub files: Vec<ListedFile>,
    pub errors: Vec<Error>,
    /// Whether it is no failure if none of them can be checked.
    pub may_be_empty: bool,
}

impl ListedFile {
    pub fn new(path: PathBuf, is_named: bool) -> Self {
        Self { path, is_named, is_alone: is_named, text: None }
    }

    pub(super) fn read(&self) -> Result<Cow<'_, str>> {
        match &self.text {
            Some(text) => Ok(text.into()),
            None => Ok(read_text(&self.path)?.1.into()),
        }
    }
}

/// Every file once, in order of path. Once cancelled, only some.
pub(crate) fn list(paths: &[impl AsRef<Path>], cancel: &Cancel) -> Listing {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for path in paths.iter().map(AsRef::as_ref) {
        match path.metadata() {
            Ok(folder) if folder.is_dir() => {
                for found in walk(path, cancel) {
                    match found {
                        Ok(path) => files.push(ListedFile::new(path, false)),
                        Err(cause) => errors.push(Error::new(ErrorKind::Io, cause.to_string())),
                    }
                }
            }
            Ok(_) => files.push(ListedFile::new(path.into(), true)),
            Err(cause) => errors.push(Error::io(path, &cause)),
        }
    }
    // Two threads must never fix one file. Of its names, one that was given is kept.
    files.sort_unstable_by(|a, b| (!a.is_named, &a.path).cmp(&(!b.is_named, &b.path)));
    let mut seen = HashSet::default();
    files.retain(|file| {
        // Within one folder only a link gives a second name, and a link that was not named is not checked.
        if paths.len() == 1 {
            return true;
        }
        let target = kind_of(&file.path).and_then(|_| file.path.canonicalize().ok());
        seen.insert(target.unwrap_or_else(|| file.path.clone()))
    });
    files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    errors.sort_by(|a, b| a.message().cmp(b.message()));
    Listing { files, errors, may_be_empty: false }
}

fn walk(folder: &Path, cancel: &Cancel) -> mpsc::IntoIter<Result<PathBuf, ignore::Error>> {
    let (sender, receiver) = mpsc::channel();
    let mut builder = WalkBuilder::new(folder);
    builder.require_git(false).filter_entry(|entry| entry.file_name() != "node_modules");
    builder.build_parallel().run(|| {
        let sender = sender.clone();
        Box::new(move |entry| {
            let is_folder =
                entry.as_ref().is_ok_and(|entry| entry.file_type().is_some_and(|kind| kind.is_dir()));
            if !is_folder {
                let _ = sender.send(entry.map(ignore::DirEntry::into_path));
            }
            if cancel.is_cancelled() { WalkState::Quit } else { WalkState::Continue }
        })
    });
    receiver.into_iter()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileKind {
    Source(Language),
    Pen,
    /// Garzone's own file, or any other JSON.
    Json,
}

pub(super) fn kind_of(path: &Path) -> Option<FileKind> {
    match Format::from_path(path) {
        Some(Format::Pen) => Some(FileKind::Pen),
        Some(Format::Garzone) => Some(FileKind::Json),
        None => Language::of(path).map(FileKind::Source),
    }
}

/// A path as reports give it: with `/`, and without `./` before it.
pub(super) fn display(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
