//! The three tools that read, and the compact text that they answer in.

mod effect;
pub(super) mod host;
mod instances;
mod libraries;
mod line;
pub(super) mod nodes;
mod notes;
mod page;
pub(super) mod picture;
mod print;
pub(super) mod query;
pub(super) mod quote;
mod search;
mod styles;
mod themes;
pub(super) mod tokens;
