//! Files on disk: a write that is whole or absent, and telling whether a file has changed.

use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Document, parse};
use crate::error::{Error, ErrorKind, Result};

/// Replaces the file's content, or makes the file. No reader and no crash ever sees half of it.
///
/// The file keeps its permissions, a link to it stays a link, and a read-only file is refused.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    replace(&resolve(path), content).map_err(|cause| Error::io(path, &cause))
}

/// Where the path leads, whether or not a file is there yet.
fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    fs::canonicalize(path).unwrap_or_else(|_| {
        // A link to a pipe leads somewhere, though to no path.
        let follow = |link: &PathBuf| {
            Some(link.with_file_name("").join(fs::read_link(link).ok().filter(|_| !link.exists())?))
        };
        std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
    })
}

fn replace(target: &Path, content: &[u8]) -> io::Result<()> {
    let old = match fs::metadata(target) {
        // A device or a pipe, such as /dev/stdout, is not ours to replace.
        Ok(old) if !old.is_file() => return fs::write(target, content),
        Ok(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
        old => old.ok(),
    };
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened as any new file is, so that the umask decides its permissions.
    let mut file =
        tempfile::Builder::new().prefix(".garzone-").make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only a privileged user may give a file away; for others it becomes their own.
            let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(content)?;
    file.as_file().sync_data()?;
    file.persist(target).map(drop).map_err(|failure| failure.error)
}

pub(super) fn read(path: &Path) -> Result<String> {
    if fs::metadata(path).is_ok_and(|file| file.len() > Document::MAX_BYTES as u64) {
        return Err(parse::too_large().at(path.display()));
    }
    let bytes = fs::read(path).map_err(|cause| Error::io(path, &cause))?;
    String::from_utf8(bytes).map_err(|cause| {
        let cause = cause.utf8_error();
        Error::invalid_input(format!("not a design file in plain JSON: it is not UTF-8 text ({cause})"))
            .at(path.display())
    })
}

/// The file that a document came from, and what it held.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub path: PathBuf,
    /// The path as it was resolved then, since the working directory may change.
    target: PathBuf,
    digest: u64,
}

impl Origin {
    pub fn new(path: &Path, content: &[u8]) -> Self {
        Self { path: path.into(), target: resolve(path), digest: digest(content) }
    }

    pub fn is(&self, path: &Path) -> bool {
        self.target == resolve(path)
    }

    /// Writes the file, unless someone else has.
    pub fn overwrite(&mut self, content: &[u8]) -> Result<()> {
        let fault = match fs::read(&self.target) {
            Ok(held) if digest(&held) == self.digest => None,
            Ok(_) => Some("changed on disk"),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Some("was moved or deleted"),
            Err(cause) => return Err(Error::io(&self.path, &cause)),
        };
        if let Some(fault) = fault {
            let message =
                format!("the file {fault} since it was read, so it was not saved; save under another name");
            return Err(Error::new(ErrorKind::Conflict, message).at(self.path.display()));
        }
        replace(&self.target, content).map_err(|cause| Error::io(&self.path, &cause))?;
        self.digest = digest(content);
        Ok(())
    }
}

fn digest(content: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(content)
}
