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

pub mod conformance;
pub mod tools;

pub mod engine;

pub mod provider;

pub mod document;
pub mod lint;
pub mod preview;

#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(feature = "server")]
pub mod server;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(feature = "eval")]
pub mod eval;

pub use cancel::Cancel;
pub use error::{Error, ErrorKind, Result};

pub use message::{Finish, Message, ToolCall, ToolSpec, Turn, Usage};
pub use tokens::{Catalog, Token};
pub use tree::{Edit, Node, NodeId, NodeRecord, Props, Scalar};

pub use guard::{Clarification, Reason, Verdict, check_prop};

pub use context::compose_token_context_message;
pub use port::{Change, Description, Selection, ToolPort};

pub use tools::{CallStatus, Session, SessionOptions, ToolResult, tool_specs};

pub use engine::{
    Agent, ConfigChange, Conversation, Driver, Event, Outcome, Request, Response, RunOptions, ScriptedDriver,
    ScriptedTurn, TurnRequest, respond, subscribe_garzone_config,
};

#[cfg(feature = "http")]
pub use provider::{Account, Provider};
pub use provider::{ProviderOptions, WireFormat};

pub use document::Document;

/// An agent for a host's document. Pass `&mut port` to keep the port.
///
/// Unless it is given a provider, it uses the model that `GARZONE_MODEL` names when it first runs.
pub fn configure_garzone<P: ToolPort>(port: P) -> Agent<P> {
    let agent = Agent::new(port);
    #[cfg(feature = "http")]
    let agent = agent.with_provider(provider::DefaultProvider::default());
    agent
}
