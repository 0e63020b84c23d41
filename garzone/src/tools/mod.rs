//! The twelve tools, run on a copy-on-write working copy of the host's tree.

mod args;
mod call_error;
mod context;
mod proposal;
mod read;
mod registry;
mod session;
mod substitution;
mod working_copy;
mod write;

pub use context::SessionOptions;
pub use proposal::Proposal;
pub use registry::{is_read_tool, tool_specs};
pub use session::{CallStatus, Session, ToolResult};

pub(crate) use proposal::change_of;
pub(crate) use read::nodes::View;
