//! Who has access to a file, and passing that on to another.

#[cfg(not(unix))]
pub use self::portable::*;
#[cfg(unix)]
pub use self::unix::*;

#[cfg(unix)]
mod unix {
    use std::collections::BTreeMap;
    use std::ffi::OsString;
    use std::fs::{self, File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
    use std::path::Path;

    use tempfile::NamedTempFile;
    use xattr::FileExt;

    const ACL: &str = "system.posix_acl_access";
    /// Checksums, which the system works out for each file.
    const CHECKSUMS: [&str; 2] = ["security.ima", "security.evm"];
    const GROUP: u32 = 0o070;
    const OTHERS: u32 = 0o007;
    const READ: u32 = 0o444;

    /// The device and the inode, which all names of a file share.
    pub fn inode(metadata: &Metadata) -> Option<(u64, u64)> {
        Some((metadata.dev(), metadata.ino()))
    }

    /// A private file is closed to others from the start, since whoever has opened it can go on reading.
    pub fn create(path: &Path, is_private: bool) -> io::Result<File> {
        File::options().write(true).create_new(true).mode(if is_private { 0o600 } else { 0o666 }).open(path)
    }

    /// Gives an empty file the owner, group, ACL and attributes of `old`. Fails if it could not take its place.
    pub fn copy(old: &File, old_path: &Path, new: &NamedTempFile) -> io::Result<()> {
        let (wanted, file) = (old.metadata()?, new.as_file());
        if wanted.nlink() > 1 {
            return Err(io::Error::other("a rename would split a hard link"));
        }
        let has_owner = || file.metadata().map(|has| (has.uid(), has.gid()) == (wanted.uid(), wanted.gid()));
        if !has_owner()? {
            fchown(file, Some(wanted.uid()), Some(wanted.gid()))?;
        }
        // Some file systems ignore the request.
        if !has_owner()? {
            return Err(io::ErrorKind::Unsupported.into());
        }
        if cfg!(target_os = "macos") {
            // There an ACL is no attribute, and only a copy of the file carries it.
            fs::copy(old_path, new.path())?;
            file.set_len(0)?;
        }
        let (wanted, held) = (attributes(old)?, attributes(file)?);
        // The folder's default ACL is among these.
        held.keys()
            .filter(|name| !wanted.contains_key(*name))
            .try_for_each(|name| file.remove_xattr(name))?;
        let mut missing = wanted.iter().filter(|(name, value)| held.get(*name) != Some(value));
        missing.try_for_each(|(name, value)| file.set_xattr(name, value))
    }

    fn attributes(file: &File) -> io::Result<BTreeMap<OsString, Vec<u8>>> {
        let names = match file.list_xattr() {
            Err(cause) if cause.kind() == io::ErrorKind::Unsupported => return Ok(BTreeMap::new()),
            names => names?.filter(|name| CHECKSUMS.iter().all(|checksum| name != checksum)),
        };
        names.map(|name| file.get_xattr(&name).map(|value| (name, value.unwrap_or_default()))).collect()
    }

    fn acl(file: &File) -> Option<Vec<u8>> {
        file.get_xattr(ACL).ok().flatten()
    }

    /// Who may read a file that not everyone may.
    #[derive(Clone, Debug)]
    pub struct Readers {
        group: u32,
        mode: u32,
        acl: Option<Vec<u8>>,
    }

    impl Readers {
        /// `None` if anyone may read it.
        pub fn of(file: &File) -> io::Result<Option<Self>> {
            let metadata = file.metadata()?;
            let readers = Self { group: metadata.gid(), mode: metadata.mode() & 0o666, acl: acl(file) };
            let is_public = readers.mode & READ == READ && readers.acl.as_deref().is_none_or(lets_all_read);
            Ok((!is_public).then_some(readers))
        }

        /// Opens a new, private file to these readers. If that fails, it stays private.
        pub fn admit(&self, new: &File) {
            let _ = fchown(new, None, Some(self.group)).and_then(|()| {
                match &self.acl {
                    Some(acl) => new.set_xattr(ACL, acl)?,
                    None if acl(new).is_some() => new.remove_xattr(ACL)?,
                    None => {}
                }
                new.set_permissions(Permissions::from_mode(self.mode | 0o600))
            });
        }

        /// Closes an existing file to those who may not be among these readers.
        pub fn exclude_others(&self, file: &File) -> io::Result<()> {
            let metadata = file.metadata()?;
            let is_comparable = metadata.gid() == self.group && acl(file) == self.acl;
            let allowed = if is_comparable { self.mode } else { 0 };
            let gained = metadata.mode() & READ & !allowed;
            // With an ACL, the group's bits limit every entry.
            let closed: u32 = [GROUP, OTHERS].into_iter().filter(|class| gained & class != 0).sum();
            if closed == 0 {
                return Ok(());
            }
            file.set_permissions(Permissions::from_mode(metadata.mode() & !closed))
        }
    }

    /// Linux stores a version of four bytes, and then a tag, permissions and an id for each entry.
    fn lets_all_read(acl: &[u8]) -> bool {
        acl.get(4..).is_some_and(|entries| entries.chunks_exact(8).all(|entry| entry[2] & 4 != 0))
    }
}

/// Without unsafe code there is no way to read an ACL here, so a file keeps its own by being written in place.
#[cfg(not(unix))]
mod portable {
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::Path;

    use tempfile::NamedTempFile;

    pub fn inode(_: &Metadata) -> Option<(u64, u64)> {
        None
    }

    pub fn create(path: &Path, _is_private: bool) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn copy(_: &File, _: &Path, _: &NamedTempFile) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    #[derive(Clone, Debug)]
    pub enum Readers {}

    impl Readers {
        pub fn of(_: &File) -> io::Result<Option<Self>> {
            Ok(None)
        }

        pub fn admit(&self, _: &File) {}

        pub fn exclude_others(&self, _: &File) -> io::Result<()> {
            Ok(())
        }
    }
}
