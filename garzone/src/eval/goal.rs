//! What a piece of design work must leave, where many different trees are right.

use serde::Deserialize;

use super::pattern::Pattern;
use crate::document::Document;
use crate::error::Result;
use crate::tokens::{Catalog, Theme};
use crate::tree::{Node, NodeId};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Goal {
    /// The subtree that is to change. Without it, the work is a new board.
    within: Option<NodeId>,
    /// Whether work on a subtree may also add boards, such as a component.
    #[serde(default)]
    may_add_boards: bool,
    /// What the subtree or the new board must show.
    holds: Vec<Pattern>,
    /// Its width in px.
    width: Option<f64>,
    /// If there are any, the model may edit tokens.
    #[serde(default)]
    tokens: Vec<TokenValue>,
    /// Whether the problems that the board already had must go too.
    #[serde(default)]
    mends_all: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct TokenValue {
    id: String,
    #[serde(default)]
    theme: Theme,
    value: String,
}

impl Goal {
    pub fn edits_tokens(&self) -> bool {
        !self.tokens.is_empty()
    }

    /// Whether `document`, whose tree has gone from `before` to `tree`, holds what was asked for.
    pub fn is_met(&self, before: &Node, tree: &Node, document: &Document) -> Result<bool> {
        let (tree, catalog) = (visible(tree.clone()), document.catalog());
        let places: Vec<&Node> = match &self.within {
            Some(id) => tree.walk().filter(|node| node.id == *id).collect(),
            None => tree
                .children
                .iter()
                .filter(|board| before.children.iter().all(|old| old.id != board.id))
                .collect(),
        };
        let has_width = |place: &Node| {
            self.width
                .is_none_or(|width| document.bounds(&place.id).is_ok_and(|bounds| bounds.width == width))
        };
        let is_built = places.into_iter().any(|place| {
            has_width(place) && self.holds.iter().all(|pattern| pattern.is_found_in(place, &catalog))
        });
        let is_mended = !self.mends_all
            || document
                .problems()?
                .problems
                .iter()
                .all(|problem| Some(&problem.board) != self.within.as_ref());
        Ok(is_built && is_mended && self.tokens.iter().all(|token| token.is_in(&catalog)))
    }

    /// Whether the work may change this prop, or `children`, of a node of `before`.
    pub fn allows(&self, before: &Node, after: &Node, id: &str, aspect: &str) -> bool {
        if id == before.id {
            let keeps_boards =
                before.children.iter().all(|old| after.children.iter().any(|new| new.id == old.id));
            return aspect == "children" && keeps_boards && (self.within.is_none() || self.may_add_boards);
        }
        let scope = before.walk().find(|node| Some(&node.id) == self.within.as_ref());
        scope.is_some_and(|scope| scope.walk().any(|node| node.id == id))
    }
}

impl TokenValue {
    fn is_in(&self, catalog: &Catalog) -> bool {
        catalog
            .under(&self.theme)
            .get(&self.id)
            .is_some_and(|token| token.value.eq_ignore_ascii_case(&self.value))
    }
}

/// Hiding a layer is no way to make it fit.
fn visible(mut node: Node) -> Node {
    let is_shown = |child: &Node| child.props.text("display") != Some("none");
    node.children = node.children.into_iter().filter(is_shown).map(visible).collect();
    node
}
