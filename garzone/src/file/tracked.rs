//! A file with what it held when it was read, so that a write never replaces another's.

use std::fs::{self, File, Metadata};
use std::hash::BuildHasher;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use tempfile::NamedTempFile;

use super::access::{self, Readers};
use super::lock::{LONGEST_WAIT, Lock, TimedOut, is_sharing_violation, when_shared};
use crate::error::{Error, ErrorKind, Result};

const TEMPORARY_PREFIX: &str = ".garzone-";

/// A path, and what a write expects to find there.
#[derive(Clone, Debug)]
pub struct TrackedFile {
    path: PathBuf,
    /// The path as it was resolved then, since the working directory may change.
    target: PathBuf,
    expected: Expected,
    /// Who could read it then, in case it is gone when a copy is made. `None` for everyone.
    readers: Option<Readers>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Expected {
    Anything,
    NoFile,
    Digest(u64),
}

/// Why a write did not happen.
enum WriteError {
    Changed,
    Gone,
    Locked,
    Io(io::Error),
}

impl From<io::Error> for WriteError {
    fn from(cause: io::Error) -> Self {
        if is_sharing_violation(&cause) { Self::Locked } else { Self::Io(cause) }
    }
}

impl TrackedFile {
    /// A file whose first write replaces whatever is there.
    pub fn unread(path: &Path) -> Self {
        Self { path: path.into(), target: resolve(path), expected: Expected::Anything, readers: None }
    }

    /// A file whose first write fails if one is there.
    pub fn absent(path: &Path) -> Self {
        Self { expected: Expected::NoFile, ..Self::unread(path) }
    }

    /// Reads a file, after any write to it that is under way.
    pub fn read(path: &Path) -> Result<(Self, Vec<u8>)> {
        Self::unread(path).load().map_err(|cause| Error::io(path, &cause))
    }

    /// [`read`](Self::read) for a text file.
    pub fn read_text(path: &Path) -> Result<(Self, String)> {
        let (file, bytes) = Self::read(path)?;
        let not_text = |cause| Error::io(path, &io::Error::other(format!("it is not UTF-8 text ({cause})")));
        Ok((file, String::from_utf8(bytes).map_err(not_text)?))
    }

    /// [`read_text`](Self::read_text) for a file that need not exist yet.
    pub fn read_optional(path: &Path) -> Result<(Self, Option<String>)> {
        if matches!(path.try_exists(), Ok(false)) {
            return Ok((Self::absent(path), None));
        }
        Self::read_text(path).map(|(file, text)| (file, Some(text)))
    }

