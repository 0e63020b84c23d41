//! Garzone's own format: one root node as JSON, with props as the vocabulary has them.

use serde::Serialize;

use super::instances::{Layers, too_deep};
use super::json::{Json, quote};
use super::store::{Item, ROOT, Store};
use crate::error::{Error, Result};
use crate::tree::vocabulary::PLACEMENT;
use crate::tree::{MAX_DEPTH, Node, NodeId, NodeRecord, Props, Scalar};

const VERSION: u8 = 1;

pub(super) fn check_version(store: &Store) -> Result<()> {
    let number = |version: Json| version.scalar()?.as_px();
    match store[ROOT].json().get("version").filter(|version| number(*version) != Some(VERSION.into())) {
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
    let root = Stored { version: Some(VERSION), ..Stored::of(root, 1)? };
    Ok(serde_json::to_string_pretty(&root).expect("nodes are plain data") + "\n")
}

#[derive(Serialize)]
struct Stored<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u8>,
    id: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    props: &'a Props,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Self>,
}

impl<'a> Stored<'a> {
    fn of(Node { id, kind, props, children, .. }: &'a Node, depth: usize) -> Result<Self> {
        if depth > MAX_DEPTH {
            return Err(Error::invalid_input(too_deep()));
        }
        let own = children.iter().filter(|child| kind != "instance" || !child.id.contains('/'));
        let children = own.map(|child| Self::of(child, depth + 1)).collect::<Result<_>>()?;
        Ok(Self { version: None, id, kind, props, children })
    }
}
