//! What the host is asked about the edits so far: its vetoes, its measures and its pictures.

use super::store::WorkingCopy;
use super::tokens::without_new_tokens;
use crate::error::Result;
use crate::guard::Clarification;
use crate::port::{Change, ToolPort, measure_checked, vetoes};
use crate::tools::call_error::CallResult;
use crate::tools::read::quote::{quoted, quoted_up_to};
use crate::tools::subject::Subject;
use crate::tree::{Bounds, Edit, NodeId};

pub(super) fn veto_line(edit: &Edit, why: &str) -> String {
    format!("The editor refuses this on {}: {}", quoted(edit.target()), quoted_up_to(why, 600))
}

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    /// Keeps an edit, in a form that the host can judge, for [`ask_for_vetoes`](Self::ask_for_vetoes).
    pub(super) fn ask_host(&mut self, edit: &Edit) -> CallResult<()> {
        self.cancel.check()?;
        let is_as_is = self.state.draft.is_some() || self.state.token_edits.is_empty();
        let edit = if is_as_is { edit.clone() } else { without_new_tokens(edit, &self.state.token_edits) };
        self.state.unasked.push(edit);
        Ok(())
    }

    /// Offers the edits of the current call to the host's veto, and gives a line for each that it refuses.
    pub fn ask_for_vetoes(&mut self) -> Result<Vec<String>> {
        let edits = std::mem::take(&mut self.state.unasked);
        if edits.is_empty() {
            return Ok(Vec::new());
        }
        let (is_drafted, cancel) = (self.state.draft.is_some(), &self.cancel);
        let refused = vetoes(&mut self.port, &self.state.parts.edits(&edits), |port, edit| {
            cancel.check()?;
            if is_drafted { port.check_drafted_edit(edit) } else { port.check_edit(edit) }
        })?;
        if let Some((at, why)) = refused.first() {
            let id = if let Edit::Insert { parent, .. } = &edits[*at] { parent } else { edits[*at].target() };
            let layer = self.originals(std::slice::from_ref(id))?.pop().flatten();
            self.state.veto = Some(Subject::ask_after_veto(layer.as_ref(), why));
        }
        Ok(refused.iter().map(|(at, why)| veto_line(&edits[*at], why)).collect())
    }

    pub fn take_veto(&mut self) -> Option<Clarification> {
        let mut veto = self.state.veto.take()?;
        self.restore_ids(&mut veto.node_id);
        Some(veto)
    }

    /// The host's bounds for these nodes after `change`.
    pub fn measure(&mut self, change: &Change, ids: &[NodeId]) -> Result<Vec<Option<Bounds>>> {
        let (change, ids) = self.state.parts.translate(change, ids);
        measure_checked(&mut self.port, &change, &ids)
    }

    /// The host's picture of a node after `change`.
    pub fn render(&mut self, change: &Change, id: &NodeId) -> Result<Option<Vec<u8>>> {
        let (change, ids) = self.state.parts.translate(change, std::slice::from_ref(id));
        self.port.render_node(&change, &ids[0])
    }
}
