//! The C ABI of Garzone. It converts, and keeps C's rules for ownership, threads and panics.
//!
//! Each export is `unsafe` for one reason: its pointers must follow the rules at the top of
//! `include/garzone.h`. The doc comments here become that header, in the order of these modules.

#![allow(non_camel_case_types, reason = "types carry their C names")]
#![cfg_attr(not(feature = "files"), allow(dead_code, reason = "a smaller build needs fewer of the helpers"))]

mod base;
mod guard;

#[cfg(feature = "engine")]
mod agent;
#[cfg(feature = "files")]
mod files;
