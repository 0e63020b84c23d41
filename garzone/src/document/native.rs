//! Garzone's own format: one root node as JSON, with props as the vocabulary has them.

use compact_str::format_compact;

use super::instances::Layers;
use super::json::{Json, quote};
use super::store::{Item, ROOT, Store};
use crate::error::{Error, Result};
use crate::tree::vocabulary::PLACEMENT;
use crate::tree::{MAX_DEPTH, Node, NodeId, NodeRecord, Props, Scalar};

const VERSION: f64 = 1.0;

pub(super) fn check_version(store: &Store) -> Result<()> {
    let number = |version: Json| version.scalar()?.as_px();
    match store[ROOT].json().get("version").filter(|version| number(*version) != Some(VERSION)) {
        Some(version) => Err(Error::invalid_input(format!(
            "the file has version {}, and this Garzone reads version {VERSION}",
            version.0
        ))),
        None => Ok(()),
    }
}

/// Checks a node's members, and notes its id and component.
pub(super) fn identify(
    item: &mut Item,
    id: Option<NodeId>,
    kind: Option<Json>,
    props: Option<Json>,
) -> Result<(), String> {
    item.id = id.ok_or("a node needs an \"id\": a string without a slash")?;
    let kind = kind.and_then(Json::node_type).ok_or_else(|| format!("node {} needs a \"type\"", item.id))?;
    let props = props.filter(|props| !props.is_null()).unwrap_or(Json("{}"));
    check_props(props).map_err(|fault| format!("node {}: {fault}", item.id))?;
    if kind == "instance" {
        item.component = Some(props.get("component").and_then(Json::text).unwrap_or_default().into());
    }
    Ok(())
}

pub(super) fn check_props(props: Json) -> Result<(), String> {
    if !props.is_object() {
        return Err("\"props\" must be an object".into());
    }
    for (count, prop) in props.members().enumerate() {
        if count == Props::MAX {
            return Err(format!("it has more than {} props", Props::MAX));
        }
        if !prop.value.is_null() && prop.value.scalar().is_none() {
            return Err(format!("prop {:?} must be a string, a number or a boolean", prop.key));
        }
    }
    Ok(())
}

/// The object that holds an item's props.
pub(super) fn props_of(item: &Item) -> Option<Json<'_>> {
    if item.is_node() {
        item.json().get("props").filter(|props| props.is_object())
    } else {
        Some(item.json())
    }
}

/// The type and props of a node.
pub(super) fn read(store: &Store, layers: &Layers) -> NodeRecord {
    let mut record = NodeRecord::default();
    for layer in layers.all() {
        let (item, is_own) = (&store[layer], Some(layer) == layers.own);
        if item.is_node() {
            record.kind = item.json().get("type").and_then(Json::node_type).unwrap_or_default().into();
            for key in PLACEMENT {
                record.props.set(key, None);
            }
        }
        if is_own {
            record.inherited = record.props.iter().map(|(key, _)| key.into()).collect();
        }
        for prop in props_of(item).into_iter().flat_map(Json::members) {
            record.props.set(&prop.key, prop.value.scalar());
            record.inherited.retain(|key| *key != prop.key);
        }
    }
    if layers.own.is_none() {
        record.inherited = record.props.iter().map(|(key, _)| key.into()).collect();
    }
    record
}

pub(super) fn to_json(value: &Scalar) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// A node without props or children.
pub(super) fn blank(id: &str, kind: &str) -> String {
    format!(r#"{{"id":{},"type":{},"props":{{}}}}"#, quote(id), quote(kind))
}

/// The file of a tree, without what is inside its instances.
pub(super) fn file_of(root: &Node) -> Result<String> {
    let mut text = format!("{{\n  \"version\": {VERSION},");
    write_members(root, "\n  ", &mut text)?;
    Ok(text + "\n}\n")
}

fn write_members(node: &Node, line: &str, out: &mut String) -> Result<()> {
    if line.len() > 4 * MAX_DEPTH {
        return Err(Error::invalid_input(format!("nodes are nested more than {MAX_DEPTH} deep")));
    }
    out.extend([line, "\"id\": ", &quote(&node.id), ",", line, "\"type\": ", &quote(&node.kind), ","]);
    out.extend([line, "\"props\": {"]);
    for (position, (key, value)) in node.props.iter().enumerate() {
        out.extend([if position == 0 { "" } else { "," }, line, "  ", &quote(key), ": ", &to_json(value)]);
    }
    out.extend([if node.props.is_empty() { "" } else { line }, "}"]);
    let mut children =
        node.children.iter().filter(|child| node.kind != "instance" || !child.id.contains('/')).peekable();
    if children.peek().is_some() {
        out.extend([",", line, "\"children\": ["]);
        let inner = format_compact!("{line}    ");
        for (position, child) in children.enumerate() {
            out.extend([if position == 0 { "" } else { "," }, line, "  {"]);
            write_members(child, &inner, out)?;
            out.extend([line, "  }"]);
        }
        out.extend([line, "]"]);
    }
    Ok(())
}
