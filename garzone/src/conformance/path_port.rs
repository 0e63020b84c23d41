//! A host's port as the tools see it, where a part of an instance goes by `instance/child`.

use crate::error::Result;
use crate::port::{Change, Description, PartIds, Selection, ToolPort};
use crate::tokens::Catalog;
use crate::tree::{Bounds, Edit, NodeId, NodeRecord};

pub(super) struct PathPort<'a> {
    port: &'a mut dyn ToolPort,
    parts: PartIds,
}

impl<'a> PathPort<'a> {
    pub fn new(port: &'a mut dyn ToolPort, host: &Description) -> Self {
        Self { port, parts: PartIds::new(host.own_part_ids) }
    }
}

impl ToolPort for PathPort<'_> {
    fn get_selection(&mut self) -> Result<Selection> {
        let mut selection = self.port.get_selection()?;
        self.parts.replace_with_paths(self.port, &mut selection.ids)?;
        Ok(selection)
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        self.parts.read(self.port, ids)
    }

    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        self.port.list_tokens()
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        let outcome = self.port.commit(&self.parts.translate(change, &[]).0);
        self.parts = PartIds::new(self.parts.is_on);
        outcome
    }

    fn check_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
        self.port.check_edit(&self.parts.edits(std::slice::from_ref(edit))[0])
    }

    fn check_edits(&mut self, edits: &[Edit]) -> Result<Option<Vec<Option<String>>>> {
        self.port.check_edits(&self.parts.edits(edits))
    }

    fn new_id(&mut self) -> Result<Option<NodeId>> {
        self.port.new_id()
    }

    fn render_node(&mut self, change: &Change, id: &NodeId) -> Result<Option<Vec<u8>>> {
        let (change, ids) = self.parts.translate(change, std::slice::from_ref(id));
        self.port.render_node(&change, &ids[0])
    }

    fn can_render(&mut self) -> bool {
        self.port.can_render()
    }

    fn measure(&mut self, change: &Change, ids: &[NodeId]) -> Result<Option<Vec<Option<Bounds>>>> {
        let (change, ids) = self.parts.translate(change, ids);
        self.port.measure(&change, &ids)
    }
}
