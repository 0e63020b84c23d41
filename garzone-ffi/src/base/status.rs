//! The library's version, and the numbers of the error kinds.

use std::ffi::{CStr, c_char};

use garzone::ErrorKind;

/// The version of this header.
#[allow(dead_code, reason = "for the header")]
pub const GARZONE_VERSION_MAJOR: u32 = 0;
/// See GARZONE_VERSION_MAJOR.
#[allow(dead_code, reason = "for the header")]
pub const GARZONE_VERSION_MINOR: u32 = 1;
/// See GARZONE_VERSION_MAJOR.
#[allow(dead_code, reason = "for the header")]
pub const GARZONE_VERSION_PATCH: u32 = 0;

/// GARZONE_OK or a GARZONE_ERROR_*. The numbers never change; new ones may be added.
pub type garzone_status = i32;

/// Success.
pub const GARZONE_OK: garzone_status = 0;
/// A host callback failed, or its answers contradict each other.
pub const GARZONE_ERROR_PORT: garzone_status = 1;
/// An argument or a file's content is malformed, or past a stated limit.
pub const GARZONE_ERROR_INVALID_INPUT: garzone_status = 2;
/// A file could not be read or written.
pub const GARZONE_ERROR_IO: garzone_status = 3;
/// A model, key or option is missing or wrong.
pub const GARZONE_ERROR_CONFIG: garzone_status = 4;
/// What the work relied on changed meanwhile: the document, its tokens or its file.
pub const GARZONE_ERROR_CONFLICT: garzone_status = 5;
/// The model stopped without mending a write that failed.
pub const GARZONE_ERROR_INCOMPLETE: garzone_status = 6;
/// The model used all the turns that it was allowed.
pub const GARZONE_ERROR_TURN_LIMIT: garzone_status = 7;
/// The model's turn was cut off at its output limit.
pub const GARZONE_ERROR_TRUNCATED: garzone_status = 8;
/// The caller cancelled.
pub const GARZONE_ERROR_CANCELLED: garzone_status = 9;
/// The handle is in use, on another thread or further up the stack.
pub const GARZONE_ERROR_BUSY: garzone_status = 10;
/// The provider refused the key.
pub const GARZONE_ERROR_AUTH: garzone_status = 11;
/// Too many requests for now.
pub const GARZONE_ERROR_RATE_LIMIT: garzone_status = 12;
/// The account's credit or allowance is used up.
pub const GARZONE_ERROR_QUOTA: garzone_status = 13;
/// The conversation does not fit the model's context.
pub const GARZONE_ERROR_CONTEXT_LENGTH: garzone_status = 14;
/// The provider withheld its answer.
pub const GARZONE_ERROR_CONTENT_FILTER: garzone_status = 15;
/// The connection failed, broke or stalled.
pub const GARZONE_ERROR_NETWORK: garzone_status = 16;
/// The provider's reply does not follow its wire format.
pub const GARZONE_ERROR_PROTOCOL: garzone_status = 17;
/// The provider reported some other failure.
pub const GARZONE_ERROR_PROVIDER: garzone_status = 18;
/// A fault in Garzone itself.
pub const GARZONE_ERROR_INTERNAL: garzone_status = 19;

const KINDS: &[(garzone_status, ErrorKind, &CStr)] = &[
    (GARZONE_ERROR_PORT, ErrorKind::Port, c"port"),
    (GARZONE_ERROR_INVALID_INPUT, ErrorKind::InvalidInput, c"invalid_input"),
    (GARZONE_ERROR_IO, ErrorKind::Io, c"io"),
    (GARZONE_ERROR_CONFIG, ErrorKind::Config, c"config"),
    (GARZONE_ERROR_CONFLICT, ErrorKind::Conflict, c"conflict"),
    (GARZONE_ERROR_INCOMPLETE, ErrorKind::Incomplete, c"incomplete"),
    (GARZONE_ERROR_TURN_LIMIT, ErrorKind::TurnLimit, c"turn_limit"),
    (GARZONE_ERROR_TRUNCATED, ErrorKind::Truncated, c"truncated"),
    (GARZONE_ERROR_CANCELLED, ErrorKind::Cancelled, c"cancelled"),
    (GARZONE_ERROR_BUSY, ErrorKind::Busy, c"busy"),
    (GARZONE_ERROR_AUTH, ErrorKind::Auth, c"auth"),
    (GARZONE_ERROR_RATE_LIMIT, ErrorKind::RateLimit, c"rate_limit"),
    (GARZONE_ERROR_QUOTA, ErrorKind::Quota, c"quota"),
    (GARZONE_ERROR_CONTEXT_LENGTH, ErrorKind::ContextLength, c"context_length"),
    (GARZONE_ERROR_CONTENT_FILTER, ErrorKind::ContentFilter, c"content_filter"),
    (GARZONE_ERROR_NETWORK, ErrorKind::Network, c"network"),
    (GARZONE_ERROR_PROTOCOL, ErrorKind::Protocol, c"protocol"),
    (GARZONE_ERROR_PROVIDER, ErrorKind::Provider, c"provider"),
    (GARZONE_ERROR_INTERNAL, ErrorKind::Internal, c"internal"),
];

pub fn status_of(kind: ErrorKind) -> garzone_status {
    KINDS.iter().find(|known| known.1 == kind).map_or(GARZONE_ERROR_INTERNAL, |known| known.0)
}

pub fn kind_of(status: garzone_status) -> Option<ErrorKind> {
    KINDS.iter().find(|known| known.0 == status).map(|known| known.1)
}

/// The version of the library that is loaded, such as "0.1.0".
///
/// Ownership: static. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn garzone_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// "ok", or an error's kind as JSON and the other languages spell it, such as "rate_limit", or "unknown".
///
/// Ownership: static. Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn garzone_status_name(status: garzone_status) -> *const c_char {
    let other = if status == GARZONE_OK { c"ok" } else { c"unknown" };
    KINDS.iter().find(|known| known.0 == status).map_or(other, |known| known.2).as_ptr()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_has_its_own_status_and_name() {
        for &kind in ErrorKind::ALL {
            assert_eq!(kind_of(status_of(kind)), Some(kind));
            let name = unsafe { CStr::from_ptr(garzone_status_name(status_of(kind))) };
            assert_eq!(name.to_str(), Ok(kind.as_str()));
        }
    }

    #[test]
    fn the_macros_spell_the_version() {
        let macros = format!("{GARZONE_VERSION_MAJOR}.{GARZONE_VERSION_MINOR}.{GARZONE_VERSION_PATCH}");
        assert_eq!(macros, env!("CARGO_PKG_VERSION"));
    }
}
