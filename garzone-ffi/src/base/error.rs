//! The way out of every export: no panic passes, and a failure becomes a status and an error.

use std::any::Any;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use garzone::{Error, ErrorKind, Result, Usage};

use super::convert::{boxed, c_text, missing};
use super::status::{GARZONE_OK, garzone_status, status_of};

/// Why a call failed.
pub struct garzone_error {
    cause: Error,
    message: CString,
    usage: CString,
}

/// Runs the body of an export.
#[inline]
pub unsafe fn attempt(error: *mut *mut garzone_error, body: impl FnOnce() -> Result<()>) -> garzone_status {
    match catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(internal(panic))) {
        Ok(()) => {
            unsafe { put(error, ptr::null_mut()) };
            GARZONE_OK
        }
        Err(cause) => unsafe { fail(error, cause) },
    }
}

/// Runs the body of an export that makes something.
#[inline]
pub unsafe fn produce<T>(
    out: *mut *mut T,
    error: *mut *mut garzone_error,
    body: impl FnOnce() -> Result<*mut T>,
) -> garzone_status {
    unsafe {
        put(out, ptr::null_mut());
        attempt(
            error,
            || if out.is_null() { Err(missing("out")) } else { body().map(|made| out.write(made)) },
        )
    }
}

/// Writes an output that the caller may have declined.
pub unsafe fn put<T>(out: *mut T, value: T) {
    if !out.is_null() {
        unsafe { out.write(value) }
    }
}

/// The body of each `_free`.
pub unsafe fn release<T>(handle: *mut T) {
    if !handle.is_null() {
        unsafe {
            attempt(ptr::null_mut(), || {
                drop(Box::from_raw(handle));
                Ok(())
            });
        }
    }
}

#[cold]
unsafe fn fail(error: *mut *mut garzone_error, cause: Error) -> garzone_status {
    let status = status_of(cause.kind());
    if !error.is_null() {
        let Usage { input, cached, output } = cause.usage();
        let usage = c_text(format!(r#"{{"input":{input},"cached":{cached},"output":{output}}}"#));
        unsafe { error.write(boxed(garzone_error { message: c_text(cause.message()), usage, cause })) }
    }
    status
}

#[cold]
fn internal(panic: Box<dyn Any + Send>) -> Error {
    let said = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
    Error::new(
        ErrorKind::Internal,
        format!("a fault in Garzone, worth reporting: {}", said.unwrap_or("a panic")),
    )
}

/// The status that the failed call returned.
///
/// Ownership: borrows. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_error_status(error: *const garzone_error) -> garzone_status {
    unsafe { error.as_ref() }.map_or(GARZONE_OK, |error| status_of(error.cause.kind()))
}

/// Text for a person. It names the cause, and never holds a key.
///
/// Ownership: the text lasts as long as `error`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_error_message(error: *const garzone_error) -> *const c_char {
    unsafe { error.as_ref() }.map_or(ptr::null(), |error| error.message.as_ptr())
}

/// Whether the document was changed all the same: the event callback failed after the commit.
///
/// Ownership: borrows. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_error_committed(error: *const garzone_error) -> bool {
    unsafe { error.as_ref() }.is_some_and(|error| error.cause.committed())
}

/// {"input", "cached", "output"}: the model tokens that were used before the failure.
///
/// Ownership: the text lasts as long as `error`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_error_usage(error: *const garzone_error) -> *const c_char {
    unsafe { error.as_ref() }.map_or(ptr::null(), |error| error.usage.as_ptr())
}

/// Ownership: frees `error`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_error_free(error: *mut garzone_error) {
    unsafe { release(error) }
}

/// Ownership: frees text that Garzone gave as `char *`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_string_free(text: *mut c_char) {
    if !text.is_null() {
        drop(unsafe { CString::from_raw(text) });
    }
}
