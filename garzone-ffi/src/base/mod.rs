//! What every export is built from: statuses, errors, and pointers turned into values.

pub mod status;

pub mod error;

pub mod convert;
pub mod shared;

/// All that an export needs.
pub mod prelude {
    pub use std::ffi::c_char;

    #[cfg(feature = "engine")]
    pub use garzone::Error;
    pub use garzone::Result;

    pub use super::convert::*;
    pub use super::error::*;
    pub use super::status::*;
}
