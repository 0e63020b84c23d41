//! The traits that a host implements, and what passes through them.

use serde::{Deserialize, Serialize};

use super::description::Description;
use crate::error::Result;
use crate::layout::Source;
use crate::tokens::{Catalog, Token, TokenEdit};
use crate::tree::{Bounds, Edit, NodeId, NodeRecord, host_id};

/// The page being worked on, and what is selected on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// The page.
    #[serde(deserialize_with = "host_id::one")]
    pub root: NodeId,
    /// The selected nodes, perhaps none.
    #[serde(default, deserialize_with = "host_id::many")]
    pub ids: Vec<NodeId>,
}

/// All that one response does to a document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// A name for the undo step.
    pub label: String,
    /// To be applied in order.
    pub edits: Vec<Edit>,
    /// Every token that the edits use, with its RGBA or px.
    #[serde(default)]
    pub tokens: Vec<Token>,
    /// To be applied in order, before `edits`. Only a host that [takes them](Description::token_edits) gets any.
    #[serde(default, rename = "tokenEdits", skip_serializing_if = "Vec::is_empty")]
    pub token_edits: Vec<TokenEdit>,
}

impl Change {
    /// Whether it changes neither a node nor a token.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.token_edits.is_empty()
    }
}

/// A host's document. Garzone calls it only on the thread that runs the response.
pub trait ToolPort {
    /// The page and the selection.
    fn get_selection(&mut self) -> Result<Selection>;

    /// One answer for each id, in order: the node, or `None` if there is no such node.
    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>>;

    /// The live catalog. With `None` or an empty one, the seed catalog is used.
    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        Ok(None)
    }

    /// Applies all the edits as one undo step, or fails having applied none.
    fn commit(&mut self, change: &Change) -> Result<()>;

    /// Why the host would refuse this edit, such as a locked layer. The model is told.
    ///
    /// Nothing is applied yet, so a parent may be a node that the host does not have. A write to such a node
    /// is shown as an insert of that node alone, as it would then stand. Before one of the host's own types
    /// gets its first child, it is shown with an empty frame inside.
    fn check_edit(&mut self, _edit: &Edit) -> Result<Option<String>> {
        Ok(None)
    }

    /// Takes the place of [`check_edit`](Self::check_edit) and [`check_drafted_edit`](Self::check_drafted_edit) for all
    /// the edits of one tool call, with one answer for each. With `None`, the default, they are asked one by one.
    fn check_edits(&mut self, _edits: &[Edit]) -> Result<Option<Vec<Option<String>>>> {
        Ok(None)
    }

    /// A private copy of the document as it is now, for a host that adds defaults or has rules of its own.
    ///
    /// Garzone then reads from the draft and applies each edit to it, so the model reads exactly what will be
    /// committed. It asks for one before each tool call, so making one must be cheap. With `None`, the default,
    /// Garzone works out the effect of the edits by itself.
    fn draft(&mut self) -> Result<Option<Box<dyn Draft>>> {
        Ok(None)
    }

    /// Takes the place of [`check_edit`](Self::check_edit) for an edit that the draft has accepted.
    fn check_drafted_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
        self.check_edit(edit)
    }

    /// An unused id for a new node. With `None`, Garzone makes one.
    fn new_id(&mut self) -> Result<Option<NodeId>> {
        Ok(None)
    }

    /// What the host supports.
    fn describe(&mut self) -> Result<Description> {
        Ok(Description::default())
    }

    /// The host's own picture of a node as it would be after `change`, which must not be applied: a PNG, JPEG or
    /// WebP. With `None`, the default, Garzone draws the node if it can lay it out.
    ///
    /// Other languages call it `render`. Here that name would hide a host's own method, and `Document`'s.
    fn render_node(&mut self, _change: &Change, _id: &NodeId) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// Whether the host has [`render_node`](Self::render_node). A model is offered pictures only if they can be drawn.
    fn can_render(&mut self) -> bool {
        false
    }

    /// The bounds that these nodes would have after `change`, each in its parent, or `None` for one without a box.
    /// Nothing is applied. With it, each write is checked for [problems](crate::Problem) in the host's own layout.
    ///
    /// A text's bounds should be those of its lines. A host that cannot measure gives `None`, the default, and
    /// Garzone finds that out by asking for no ids.
    fn measure(&mut self, _change: &Change, _ids: &[NodeId]) -> Result<Option<Vec<Option<Bounds>>>> {
        Ok(None)
    }

    /// For a document that other threads edit between calls: takes its lock, and runs `work` on what is behind
    /// it. `work` checks for conflicts and commits, so no edit can come between the two. With `None`, the
    /// default, that is done on this port call by call.
    fn exclusively(&mut self, _work: &dyn Fn(&mut dyn ToolPort) -> Result<()>) -> Option<Result<()>> {
        None
    }
}

