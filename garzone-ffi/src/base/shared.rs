//! The inside of a handle that changes.

use std::sync::{Arc, Mutex, MutexGuard, TryLockError};

use garzone::{Error, ErrorKind, Result};

use super::convert::borrow;

/// Each call works on a clone, so a handle that is freed meanwhile lasts until the call ends.
pub struct Shared<T> {
    name: &'static str,
    value: Arc<Mutex<T>>,
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { name: self.name, value: Arc::clone(&self.value) }
    }
}

impl<T> Shared<T> {
    pub fn new(name: &'static str, value: T) -> Self {
        Self { name, value: Arc::new(Mutex::new(value)) }
    }

    /// For a value that is held during callbacks, where waiting could deadlock the host.
    pub fn enter(&self) -> Result<MutexGuard<'_, T>> {
        self.value.try_lock().map_err(|refusal| match refusal {
            TryLockError::Poisoned(_) => self.poisoned(),
            TryLockError::WouldBlock => Error::new(
                ErrorKind::Busy,
                format!("the {} is in use, on another thread or by the call that led to this one", self.name),
            ),
        })
    }

    /// For a value that is never held during a callback.
    pub fn wait(&self) -> Result<MutexGuard<'_, T>> {
        self.value.lock().map_err(|_| self.poisoned())
    }

    fn poisoned(&self) -> Error {
        Error::new(ErrorKind::Internal, format!("an earlier fault struck this {}; free it", self.name))
    }
}

/// A clone of a handle, to hold for the length of a call.
pub unsafe fn retain<T: Clone>(name: &str, handle: *const T) -> Result<T> {
    unsafe { borrow(name, handle) }.cloned()
}
