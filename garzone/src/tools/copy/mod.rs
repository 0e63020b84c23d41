//! The working copy: the nodes that a response has read, with its own edits laid over them.

mod instances;
mod mutate;
mod reliance;
mod scan;
mod store;
mod walk;

pub(super) use reliance::{Basis, Reliance};
pub(super) use store::{Slot, WorkingCopy};
pub(super) use walk::Walk;
