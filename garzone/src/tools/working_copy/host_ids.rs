//! Where ids enter and leave the working copy, for a host whose parts have ids of its own.

use super::store::WorkingCopy;
use crate::error::Result;
use crate::port::{HostIds, PartIds, ToolPort};
use crate::tree::{Edit, NodeId};

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    pub fn set_own_part_ids(&mut self, has_own: bool) {
        self.state.parts = PartIds::new(has_own);
    }

    /// Replaces the host's ids of parts with those that the tools know them by.
    pub fn adopt_ids(&mut self, ids: &mut [NodeId]) -> Result<()> {
        self.state.parts.replace_with_paths(&mut self.port, ids)
    }

    /// Replaces the ids of parts with the host's own, where it has any.
    pub fn restore_ids<'a>(&self, ids: impl IntoIterator<Item = &'a mut NodeId>) {
        let after = self.host_ids();
        ids.into_iter().for_each(|id| *id = after.of(id));
    }

    /// The host's ids as the edits so far leave them.
    pub(in crate::tools) fn host_ids(&self) -> HostIds<'_> {
        self.state.parts.after(self.edits())
    }

    /// Brings [`host_edits`](Self::host_edits) up to date.
    pub fn end_call(&mut self) {
        if self.state.parts.is_on {
            self.state.host_edits = Some(self.state.parts.edits(&self.state.edits).into_owned());
        }
    }

    /// The edits of the calls that have ended, as the host is to get them.
    pub fn host_edits(&self) -> &[Edit] {
        self.state.host_edits.as_deref().unwrap_or(self.edits())
    }

    /// Likewise, but leaves the copy fit only to be dropped.
    pub fn take_edits(&mut self) -> Vec<Edit> {
        self.state.host_edits.take().unwrap_or_else(|| std::mem::take(&mut self.state.edits))
    }
}
