//! Nodes, their props, and the edits that change them.

mod edit;
pub(crate) mod host_id;
pub(crate) mod layer_names;
mod library;
pub(crate) mod memo;
mod node;
pub(crate) mod pairing;
mod props;
pub(crate) mod quote;
pub mod vocabulary;

pub use edit::Edit;
#[cfg(any(feature = "cli", feature = "mcp"))]
pub(crate) use edit::count_edits;
pub use library::Library;
pub use node::{Bounds, MAX_DEPTH, Node, NodeId, NodeRecord};
pub use props::{Props, Scalar};

/// A string that needs no allocation when it is short, as ids, keys and most values are.
pub type Text = compact_str::CompactString;
pub(crate) use edit::for_each_value;
