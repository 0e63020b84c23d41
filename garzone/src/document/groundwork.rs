//! What the response under way will have done, as far as the check of a later edit depends on it.

use foldhash::{HashMap, HashSet};

use super::editor::{Refusal, still_used};
use super::store::{Index, Store};
use crate::tree::{Edit, NodeId};

#[derive(Clone, Default)]
pub(super) struct Groundwork {
    /// By node: a text's height needs its width, and `objectFit` needs `src`.
    sets: HashMap<NodeId, Vec<Edit>>,
    removed: HashSet<Index>,
    /// How many instances of each component are among the removed.
    lost_uses: HashMap<NodeId, usize>,
}

impl Groundwork {
    /// Notes an edit that passed its check.
    pub fn note(&mut self, edit: &Edit) {
        if matches!(edit, Edit::Set { key, .. } if key == "width" || key == "src") {
            self.sets.entry(edit.target().clone()).or_default().push(edit.clone());
        }
    }

    pub fn sets_on(&self, id: &str) -> &[Edit] {
        self.sets.get(id).map_or(&[], Vec::as_slice)
    }

    /// Notes that a subtree goes. Fails if a component in it would be outlived by an instance.
    pub fn remove(&mut self, store: &Store, top: Index) -> Result<(), Refusal> {
        let leaving: Vec<_> = store.subtree(top).filter(|&item| self.removed.insert(item)).collect();
        for component in leaving.iter().filter_map(|&item| store[item].component.clone()) {
            *self.lost_uses.entry(component).or_default() += 1;
        }
        for id in leaving.iter().map(|&item| &store[item].id).filter(|id| !id.is_empty()) {
            let Some(uses) = store.uses.get(id) else { continue };
            let left = uses.saturating_sub(self.lost_uses.get(id).copied().unwrap_or(0));
            if left > 0 {
                return Err(still_used(id, left));
            }
        }
        Ok(())
    }
}
