//! The data folder, and secrets from the environment or from files in it.

use std::fs::{DirBuilder, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ring::rand::{SystemRandom, generate};
use tempfile::NamedTempFile;

use crate::error::{Error, ErrorKind, Result};
use crate::provider::read_setting;

/// A shorter secret could be guessed from one token or one stored key.
const MIN_SECRET: usize = 32;

/// The secrets in `text`, one on each line.
pub fn secrets(text: &str, place: &str) -> Result<Vec<String>> {
    let lines: Vec<String> =
        text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).map(Into::into).collect();
    if lines.is_empty()
        || lines
            .iter()
            .any(|line| line.len() < MIN_SECRET || line.starts_with(['#', '"']) || line.contains('\0'))
    {
        return Err(Error::config(format!(
            "{place}: each line must be a secret of at least {MIN_SECRET} characters, with no comment or \
             quotes; `openssl rand -hex 32` makes one"
        )));
    }
    Ok(lines)
}

/// The text of the file `name` in `folder`, which is made with a random secret if it is missing.
pub fn generated(folder: &Path, name: &str) -> Result<String> {
    let secret = hex::encode(random::<32>()?) + "\n";
    read_setting(&private_file(folder, name, secret.as_bytes())?)
}

/// The path of a file that only its owner can read, which is made with `content` if it is missing.
pub fn private_file(folder: &Path, name: &str, content: &[u8]) -> Result<PathBuf> {
    let path = folder.join(name);
    if !path.exists() {
        create(folder, &path, content).map_err(|cause| Error::io(&path, &cause))?;
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        if path.metadata().map_err(|cause| Error::io(&path, &cause))?.permissions().mode() & 0o077 != 0 {
            return Err(Error::config(format!(
                "{}: others can open it; run chmod 600 on it",
                path.display()
            )));
        }
    }
    Ok(path)
}

/// Keeps other processes out until the file is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    let path = private_file(folder, "start.lock", b"")?;
    File::open(&path).and_then(|file| file.lock().map(|()| file)).map_err(|cause| Error::io(&path, &cause))
}

pub fn random<const N: usize>() -> Result<[u8; N]>
where
    [u8; N]: ring::rand::RandomlyConstructable,
{
    let bytes = generate(&SystemRandom::new()).map(|random| random.expose());
    bytes.map_err(|_| Error::new(ErrorKind::Internal, "the system gives no random numbers"))
}

/// Of processes that start together, one writes the file, whole, and all read that one.
fn create(folder: &Path, path: &Path, content: &[u8]) -> io::Result<()> {
    if !folder.exists() {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        #[cfg(windows)]
        keep_private(folder, "(OI)(CI)F")?;
        // The folder is often made inside a checkout.
        create(folder, &folder.join(".gitignore"), b"*\n")?;
    }
    let mut file = NamedTempFile::new_in(folder)?;
    #[cfg(windows)]
    keep_private(file.path(), "F")?;
    file.write_all(content)?;
    file.as_file().sync_all()?;
    match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => Ok(()),
    }
}

/// Gives `rights` to the owner, the system and administrators alone. The API for this needs unsafe code.
#[cfg(windows)]
fn keep_private(path: &Path, rights: &str) -> io::Result<()> {
    let grants = ["S-1-3-4", "S-1-5-18", "S-1-5-32-544"].map(|id| format!("*{id}:{rights}"));
    let mut icacls = std::process::Command::new("icacls");
    let done = icacls.arg(path).args(["/inheritance:r", "/grant:r"]).args(grants).output()?;
    if done.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&done.stderr);
    Err(io::Error::other(format!("icacls cannot close it to others: {}", said.trim())))
}
