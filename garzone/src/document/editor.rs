//! Applies edits to a store, and keeps what it takes to reverse them.

use foldhash::HashSet;

use super::Format;
use super::json::{Json, Place, quote};
use super::native;
use super::pen::{self, Binder};
use super::store::{Index, Item, List, Op, ROOT, Store, on_line};
use crate::tree::{Edit, MAX_DEPTH, Node, NodeId, NodeRecord, Props, Scalar};

/// Why an edit is refused, in words for a model.
pub(super) type Refusal = String;

/// Edits in progress. Dropping it reverses them, unless it was [finished](Self::finish).
pub(super) struct Editor<'a> {
    pub store: &'a mut Store,
    pub binder: Binder<'a>,
    undo: Vec<Op>,
    items_before: usize,
    /// Nodes that got a stroke colour, and need a width unless a later edit gives one.
    stroked: Vec<NodeId>,
    removed_components: Vec<NodeId>,
    reshapes_instances: bool,
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        self.store.reverse(std::mem::take(&mut self.undo));
        self.store.items.truncate(self.items_before);
    }
}

impl<'a> Editor<'a> {
    pub fn new(store: &'a mut Store, binder: Binder<'a>) -> Self {
        Self {
            items_before: store.items.len(),
            store,
            binder,
            undo: Vec::new(),
            stroked: Vec::new(),
            removed_components: Vec::new(),
            reshapes_instances: false,
        }
    }

    pub fn edit(&mut self, edit: &Edit) -> Result<(), Refusal> {
        match edit {
            Edit::Set { id, key, value, .. } => self.set(id, key, value.as_ref()),
            Edit::Insert { parent, index, node } => self.insert(parent, *index, node),
            Edit::Move { id, parent, index } => self.move_node(id, parent, *index),
            Edit::Remove { id } => self.remove(id),
        }
    }

    /// Checks what only the whole change can tell, and gives the ops that undo it.
    pub fn finish(mut self) -> Result<Vec<Op>, Refusal> {
        self.check_components()?;
        if self.reshapes_instances {
            self.store.measure(&self.store[ROOT].id, 0)?;
        }
        for id in std::mem::take(&mut self.stroked) {
            if self.store.exists(&id) {
                let patch =
                    pen::default_stroke_width(self.store, &self.store.layers(&id), self.binder.bindings);
                self.patch(&id, patch, Place::Quiet)?;
            }
        }
        if let Some(root) = self.binder.root_with_added(self.store) {
            self.replace(ROOT, &root);
        }
        self.items_before = self.store.items.len();
        Ok(std::mem::take(&mut self.undo))
    }

    fn check_components(&self) -> Result<(), Refusal> {
        let in_use = |id: &&NodeId| self.store.uses.contains_key(*id) && self.store.find(id).is_none();
        let Some(id) = self.removed_components.iter().find(in_use) else { return Ok(()) };
        Err(still_used(id, self.store.uses[id]))
    }

    pub fn apply(&mut self, op: Op) {
        let inverse = self.store.apply(op);
        self.undo.push(inverse);
    }

    pub fn read(&self, id: &str) -> NodeRecord {
        self.store.read(&self.store.layers(id), self.binder.bindings)
    }

    /// Replaces the text of an item's object.
    fn replace(&mut self, item: Index, object: &str) {
        let Item { text, start, .. } = &self.store[item];
        if text[*start as usize..] != *object {
            let text = [&text[..*start as usize], object].concat().into();
            self.apply(Op::Text { item, text, start: *start });
        }
    }

    pub fn put(&mut self, item: Index, key: &str, value: Option<&str>, place: Place) {
        let held = self.store[item].json();
        // Finding the line climbs the tree, and only brackets and a first member are laid out by it.
        let needs_line = value.is_some_and(|value| value.starts_with(['{', '['])) || !held.0.contains(':');
        let line = if needs_line { self.store.line(item, 0) } else { String::new() };
        let object = self.store.style.put(held, key, value, place, &line);
        self.replace(item, &object);
    }

    pub fn set(&mut self, id: &str, key: &str, value: Option<&Scalar>) -> Result<(), Refusal> {
        if !self.store.exists(id) {
            return Err(no_node(id));
        }
        self.write(id, key, value, Place::Quiet)
    }

