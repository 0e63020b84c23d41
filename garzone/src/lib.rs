//! Garzone lets any language model edit a design tree. A response is one undo step or nothing, and every colour,
//! space and radius comes from the project's design tokens, or Garzone asks.
//!
//! ```no_run
//! let mut document = garzone::Document::open("app.pen")?;
//! let provider = garzone::Provider::new("anthropic/MODEL")?;
//! let response = garzone::configure_garzone(&mut document).with_provider(provider).run("Add a primary button")?;
//! for clarification in &response.clarifications {
//!     println!("{}", clarification.question);
//! }
//! document.save()?;
//! # Ok::<(), garzone::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | Let a model edit your own scene graph | [`ToolPort`], then [`configure_garzone`] |
//! | Edit `.pen` or JSON files | [`Document`] |
//! | Check values against tokens, with no model | [`Catalog`], [`check_prop`], [`lint`] |
//! | Run the tools in a loop of your own | [`Session`] |
//! | Bring your own networking or model | [`Driver`] |
//!
//! The default features are `http`, the blocking client for providers, and the modules `document`, `lint` and
//! `preview`. `cli`, `mcp` and `eval` add the command and its parts, and `full` all of it.

#![forbid(unsafe_code)]
#![cfg_attr(
    not(all(feature = "lint", feature = "preview")),
    allow(dead_code, unused_imports, reason = "lower layers have parts that only these modules use")
)]

pub mod cancel;
pub mod css;
pub mod error;
#[cfg(feature = "document")]
mod file;
mod paths;
#[cfg(any(feature = "document", feature = "render"))]
mod project_files;
#[cfg(feature = "lint-code")]
mod script_nesting;

pub mod message;
pub mod tokens;
pub mod tree;
mod usage;

pub mod guard;

pub mod layout;
#[cfg(feature = "render")]
pub mod render;

pub mod context;
pub mod port;

pub mod conformance;
pub mod tools;

pub mod engine;

pub mod provider;

#[cfg(feature = "document")]
pub mod document;

#[cfg(feature = "lint")]
pub mod lint;
#[cfg(feature = "preview")]
pub mod preview;

#[cfg(feature = "eval")]
pub mod eval;
#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(feature = "server")]
pub mod server;

#[cfg(feature = "cli")]
pub mod cli;

pub use cancel::Cancel;
pub use error::{Error, ErrorKind, Result};

pub use message::{Finish, Image, Message, ToolCall, ToolSpec, Turn, Usage};
pub use tokens::{Catalog, Token, TokenEdit};
pub use tree::{Edit, Library, Node, NodeId, NodeRecord, Props, Scalar};

pub use guard::{Clarification, Reason, Verdict, check_prop};

pub use layout::problems::{Problem, ProblemKind, ProblemReport};

pub use context::{compose_token_context_message, compose_token_context_message_for_code};
pub use port::{Change, Description, Selection, ToolPort};

pub use tools::{CallStatus, Session, SessionOptions, TokenGrant, ToolResult, tool_specs};

pub use engine::{
    Agent, ConfigChange, Conversation, Driver, Event, Outcome, Request, Response, RunOptions, ScriptedDriver,
    ScriptedTurn, TurnRequest, respond, subscribe_garzone_config,
};

#[cfg(feature = "http")]
pub use provider::{Account, Provider};
pub use provider::{Effort, ProviderOptions, WireFormat};

#[cfg(feature = "document")]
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

/// The manual's examples run as tests, and so do those of the released manual.
#[cfg(all(doctest, feature = "http", feature = "lint", feature = "preview"))]
mod manual {
    #[doc = include_str!("../../README.md")]
    mod readme {}
    #[doc = include_str!("../../docs/authoring-tokens.md")]
    mod authoring_tokens {}
    #[doc = include_str!("../../docs/components.md")]
    mod components {}
    #[doc = include_str!("../../docs/documents.md")]
    mod documents {}
    #[doc = include_str!("../../docs/extract.md")]
    mod extract {}
    #[doc = include_str!("../../docs/guard.md")]
    mod guard {}
    #[cfg(feature = "layout")]
    #[doc = include_str!("../../docs/layout.md")]
    mod layout {}
    #[doc = include_str!("../../docs/lint.md")]
    mod lint {}
    #[cfg(feature = "lint-code")]
    #[doc = include_str!("../../docs/lint-code.md")]
    mod lint_code {}
    #[doc = include_str!("../../docs/port.md")]
    mod port {}
    #[doc = include_str!("../../docs/preview.md")]
    mod preview {}
    #[cfg(feature = "layout")]
    #[doc = include_str!("../../docs/problems.md")]
    mod problems {}
    #[doc = include_str!("../../docs/providers.md")]
    mod providers {}
    #[cfg(feature = "render")]
    #[doc = include_str!("../../docs/render.md")]
    mod render {}
    #[doc = include_str!("../../docs/responses.md")]
    mod responses {}
    #[doc = include_str!("../../docs/server.md")]
    mod server {}
    #[doc = include_str!("../../docs/themes.md")]
    mod themes {}
    #[doc = include_str!("../../docs/tokens.md")]
    mod tokens {}
    #[doc = include_str!("../../docs/tools.md")]
    mod tools {}
    #[doc = include_str!("../../tests/released/59d68f4/manual.md")]
    mod released {}
}
