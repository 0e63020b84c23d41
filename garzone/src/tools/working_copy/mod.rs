//! The working copy: the nodes that a response has read, with its own edits laid over them.

mod conflicts;
mod host_ids;
mod instances;
mod mutate;
mod questions;
mod replace;
mod scan;
mod store;
mod tokens;
mod walk;

pub(super) use conflicts::{Precondition, ReadSet};
pub(super) use replace::Replacement;
pub(super) use store::{Slot, WorkingCopy};
pub(super) use walk::Walk;