    /// Sets a prop of a node that exists.
    pub fn write(
        &mut self,
        id: &str,
        key: &str,
        value: Option<&Scalar>,
        place: Place,
    ) -> Result<(), Refusal> {
        if matches!(value, Some(Scalar::Number(number)) if !number.is_finite()) {
            return Err(format!("{key} must be a finite number"));
        }
        let layers = self.store.layers(id);
        if self.store.format == Format::Pen && key != "component" {
            let patch = pen::write(self.store, &layers, key, value, &mut self.binder)?;
            if !patch.is_empty() && matches!(key, "borderColor" | "stroke") {
                self.stroked.push(id.into());
            }
            return self.patch(id, patch, place);
        }
        let held = self.store.read(&layers, self.binder.bindings);
        if held.props.get(key) == value {
            return Ok(());
        }
        if key == "component" && held.kind == "instance" {
            return self.point(id, value.and_then(Scalar::as_str));
        }
        if self.store.format == Format::Pen {
            return pen::write(self.store, &layers, key, value, &mut self.binder).map(drop);
        }
        if held.props.len() >= Props::MAX && held.props.get(key).is_none() {
            return Err(format!("a node has at most {} props", Props::MAX));
        }
        let value = value.map(native::to_json);
        if id.contains('/') {
            return self.patch(id, vec![(key, value)], place);
        }
        self.put_prop(self.own_node(id)?, key, value.as_deref());
        Ok(())
    }

    /// Sets a member of a Garzone node's `props`.
    fn put_prop(&mut self, node: Index, key: &str, value: Option<&str>) {
        let (store, item) = (&*self.store, &self.store[node]);
        let props = native::props_of(item).unwrap_or(Json("{}"));
        let props = store.style.splice(props, key, value, Place::Last, &store.line(node, 1));
        let object =
            store.style.splice(item.json(), "props", Some(&props), Place::Last, &store.line(node, 0));
        self.replace(node, &object);
    }

    /// Sets members of the node, or of its override entry.
    pub fn patch(
        &mut self,
        id: &str,
        patch: Vec<(&str, Option<String>)>,
        place: Place,
    ) -> Result<(), Refusal> {
        let target = match self.store.split(id) {
            None => self.own_node(id)?,
            Some((instance, source)) => match self.store.entry(instance, source) {
                Some(entry) => entry,
                None if patch.iter().all(|(_, value)| value.is_none()) => return Ok(()),
                None => self.add_entry(instance, source)?,
            },
        };
        for (key, value) in patch {
            self.put(target, key, value.as_deref(), place);
        }
        if id.contains('/') && self.store[target].json().members().next().is_none() {
            self.detach(target);
        }
        Ok(())
    }

    fn add_entry(&mut self, instance: Index, source: &str) -> Result<Index, Refusal> {
        let key = self.store.entry_key(instance, source);
        if key.split('/').any(str::is_empty) {
            return Err(format!("{source} has no id in the file, so an instance cannot override it"));
        }
        let before = self.store.style.key(&key);
        let (text, start) = ([&before, "{}"].concat().into(), before.len() as u32);
        let entry = self.store.add(Item { text, start, key: Some(key), ..Item::default() });
        self.attach(entry, "", instance, self.store[instance].entries.len());
        Ok(entry)
    }

    /// Makes an instance one of another component.
    pub fn point(&mut self, id: &str, component: Option<&str>) -> Result<(), Refusal> {
        let instance = self.own_node(id)?;
        let component = self.component(component)?;
        match self.store.format {
            Format::Pen => self.put(instance, "ref", Some(&quote(&component)), Place::Last),
            Format::Garzone => self.put_prop(instance, "component", Some(&quote(&component))),
        }
        self.apply(Op::Component { item: instance, component: Some(component) });
        self.measure(instance)
    }

    fn component(&self, id: Option<&str>) -> Result<NodeId, Refusal> {
        let id = id.ok_or("an instance needs the prop component: a component's id")?;
        match self.store.find(id) {
            Some(node) if self.store.format == Format::Garzone => Ok(self.store[node].id.clone()),
            Some(node) if self.store[node].reusable && self.store[node].json().has("id", id) => Ok(id.into()),
            Some(_) => Err(format!("{id} is no component; to copy it, duplicate it")),
            None => Err(format!("there is no component {id}")),
        }
    }

    /// Checks the limits for a subtree that is new where it is.
    pub fn measure(&mut self, node: Index) -> Result<(), Refusal> {
        let store = &*self.store;
        let in_component = store.ancestry(node).any(|item| store.uses.contains_key(&store[item].id));
        self.reshapes_instances |=
            in_component || store.subtree(node).any(|item| store[item].component.is_some());
        store.measure(&store[node].id, store.ancestry(node).count() - 1)
    }

    /// A node that the document holds itself, and does not just show inside an instance.
    fn own_node(&self, id: &str) -> Result<Index, Refusal> {
        match id.split_once('/') {
            Some((instance, source)) if self.store.exists(id) => Err(format!(
                "{id} is part of the instance {instance}; edit {source} to change every instance"
            )),
            _ => self.store.find(id).ok_or_else(|| no_node(id)),
        }
    }

