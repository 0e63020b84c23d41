//! Exit statuses.

/// The exit status when the work is done.
pub const DONE: u8 = 0;
/// The exit status for a question, or for findings.
pub const ATTENTION: u8 = 1;
/// The exit status for a failure.
pub const FAILED: u8 = 2;
/// The exit status after Ctrl-C.
pub const INTERRUPTED: u8 = 130;
