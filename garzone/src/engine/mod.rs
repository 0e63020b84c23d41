//! The loop: a [`Driver`]'s turns go in, events and one commit come out.

mod driver;

pub use driver::{Driver, OnText, TurnRequest};