    fn load(mut self) -> io::Result<(Self, Vec<u8>)> {
        let deadline = Instant::now() + LONGEST_WAIT;
        let (file, mut content) = (when_shared(deadline, || File::open(&self.target))?, Vec::new());
        let is_regular = file.metadata()?.is_file();
        // Reading without the lock is safe enough: what was read halfway can never be saved.
        let wait = || Lock::wait(&file, File::try_lock_shared, deadline);
        let _lock = is_regular.then(wait);
        (&file).read_to_end(&mut content)?;
        if is_regular {
            self.readers = Readers::of(&file)?;
        }
        // A device such as /dev/null holds nothing that a write could lose.
        if is_regular || !content.is_empty() {
            self.expected = Expected::Digest(digest(&content));
        }
        Ok((self, content))
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether both lead to one file, and that exists.
    pub fn is_same(&self, other: &Self) -> bool {
        // The paths come first, since a save between two looks would change the inode.
        self.target.exists()
            && (self.target == other.target || FileId::of(&self.target) == FileId::of(&other.target))
    }

    /// Whether it holds what was last read or written.
    #[cfg(any(feature = "cli", feature = "mcp"))]
    pub fn is_unchanged(&self) -> bool {
        self.target.is_file() && Self::read(&self.target).is_ok_and(|(now, _)| now.expected == self.expected)
    }

    /// Replaces the content, or makes the file. It has the same owner, permissions and links afterwards.
    ///
    /// Fails with a conflict if the file is not as it was last read or written.
    pub fn write(&mut self, text: &str) -> Result<()> {
        self.write_derived(text, None)
    }

    /// [`write`](Self::write) for content that was made from `source`: only its readers can read the file.
    pub fn write_derived(&mut self, content: impl AsRef<[u8]>, source: Option<&Self>) -> Result<()> {
        let readers = source.and_then(Self::current_readers);
        let why = match self.store(content.as_ref(), readers.as_ref()) {
            Ok(()) => return Ok(()),
            Err(WriteError::Io(cause)) => return Err(Error::io(&self.path, &cause)),
            Err(WriteError::Changed) if self.expected == Expected::NoFile => "was created meanwhile",
            Err(WriteError::Changed) => "changed on disk since it was read",
            Err(WriteError::Gone) => "was moved or deleted since it was read",
            Err(WriteError::Locked) => "is locked by another program",
        };
        Err(Error::new(ErrorKind::Conflict, format!("the file {why}, so it was not saved"))
            .at(self.path.display()))
    }

    fn current_readers(&self) -> Option<Readers> {
        let now = self.target.is_file().then(|| Readers::of(&File::open(&self.target)?));
        now.and_then(Result::ok).unwrap_or_else(|| self.readers.clone())
    }

    fn store(&mut self, content: &[u8], readers: Option<&Readers>) -> Result<(), WriteError> {
        let deadline = Instant::now() + LONGEST_WAIT;
        loop {
            let written = match (fs::metadata(&self.target), self.expected) {
                (Ok(_), Expected::NoFile) => Err(WriteError::Changed),
                (Ok(old), _) if old.is_file() => self.replace(content, readers, deadline),
                // A device or a pipe, such as /dev/stdout, is not ours to replace.
                (Ok(_), Expected::Anything) => return Ok(fs::write(&self.target, content)?),
                (Ok(_), Expected::Digest(_)) => Err(WriteError::Changed),
                (Err(cause), _) if cause.kind() != io::ErrorKind::NotFound => Err(cause.into()),
                (Err(_), Expected::Digest(_)) => Err(WriteError::Gone),
                (Err(_), _) => self.create(content, readers),
            };
            match written {
                Err(WriteError::Changed)
                    if self.expected == Expected::Anything && Instant::now() < deadline => {}
                // A scanner may open a new file before it is renamed.
                Err(WriteError::Locked) if Instant::now() < deadline => {}
                written => break written?,
            }
        }
        self.expected = Expected::Digest(digest(content));
        self.readers = self.current_readers();
        Ok(())
    }

    fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(Path::new("."))
    }

    fn temporary(&self, is_private: bool) -> io::Result<NamedTempFile> {
        let create = |path: &Path| access::create(path, is_private);
        tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(self.folder(), create)
    }

    /// Only the holder of a file's lock uses this name, so it can remove what a killed process left there.
    fn temporary_under_lock(&self, old: &Metadata) -> Option<NamedTempFile> {
        let name = format!("{TEMPORARY_PREFIX}{}", access::inode(old)?.1);
        let _ = fs::remove_file(self.folder().join(&name));
        let create = |path: &Path| access::create(path, true);
        tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(self.folder(), create).ok()
    }

    fn create(&self, content: &[u8], readers: Option<&Readers>) -> Result<(), WriteError> {
        let mut new = self.temporary(readers.is_some())?;
        readers.inspect(|readers| readers.admit(new.as_file()));
        new.as_file_mut().write_all(content)?;
        new.as_file().sync_data()?;
        match new.persist_noclobber(&self.target) {
            Ok(_) => Ok(()),
            Err(_) if self.target.exists() => Err(WriteError::Changed),
            // Some file systems have only a plain rename.
            Err(failure) => {
                failure.file.persist(&self.target).map(drop).map_err(|failure| failure.error.into())
            }
        }
    }

    fn replace(
        &self,
        content: &[u8],
        readers: Option<&Readers>,
        deadline: Instant,
    ) -> Result<(), WriteError> {
        // This holds for a privileged user too.
        if fs::metadata(&self.target)?.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only").into());
        }
        // A rename asks only for the right to write the folder, so opening the file asks for the rest.
        let old = when_shared(deadline, || File::options().read(true).write(true).open(&self.target))?;
        let lock = Lock::wait(&old, File::try_lock, deadline).map_err(|TimedOut| WriteError::Locked)?;
        let as_read = old.metadata()?;
        // Whoever had the lock before may have put another file in its place.
        self.check_version(&as_read)?;
        let mut held = Vec::new();
        (&old).read_to_end(&mut held)?;
        if matches!(self.expected, Expected::Digest(expected) if expected != digest(&held)) {
            return Err(WriteError::Changed);
        }
        readers.map_or(Ok(()), |readers| readers.exclude_others(&old)).map_err(|cause| {
            let why = "more people can read the file than the design, and that cannot be changed";
            io::Error::new(cause.kind(), format!("{why}: {cause}"))
        })?;

