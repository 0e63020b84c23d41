//! What to write in place of a prop that the vocabulary or the host lacks.

use super::meanings::letters;
use crate::tools::context::ToolContext;
use crate::tree::vocabulary::{self, shorthand_of};

/// One sentence: another way to the same end, or else the props that there are.
pub(super) fn instead_of(tools: &ToolContext<'_>, key: &str) -> String {
    let name = letters(key);
    if let Some((_, advice)) = other_way(&name).filter(|(needed, _)| tools.host.supports(needed)) {
        return advice.into();
    }
    let own = tools.catalog.options().props.keys().map(String::as_str);
    let known: Vec<&str> =
        vocabulary::PROPS.iter().copied().chain(own).filter(|key| tools.host.supports(key)).collect();
    let distance = |known: &&str| strsim::osa_distance(&letters(known), &name);
    let near = (name.len() < 64).then(|| known.iter().copied().min_by_key(distance)).flatten();
    if let Some(near) = near.filter(|near| distance(near) <= name.len() / 4) {
        return format!("Write {near}.");
    }
    let is_main = |key: &&str| shorthand_of(key).is_none_or(|whole| !tools.host.supports(whole));
    format!("The props are: {}.", known.into_iter().filter(is_main).collect::<Vec<_>>().join(", "))
}

/// The advice, and a prop that the host must have for it.
fn other_way(name: &str) -> Option<(&'static str, &'static str)> {
    Some(match name {
        "label" | "value" | "title" | "children" => ("text", "Call again with text."),
        "foreground" => ("color", "Call again with color."),
        "fillcolor" => ("backgroundColor", "Call again with backgroundColor."),
        "rounded" => ("borderRadius", "Call again with borderRadius."),
        "spacing" | "rowgap" | "columngap" => ("gap", "Use gap, which spaces children along flexDirection."),
        "style" | "css" => ("name", "Put each CSS prop directly in props."),
        "type" => ("name", "A type is no prop and never changes. Give it beside the props of a new node."),
        "id" => ("name", "The editor gives ids. Use as, and then @ with that name."),
        "flex" | "flexgrow" | "flexbasis" | "flexshrink" => (
            "width",
            "Give width or height as px, hug, or fill for an equal share of a parent with a layout.",
        ),
        "flexwrap" | "gridtemplatecolumns" | "gridtemplaterows" => {
            ("flexDirection", "Use a column with one frame for each row.")
        }
        "alignself" | "justifyself" => {
            ("alignItems", "Set alignItems on the parent, or on a new frame around it.")
        }
        "minwidth" | "maxwidth" | "minheight" | "maxheight" | "aspectratio" | "size" => {
            ("width", "Give width or height as px, fill or hug.")
        }
        "right" | "bottom" | "inset" => ("left", "Use left and top."),
        "visibility" | "visible" | "hidden" | "enabled" => ("display", "display none hides a node."),
        "texttransform" => ("text", "Write the text in that case."),
        "whitespace" | "textwrap" | "wordbreak" | "overflowwrap" | "textgrowth" => {
            ("width", "A text wraps if its width is px or fill.")
        }
        "zindex" | "order" => ("name", "Use moveNodes: later siblings lie on top."),
        "transform" => ("rotate", "Use rotate, left or top."),
        "outline" => ("borderWidth", "Use border."),
        "cursor" | "transition" | "animation" | "userselect" | "pointerevents" | "boxsizing"
        | "textoverflow" | "filter" | "backdropfilter" | "textshadow" | "mixblendmode"
        | "fontvariantnumeric" | "lineclamp" | "alt" | "href" | "onclick" | "classname" => {
            ("name", "Leave it out.")
        }
        _ if name.starts_with("margin") => {
            ("gap", "Use gap, padding or justifyContent on the parent, or padding on a new frame around it.")
        }
        _ => return None,
    })
}
