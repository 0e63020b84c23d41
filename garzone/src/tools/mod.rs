//! The twelve tools, run on a copy-on-write working copy of the host's tree.

mod args;
mod copy;
mod fault;
mod proposal;
mod read;
mod registry;
mod scope;
mod session;
mod substitution;
mod write;

pub use proposal::Proposal;
pub use registry::{is_read_tool, tool_specs};
pub use scope::SessionOptions;
pub use session::{CallStatus, Session, ToolResult};

pub(crate) use proposal::change_of;
pub(crate) use read::nodes::View;
