//! A copy of unsaved work beside its file, which outlives Ctrl-C, a closed terminal or a failed save.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::document::write_atomically;
use crate::{Document, Error, Result};

#[derive(Default)]
pub struct Recovery(Option<PathBuf>);

impl Recovery {
    /// The copy that an earlier run left beside `design`, if any.
    pub fn left_behind(design: &Path) -> Option<PathBuf> {
        Some(beside(design, "unsaved")).filter(|copy| copy.exists())
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// Makes the copy hold `document`, whose file is `design`.
    pub fn keep(&mut self, document: &Document, design: &Path) -> Result<()> {
        let path = self.0.take().map_or_else(|| claim(design), Ok)?;
        let written = write_atomically(&path, document.to_text().as_bytes());
        self.0 = Some(path);
        written.inspect_err(|_| self.clear())
    }

    pub fn clear(&mut self) {
        // A copy that is left behind harms nothing.
        let _ = self.0.take().map(fs::remove_file);
    }
}

fn beside(design: &Path, mark: &str) -> PathBuf {
    let extension = design.extension().unwrap_or("json".as_ref());
    design.with_extension(mark).with_added_extension(extension)
}

/// Makes `app.unsaved.pen` for `app.pen`, or `app.unsaved-2.pen` if that is taken, as private as the design.
fn claim(design: &Path) -> Result<PathBuf> {
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if let Ok(metadata) = design.metadata() {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(metadata.mode() & 0o666 | 0o600);
    }
    let mut path = beside(design, "unsaved");
    for number in 2.. {
        match options.open(&path) {
            Ok(_) => break,
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
                path = beside(design, &format!("unsaved-{number}"));
            }
            Err(cause) => return Err(Error::io(&path, &cause)),
        }
    }
    Ok(path)
}
