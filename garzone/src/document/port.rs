//! A document as a host.

use super::editor::{Editor, Refusal};
use super::groundwork::Groundwork;
use super::history::Step;
use super::pen::{self, Binder};
use super::store::ROOT;
use super::{Document, Format};
use crate::error::{Error, Result};
use crate::port::{Change, Component, Description, Selection, ToolPort};
use crate::tokens::Catalog;
use crate::tree::{Edit, Node, NodeId, NodeRecord, Scalar};

impl ToolPort for Document {
    fn get_selection(&mut self) -> Result<Selection> {
        // A response starts with this call.
        self.groundwork = Groundwork::default();
        Ok(Selection { root: self.root().clone(), ids: self.selection() })
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        Ok(self.nodes(ids))
    }

    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        Ok(self.tokens.listed())
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        self.groundwork = Groundwork::default();
        let mut editor = Editor::new(&mut self.store, Binder::new(&self.tokens.bindings, &change.tokens));
        for (edit, number) in change.edits.iter().zip(1..) {
            let refused = |why| Error::invalid_input(format!("edit {number}, of {}: {why}", edit.target()));
            editor.edit(edit).map_err(refused)?;
        }
        let adds_variables = editor.binder.adds_variables();
        let ops = editor.finish().map_err(Error::invalid_input)?;
        if !change.edits.is_empty() {
            self.history.record(Step::new(change, ops, adds_variables));
        }
        if adds_variables {
            self.reload_variables();
        }
        Ok(())
    }

    fn check_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
        let Self { store, tokens, groundwork, .. } = self;
        let mut refusal =
            Editor::new(store, Binder::new(&tokens.bindings, &[])).rehearse(edit, groundwork).err();
        if refusal.is_some() && matches!(edit, Edit::Set { .. }) {
            let mut editor = Editor::new(store, Binder::new(&tokens.bindings, &[]));
            // One that fails is about a node that the document does not have yet.
            groundwork.sets_on(edit.target()).iter().for_each(|earlier| drop(editor.edit(earlier)));
            refusal = editor.rehearse(edit, groundwork).err();
        }
        if refusal.is_some() {
            // The call is rolled back, and nothing tells how many of its edits came before.
            self.groundwork = Groundwork::default();
        } else {
            self.groundwork.note(edit);
        }
        Ok(refusal)
    }

    fn describe(&mut self) -> Result<Description> {
        let store = &self.store;
        let used = store.uses.keys().filter_map(|id| store.find(id));
        let components: std::collections::BTreeSet<_> = used.chain(store.reusable.iter().copied()).collect();
        let components = components.into_iter().map(|node| {
            let record = store.read(&store.layers_of(node), &self.tokens.bindings);
            Component {
                id: store[node].id.clone(),
                name: record.props.text("name").unwrap_or_default().into(),
            }
        });
        let mut description = Description { components: components.collect(), ..Description::default() };
        if store.format == Format::Pen {
            description.props = Some(pen::props().map(Into::into).collect());
            description.types = vec!["rectangle".into(), "ellipse".into()];
        }
        Ok(description)
    }
}

/// A rehearsal sees the document without the response's earlier edits, so it passes over what those may
/// have changed: unknown nodes, positions, and which node is inside which.
impl Editor<'_> {
    fn rehearse(&mut self, edit: &Edit, groundwork: &mut Groundwork) -> Result<(), Refusal> {
        match edit {
            Edit::Set { id, key, value: None, was } if self.is_inherited(id, key) => match was {
                // Another value than the component's is an override that an earlier edit made.
                Some(was) if self.read(id).props.get(key) != Some(was) => Ok(()),
                _ => Err(inherited(key)),
            },
            Edit::Set { id, key, value, .. } => self.rehearse_set(id, key, value.as_ref()),
            Edit::Insert { node, .. } if node.id.contains('/') => {
                node.props.iter().try_for_each(|(key, value)| self.rehearse_set(&node.id, key, Some(value)))
            }
            Edit::Insert { parent, node, .. } => {
                let parent = if self.store.exists(parent) { parent } else { &self.store[ROOT].id }.clone();
                let end = self.store[self.holder(&parent)?].children.len();
                // The source of a copy may be new too.
                let is_known =
                    |node: &Node| node.copy_of.as_ref().is_none_or(|source| self.store.exists(source));
                if node.walk().all(is_known) { self.insert(&parent, end, node) } else { Ok(()) }
            }
            Edit::Move { id, parent, .. } => {
                let node = self.store.exists(id).then(|| self.movable(id)).transpose()?;
                let holder = self.store.exists(parent).then(|| self.holder(parent)).transpose()?;
                match node.zip(holder) {
                    Some((node, holder)) if self.store.ancestry(holder).all(|item| item != node) => {
                        self.move_node(id, parent, 0)
                    }
                    _ => Ok(()),
                }
            }
            Edit::Remove { id } if self.store.exists(id) => groundwork.remove(self.store, self.movable(id)?),
            Edit::Remove { .. } => Ok(()),
        }
    }

    fn is_inherited(&self, id: &str, key: &str) -> bool {
        self.store.exists(id) && self.read(id).inherited.iter().any(|held| held == key)
    }

    fn rehearse_set(&mut self, id: &str, key: &str, value: Option<&Scalar>) -> Result<(), Refusal> {
        if !self.store.exists(id) {
            // What is inside a new instance takes what its source takes.
            let Some((_, source)) = id.split_once('/').filter(|(_, source)| self.store.exists(source)) else {
                return Ok(());
            };
            return match value {
                None if self.read(source).props.get(key).is_some() => Err(inherited(key)),
                _ if key == "component" && self.read(source).props.get(key) != value => {
                    Err(format!("{id} is part of an instance; edit {source} to change every instance"))
                }
                _ => self.set(source, key, value),
            };
        }
        if self.store.format == Format::Pen && key != "component" && !id.contains('/') {
            // Splicing the members into a node's own text cannot fail, so a rehearsal spares it.
            return pen::write(self.store, &self.store.layers(id), key, value, &mut self.binder).map(drop);
        }
        self.set(id, key, value)
    }
}

fn inherited(key: &str) -> Refusal {
    format!("{key} comes from the component, so it cannot be unset here; give it another value")
}
