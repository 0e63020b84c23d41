//! Undo and redo.

use std::sync::Arc;

use super::store::{Op, Store};
use crate::port::Change;
use crate::tree::Edit;

/// One commit.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub label: String,
    edits: Arc<[Edit]>,
    /// What undoes it while it is done, and redoes it while it is undone.
    ops: Vec<Op>,
    pub adds_variables: bool,
    /// Names the text that it leads to.
    revision: u64,
}

impl Step {
    pub fn new(change: &Change, ops: Vec<Op>, adds_variables: bool) -> Self {
        Self {
            label: change.label.clone(),
            edits: change.edits.as_slice().into(),
            ops,
            adds_variables,
            revision: 0,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    steps: Vec<Step>,
    /// How many of the steps are done.
    done: usize,
    last_revision: u64,
}

impl History {
    pub fn record(&mut self, mut step: Step) {
        self.last_revision += 1;
        step.revision = if step.ops.is_empty() { self.revision() } else { self.last_revision };
        self.steps.truncate(self.done);
        self.steps.push(step);
        self.done += 1;
    }

    pub fn revision(&self) -> u64 {
        self.next_undo().map_or(0, |step| step.revision)
    }

    pub fn next_undo(&self) -> Option<&Step> {
        self.steps[..self.done].last()
    }

    pub fn next_redo(&self) -> Option<&Step> {
        self.steps.get(self.done)
    }

    pub fn undo(&mut self, store: &mut Store) -> Option<&Step> {
        self.done = self.done.checked_sub(1)?;
        self.flip(self.done, store)
    }

    pub fn redo(&mut self, store: &mut Store) -> Option<&Step> {
        self.next_redo()?;
        self.done += 1;
        self.flip(self.done - 1, store)
    }

    fn flip(&mut self, at: usize, store: &mut Store) -> Option<&Step> {
        let step = self.steps.get_mut(at)?;
        step.ops = store.reverse(std::mem::take(&mut step.ops));
        Some(step)
    }

    /// How many done steps have come since the one that made these edits.
    pub fn steps_since(&self, edits: &[Edit]) -> Option<usize> {
        self.steps[..self.done].iter().rev().position(|step| *step.edits == *edits)
    }
}
