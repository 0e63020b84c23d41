//! The frame that the checks of edits work in: set up afresh for each, so that one fault does not hide the next.

use compact_str::format_compact;

use super::reads::exists;
use super::replica::Replica;
use super::report::{CheckResult, NotPassed, require};
use crate::error::{Error, Result};
use crate::port::{Change, Description, ToolPort, read_checked};
use crate::tokens::Catalog;
use crate::tools::change_of;
use crate::tree::{Edit, Node, NodeId, Props};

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
    /// The page's root and the check's nodes, as they should now read.
    pub expected: Replica,
    /// The nodes that checks have made, of which some may have gone astray.
    made: Vec<NodeId>,
    ids_made: u32,
}

impl<'a> Fixture<'a> {
    pub fn new(
        port: &'a mut dyn ToolPort,
        page: &'a Replica,
        host: &'a Description,
        catalog: &'a Catalog,
    ) -> Self {
        Self { port, page, host, catalog, expected: Replica::default(), made: Vec::new(), ids_made: 0 }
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
        let inner = self.node("frame", Vec::new())?;
        let children = vec![
            self.node("frame", vec![inner])?,
            self.node("frame", Vec::new())?,
            self.node("frame", Vec::new())?,
            self.node("text", Vec::new())?,
        ];
        let node = self.node("frame", children)?;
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
        if let Some(why) = self.port.check_edit(&edits[0])? {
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
