//! Stopping work from another thread.

use garzone::Cancel;

use crate::base::prelude::*;

/// Stops the work that it was given to. Once cancelled it stays so: make one for each response.
pub struct garzone_cancel(Cancel);

/// A clone of the token, or for NULL one that is never cancelled.
pub unsafe fn cancel_of(cancel: *const garzone_cancel) -> Cancel {
    unsafe { cancel.as_ref() }.map(|cancel| cancel.0.clone()).unwrap_or_default()
}

/// A token that is not cancelled.
///
/// Ownership: free it with garzone_cancel_free. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn garzone_cancel_new() -> *mut garzone_cancel {
    boxed(garzone_cancel(Cancel::new()))
}

/// Asks the work to stop, and does not wait. That work then fails with GARZONE_ERROR_CANCELLED, unless it has
/// already committed.
///
/// Ownership: borrows. Threads: any, and also a signal handler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_cancel_request(cancel: *const garzone_cancel) {
    if let Some(cancel) = unsafe { cancel.as_ref() } {
        cancel.0.cancel();
    }
}

/// Whether garzone_cancel_request was called.
///
/// Ownership: borrows. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_cancel_is_requested(cancel: *const garzone_cancel) -> bool {
    unsafe { cancel.as_ref() }.is_some_and(|cancel| cancel.0.is_cancelled())
}

/// Ownership: frees `cancel`. Work that has begun with it goes on. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_cancel_free(cancel: *mut garzone_cancel) {
    unsafe { release(cancel) }
}
