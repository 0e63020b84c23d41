//! The loop: a [`Driver`]'s turns go in, events and one commit come out.

mod agent;
mod conversation;
mod driver;
mod event;
mod examples;
mod images;
mod lost;
mod prompt;
mod reply;
mod request;
mod respond;
mod response;
mod scripted;
mod text_calls;

pub use agent::{Agent, ConfigChange, Subscription, subscribe_garzone_config};
pub use conversation::Conversation;
pub use driver::{Driver, OnProgress, OnText, Progress, Retry, TurnRequest};
pub use event::Event;
pub use request::{Request, RunOptions};
pub use respond::respond;
pub use response::{Outcome, Response};
pub use scripted::{ScriptedDriver, ScriptedTurn};

pub(crate) use driver::text_only;
pub(crate) use text_calls::holds_call;
