//! A copy of unsaved work beside its file, which outlives Ctrl-C, a closed terminal or a failed save.

use std::fs;
use std::path::{Path, PathBuf};

use super::tracked::TrackedFile;
use crate::error::{ErrorKind, Result};

/// `app.unsaved.pen` for `app.pen`, or `app.unsaved-2.pen` if that is taken, and so on.
#[derive(Default)]
pub struct RecoveryCopy(Option<TrackedFile>);

impl RecoveryCopy {
    /// The copy that an earlier run left beside `design`, if any.
    #[cfg(feature = "cli")]
    pub fn left_behind(design: &Path) -> Option<PathBuf> {
        Some(name(design, 1)).filter(|copy| copy.exists())
    }

    #[cfg(feature = "cli")]
    pub fn path(&self) -> Option<&Path> {
        self.0.as_ref().map(TrackedFile::path)
    }

    /// Makes the copy hold `text`, which is meant for `design`, and gives its path. It is as private as `source`.
    pub fn write(&mut self, text: &str, design: &Path, source: Option<&TrackedFile>) -> Result<PathBuf> {
        let mut free =
            (1..).map(|number| name(design, number)).filter(|path| path.symlink_metadata().is_err());
        loop {
            let copy = self.0.get_or_insert_with(|| TrackedFile::absent(&free.next().unwrap_or_default()));
            match copy.write_derived(text, source) {
                Ok(()) => return Ok(copy.path().into()),
                // Someone else has written it, so it is theirs now.
                Err(error) if error.kind() == ErrorKind::Conflict => self.0 = None,
                Err(error) => {
                    self.remove();
                    return Err(error);
                }
            }
        }
    }

    pub fn remove(&mut self) {
        // A copy that is left behind harms nothing.
        let _ = self.0.take().filter(TrackedFile::is_unchanged).map(|copy| fs::remove_file(copy.path()));
    }
}

fn name(design: &Path, number: u64) -> PathBuf {
    let mark = if number == 1 { "unsaved".into() } else { format!("unsaved-{number}") };
    design.with_extension(mark).with_added_extension(design.extension().unwrap_or("json".as_ref()))
}
