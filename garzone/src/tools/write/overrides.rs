//! The `overrides` of an insert: props for the layers of a new instance, by their ids or names.

use super::set_prop::guard_and_set;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::raw_props::Overrides;
use crate::tools::read::quote::{quoted, quoted_up_to};
use crate::tools::working_copy::Slot;
use crate::tree::layer_names::LayerNames;
use crate::tree::{Node, NodeId, Text};

const MAX_LISTED: usize = 16;

pub(super) fn apply(tools: &mut ToolContext<'_>, instance: &NodeId, overrides: Overrides) -> CallResult<()> {
    let (mut swaps, mut others): (Vec<_>, Vec<_>) =
        overrides.0.into_iter().partition(|(_, props)| props.0.iter().any(|(key, _)| key == "component"));
    // A swap decides which layers there are, and an outer one comes first.
    swaps.sort_by(|(a, _), (b, _)| (a.len(), a).cmp(&(b.len(), b)));
    others.sort_by(|(a, _), (b, _)| a.cmp(b));
    for mut group in swaps.into_iter().map(|swap| vec![swap]).chain([others]) {
        let slot = tools.resolve(instance)?;
        let tree = tools.copy.tree(slot)?;
        let layers = LayerNames::of(&tree);
        // A frame's own props may store the places and sizes of its children, so theirs come later.
        if group.len() > 1 {
            let places: foldhash::HashMap<_, usize> = tree.walk().map(|layer| &layer.id).zip(0..).collect();
            group.sort_by_cached_key(|(key, _)| layers.find(key).first().map(|layer| places[&layer.id]));
        }
        for (key, props) in group {
            // Every value is guarded, even after a fault, so that all the guard's questions come together.
            let (mark, layer) = (tools.memory.faults.mark(), find(tools, &layers, &key));
            let is_found = layer.is_ok();
            let set = guard_and_set(tools, layer.map(|layer| vec![layer]), props);
            tools.memory.faults.note(set)?;
            if is_found {
                tools.memory.faults.are_in(mark, || Overrides::place(&key));
            }
        }
    }
    Ok(())
}

fn find(tools: &mut ToolContext<'_>, layers: &LayerNames<'_>, key: &Text) -> CallResult<Slot> {
    let top = layers.top;
    let describe = |node: &Node| {
        let id =
            quoted(node.id.strip_prefix(&*top.id).and_then(|id| id.strip_prefix('/')).unwrap_or(&node.id));
        node.props
            .text("name")
            .map_or_else(|| id.to_string(), |name| format!("{id} ({})", quoted_up_to(name, 60)))
    };
    let list = |nodes: &mut dyn Iterator<Item = &Node>| {
        nodes.take(MAX_LISTED).map(describe).collect::<Vec<_>>().join(", ")
    };
    match layers.find(key) {
        [layer] => tools.resolve(&layer.id),
        [] if key == Overrides::SELF || top.props.text("component") == Some(key) || layers.names_top(key) => {
            tools.resolve(&top.id)
        }
        [] if top.children.is_empty() => {
            malformed!("overrides names {}, but the instance has no layers.", quoted(key))
        }
        // A nested instance that was swapped may have a new id.
        [] => tools.resolve(&format!("{}/{key}", top.id).into()).or_else(|_| {
            malformed!(
                "overrides names {}, but the layers are: {}.",
                quoted(key),
                list(&mut top.walk().skip(1))
            )
        }),
        several => {
            let ids = list(&mut several.iter().copied());
            malformed!("overrides names {}, which is several layers. Use one id of: {ids}.", quoted(key))
        }
    }
}
