//! Translates ids for a host that gives the parts of its instances ids of their own.
//!
//! The tools know a part only by its path, `instance/child`, which names its instance and its source, the node in
//! the component that it shows. Such a host has an opaque id for the part instead, and names the source in the
//! part's record. `PartIds` stands between the two, so that the tools see only paths and the host sees its own ids.
//!
//! On a read, `learn` fetches the whole of each instance that it meets, and `name` gives each part its path: the
//! path of the instance that owns it, a slash, and the path of its source. Both directions are remembered.
//!
//! On a write, `HostIds` turns paths back into ids, one edit at a time, because an edit can invalidate them.
//! Swapping an instance's component replaces its parts, and moving a layer out of a component removes that layer's
//! parts. A part that the change itself creates has no id yet, so the host gets its path.

use std::borrow::Cow;

use compact_str::format_compact;
use foldhash::{HashMap, HashSet};

use super::answers::read_checked;
use super::contract::{Change, ToolPort};
use crate::error::{Error, Result};
use crate::tree::{Edit, MAX_DEPTH, Node, NodeId, NodeRecord};

/// Deeper than instances are nested in any real design, and shallow enough for the stack.
const MAX_NESTING: usize = 64;
/// As many as a response may touch.
const MAX_LINKS: usize = 2_000_000;

/// The links of one node that its path is worked out from, in the host's ids.
#[derive(Clone, Debug, Default)]
struct Link {
    parent: Option<NodeId>,
    source: Option<NodeId>,
    component: Option<NodeId>,
}

/// The parts that were met so far. Unless `is_on` is set, ids pass through unchanged.
#[derive(Clone, Debug, Default)]
pub(crate) struct PartIds {
    pub is_on: bool,
    links: HashMap<NodeId, Link>,
    path_by_id: HashMap<NodeId, NodeId>,
    id_by_path: HashMap<NodeId, NodeId>,
    /// The components and their layers that the parts stand for.
    sources: HashSet<NodeId>,
}

impl PartIds {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, ..Self::default() }
    }

    /// Reads nodes by their paths, and gives records that name parts by their paths.
    pub fn read<P: ToolPort + ?Sized>(
        &mut self,
        port: &mut P,
        paths: &[NodeId],
    ) -> Result<Vec<Option<NodeRecord>>> {
        if !self.is_on {
            return read_checked(port, paths);
        }
        let instances = paths.iter().filter_map(|path| Some(path.split_once('/')?.0.into()));
        self.learn(port, instances.collect(), Vec::new())?;
        let ids: Vec<NodeId> = paths.iter().map(|path| self.id(path).clone()).collect();
        let records = read_checked(port, &ids)?;
        let (mut wanted, mut parts) = (Vec::new(), Vec::new());
        for record in records.iter().flatten() {
            // A node in a slot has a part as its parent.
            wanted.extend(record.parent.clone());
            self.note(record, &mut wanted, &mut parts);
        }
        self.learn(port, wanted, parts)?;
        let renamed = |(path, record): (&NodeId, Option<NodeRecord>)| {
            let mut record = NodeRecord { source: None, ..record? };
            for id in record.children.iter_mut().chain(&mut record.parent).chain([&mut record.id]) {
                *id = self.path(id).clone();
            }
            (record.id == *path).then_some(record)
        };
        Ok(paths.iter().zip(records).map(renamed).collect())
    }

    /// Replaces each id that is the host's own for a part with that part's path.
    pub fn replace_with_paths<P: ToolPort + ?Sized>(
        &mut self,
        port: &mut P,
        ids: &mut [NodeId],
    ) -> Result<()> {
        if self.is_on {
            self.learn(port, ids.to_vec(), Vec::new())?;
            ids.iter_mut().for_each(|id| *id = self.path(id).clone());
        }
        Ok(())
    }

    fn path<'a>(&'a self, id: &'a NodeId) -> &'a NodeId {
        self.path_by_id.get(id).unwrap_or(id)
    }

    fn id<'a>(&'a self, path: &'a NodeId) -> &'a NodeId {
        self.id_by_path.get(path).unwrap_or(path)
    }

    fn note(&mut self, record: &NodeRecord, wanted: &mut Vec<NodeId>, parts: &mut Vec<NodeId>) {
        let NodeRecord { id, kind, props, parent, children, source, .. } = record;
        let component: Option<NodeId> =
            props.get("component").filter(|_| kind == "instance").map(|id| id.to_string().into());
        self.sources.extend(source.iter().chain(&component).cloned());
        if source.is_some() {
            wanted.extend(parent.iter().chain(source).cloned());
            parts.push(id.clone());
        }
        if source.is_some() || component.is_some() {
            wanted.extend_from_slice(children);
        }
        self.links.insert(id.clone(), Link { parent: parent.clone(), source: source.clone(), component });
    }

    /// Reads `wanted` and the whole of each instance that it meets, a level at a time, and names their parts.
    fn learn<P: ToolPort + ?Sized>(
        &mut self,
        port: &mut P,
        mut wanted: Vec<NodeId>,
        mut parts: Vec<NodeId>,
    ) -> Result<()> {
        loop {
            let mut ids = std::mem::take(&mut wanted);
            ids.retain(|id| {
                !self.links.contains_key(id) && self.links.insert(id.clone(), Link::default()).is_none()
            });
            if ids.is_empty() {
                break;
            }
            if self.links.len() > MAX_LINKS {
                return Err(Error::invalid_input(format!("a response may touch at most {MAX_LINKS} nodes")));
            }
            let records = read_checked(port, &ids).inspect_err(|_| self.links.clear())?;
            records.iter().flatten().for_each(|record| self.note(record, &mut wanted, &mut parts));
        }
        parts.iter().for_each(|id| _ = self.name(id, 0));
        Ok(())
    }

    fn name(&mut self, id: &NodeId, nesting: usize) -> NodeId {
        let source = self.links.get(id).and_then(|link| link.source.clone());
        let is_unnamed = nesting < MAX_NESTING && !self.path_by_id.contains_key(id);
        if let Some((source, owner)) =
            source.filter(|_| is_unnamed).and_then(|source| Some((source, self.owner(id)?)))
        {
            let path =
                format_compact!("{}/{}", self.name(&owner, nesting + 1), self.name(&source, nesting + 1));
            // A second part with the same source counts as a node that the instance holds itself.
            let is_first = self.id_by_path.entry(path.clone()).or_insert(id.clone()) == id;
            self.path_by_id.insert(id.clone(), if is_first { path } else { id.clone() });
        }
        self.path(id).clone()
    }

    /// The instance that a part's path starts with: the nearest one above it that is not itself a part, or that is
    /// a part whose component was swapped.
    fn owner(&self, part: &NodeId) -> Option<NodeId> {
        let mut id = part;
        for _ in 0..MAX_DEPTH {
            id = self.links.get(id)?.parent.as_ref()?;
            let Link { source, component, .. } = self.links.get(id)?;
            let Some(source) = source else { return component.as_ref().map(|_| id.clone()) };
            // A source that cannot be read has no parent, and tells nothing.
            let source = self.links.get(source).filter(|source| source.parent.is_some());
            if component.is_some() && source.is_some_and(|source| source.component != *component) {
                return Some(id.clone());
            }
        }
        None
    }

    /// The host's ids as they are after `edits`.
    pub fn after(&self, edits: &[Edit]) -> HostIds<'_> {
        let mut ids = HostIds { parts: self, swapped: HashSet::default(), gone: HashSet::default() };
        edits.iter().filter(|_| self.is_on).for_each(|edit| ids.pass(edit));
        ids
    }

    /// The edits as the host is to get them.
    pub fn edits<'e>(&self, edits: &'e [Edit]) -> Cow<'e, [Edit]> {
        if !self.is_on {
            return edits.into();
        }
        let mut ids = self.after(&[]);
        let translate = |edit: &Edit| {
            let mut translated = edit.clone();
            match &mut translated {
                Edit::Set { id, .. } | Edit::Remove { id } => *id = ids.of(id),
                Edit::Insert { parent, node, .. } => {
                    *parent = ids.of(parent);
                    ids.name_originals(node);
                }
                Edit::Move { id, parent, .. } => (*id, *parent) = (ids.of(id), ids.of(parent)),
            }
            ids.pass(edit);
            translated
        };
        edits.iter().map(translate).collect()
    }

    /// Translates a change for the host, along with `ids`, which name nodes as they are after that change.
    pub fn translate<'c>(
        &self,
        change: &'c Change,
        ids: &'c [NodeId],
    ) -> (Cow<'c, Change>, Cow<'c, [NodeId]>) {
        if !self.is_on {
            return (Cow::Borrowed(change), ids.into());
        }
        let after = self.after(&change.edits);
        let translated = Change { edits: self.edits(&change.edits).into_owned(), ..change.clone() };
        (Cow::Owned(translated), ids.iter().map(|id| after.of(id)).collect())
    }
}

