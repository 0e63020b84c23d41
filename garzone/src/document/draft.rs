//! A document's draft: a private copy that takes a response's edits with the code of the commit.

use foldhash::HashMap;

use super::change;
use super::content::Content;
use super::editor::{Editor, Reversal};
use super::scene::ContentSource;
use crate::layout::Source;
use crate::port::{Draft, DraftAndCatalog, SlotKind, Veto};
use crate::tokens::TokenEdit;
use crate::tree::{Edit, NodeId, NodeRecord, Text};

pub(super) struct DocumentDraft {
    original: Content,
    edited: Content,
    /// Of the edits that were not kept yet.
    reversals: Vec<Reversal>,
    /// What each node inherited when one of those edits first unset a prop of it.
    inherited: HashMap<NodeId, Vec<Text>>,
}

impl DocumentDraft {
    pub fn of(content: &Content) -> Self {
        let (original, edited) = (content.clone(), content.clone());
        Self { original, edited, reversals: Vec::new(), inherited: HashMap::default() }
    }

    /// Whether the prop comes from a component. Unsetting one side may reset all four, which then do not count.
    fn is_inherited(&mut self, id: &NodeId, key: &Text) -> bool {
        let content = &self.edited;
        let now = content.store.exists(id).then(|| content.read(&content.store.layers(id)).inherited);
        let now = now.unwrap_or_default();
        now.contains(key) & self.inherited.entry(id.clone()).or_insert(now).contains(key)
    }
}

impl Draft for DocumentDraft {
    fn revision(&self) -> u64 {
        self.original.stamp
    }

    fn read_nodes(&self, ids: &[NodeId]) -> Vec<Option<NodeRecord>> {
        self.edited.nodes(ids)
    }

    fn read_original(&self, ids: &[NodeId]) -> Vec<Option<NodeRecord>> {
        self.original.nodes(ids)
    }

    fn source(&self) -> Option<Box<dyn Source + '_>> {
        Some(Box::new(ContentSource::new(&self.edited)))
    }

    fn original_source(&self) -> Option<Box<dyn Source + '_>> {
        Some(Box::new(ContentSource::new(&self.original)))
    }

    fn format_rules(&self) -> Option<&'static str> {
        Some(self.original.format.rules_for_models())
    }

    fn is_component(&self, id: &str) -> bool {
        self.edited.store.find(id).is_some_and(|node| self.edited.store.is_component(node))
    }

    fn slot(&self, id: &str) -> Option<SlotKind> {
        self.edited.slot(id)
    }

    fn count_nodes(&self, id: &str) -> Option<usize> {
        self.edited.store.count_nodes(id)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<(), Veto> {
        if let [Edit::Set { id, key, value: None, .. }] = edits
            && self.is_inherited(id, key)
        {
            return Err(Veto { edit: 0, reason: cannot_unset(key) });
        }
        self.reversals.push(change::apply(&mut self.edited, edits)?);
        Ok(())
    }

    fn with_token_edits(&self, edits: &[TokenEdit]) -> Result<Option<DraftAndCatalog>, Veto> {
        let mut draft = Self::of(&self.original);
        let mut editor = Editor::new(&mut draft.edited, &[]);
        editor.edit_tokens(edits)?;
        editor.finish().map_err(|reason| Veto { edit: 0, reason })?;
        let catalog = draft.edited.tokens.in_force();
        Ok(Some((Box::new(draft), catalog)))
    }

    fn keep(&mut self) {
        self.reversals.clear();
        self.inherited.clear();
    }

    fn roll_back(&mut self) {
        for Reversal { ops, items_before, changes_tokens, .. } in self.reversals.drain(..).rev() {
            self.edited.store.reverse(ops);
            self.edited.store.items.truncate(items_before);
            if changes_tokens {
                self.edited.reload_tokens(self.edited.tokens.given.clone());
            }
        }
        self.inherited.clear();
    }
}

pub(super) fn cannot_unset(key: &str) -> String {
    format!("{key} comes from the component, so it cannot be unset here; give it another value")
}
