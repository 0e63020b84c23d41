//! A project's garzone.toml. It is here so that the builds without files need no TOML parser.

use garzone::tokens::Config;

use crate::base::prelude::*;
use crate::guard::catalog::{garzone_catalog, give_catalog};

/// Loads what a garzone.toml names: the file at `path`, or the nearest in that folder or above it.
///
/// Ownership: free `*out` with garzone_catalog_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_catalog_from_config(
    path: *const c_char,
    out: *mut *mut garzone_catalog,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || Config::locate(text("path", path)?)?.catalog().map(give_catalog)) }
}
