//! Garzone lets any language model edit a design tree.

#![forbid(unsafe_code)]

pub mod cancel;
pub mod css;
pub mod error;

pub mod message;
pub mod tokens;
pub mod tree;

pub mod guard;

pub mod context;
pub mod port;

pub mod engine;

pub mod provider;

pub use cancel::Cancel;
pub use error::{Error, ErrorKind, Result};

pub use message::{Finish, Message, ToolCall, ToolSpec, Turn, Usage};
pub use tokens::{Catalog, Token};
pub use tree::{Edit, Node, NodeId, NodeRecord, Props, Scalar};

pub use guard::{Clarification, Reason, Verdict, check_prop};

pub use context::compose_token_context_message;
pub use port::{Change, Description, Selection, ToolPort};

pub use engine::{Driver, TurnRequest};

#[cfg(feature = "http")]
pub use provider::Provider;
pub use provider::{ProviderOptions, WireFormat};