/// The host's ids at one point of a change.
pub(crate) struct HostIds<'a> {
    parts: &'a PartIds,
    /// The instances whose parts the change has replaced so far.
    swapped: HashSet<NodeId>,
    /// The layers that it has moved out of a component, whose parts therefore no longer exist.
    gone: HashSet<NodeId>,
}

impl HostIds<'_> {
    fn pass(&mut self, edit: &Edit) {
        if matches!(edit, Edit::Set { key, .. } if key == "component") {
            self.swapped.insert(edit.target().clone());
        }
        if let Edit::Move { id, parent, .. } = edit
            && self.component_of(id).is_some_and(|held| self.sources_from(parent).last() != Some(held))
        {
            self.gone.insert(id.clone());
        }
    }

    /// A node and its ancestors, up to the last one that is a source of parts, which is their component.
    fn sources_from<'i>(&'i self, id: &'i str) -> impl Iterator<Item = &'i str> {
        let lineage = std::iter::successors(Some(id), |id| self.parts.links.get(*id)?.parent.as_deref());
        lineage.take(MAX_DEPTH).take_while(|id| self.parts.sources.contains(*id))
    }

    fn component_of<'i>(&'i self, layer: &'i str) -> Option<&'i str> {
        self.sources_from(layer).skip(1).last()
    }

    fn name_originals(&self, node: &mut Node) {
        node.copy_of = node.copy_of.as_ref().map(|original| self.of(original));
        node.children.iter_mut().for_each(|child| self.name_originals(child));
    }

    /// A part that the change itself makes has no id yet, and keeps its path.
    pub fn of(&self, path: &NodeId) -> NodeId {
        let slashes = || path.match_indices('/').map(|(at, _)| at);
        let is_new = slashes().any(|end| {
            let mut starts =
                [0].into_iter().chain(slashes().map(|at| at + 1)).take_while(|&start| start < end);
            starts.any(|start| self.swapped.contains(&path[start..end]))
        });
        let is_remade =
            || path.split('/').skip(1).any(|step| self.sources_from(step).any(|id| self.gone.contains(id)));
        if is_new || !self.gone.is_empty() && is_remade() { path } else { self.parts.id(path) }.clone()
    }
}
