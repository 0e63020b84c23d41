//! Taking turns at a file. The lock is the system's, on the file itself, so it ends with its process.

use std::fs::{File, TryLockError};
use std::io;
use std::time::{Duration, Instant};

/// How long to wait for others. A program that was stopped while it held a lock must not hang this one.
pub const LONGEST_WAIT: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(2);

/// Held until it is dropped.
pub struct Lock<'a>(&'a File);

/// Another program held the lock past the deadline.
pub struct TimedOut;

impl<'a> Lock<'a> {
    /// Waits until `try_lock` succeeds. Gives `None` on a file system that has no locks.
    pub fn wait(
        file: &'a File,
        try_lock: fn(&File) -> Result<(), TryLockError>,
        deadline: Instant,
    ) -> Result<Option<Self>, TimedOut> {
        loop {
            match try_lock(file) {
                Ok(()) => return Ok(Some(Self(file))),
                Err(TryLockError::Error(_)) => return Ok(None),
                Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Err(TimedOut),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            }
        }
    }
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        // Closing the file is not enough, since a process that was forked meanwhile shares the lock.
        let _ = self.0.unlock();
    }
}

/// Whether another program has the file open and will not share it, as virus scanners on Windows do for a moment.
pub fn is_sharing_violation(cause: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && cause.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

/// Repeats `open` for as long as that is so.
pub fn when_shared(deadline: Instant, mut open: impl FnMut() -> io::Result<File>) -> io::Result<File> {
    loop {
        match open() {
            Err(cause) if is_sharing_violation(&cause) && Instant::now() < deadline => {
                std::thread::sleep(PAUSE)
            }
            result => return result,
        }
    }
}

/// Repeats a read, change and save for as long as other saves come between, within a time limit.
#[cfg(any(feature = "mcp", all(feature = "cli", feature = "eval")))]
pub fn retry_conflicts<T>(mut update: impl FnMut() -> crate::error::Result<T>) -> crate::error::Result<T> {
    let deadline = Instant::now() + LONGEST_WAIT;
    loop {
        match update() {
            Err(error) if error.kind() == crate::error::ErrorKind::Conflict && Instant::now() < deadline => {}
            outcome => return outcome,
        }
    }
}
