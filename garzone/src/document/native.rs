//! Garzone's own format: one root node as JSON, with props as the vocabulary has them.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;

use super::format::{
    Differences, FileFormat, Format, Identity, NewVariables, Patch, Place, Theme, ThemeAxis, VetoReason,
};
use super::json::{Json, quote};
use super::layered::Layered;
use super::store::{Index, Item, Layers, ROOT, Store, too_deep};
use super::themes::axes;
use super::usage::Choose;
use crate::error::{Error, Result};
use crate::port::Veto;
use crate::tokens::{Catalog, Options, TokenEdit};
use crate::tree::vocabulary::PLACEMENT;
use crate::tree::{MAX_DEPTH, Node, NodeRecord, Props, Scalar};

const VERSION: u8 = 1;

pub(super) struct Native;

impl FileFormat for Native {
    fn name(&self) -> Format {
        Format::Garzone
    }

    fn rules_for_models(&self) -> &'static str {
        "Layout is CSS flexbox, without grid. A frame is a block unless it has flex props, and only texts shrink. \
         Texts inherit their colour and font."
    }

    fn overrides_key(&self) -> &'static str {
        "overrides"
    }

    fn props_key(&self) -> Option<&'static str> {
        Some("props")
    }

    fn identify(&self, item: &mut Item, Identity { id, kind, props, .. }: Identity) -> Result<(), String> {
        // An entry with props of its own is a node that stands in for its part.
        if item.key.is_some() && !props.is_some_and(Json::is_object) {
            item.reusable = false;
            return match item.has_children {
                true => check_props(Json(&item.json().with("children", None))),
                false => check_props(item.json()),
            };
        }
        item.has_children = !item.children.is_empty();
        item.id = id.ok_or("a node needs an \"id\": a string without a slash")?;
        let kind =
            kind.and_then(Json::node_type).ok_or_else(|| format!("node {} needs a \"type\"", item.id))?;
        let props = props.filter(|props| !props.is_null()).unwrap_or(Json("{}"));
        check_props(props).map_err(|fault| format!("node {}: {fault}", item.id))?;
        if kind == "instance" {
            item.component = Some(props.get("component").and_then(Json::text).unwrap_or_default().into());
        }
        Ok(())
    }

    fn finish_parsing(&self, store: &mut Store, unnamed: Vec<Index>) -> Result<()> {
        if let Some(&node) = unnamed.first() {
            return Err(Error::invalid_input(format!("two nodes have the id {:?}", store[node].id)));
        }
        let number = |version: Json| version.scalar()?.as_px();
        match store[ROOT].json().get("version").filter(|version| number(*version) != Some(VERSION.into())) {
            Some(version) => Err(Error::invalid_input(format!(
                "the file has version {}, and this Garzone reads version {VERSION}",
                version.0
            ))),
            None => Ok(()),
        }
    }

    fn variables(&self, store: &Store, theme: &Theme, options: &Options) -> Result<Catalog> {
        let Some(dtcg) = store[ROOT].json().get("tokens").filter(|dtcg| !dtcg.is_null()) else {
            return Ok(Catalog::new(Vec::new(), Options { theme: None, ..options.clone() }));
        };
        // In a file with axes, the option has chosen `theme` on those.
        let axes = self.themes(store);
        let options = Options { theme: options.theme.clone().filter(|_| axes.is_empty()), ..options.clone() };
        let listing = format!(r#"{{"tokens":{},"options":{}}}"#, dtcg.0, serde_json::json!(options));
        Ok(Catalog::from_json(&listing).map_err(|error| error.at("tokens"))?.with_axes(axes).under(theme))
    }

    fn themes(&self, store: &Store) -> Vec<ThemeAxis> {
        axes(store)
    }

    fn own_catalog(&self, variables: &Catalog) -> Option<Catalog> {
        (!variables.is_empty()).then(|| variables.clone())
    }

    fn bind(&self, _: &Store, _: &Theme, _: &Catalog, _: Catalog) -> Arc<dyn FileFormat> {
        Arc::new(Self)
    }

    fn read(&self, store: &Store, layers: &Layers) -> NodeRecord {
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

    fn value_of<'a>(&self, store: &'a Store, layers: &Layers, key: &str) -> Option<Json<'a>> {
        props_of(&store[layers.own?])?.get(key)
    }

    fn bind_values(
        &self,
        store: &Store,
        item: Index,
        catalog: &Catalog,
        choose: &mut Choose,
    ) -> Option<String> {
        super::native_values::bind_values(&store[item], props_of(&store[item])?, catalog, choose)
    }

    fn write<'k>(
        &self,
        store: &Store,
        layers: &Layers,
        key: &'k str,
        value: Option<&Scalar>,
        _: &mut NewVariables,
    ) -> Result<Patch<'k>, VetoReason> {
        let held = self.read(store, layers).props;
        if held.get(key) == value {
            return Ok(Patch::new());
        }
        if held.len() >= Props::MAX && held.get(key).is_none() {
            return Err(format!("a node has at most {} props", Props::MAX));
        }
        Ok(vec![(key, value.map(|value| serde_json::to_string(value).unwrap_or_default()))])
    }

    fn point_at(&self, store: &Store, component: Index) -> Result<Patch<'static>, VetoReason> {
        Ok(vec![("component", Some(quote(&store[component].id)))])
    }

    fn differences(&self, store: &Store, copy: &Layers, source: &Layers, place: Place) -> Differences {
        let [(copy, unknown), (mut source, known)] = [copy, source].map(|layers| members(store, layers));
        if place == Place::Top {
            source.unset(&PLACEMENT);
        }
        // An override holds only props.
        let lost = unknown.unlike(&known).filter(|(_, value)| value.is_some());
        let lost: Vec<String> = lost.map(|(key, _)| key.into()).collect();
        let overrides = copy.unlike(&source).filter(|(key, value)| value.is_some() || *key != "name");
        let overrides =
            overrides.map(|(key, value)| (key.into(), value.map_or("null", |json| json.0).into()));
        if lost.is_empty() { Ok(overrides.collect()) } else { Err(lost) }
    }

    fn blank(&self, id: &str, kind: &str) -> Result<String, VetoReason> {
        Ok(format!(r#"{{"id":{},"type":{},"props":{{}}}}"#, quote(id), quote(kind)))
    }

    fn edit_tokens(&self, store: &Store, shown: &Theme, edits: &[TokenEdit]) -> Result<String, Veto> {
        super::native_tokens::edit_tokens(store[ROOT].json(), &store.style, shown, edits)
    }

    fn file_members(&self) -> Option<&'static [&'static str]> {
        Some(&["version", "themes", "tokens"])
    }
}

