//! Where a node may go, and which nodes may leave their place.

use super::slots::{list_slots, slot_kind, take_over};
use crate::port::SlotKind;
use crate::tools::args::Args;
use crate::tools::call_error::{CallError, CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::Slot;
use crate::tree::{MAX_DEPTH, Node};

/// A position among a node's children.
#[derive(Clone, Copy)]
pub(super) struct InsertionPoint {
    pub parent: Slot,
    /// `None` is the end.
    pub before: Option<Slot>,
}

pub(super) fn is_leaf_type(kind: &str) -> bool {
    matches!(kind, "text" | "icon" | "image")
}

/// An instance has children, but only its component's.
fn takes_no_children(kind: &str) -> bool {
    is_leaf_type(kind) || kind == "instance"
}

impl InsertionPoint {
    /// From `parentId` and `before`.
    pub fn from_args(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<Self> {
        let parent = tools.resolve(&args.require("parentId", Args::text)?)?;
        Self::in_parent(tools, parent, args)
    }

    /// In `parent`, at `before`.
    pub fn in_parent(tools: &mut ToolContext<'_>, parent: Slot, args: &Args<'_>) -> CallResult<Self> {
        let before = args.text("before")?.map(|id| tools.resolve(&id)).transpose()?;
        Self::new(tools, parent, before)
    }

    pub fn new(tools: &mut ToolContext<'_>, parent: Slot, before: Option<Slot>) -> CallResult<Self> {
        let inherits = tools.copy.node(parent).kind == "instance" || tools.copy.owner(parent)?.is_some();
        let slot = inherits.then(|| slot_kind(tools, parent)).flatten();
        if slot.is_none() && inherits {
            let instance = tools.copy.owner(parent)?.unwrap_or(parent);
            if let Some(slots) = list_slots(tools, instance)? {
                let id = quoted(&tools.copy.node(parent).id);
                malformed!(
                    "{id} takes no children. In an instance, only setProp can change what is no slot. The slots are: {slots}."
                );
            }
            refuse_instance_part(tools, parent)?;
        }
        let node = tools.copy.node(parent);
        if slot.is_none() && takes_no_children(&node.kind) {
            let hint = node
                .parent
                .as_ref()
                .map(|id| format!(" Call again with \"parentId\": {}.", quoted(id)))
                .unwrap_or_default();
            malformed!("{} is of type {}, which takes no children.{hint}", quoted(&node.id), node.kind);
        }
        if let Some(sibling) = before.map(|sibling| tools.copy.node(sibling))
            && sibling.parent.as_ref() != Some(&node.id)
        {
            let (sibling, parent) = (quoted(&sibling.id), quoted(&node.id));
            malformed!("before must be a child of {parent}, and {sibling} is not. Leave it out to go last.");
        }
        // Only the host knows which of its own types hold children, and it has yet to hear of this node.
        let is_unknown = slot.is_none() && node.kind != "frame" && tools.host.type_specs.is_empty();
        if is_unknown && node.children.is_empty() && tools.copy.is_new(parent) {
            let child = Node { id: tools.new_id()?, kind: "frame".into(), ..Node::default() };
            tools.copy.ask_host_about_new(parent, vec![child])?;
        }
        tools.check_fence(parent)?;
        if slot.is_some_and(|kind| kind != SlotKind::Filled) {
            let [id, sibling] = [Some(parent), before].map(|slot| Some(tools.copy.node(slot?).id.clone()));
            take_over(tools, parent)?;
            // The slot is read again, and the sibling goes by a new id.
            id.map(|id| tools.resolve(&id)).transpose()?;
            return Ok(Self { parent, before: sibling.map(|id| tools.resolve(&id)).transpose()? });
        }
        Ok(Self { parent, before })
    }

    pub fn insert(self, tools: &mut ToolContext<'_>, node: Node) -> CallResult<()> {
        if tools.copy.lineage(self.parent)?.len() + height(&node) > MAX_DEPTH {
            malformed!("The tree would be more than {MAX_DEPTH} levels deep.");
        }
        let index = match self.before {
            Some(sibling) => tools.copy.index_in(self.parent, sibling)?,
            None => tools.copy.node(self.parent).children.len(),
        };
        tools.copy.insert(self.parent, index, node)
    }
}

fn height(node: &Node) -> usize {
    1 + node.children.iter().map(height).max().unwrap_or(0)
}

fn refuse_instance_part(tools: &mut ToolContext<'_>, slot: Slot) -> CallResult<()> {
    match tools.copy.owner(slot)? {
        Some(_) => malformed!(
            "{} is inside an instance, so only setProp can change it. To hide it, set display to none.",
            quoted(&tools.copy.node(slot).id)
        ),
        None => Ok(()),
    }
}

/// The parent of a node that is neither the page, nor above it, nor inside an instance.
pub(super) fn parent_of(tools: &mut ToolContext<'_>, slot: Slot) -> CallResult<Slot> {
    refuse_instance_part(tools, slot)?;
    let page = tools.root()?;
    match tools.copy.parent(slot)? {
        Some(parent) if !tools.copy.lineage(page)?.contains(&slot) => Ok(parent),
        _ => malformed!("{} is the page itself. Use the nodes inside it.", quoted(&tools.copy.node(slot).id)),
    }
}

/// The one parent of all of `slots`.
pub(super) fn common_parent(tools: &mut ToolContext<'_>, slots: &[Slot]) -> CallResult<Slot> {
    let parent = parent_of(tools, slots[0])?;
    let first = tools.copy.node(slots[0]);
    match slots.iter().map(|&slot| tools.copy.node(slot)).find(|node| node.parent != first.parent) {
        Some(other) => malformed!("{} and {} must have one parent.", quoted(&first.id), quoted(&other.id)),
        None => Ok(parent),
    }
}

/// The first node that an argument names. A bad argument is left for later, as the guard's questions come first.
pub(super) fn first_node(
    tools: &mut ToolContext<'_>,
    args: &Args<'_>,
    name: &str,
) -> CallResult<Option<Slot>> {
    let ids = args.ids(name).ok().flatten().unwrap_or_default();
    match tools.resolve_all(&ids[..ids.len().min(1)]) {
        Err(fatal @ CallError::Fatal(_)) => Err(fatal),
        slots => Ok(slots.ok().and_then(|slots| slots.first().copied())),
    }
}
