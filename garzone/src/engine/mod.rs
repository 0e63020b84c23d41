//! The loop: a [`Driver`]'s turns go in, events and one commit come out.

mod agent;
mod conversation;
mod driver;
mod event;
mod examples;
mod marker;
mod prompt;
mod request;
mod respond;
mod response;
mod scripted;

pub use agent::{Agent, ConfigChange, Subscription, subscribe_garzone_config};
pub use conversation::Conversation;
pub use driver::{Driver, OnText, TurnRequest};
pub use event::Event;
pub use request::{Request, RunOptions};
pub use respond::respond;
pub use response::{Outcome, Response};
pub use scripted::{ScriptedDriver, ScriptedTurn};
