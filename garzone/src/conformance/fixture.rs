//! The frame that the checks of edits work in: set up afresh for each, so that one fault does not hide the next.

use compact_str::format_compact;

use super::reads::exists;
use super::replica::Replica;
use super::report::{CheckResult, NotPassed, require};
use crate::error::{Error, Result};
use crate::port::{Change, Description, ToolPort, read_checked, vetoes};
use crate::tokens::Catalog;
use crate::tools::change_of;
use crate::tree::{Edit, Node, NodeId, Props, Scalar};

/// The ids of `frame[a[inner], b, c, text]`, where all but the last are frames.
pub(super) struct TestNodes {
    pub frame: NodeId,
    pub a: NodeId,
    pub inner: NodeId,
    pub b: NodeId,
    pub c: NodeId,
    pub text: NodeId,
}

pub(super) type EditCheck = fn(&mut Fixture<'_>, &TestNodes) -> CheckResult;

pub(super) struct Fixture<'a> {
    pub port: &'a mut dyn ToolPort,
    pub page: &'a Replica,
    pub host: &'a Description,
    pub catalog: &'a Catalog,
    /// `frame`, or else a type that takes children.
    pub frame_type: &'a str,
    /// `text`, or else the same.
    pub text_type: &'a str,
    /// The page's root and the check's nodes, as they should now read.
    pub expected: Replica,
    /// The nodes that checks have made, of which some may have gone astray.
    made: Vec<NodeId>,
    ids_made: u32,
}

impl<'a> Fixture<'a> {
    /// `None` if the host has no type to insert that takes children.
    pub fn new(
        port: &'a mut dyn ToolPort,
        page: &'a Replica,
        host: &'a Description,
        catalog: &'a Catalog,
    ) -> Option<Self> {
        let frame_type = host.insertable().find(|kind| host.takes_children(kind))?;
        let text_type = host.insertable().find(|kind| *kind == "text").unwrap_or(frame_type);
        let (expected, made) = Default::default();
        Some(Self { port, page, host, catalog, frame_type, text_type, expected, made, ids_made: 0 })
    }

    pub fn takes_instances(&self) -> bool {
        self.host.lists("component") && self.host.insertable().any(|kind| kind == "instance")
    }

    /// Whether the host has described this value. A check sends it no other.
    pub fn holds(&self, kind: &str, key: &str, value: &Scalar) -> bool {
        self.host.holds(kind, key, value, self.catalog)
    }

    pub fn other_pages(&self) -> impl Iterator<Item = &'a NodeId> + use<'a> {
        let root = &self.page.ids[0];
        self.host.pages.iter().map(|page| &page.id).filter(move |id| *id != root)
    }

    pub fn frame(&mut self, children: Vec<Node>) -> Result<Node> {
        self.node(self.frame_type, children)
    }

    /// Why the host would refuse the edit.
    pub fn veto(&mut self, edit: &Edit) -> Result<Option<String>> {
        let refused = vetoes(self.port, std::slice::from_ref(edit), |port, edit| port.check_edit(edit))?;
        Ok(refused.into_iter().next().map(|(_, why)| why))
    }

    pub fn node(&mut self, kind: &str, children: Vec<Node>) -> Result<Node> {
        self.ids_made += 1;
        let id = self.port.new_id()?.unwrap_or_else(|| format_compact!("conformance{}", self.ids_made));
        // An id in use must never reach `clear`.
        if self.page.get(&id).is_some() {
            return Err(Error::port(format!("new_id gave {id:?}, which is in use")));
        }
        self.made.push(id.clone());
        Ok(Node { id, kind: kind.into(), props: Props::new(), children, copy_of: None })
    }

    pub fn run(&mut self, check: EditCheck) -> CheckResult {
        let inner = self.frame(Vec::new())?;
        let children = vec![
            self.frame(vec![inner])?,
            self.frame(Vec::new())?,
            self.frame(Vec::new())?,
            self.node(self.text_type, Vec::new())?,
        ];
        let node = self.frame(children)?;
        let mut ids = node.walk().map(|node| node.id.clone());
        let [frame, a, inner, b, c, text] = std::array::from_fn(|_| ids.next().unwrap_or_default());
        drop(ids);

        let root = self.page.records().next().cloned().unwrap_or_default();
        let insert = Edit::Insert { parent: root.id.clone(), index: root.children.len(), node };
        self.expected = Replica::default();
        self.expected.add(root);
        self.commit(vec![insert])?;
        check(self, &TestNodes { frame, a, inner, b, c, text })
    }

    /// Commits, and requires the host to read as the edits say.
    pub fn commit(&mut self, edits: Vec<Edit>) -> CheckResult {
        self.commit_unchecked(edits)?;
        self.expected.matches(self.port)
    }

    pub fn commit_unchecked(&mut self, edits: Vec<Edit>) -> CheckResult {
        // Only the first edit is about the document as it stands.
        if let Some(why) = self.veto(&edits[0])? {
            return Err(NotPassed::Skipped(format!("check_edit refuses it: {why}")));
        }
        self.expected
            .matches(self.port)
            .map_err(|failure| failure.because("check_edit must change nothing"))?;
        edits.iter().for_each(|edit| self.expected.apply(edit));
        Ok(self.port.commit(&self.change(edits)).map_err(|error| error.at("a valid commit failed"))?)
    }

    pub fn change(&self, edits: Vec<Edit>) -> Change {
        change_of("Conformance check", edits, self.catalog)
    }

    /// Removes the check's frame, and what a faulty port has put elsewhere on the page.
    pub fn clear(&mut self) -> CheckResult {
        let root = &self.page.ids[0];
        let made = std::mem::take(&mut self.made);
        let on_page = read_checked(self.port, std::slice::from_ref(root))?.remove(0);
        for id in on_page.iter().flat_map(|root| &root.children).filter(|id| made.contains(id)) {
            self.port.commit(&self.change(vec![Edit::Remove { id: id.clone() }]))?;
            require!(!exists(self.port, id)?, "{id:?} was removed, but can still be read");
        }
        Ok(())
    }
}

pub(super) fn set(id: &NodeId, key: &str, value: Option<&Scalar>, was: Option<&Scalar>) -> Edit {
    Edit::Set { id: id.clone(), key: key.into(), value: value.cloned(), was: was.cloned() }
}

pub(super) fn add(parent: &NodeId, index: usize, node: Node) -> Edit {
    Edit::Insert { parent: parent.clone(), index, node }
}

pub(super) fn shift(id: &NodeId, parent: &NodeId, index: usize) -> Edit {
    Edit::Move { id: id.clone(), parent: parent.clone(), index }
}

pub(super) fn remove(id: &NodeId) -> Edit {
    Edit::Remove { id: id.clone() }
}