    /// A node that may leave its place.
    pub fn movable(&self, id: &str) -> Result<Index, Refusal> {
        match self.own_node(id)? {
            ROOT => Err(format!("{id} is the root, which cannot be moved or removed")),
            node if self.store[node].key.is_some() => {
                Err(format!("{id} stands in for a part of a component, so it cannot be moved or removed"))
            }
            node => Ok(node),
        }
    }

    /// The item that holds the children of `parent`.
    pub fn holder(&self, parent: &str) -> Result<Index, Refusal> {
        let store = &*self.store;
        let slot = store.split(parent).and_then(|(instance, source)| store.entry(instance, source));
        if let Some(slot) = slot.filter(|&slot| store[slot].has_children && store.exists(parent)) {
            return Ok(slot);
        }
        let node = self.own_node(parent)?;
        match &store[node].component {
            _ if store[node].has_children => Ok(node),
            Some(component) => Err(format!("{parent} is an instance, whose children come from {component}")),
            None if store.format == Format::Pen => {
                pen::check_container(&self.read(parent).kind).map(|()| node)
            }
            None => Ok(node),
        }
    }

    fn check_position(&self, holder: Index, parent: &str, index: usize) -> Result<(), Refusal> {
        match self.store[holder].children.len() {
            count if index > count => Err(format!("index {index} is past the {count} children of {parent}")),
            _ => Ok(()),
        }
    }

    pub fn insert(&mut self, parent: &str, index: usize, node: &Node) -> Result<(), Refusal> {
        let holder = self.holder(parent)?;
        self.check_position(holder, parent, index)?;
        let mut seen = HashSet::default();
        for Node { id, .. } in node.walk() {
            if id.is_empty() || id.contains('/') {
                return Err(format!("{id:?} cannot be an id: it must not be empty or have a slash"));
            }
            // An instance of a component that the file lacks must not come to point at a new node.
            if self.store.find(id).is_some() || self.store.uses.contains_key(id) || !seen.insert(id) {
                return Err(format!("the id {id} is taken"));
            }
        }
        let levels = MAX_DEPTH.saturating_sub(self.store.ancestry(holder).count());
        let top = self.build(node, holder, index, levels)?;
        self.measure(top)
    }

    pub fn move_node(&mut self, id: &str, parent: &str, index: usize) -> Result<(), Refusal> {
        let (node, holder) = (self.movable(id)?, self.holder(parent)?);
        if self.store.ancestry(holder).any(|item| item == node) {
            return Err(format!("{id} cannot be moved into itself"));
        }
        let line = self.store.line(node, 0);
        self.detach(node);
        self.check_position(holder, parent, index)?;
        self.attach(node, &line, holder, index);
        self.measure(node)
    }

    pub fn remove(&mut self, id: &str) -> Result<(), Refusal> {
        let node = self.movable(id)?;
        let ids = self.store.subtree(node).map(|item| &self.store[item].id);
        self.removed_components
            .extend(ids.filter(|id| !id.is_empty() && self.store.uses.contains_key(*id)).cloned());
        self.apply(Op::Register { item: node, known: false });
        self.detach(node);
        Ok(())
    }

    /// Puts a subtree that is laid out for `old_line` into a list, and indents it to match.
    pub fn attach(&mut self, item: Index, old_line: &str, parent: Index, position: usize) {
        let home = self.store[item].home();
        if self.store[parent].list(home).is_empty() {
            let (open, close) = if home == List::Children { ("[", "]") } else { ("{", "}") };
            self.put_list(parent, home, Some(&[open, &self.store.line(parent, 1), close].concat()));
        }
        self.apply(Op::Attach { item, parent, position });
        let line = self.store.line(item, 0);
        if line == old_line {
            return;
        }
        for inner in self.store.subtree(item).collect::<Vec<_>>() {
            let (text, start) = on_line(&self.store[inner], old_line, &line, inner == item);
            self.apply(Op::Text { item: inner, text, start });
        }
    }

    fn detach(&mut self, item: Index) {
        let (parent, home) = (self.store[item].parent, self.store[item].home());
        self.apply(Op::Detach { item });
        if self.store[parent].list(home).is_empty() {
            self.put_list(parent, home, (home == List::Children).then_some("[]"));
        }
    }

    fn put_list(&mut self, item: Index, list: List, brackets: Option<&str>) {
        let store = &*self.store;
        let object = store.style.splice(
            store[item].json(),
            store.list_key(list),
            brackets,
            Place::Last,
            &store.line(item, 0),
        );
        self.replace(item, &object);
    }
}

pub(super) fn no_node(id: &str) -> Refusal {
    format!("there is no node {id}")
}

pub(super) fn still_used(component: &str, instances: usize) -> Refusal {
    format!("{component} is a component with {instances} instance(s), so it cannot be removed")
}
