//! The `garzone` command, run as a process. What needs a terminal or a signal is in `tests/cli` at the root.

#![cfg(feature = "cli")]

#[path = "../support/server.rs"]
mod server;

mod diff;
mod edit;
#[cfg(feature = "eval")]
mod eval;
mod lint;
mod many;
mod output;
mod preview;
mod project;
mod swap;
mod tokens;
