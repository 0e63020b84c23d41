//! The twelve tools, run on a copy-on-write working copy of the host's tree.

mod args;
mod authoring;
mod call_error;
mod checks;
mod context;
mod described;
mod each;
mod faults;
mod geometry;
mod layout_cache;
mod layouts;
mod proposal;
mod raw_props;
mod read;
mod registry;
mod session;
mod shapes;
mod shown_ids;
mod spelling;
mod stand_ins;
mod subject;
mod substitution;
mod themes;
mod token_grant;
mod token_state;
mod token_uses;
mod working_copy;
mod write;

pub use context::SessionOptions;
pub use proposal::Proposal;
pub use registry::{is_read_tool, tool_specs};
pub use session::{CallStatus, Session, ToolResult};
pub use token_grant::TokenGrant;

#[cfg(any(feature = "cli", feature = "mcp"))]
pub(crate) use proposal::count_all;
pub(crate) use proposal::{change_of, tokens_of};
pub(crate) use read::nodes::View;
pub(crate) use registry::{SET_TOKEN_VALUE, ToolOffer};
pub(crate) use stand_ins::{StandIns, StreamExpander};
#[cfg(all(feature = "document", feature = "layout"))]
pub(crate) use token_uses::TokenUses;
#[cfg(feature = "mcp")]
pub(crate) use {checks::list_problems, read::quote::some_ids};
