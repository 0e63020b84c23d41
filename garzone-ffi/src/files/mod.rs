//! Design files, and the tools over them.

pub mod document;

mod lint;
mod preview;