/// A copy of a host's document that takes edits as [`ToolPort::commit`] would, and that nobody else sees.
pub trait Draft: Send + Sync {
    /// Equal for two drafts only if they were made from the same state of the document.
    fn revision(&self) -> u64;

    /// As [`ToolPort::read_nodes`], with the edits applied.
    fn read_nodes(&self, ids: &[NodeId]) -> Vec<Option<NodeRecord>>;

    /// As [`ToolPort::read_nodes`] would have answered when the draft was made.
    fn read_original(&self, ids: &[NodeId]) -> Vec<Option<NodeRecord>>;

    /// The design as layout reads it, with the edits applied. With `None`, the default, it is laid out from its
    /// records if its [description](Description::layout) asks for that.
    fn source(&self) -> Option<Box<dyn Source + '_>> {
        None
    }

    /// Likewise, as it was when the draft was made.
    fn original_source(&self) -> Option<Box<dyn Source + '_>> {
        None
    }

    /// Whether [`ToolPort::describe`] would list the node as a component, with the edits applied.
    fn is_component(&self, id: &str) -> bool;

    /// A few sentences for the system message, on how the document differs from CSS. They are trusted, so they are
    /// fixed at compile time.
    fn format_rules(&self) -> Option<&'static str> {
        None
    }

    /// How an instance or a part of one takes children. With `None`, the default, it does as [`Description::slots`] says.
    fn slot(&self, _id: &str) -> Option<SlotKind> {
        None
    }

    /// About how many nodes a subtree has, if that can be told without reading them. A search of too many is
    /// then refused at once.
    fn count_nodes(&self, _id: &str) -> Option<usize> {
        None
    }

    /// Applies all of these edits, or none.
    fn apply(&mut self, edits: &[Edit]) -> Result<(), Veto>;

    /// Another draft of the same state of the document, with these token edits and no other edit, and its catalog.
    /// With `None`, the default, Garzone works out the catalog by itself.
    fn with_token_edits(&self, _edits: &[TokenEdit]) -> Result<Option<DraftAndCatalog>, Veto> {
        Ok(None)
    }

    /// Makes the edits so far final.
    fn keep(&mut self);

    /// Takes back the edits since [`keep`](Self::keep).
    fn roll_back(&mut self);
}

/// A place where an instance may hold nodes of its own. The first to enter it replaces the component's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotKind {
    /// It holds the instance's own children, perhaps none.
    Filled,
    /// It shows the component's children, and is meant to get others.
    Marked,
    /// It shows the component's children, and can get others.
    Unmarked,
}

/// A draft that has token edits, and the catalog that they make.
pub type DraftAndCatalog = (Box<dyn Draft>, Catalog);

/// Why a [`Draft`] refuses some edits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Veto {
    /// Which of them is at fault, counted from 0.
    pub edit: usize,
    /// What the model is told.
    pub reason: String,
}

macro_rules! forward_port {
    ($($pointer:ty),+) => {$(
        impl<P: ToolPort + ?Sized> ToolPort for $pointer {
            fn get_selection(&mut self) -> Result<Selection> {
                (**self).get_selection()
            }
            fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
                (**self).read_nodes(ids)
            }
            fn list_tokens(&mut self) -> Result<Option<Catalog>> {
                (**self).list_tokens()
            }
            fn commit(&mut self, change: &Change) -> Result<()> {
                (**self).commit(change)
            }
            fn check_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
                (**self).check_edit(edit)
            }
            fn check_edits(&mut self, edits: &[Edit]) -> Result<Option<Vec<Option<String>>>> {
                (**self).check_edits(edits)
            }
            fn draft(&mut self) -> Result<Option<Box<dyn Draft>>> {
                (**self).draft()
            }
            fn check_drafted_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
                (**self).check_drafted_edit(edit)
            }
            fn new_id(&mut self) -> Result<Option<NodeId>> {
                (**self).new_id()
            }
            fn describe(&mut self) -> Result<Description> {
                (**self).describe()
            }
            fn render_node(&mut self, change: &Change, id: &NodeId) -> Result<Option<Vec<u8>>> {
                (**self).render_node(change, id)
            }
            fn can_render(&mut self) -> bool {
                (**self).can_render()
            }
            fn measure(&mut self, change: &Change, ids: &[NodeId]) -> Result<Option<Vec<Option<Bounds>>>> {
                (**self).measure(change, ids)
            }
            fn exclusively(&mut self, work: &dyn Fn(&mut dyn ToolPort) -> Result<()>) -> Option<Result<()>> {
                (**self).exclusively(work)
            }
        }
    )+};
}
forward_port!(&mut P, Box<P>);
