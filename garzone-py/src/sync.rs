//! Sharing between threads without waiting on Python.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use garzone::{Error, ErrorKind};

/// Takes a lock whose holders never run Python code or wait for the GIL.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Marks an object as in use for as long as a [`Claim`] lives.
#[derive(Default)]
pub struct Busy(AtomicBool);

pub struct Claim<'a>(&'a Busy);

impl Busy {
    pub fn claim(&self, noun: &str) -> Result<Claim<'_>, Error> {
        if self.0.swap(true, Ordering::Acquire) {
            let message = format!("the {noun} is in use, on another thread or further up the stack");
            return Err(Error::new(ErrorKind::Busy, message));
        }
        Ok(Claim(self))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.0.store(false, Ordering::Release);
    }
}
