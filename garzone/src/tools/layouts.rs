//! The boards of the working copy and of the original, laid out on demand and kept for the response.

use std::sync::Arc;

use super::context::ToolContext;
use super::working_copy::WorkingCopy;
use crate::error::{ErrorKind, Result};
pub(super) use crate::layout::Version;
use crate::layout::{self, Layout, Source};
use crate::port::ToolPort;
use crate::tokens::Catalog;
use crate::tree::{NodeId, NodeRecord};

impl ToolContext<'_> {
    /// Whether Garzone can lay this host's nodes out.
    pub fn has_layout(&self) -> bool {
        let has_source = || self.copy.draft().is_some_and(|draft| draft.source().is_some());
        cfg!(feature = "layout") && (self.host.layout.is_some() || has_source())
    }

    /// Runs `work` on one version of the design. Nothing that it reads joins the check for conflicts.
    pub fn with_source<T>(&mut self, version: Version, work: impl FnOnce(&mut dyn Source) -> T) -> T {
        let own = self.copy.draft().and_then(|draft| match version {
            Version::Original => draft.original_source(),
            Version::Working => draft.source(),
        });
        if let Some(mut source) = own {
            return work(&mut *source);
        }
        drop(own);
        let catalog = if version == Version::Original { self.original_catalog() } else { &self.catalog };
        work(&mut CopySource {
            catalog: catalog.clone(),
            copy: &mut self.copy,
            has_canvas: self.host.canvas,
            version,
        })
    }

    /// The board that a node is on. A canvas is on none.
    pub fn board_of(&mut self, version: Version, id: &str) -> Result<Option<NodeId>> {
        self.with_source(version, |source| layout::board_of(source, id))
    }

    /// A board's layout, or `None` if that version lacks the board or the host [has no layout](Self::has_layout).
    ///
    /// A board past the limits is an error of the kind `InvalidInput`.
    pub fn layout(&mut self, version: Version, board: &NodeId) -> Result<Option<Arc<Layout>>> {
        #[cfg(feature = "layout")]
        if self.has_layout() {
            self.copy.cancel.check()?;
            let mut layouts = std::mem::take(&mut self.memory.layouts);
            layouts.catch_up(self.copy.draft().map(|draft| draft.revision()), self.copy.edits());
            layouts.follow_tokens(self.copy.token_revision());
            let layout = self.with_source(version, |source| layouts.get(source, version, board));
            self.memory.layouts = layouts;
            return layout;
        }
        _ = (version, board);
        Ok(None)
    }
}

/// `None` in place of the error for a board that is too large to lay out.
pub(super) fn unless_too_large<T>(layout: Result<Option<T>>) -> Result<Option<T>> {
    match layout {
        Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(None),
        layout => layout,
    }
}

/// A host's records.
struct CopySource<'a, 'p> {
    copy: &'a mut WorkingCopy<dyn ToolPort + 'p>,
    catalog: Catalog,
    has_canvas: bool,
    version: Version,
}

impl Source for CopySource<'_, '_> {
    fn has_canvas(&self) -> bool {
        self.has_canvas
    }

    fn catalog(&self) -> Catalog {
        self.catalog.clone()
    }

    fn records(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        if self.version == Version::Original {
            return self.copy.originals(ids);
        }
        self.copy.load(ids)?;
        let mut record = |id: &NodeId| self.copy.find(id)?.map(|slot| self.copy.effective(slot)).transpose();
        ids.iter().map(|id| Ok(record(id)?.map(Arc::unwrap_or_clone))).collect()
    }
}