        let new = lock.as_ref().and_then(|_| self.temporary_under_lock(&as_read));
        let mut new = new.map_or_else(|| self.temporary(true), Ok)?;
        let has_access = access::copy(&old, &self.target, &new).is_ok();
        new.as_file_mut().write_all(content)?;
        // The mode comes after the content, since a write clears its set-id bits.
        let can_rename = has_access && copy_mode(&old, new.as_file()).is_ok();
        new.as_file().sync_all()?;
        // Other programs take no lock, so the last look is as late as it can be.
        self.check_version(&as_read)?;
        if can_rename {
            match new.persist(&self.target) {
                Ok(_) => return Ok(()),
                // The file may be a mount point, as it is in a container.
                Err(failure) => new = failure.file,
            }
        }
        Ok(overwrite(&old, &held, content, new)?)
    }

    fn check_version(&self, then: &Metadata) -> Result<(), WriteError> {
        let version = |file: &Metadata| (access::inode(file), file.len(), file.modified().ok());
        let is_unchanged = fs::metadata(&self.target).is_ok_and(|now| version(&now) == version(then));
        if is_unchanged { Ok(()) } else { Err(WriteError::Changed) }
    }
}

fn copy_mode(old: &File, new: &File) -> io::Result<()> {
    let mode = old.metadata()?.permissions();
    if new.metadata()?.permissions() == mode { Ok(()) } else { new.set_permissions(mode) }
}

/// Writes in place, for a file that a rename cannot stand in for. `backup` holds the new content meanwhile.
fn overwrite(file: &File, old: &[u8], new: &[u8], backup: NamedTempFile) -> io::Result<()> {
    let write_at = |offset: usize, bytes: &[u8]| {
        let mut file = file;
        file.seek(SeekFrom::Start(offset as u64))?;
        file.write_all(bytes)
    };
    // Spaces at the end harm no JSON, CSS or HTML. With them the file is whole before and after one write,
    // and a full disk shows before any content is touched.
    if let Err(cause) = write_at(old.len(), &vec![b' '; new.len().saturating_sub(old.len())]) {
        return file.set_len(old.len() as u64).and(Err(cause));
    }
    let start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let put = |content: &[u8]| {
        let mut padded = content[start..].to_vec();
        padded.resize(old.len().max(new.len()) - start, b' ');
        write_at(start, &padded)?;
        file.set_len(content.len() as u64)?;
        file.sync_data()
    };
    let Err(cause) = put(new) else { return Ok(()) };
    if put(old).is_ok() {
        return Err(cause);
    }
    let (_, kept) = backup.keep()?;
    let message = format!("{cause}; the file may be damaged, and its new content is in {}", kept.display());
    Err(io::Error::new(cause.kind(), message))
}

/// Equal for all paths that lead to one file, which need not exist yet.
#[derive(PartialEq, Eq, Hash)]
pub enum FileId {
    Inode((u64, u64)),
    Path(PathBuf),
}

impl FileId {
    pub fn of(path: &Path) -> Self {
        let inode = fs::metadata(path).ok().as_ref().and_then(access::inode);
        inode.map_or_else(|| Self::Path(resolve(path)), Self::Inode)
    }
}

/// Where the path leads, whether or not a file is there yet.
fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    fs::canonicalize(path).unwrap_or_else(|_| {
        // A link to a pipe leads somewhere, though to no path.
        let follow = |link: &PathBuf| {
            Some(link.with_file_name("").join(fs::read_link(link).ok().filter(|_| !link.exists())?))
        };
        let first = std::path::absolute(path).unwrap_or_else(|_| path.into());
        let last = std::iter::successors(Some(first), follow).take(MOST_LINKS).last().unwrap_or_default();
        let in_real_folder = || Some(last.parent()?.canonicalize().ok()?.join(last.file_name()?));
        in_real_folder().unwrap_or(last)
    })
}

fn digest(content: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(content)
}
