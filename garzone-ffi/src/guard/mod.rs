//! All that the guard-only library has.

pub mod catalog;

mod check;
