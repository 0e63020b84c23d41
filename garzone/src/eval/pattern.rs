//! A description of a node that any right answer fits, however it spells its CSS.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::guard::{Piece, PieceKind, stored_pieces};
use crate::tokens::Catalog;

use crate::tree::{Node, NodeId, Scalar, Text};

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Wanted {
    One(Scalar),
    AnyOf(Vec<Scalar>),
}

/// Every part that is given must hold.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Pattern {
    id: Option<NodeId>,
    #[serde(rename = "type")]
    kind: Option<Text>,
    #[serde(default)]
    props: BTreeMap<Text, Wanted>,
    /// All the children, in order.
    children: Option<Vec<Pattern>>,
    /// The node itself, or one below it.
    has: Option<Box<Pattern>>,
    /// A part of its text, in any letter case.
    says: Option<String>,
    /// How many nodes must match, if more than one.
    times: Option<usize>,
}

impl Pattern {
    /// Whether enough nodes of `tree` match.
    pub fn is_found_in(&self, tree: &Node, catalog: &Catalog) -> bool {
        tree.walk().filter(|node| self.matches(node, catalog)).count() >= self.times.unwrap_or(1)
    }

    fn matches(&self, node: &Node, catalog: &Catalog) -> bool {
        let has_prop = |(key, wanted): (&Text, &Wanted)| {
            let wanted = match wanted {
                Wanted::One(value) => std::slice::from_ref(value),
                Wanted::AnyOf(values) => values,
            };
            effective(node, key, catalog).is_some_and(|value| wanted.contains(&value))
        };
        let has_children = |children: &Vec<Self>| {
            children.len() == node.children.len()
                && children.iter().zip(&node.children).all(|(wanted, child)| wanted.matches(child, catalog))
        };
        let says = |part: &String| {
            node.props.text("text").is_some_and(|text| text.to_lowercase().contains(&part.to_lowercase()))
        };
        self.id.as_ref().is_none_or(|id| *id == node.id)
            && self.kind.as_ref().is_none_or(|kind| *kind == node.kind)
            && self.props.iter().all(has_prop)
            && self.children.as_ref().is_none_or(has_children)
            && self.says.as_ref().is_none_or(says)
            && self.has.as_ref().is_none_or(|inner| inner.is_found_in(node, catalog))
    }

    /// Whether this pattern speaks of that prop of that node, or with `children` of its children.
    pub fn names(&self, id: &str, aspect: &str) -> bool {
        self.id.as_deref() == Some(id)
            && (self.props.contains_key(aspect) || aspect == "children" && self.children.is_some())
    }
}

/// The value that `key` has once shorthands are taken into account.
pub(super) fn effective(node: &Node, key: &str, catalog: &Catalog) -> Option<Scalar> {
    let piece_of = |shorthand: &str, fits: fn(&Piece) -> bool| {
        stored_pieces(shorthand, node.props.text(shorthand)?, catalog).into_iter().find(fits)
    };
    node.props.folded().get(key).cloned().or_else(|| match key {
        "backgroundColor" => node.props.get("background").cloned(),
        "borderColor" => Some(piece_of("border", |piece| piece.kind == PieceKind::Color)?.text.into()),
        "borderWidth" => piece_of("border", |piece| piece.px().is_some())?.px().map(Scalar::px),
        // A border that states no style is drawn solid.
        "borderStyle" => {
            let style = piece_of("border", |piece| piece.kind == PieceKind::Keyword);
            Some(style.map_or("solid".into(), |style| style.text.into()))
        }
        _ => None,
    })
}
