//! One file on disk.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::file::TrackedFile;

/// The largest file of code that is read.
pub(crate) const MAX_SHEET_BYTES: u64 = 256 << 20;

/// The text of a style sheet or a source.
pub(super) fn read_text(path: &Path) -> Result<(TrackedFile, String)> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_SHEET_BYTES) {
        let message = format!("it is larger than {} MB", MAX_SHEET_BYTES >> 20);
        return Err(Error::invalid_input(message).at(path.display()));
    }
    TrackedFile::read_text(path)
}

pub(crate) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
