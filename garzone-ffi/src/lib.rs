//! The C ABI of Garzone. It converts, and decides nothing.
//!
//! Each export is `unsafe` for one reason: its pointers must follow the rules at the top of
//! `include/garzone.h`. The doc comments here become that header, in the order of these modules.

#![allow(non_camel_case_types, reason = "types carry their C names")]
#![cfg_attr(not(feature = "agent"), allow(dead_code, reason = "the guard needs few of the helpers"))]

mod base;
mod guard;

#[cfg(feature = "agent")]
mod agent;
#[cfg(feature = "agent")]
mod files;
