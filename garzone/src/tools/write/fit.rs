//! Catches a prop that can mean nothing on its node, which is how a model's wrong target shows.

use super::lower::Setting;
use super::place::is_leaf_type;
use crate::tools::fault::{Attempt, malformed};
use crate::tools::read::quote::{quoted, quoted_up_to};
use crate::tree::NodeRecord;

/// Only the built-in types are judged, and an empty frame may be a host's labelled box.
pub(super) fn check_fit(node: &NodeRecord, settings: &[Setting]) -> Attempt<()> {
    let id = quoted(&node.id);
    let is_leaf = is_leaf_type(&node.kind);
    let is_container = node.kind == "frame" && !node.children.is_empty();
    for (key, value) in settings {
        let Some(value) = value.as_ref().filter(|_| node.props.get(key).is_none()) else { continue };
        match key.as_str() {
            // Small models mend a call only if they can copy the right one.
            "text" | "icon" if is_container => malformed!(
                "{id} is a frame, which has no {key}. To add one, call insertNode {{\"parentId\": {id}, \
                 \"type\": \"{key}\", \"props\": {{\"{key}\": {}}}}}. To change one, call setProp with its id.",
                quoted_up_to(&value.to_string(), 400)
            ),
            "text" | "icon" if is_leaf && node.kind != key => {
                malformed!(
                    "{id} is of type {}, which has no {key}. Leave it out, or use insertNode.",
                    node.kind
                )
            }
            "gap" | "rowGap" | "columnGap" | "flexDirection" if is_leaf => {
                malformed!(
                    "{id} has no children to arrange. Call again with only the frame that is to get the {key}."
                )
            }
            _ => {}
        }
    }
    Ok(())
}
