//! Stopping a response from another thread.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};

/// A token that stops the work it was given to. Clones share one flag, which is never cleared.
///
/// ```
/// let cancel = garzone::Cancel::new();
/// let handle = cancel.clone();
/// std::thread::spawn(move || handle.cancel()).join().unwrap();
/// assert!(cancel.is_cancelled());
/// ```
#[derive(Clone, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    probe: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Cancel {
    /// The longest that a [`Driver`](crate::Driver) should wait or work between two calls of [`poll`](Self::poll).
    pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// A clone that also stops when `probe` returns true.
    ///
    /// The probe runs on the thread that started the work, which is where Python notices Ctrl-C.
    #[must_use]
    pub fn with_probe(&self, probe: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { flag: Arc::clone(&self.flag), probe: Some(Arc::new(probe)) }
    }

    /// Asks the work to stop. Any thread may call it.
    pub fn cancel(&self) {
        self.flag.store(true, Ordering::Release);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.flag.load(Ordering::Acquire)
    }

    /// Fails with [`ErrorKind::Cancelled`] if the flag is set. Cheap enough for any loop.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(cancelled()) } else { Ok(()) }
    }

    /// Like [`check`](Self::check), but also asks the probe. Call it only on the thread that started the work.
    pub fn poll(&self) -> Result<()> {
        self.check()?;
        if self.probe.as_ref().is_some_and(|probe| probe()) { Err(cancelled()) } else { Ok(()) }
    }
}

fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "cancelled")
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cancel").field("cancelled", &self.is_cancelled()).finish()
    }
}
