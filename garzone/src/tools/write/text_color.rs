//! Gives a new text or icon a colour that can be read, where the one that it would get cannot.

use std::sync::Arc;

use foldhash::HashSet;

use crate::css::color::Rgba;
use crate::error::Result;
use crate::guard::check_scalar;
use crate::layout::problems::{Backdrop, required_contrast};
use crate::layout::{Color, Content, Layout, NodeBox, Paint, Scene, Style, Theme};
use crate::tokens::{Role, Token};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::PlacingRules;
use crate::tools::layouts::{Version, unless_too_large};
use crate::tree::{Node, NodeId, Scalar, Text};

/// What WCAG asks of icons and large text. Below it, nothing counts as readable.
const LEAST_CONTRAST: f32 = 3.0;
/// A larger board is not laid out for the sake of a default.
const MAX_BOARD_NODES: usize = 20_000;
/// The most nodes that one call looks behind, times the nodes of their board.
const MAX_WORK: usize = 20_000_000;
/// How many nodes on each side are searched for a colour in use.
const NEIGHBOURS: usize = 64;

/// The texts and icons of a new subtree whose colour the call leaves open.
pub(super) fn uncolored(node: &Node, cascades: bool, found: &mut Vec<NodeId>) {
    if node.props.get("color").or(node.props.get("backgroundImage").filter(|_| node.kind == "text")).is_none()
    {
        found.extend(matches!(node.kind.as_str(), "text" | "icon").then(|| node.id.clone()));
    } else if cascades {
        return;
    }
    node.children.iter().for_each(|child| uncolored(child, cascades, found));
}

/// A `color` for each of these nodes, which are on one board, that cannot be read as it is.
pub(super) fn readable_colors(
    tools: &mut ToolContext<'_>,
    ids: &[NodeId],
) -> CallResult<Vec<(NodeId, Text, Scalar)>> {
    let mut found = Vec::new();
    if ids.is_empty() || !tools.host.lists("color") {
        return Ok(found);
    }
    let layout = unless_too_large(layout_around(tools, &ids[0]))?;
    let Some(layout) = layout else { return Ok(found) };
    let (scene, is_pencil) = (&layout.scene, PlacingRules::of(tools).is_pencil());
    for id in ids.iter().take(MAX_WORK / layout.boxes.len()) {
        let Some(node) = scene.find(id).filter(|&node| layout.boxes[node].is_enabled) else { continue };
        if !tools.host.takes(&scene[node].kind, "color") {
            continue;
        }
        // What a .pen board without a fill will lie on is not known.
        let Some(backdrop) = Backdrop::of(&layout, node).filter(|behind| !(behind.is_bare && is_pencil))
        else {
            continue;
        };
        let needed = scene[node].style.text().map_or(LEAST_CONTRAST, |text| required_contrast(&text.style));
        let held = color_of(&scene[node].style).map_or(0.0, |color| backdrop.contrast(color.rgba));
        if held >= needed || paint_of(&scene[node].style) == Some(&Paint::Unknown) {
            continue;
        }
        let mut best = (held, None);
        for (value, rgba) in candidates(tools, scene, node)? {
            let contrast = backdrop.contrast(rgba);
            if contrast > best.0 && best.0 < needed {
                best = (contrast, Some(value));
            }
        }
        let is_faded = scene
            .ancestors(node)
            .chain([node])
            .any(|above| scene[above].style.opacity.is_some_and(|share| share < 1.0));
        if best.0 < LEAST_CONTRAST && !is_faded {
            malformed!(
                "No default colour can be read on this background. Call again with a color for the {}.",
                scene[node].kind
            );
        }
        found.extend(best.1.map(|value| (id.clone(), "color".into(), value)));
    }
    Ok(found)
}

fn layout_around(tools: &mut ToolContext<'_>, id: &NodeId) -> Result<Option<Arc<Layout>>> {
    let Some(board) = tools.board_of(Version::Working, id)? else { return Ok(None) };
    if tools.with_source(Version::Working, |source| source.count_nodes(&board)) > Some(MAX_BOARD_NODES) {
        return Ok(None);
    }
    if tools.has_layout() {
        return tools.layout(Version::Working, &board);
    }
    // Without boxes, the fills of its ancestors still tell most of it.
    let scene = tools.with_source(Version::Working, |source| Scene::read(source, &board, &Theme::new()))?;
    let boxes = vec![NodeBox { is_enabled: true, ..NodeBox::default() }; scene.nodes().len()];
    Ok(Some(Arc::new(Layout::new(scene, boxes))))
}

fn paint_of(style: &Style) -> Option<&Paint> {
    let fills = match &style.content {
        Content::Text(text) => &text.fills,
        Content::Icon(icon) => &icon.fills,
        Content::None => return None,
    };
    Some(&fills.last()?.paint)
}

fn color_of(style: &Style) -> Option<&Color> {
    match paint_of(style)? {
        Paint::Solid(color) => Some(color),
        _ => None,
    }
}

/// The tokens that the guard takes as a `color`, with their values under the node's theme: first those of its
/// neighbours, nearest first, then those for text, then the others.
fn candidates(tools: &mut ToolContext<'_>, scene: &Scene, node: usize) -> CallResult<Vec<(Scalar, Rgba)>> {
    let slot = tools.resolve(&scene[node].id)?;
    let themed = tools.catalog_at(slot)?;
    let near = (1..=NEIGHBOURS).flat_map(|step| [node.wrapping_sub(step), node + step]);
    let near =
        near.filter_map(|other| themed.get(color_of(&scene.nodes().get(other)?.style)?.token.as_ref()?));
    let mut seen = HashSet::default();
    let tokens = near
        .chain(themed.with_role(Role::Text))
        .chain(themed.tokens())
        .filter(|token| seen.insert(&token.id));
    let usable = |token: &Token| {
        let rgba = token.rgba?;
        Some((check_scalar("color", &token.reference().into(), &tools.catalog).ok()?, rgba))
    };
    Ok(tokens.filter_map(usable).collect())
}
