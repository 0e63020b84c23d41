//! Holds a call's edits to the host's description, before the host hears of them.

use super::context::ToolContext;
use super::read::host::{spell_props, spell_values};
use super::read::quote::quoted;
use crate::error::Result;
use crate::tree::vocabulary::split_nested;
use crate::tree::{Edit, MAX_DEPTH, Node, NodeId, Props, Scalar, Text};

/// A draft judges each edit itself, and may take more than the names of its props tell.
pub(super) fn is_enforced(tools: &ToolContext<'_>) -> bool {
    tools.host.has_specs() || tools.host.props.is_some() && tools.copy.draft().is_none()
}

pub(super) fn value_fault(tools: &ToolContext<'_>, key: &str, value: &Scalar) -> String {
    let values = spell_values(&tools.host, key, &tools.catalog, Some(value));
    format!("{key} cannot be {} here. It takes {values}.", quoted(&value.to_string()))
}

/// Holds the edits of the current call to the description, and then asks for vetoes. It is the one check that also
/// sees what the tools have worked out. What it finds joins the call's faults.
pub(super) fn host_accepts_call(tools: &mut ToolContext<'_>) -> Result<bool> {
    let mut faults = Vec::new();
    if is_enforced(tools) && !tools.memory.is_unaccepted {
        for edit in tools.copy.edits_of_call().to_vec() {
            check_edit(tools, &edit, &mut faults)?;
        }
    }
    if faults.is_empty() && !tools.memory.is_unaccepted {
        faults = tools.copy.ask_for_vetoes()?;
    }
    faults.dedup();
    faults.iter().for_each(|fault| tools.memory.faults.add(fault));
    tools.memory.is_unaccepted |= !faults.is_empty();
    Ok(!tools.memory.is_unaccepted)
}

fn check_edit(tools: &mut ToolContext<'_>, edit: &Edit, faults: &mut Vec<String>) -> Result<()> {
    match edit {
        Edit::Set { id, key, value, .. } => {
            let Some(node) = tools.copy.met(id) else { return Ok(()) };
            let (kind, component) = (node.kind.clone(), component_of(&node.props));
            let kind = type_for_props(tools, kind, component)?;
            faults.extend(prop_fault(tools, &kind, key, value.as_ref()));
        }
        Edit::Insert { parent, node, .. } => {
            faults.extend(parent_fault(tools, parent));
            node.walk().try_for_each(|node| check_new(tools, node, faults))?;
        }
        Edit::Move { parent, .. } => faults.extend(parent_fault(tools, parent)),
        Edit::Remove { .. } => {}
    }
    Ok(())
}

fn component_of(props: &Props) -> Option<NodeId> {
    props.text("component").map(Into::into)
}

/// The type whose props a node takes. For an instance without a list of its own, it is that of its component.
fn type_for_props(
    tools: &mut ToolContext<'_>,
    mut kind: Text,
    mut component: Option<NodeId>,
) -> Result<Text> {
    let follows = tools.host.type_specs.get("instance").is_some_and(|spec| spec.props.is_none());
    for _ in 0..MAX_DEPTH {
        let Some(id) = component.filter(|_| follows && kind == "instance") else { break };
        let Some(slot) = tools.copy.find(&id)? else { break };
        let node = tools.copy.node(slot);
        (kind, component) = (node.kind.clone(), component_of(&node.props));
    }
    Ok(kind)
}

fn prop_fault(tools: &ToolContext<'_>, kind: &str, key: &str, value: Option<&Scalar>) -> Option<String> {
    let host = &tools.host;
    // A nested key came from the host's own record.
    if split_nested(key).is_some() || key == "component" && host.lists(key) {
        return None;
    }
    if !host.takes(kind, key) {
        let props = spell_props(host.props.iter().flatten().filter(|key| host.takes(kind, key)));
        let props = if props.is_empty() { "none" } else { &props };
        return Some(format!(
            "A node of type {} has no {key} in this editor. Its props: {props}.",
            quoted(kind)
        ));
    }
    value
        .filter(|value| !host.holds(kind, key, value, &tools.catalog))
        .map(|value| value_fault(tools, key, value))
}

fn parent_fault(tools: &ToolContext<'_>, id: &str) -> Option<String> {
    // A page takes children whatever its type, and an instance does so as a slot.
    let node = tools.copy.met(id).filter(|node| node.parent.is_some() && node.id != tools.selection.root)?;
    holder_fault(tools, &node.kind).filter(|_| node.kind != "instance")
}

fn holder_fault(tools: &ToolContext<'_>, kind: &str) -> Option<String> {
    let fault = || format!("A node of type {} takes no children in this editor.", quoted(kind));
    (!tools.host.takes_children(kind)).then(fault)
}

/// Tells which types a model may insert instead.
pub(super) fn type_fault(tools: &ToolContext<'_>, kind: &str) -> String {
    let types: Vec<&str> = tools.host.insertable().collect();
    let has_boxes = ["frame", "text"].iter().all(|kind| types.contains(kind));
    let hint = if has_boxes { " A button or a card is a frame with a text inside." } else { "" };
    format!("There is no type {} to insert. Use one of: {}.{hint}", quoted(kind), types.join(", "))
}

/// What a duplicate has from its source is the host's own, and is not checked.
fn check_new(tools: &mut ToolContext<'_>, node: &Node, faults: &mut Vec<String>) -> Result<()> {
    let source = node.copy_of.as_ref().map(|id| tools.copy.find(id)).transpose()?.flatten();
    let source = source.map(|slot| tools.copy.effective(slot)).transpose()?;
    if node.copy_of.is_none() {
        if !tools.host.insertable().any(|kind| kind == node.kind) {
            faults.push(type_fault(tools, &node.kind));
            return Ok(());
        }
        faults.extend(node.children.first().and_then(|_| holder_fault(tools, &node.kind)));
    }
    let kind = type_for_props(tools, node.kind.clone(), component_of(&node.props))?;
    let is_copied = |key: &str, value: &Scalar| {
        node.copy_of.is_some() && source.as_ref().is_none_or(|source| source.props.get(key) == Some(value))
    };
    let own = node.props.iter().filter(|(key, value)| !is_copied(key, value));
    faults.extend(own.filter_map(|(key, value)| prop_fault(tools, &kind, key, Some(value))));
    Ok(())
}
