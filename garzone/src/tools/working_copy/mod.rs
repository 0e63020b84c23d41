//! The working copy: the nodes that a response has read, with its edits applied. The tools read and write only
//! this, so the host's design does not change before the commit.
//!
//! Nodes are fetched when a tool first needs them. `store` keeps two records of each: the node as the host had it,
//! and the node as it is now. Tools refer to a node by its `Slot`, an index that has nothing to do with a
//! component's slots.
//!
//! An edit takes effect in one of two ways. If the port offers a draft, `mutate` applies the edit to that, and
//! records that the edit may have outdated are read from the draft again. Otherwise `mutate` changes the records
//! itself, and `instances` works out how instances follow their components.
//!
//! Each tool call is atomic. `begin_call` sets a checkpoint, a journal saves each record before the call first
//! changes it, and `roll_back_call` restores both the records and the draft.
//!
//! Each edit also notes its preconditions, such as that a prop still has the value that was read. `conflicts` tests
//! them against the host just before the commit.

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
