//! Arguments from pointers, and results to pointers. `name` is what an error calls the argument.

use std::ffi::{CStr, CString, c_char};
use std::{ptr, slice};

use garzone::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

#[cold]
pub fn missing(name: &str) -> Error {
    Error::invalid_input(format!("`{name}` is NULL"))
}

#[inline]
pub unsafe fn borrow<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| missing(name))
}

#[inline]
pub fn utf8<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str> {
    if bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8. On a short key or value this test is the quicker one.
        return Ok(unsafe { str::from_utf8_unchecked(bytes) });
    }
    str::from_utf8(bytes).map_err(|cause| Error::invalid_input(format!("`{name}` is not UTF-8: {cause}")))
}

#[inline]
pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    unsafe { optional_text(name, pointer) }?.ok_or_else(|| missing(name))
}

#[inline]
pub unsafe fn optional_text<'a>(name: &str, pointer: *const c_char) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| utf8(name, unsafe { CStr::from_ptr(pointer) }.to_bytes())).transpose()
}

/// An array, which may be NULL if it is empty.
pub unsafe fn items<'a, T>(name: &str, start: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() => Err(missing(name)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Error::invalid_input(format!("`{name}` cannot be {count} long")))
        }
        _ => Ok(unsafe { slice::from_raw_parts(start, count) }),
    }
}

pub unsafe fn texts<'a>(name: &str, start: *const *const c_char, count: usize) -> Result<Vec<&'a str>> {
    unsafe { items(name, start, count)?.iter().map(|&item| text(name, item)).collect() }
}

pub fn parse<'a, T: Deserialize<'a>>(name: &str, json: &'a str) -> Result<T> {
    serde_json::from_str(json).map_err(|cause| Error::invalid_input(format!("cannot read `{name}`: {cause}")))
}

pub unsafe fn json<'a, T: Deserialize<'a>>(name: &str, pointer: *const c_char) -> Result<T> {
    parse(name, unsafe { text(name, pointer) }?)
}

/// JSON, or for NULL the defaults.
pub unsafe fn json_or_default<'a, T: Deserialize<'a> + Default>(pointer: *const c_char) -> Result<T> {
    let name = "options_json";
    unsafe { optional_text(name, pointer) }?.map_or_else(|| Ok(T::default()), |json| parse(name, json))
}

/// Copies a struct that begins with its `struct_size`, from a host built against an older or a newer header.
///
/// All zeros must be a valid `T`.
pub unsafe fn sized<T>(name: &str, pointer: *const T) -> Result<T> {
    const LARGEST: usize = 4096;
    let size = *unsafe { borrow(name, pointer.cast::<usize>()) }?;
    if size == 0 || size > LARGEST || !size.is_multiple_of(size_of::<usize>()) {
        return Err(Error::invalid_input(format!("`{name}`: struct_size is {size}; set it to the sizeof")));
    }
    let (known, newer) =
        unsafe { items(name, pointer.cast::<u8>(), size) }?.split_at(size.min(size_of::<T>()));
    if newer.iter().any(|&byte| byte != 0) {
        let version = env!("CARGO_PKG_VERSION");
        return Err(Error::invalid_input(format!(
            "`{name}` sets a field that Garzone {version} does not have"
        )));
    }
    unsafe {
        let mut value: T = std::mem::zeroed();
        ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut value).cast(), known.len());
        Ok(value)
    }
}

pub fn boxed<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// A NUL would cut the text short, so it becomes U+FFFD.
pub fn c_text(text: impl Into<Vec<u8>>) -> CString {
    CString::new(text)
        .unwrap_or_else(|held| c_text(String::from_utf8_lossy(&held.into_vec()).replace('\0', "\u{fffd}")))
}

pub fn c_json(value: &(impl Serialize + ?Sized)) -> Result<CString> {
    serde_json::to_vec(value).map(c_text).map_err(|cause| Error::new(ErrorKind::Internal, cause.to_string()))
}

/// Text for `garzone_string_free`.
pub fn give_text(text: impl Into<Vec<u8>>) -> *mut c_char {
    c_text(text).into_raw()
}

/// JSON for `garzone_string_free`.
pub fn give_json(value: &(impl Serialize + ?Sized)) -> Result<*mut c_char> {
    c_json(value).map(CString::into_raw)
}
