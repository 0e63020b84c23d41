//! Which props of a node have an effect. A read leaves out the others.

use smallvec::SmallVec;

use crate::css::color::is_transparent;
use crate::error::Result;
use crate::tools::context::ToolContext;
use crate::tools::geometry::{Placing, PlacingRules, is_flex};
use crate::tools::working_copy::Slot;
use crate::tree::{NodeRecord, Props, Scalar};

/// Some of a node's props.
pub(super) type PropList<'a> = SmallVec<[(&'a str, &'a Scalar); 16]>;

fn is_offset(key: &str) -> bool {
    matches!(key, "left" | "top" | "right" | "bottom")
}

/// Whether the node has offsets that its parent's layout overrules.
pub(super) fn has_idle_offsets(
    tools: &mut ToolContext<'_>,
    rules: PlacingRules,
    slot: Slot,
    node: &NodeRecord,
) -> Result<bool> {
    Ok(node.props.iter().any(|(key, _)| is_offset(key))
        && !matches!(node.props.text("position"), Some("relative" | "sticky"))
        && rules.placing_of(tools, slot)? == Placing::Flex)
}

/// Whether the prop keeps its node from being seen.
pub(super) fn hides(key: &str, value: &Scalar) -> bool {
    match key {
        "display" => value.as_str() == Some("none"),
        "visibility" => value.as_str() == Some("hidden"),
        "opacity" => value.as_px() == Some(0.0),
        _ => false,
    }
}

/// Whether a prop that a read shows tells of the layout that a .pen frame has by default.
fn implies_flex(props: &Props) -> bool {
    props.text("flexDirection") == Some("column")
        || props.get("gap").is_some_and(|gap| gap.as_px() != Some(0.0))
        || ["justifyContent", "alignItems"]
            .iter()
            .any(|key| props.text(key).is_some_and(|word| word != "flex-start"))
}

/// Those of a node's [folded](Props::folded) props that count. A token always does, since it is a use of that token.
pub(super) fn with_effect(props: &Props, rules: PlacingRules, has_idle_offsets: bool) -> PropList<'_> {
    let (display, lays_out) = (props.text("display"), is_flex(props));
    let is_idle = |key: &str, value: &Scalar| {
        let word = value.as_str().unwrap_or_default();
        let is = |number: f64| value.as_px() == Some(number);
        match key {
            _ if is_offset(key) => has_idle_offsets,
            // Only a host's own rules tell what its defaults are.
            _ if !rules.are_stated => false,
            "gap" | "padding" | "justifyContent" | "alignItems" if rules.is_pencil() && !lays_out => true,
            "opacity" => is(1.0),
            "rotate" | "padding" | "margin" | "borderRadius" => is(0.0),
            // Without `display`, each of these three is what asks for a layout.
            "flexDirection" => word == "row" && display == Some("flex"),
            "justifyContent" => word == "flex-start" && display == Some("flex"),
            "gap" => is(0.0) && display == Some("flex"),
            // In CSS a default may undo what a node inherits. In a .pen file nothing is inherited.
            _ if !rules.is_pencil() => false,
            "display" => word == "flex" && implies_flex(props),
            "alignItems" => word == "flex-start",
            "width" | "height" => word == "hug" && lays_out,
            "backgroundColor" => word.ends_with(['0', 't']) && is_transparent(word),
            "borderStyle" => word == "solid" && props.get("borderColor").is_some(),
            "fontWeight" => word == "normal" || is(400.0),
            "fontStyle" => word == "normal",
            "letterSpacing" => is(0.0),
            "textAlign" => word == "left",
            "verticalAlign" => word == "top",
            _ => false,
        }
    };
    let has_token = |value: &Scalar| value.as_str().is_some_and(|text| text.contains("var("));
    props.iter().filter(|(key, value)| !is_idle(key, value) || has_token(value)).collect()
}
