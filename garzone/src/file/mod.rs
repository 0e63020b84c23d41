//! Reading and writing users' files: whole or not at all, never over another's save, and with access unchanged.

mod access;
mod lock;
#[cfg(any(feature = "cli", feature = "mcp"))]
mod recovery;
mod tracked;

#[cfg(any(feature = "mcp", all(feature = "cli", feature = "eval")))]
pub use lock::retry_conflicts;
#[cfg(any(feature = "cli", feature = "mcp"))]
pub use recovery::RecoveryCopy;
#[cfg(feature = "cli")]
pub use tracked::FileId;
pub use tracked::TrackedFile;
