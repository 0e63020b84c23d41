//! The handle of a design file. Every build with ports has its type, since `garzone_port` names it.

#[cfg(feature = "files")]
pub use garzone::Document;

use crate::base::shared::Shared;

/// Without files nothing makes a handle, so any port can stand for the type.
#[cfg(not(feature = "files"))]
pub type Document = Box<dyn garzone::ToolPort + Send>;

/// A design file in memory, Garzone's JSON or .pen, with undo and redo. Put it in a garzone_port to have it edited.
/// Calls on it wait for each other and run no callback, so any thread may read or edit it while an agent works on it.
pub struct garzone_document(pub Shared<Document>);
