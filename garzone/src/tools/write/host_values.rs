//! Gives a host each value in the one form that it describes.

use super::longhands::{Parsed, Setting, expand};
use crate::guard::check_scalar;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::described::{is_enforced, value_fault};
use crate::tools::geometry::spaces_children;
use crate::tree::vocabulary::{PropKind, prop_kind};
use crate::tree::{Props, Scalar};

/// The word that `value` is, if the host declares it for `key`. It need not be CSS, so the guard is not asked.
pub(super) fn declared_word(
    tools: &ToolContext<'_>,
    key: &str,
    value: &Scalar,
) -> CallResult<Option<Scalar>> {
    if key == "component" || tools.host.prop_specs.get(key).is_none_or(|spec| spec.words.is_none()) {
        return Ok(None);
    }
    let values = tools.host.values(key, &tools.catalog);
    // In a flex container CSS treats `start` as `flex-start`.
    let word = values.word(value).or_else(|| values.word(&format!("flex-{value}").into()));
    // The vocabulary's own refusal would offer words that this host lacks.
    if word.is_none() && matches!(prop_kind(key), Some(PropKind::Keyword(_))) {
        malformed!("{}", value_fault(tools, key, value));
    }
    Ok(word)
}

/// Like [`expand`], with each value in the one form that the host takes for it.
pub(super) fn expand_for_host(
    tools: &ToolContext<'_>,
    key: &str,
    value: Parsed<'_>,
    settings: &mut Vec<Setting>,
) -> CallResult<()> {
    let first = settings.len();
    expand(tools, key, Some(value), settings)?;
    if !is_enforced(tools) {
        return Ok(());
    }
    for (key, value) in &mut settings[first..] {
        let Some(value) = value else { continue };
        // A shorthand was guarded by roles of its own.
        let has_roles = tools.host.prop_specs.get(key).is_some_and(|spec| !spec.roles.is_empty());
        let passes = !has_roles || check_scalar(key, value, &tools.catalog).is_ok();
        match tools.host.values(key, &tools.catalog).convert(value, &tools.catalog) {
            Some(converted) if passes => *value = converted,
            _ => malformed!("{}", value_fault(tools, key, value)),
        }
    }
    Ok(())
}

/// Models leave `display` out beside a gap or a direction, and a host would then give the new node no layout.
pub(super) fn state_implied_layout(tools: &ToolContext<'_>, kind: &str, props: &mut Props) {
    let (host, flex) = (&tools.host, Scalar::from("flex"));
    let has_gap = ["rowGap", "columnGap"].iter().any(|key| props.get(key).is_some());
    let is_implied = props.get("display").is_none() && (has_gap || spaces_children(props));
    if is_implied
        && kind != "instance"
        && host.has_specs()
        && host.holds(kind, "display", &flex, &tools.catalog)
    {
        props.set("display", Some(flex));
    }
}
