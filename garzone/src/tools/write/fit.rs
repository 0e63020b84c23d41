//! Catches a prop that can mean nothing on its node, which is how a model's wrong target shows.

use super::longhands::Setting;
use super::place::is_leaf_type;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::faults::Faults;
use crate::tools::read::quote::{quoted, quoted_up_to};
use crate::tree::{NodeRecord, Props, Text};

/// Why a prop can mean nothing on a node.
enum Misfit {
    ContentOnContainer,
    ContentOfOtherType,
    LayoutOnLeaf,
}

/// Only the built-in types are judged, and an empty frame may be a host's labelled box.
fn misfit(kind: &str, has_children: bool, key: &str) -> Option<Misfit> {
    match key {
        "text" | "icon" if kind == "frame" && has_children => Some(Misfit::ContentOnContainer),
        "text" | "icon" if is_leaf_type(kind) && kind != key => Some(Misfit::ContentOfOtherType),
        "gap" | "rowGap" | "columnGap" | "flexDirection" if is_leaf_type(kind) => Some(Misfit::LayoutOnLeaf),
        _ => None,
    }
}

/// Checks the props that a node is to get and does not have yet.
pub(super) fn check_fit(node: &NodeRecord, settings: &[Setting]) -> CallResult<()> {
    let id = quoted(&node.id);
    for (key, value) in settings {
        let Some(value) = value.as_ref().filter(|_| node.props.get(key).is_none()) else { continue };
        match misfit(&node.kind, !node.children.is_empty(), key) {
            // Small models mend a call only if they can copy the right one.
            Some(Misfit::ContentOnContainer) => malformed!(
                "{id} is a frame, which has no {key}. To add one, call insertNode {{\"parentId\": {id}, \
                 \"type\": \"{key}\", \"props\": {{\"{key}\": {}}}}}. To change one, call setProp with its id.",
                quoted_up_to(&value.to_string(), 400)
            ),
            Some(Misfit::ContentOfOtherType) => {
                malformed!(
                    "{id} is of type {}, which has no {key}. Leave it out, or use insertNode.",
                    node.kind
                )
            }
            Some(Misfit::LayoutOnLeaf) => malformed!(
                "{id} has no children to arrange. Call again with only the frame that is to get the {key}."
            ),
            None => {}
        }
    }
    Ok(())
}

/// Takes the props that do not fit out of a node that is to be inserted, and notes a fault for each.
pub(super) fn check_new(faults: &mut Faults, kind: &str, has_children: bool, props: &mut Props) {
    let misfits =
        props.iter().filter_map(|(key, _)| Some((Text::from(key), misfit(kind, has_children, key)?)));
    for (key, misfit) in misfits.collect::<Vec<_>>() {
        props.set(&key, None);
        faults.add(&match misfit {
            Misfit::ContentOnContainer => {
                format!("A frame with children has no {key}. Put a node of type {key} inside it.")
            }
            _ => format!("A node of type {kind} has no {key}. Call again without {key}."),
        });
    }
}