fn check_props(props: Json) -> Result<(), String> {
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

/// A node's props, and its members that Garzone does not know.
fn members<'a>(store: &'a Store, layers: &Layers) -> (Layered<'a>, Layered<'a>) {
    let (mut props, mut unknown) = <(Layered, Layered)>::default();
    for item in layers.all().map(|layer| &store[layer]) {
        if item.is_node() {
            props.unset(&PLACEMENT);
            unknown.add(item.json(), &["id", "type", "props", "children", "overrides", "reusable", "slot"]);
        }
        props.add(props_of(item).unwrap_or(Json("{}")), &["component", "children"]);
    }
    (props, unknown)
}

/// The object that holds an item's props.
fn props_of(item: &Item) -> Option<Json<'_>> {
    if item.is_node() {
        item.json().get("props").filter(|props| props.is_object())
    } else {
        Some(item.json())
    }
}

/// Whether these are the children of an instance, with parts among them.
pub(super) fn lists_parts(kind: &str, children: &[Node]) -> bool {
    kind == "instance" && children.iter().any(|child| child.id.contains('/'))
}

/// The file of a tree, without what is inside its instances.
pub(super) fn file_of(root: &Node) -> Result<String> {
    let root = NodeInFile { version: Some(VERSION), ..NodeInFile::of(root, 1)? };
    Ok(serde_json::to_string_pretty(&root).expect("nodes are plain data") + "\n")
}

#[derive(Serialize)]
struct NodeInFile<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u8>,
    id: &'a str,
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reusable: bool,
    props: Cow<'a, Props>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Self>,
}

impl<'a> NodeInFile<'a> {
    fn of(Node { id, kind, props, children, .. }: &'a Node, depth: usize) -> Result<Self> {
        if depth > MAX_DEPTH {
            return Err(Error::invalid_input(too_deep()));
        }
        let own = if lists_parts(kind, children) { &[][..] } else { children };
        let children = own.iter().map(|child| Self::of(child, depth + 1)).collect::<Result<_>>()?;
        let (reusable, mut props) = (props.get("reusable") == Some(&true.into()), Cow::Borrowed(props));
        if reusable {
            props.to_mut().set("reusable", None);
        }
        Ok(Self { version: None, id, kind, reusable, props, children })
    }
}
