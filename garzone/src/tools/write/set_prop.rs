//! `setProp`.

use super::convert::convert;
use super::fit::check_fit;
use super::longhands::Setting;
use super::set::prepare_by_theme;
use super::sizes::apply_keeping_sizes;
use super::swap_instance::swap;
use crate::tools::args::Args;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::raw_props::RawProps;
use crate::tools::working_copy::Slot;
use crate::tree::{NodeId, Scalar};

pub(in crate::tools) fn set_prop(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let draft = args.props()?;
    if draft.0.is_empty() {
        malformed!("props is missing or empty. Give the props to change, such as {{\"text\": \"Hello\"}}.");
    }
    let targets = args.require("nodeIds", Args::ids).and_then(|ids| tools.resolve_all(&ids));
    let edits_before = tools.copy.edits().len();
    guard_and_set(tools, targets, draft)?;
    Ok(match tools.copy.edits().len() - edits_before {
        0 => "Done: it was already so.".into(),
        _ => "Done.".into(),
    })
}

/// The values are guarded even if the targets were not found, so that the guard's questions come first.
pub(super) fn guard_and_set(
    tools: &mut ToolContext<'_>,
    mut targets: CallResult<Vec<Slot>>,
    mut draft: RawProps,
) -> CallResult<()> {
    // Another component may bring another theme, which decides what token a length is.
    let at = draft.0.iter().position(|(key, _)| key == "component");
    if let (Some(at), Ok(slots), true) =
        (at, &targets, draft.0.len() > 1 && tools.catalog.has_themed_lengths())
    {
        let ids: Vec<NodeId> = slots.iter().map(|&slot| tools.copy.node(slot).id.clone()).collect();
        let groups = prepare_by_theme(tools, slots, RawProps(vec![draft.0.remove(at)]));
        targets = groups.and_then(|groups| set_props(tools, groups)).and_then(|()| tools.resolve_all(&ids));
    }
    let groups = prepare_by_theme(tools, targets.as_deref().unwrap_or_default(), draft);
    set_props(tools, targets.and(groups)?)
}

/// Sets props that a model gave, once they are prepared for each group of nodes.
pub(super) fn set_props(
    tools: &mut ToolContext<'_>,
    mut groups: Vec<(Vec<Slot>, Vec<Setting>)>,
) -> CallResult<()> {
    // It is one value for all, and is set for all at once so that one answer tells of them.
    let mut component = None;
    for (_, settings) in &mut groups {
        if let [(key, Some(Scalar::Text(id))), ..] = &settings[..]
            && key == "component"
        {
            component = Some(id.clone());
            settings.remove(0);
        }
    }
    if let Some(component) = component {
        let ids = |slots: &[Slot]| slots.iter().map(|&slot| tools.copy.node(slot).id.clone()).collect();
        let ids: Vec<Vec<NodeId>> = groups.iter().map(|(slots, _)| ids(slots)).collect();
        let targets: Vec<Slot> = groups.iter().flat_map(|(slots, _)| slots).copied().collect();
        set_component(tools, &targets, &component)?;
        for ((slots, _), ids) in groups.iter_mut().zip(ids) {
            *slots = tools.resolve_all(&ids)?;
        }
    }
    for (targets, settings) in groups {
        let mut fitting = Vec::with_capacity(targets.len());
        for slot in targets {
            let fit = check_fit(&*tools.copy.effective(slot)?, &settings);
            fitting.extend(tools.memory.faults.note(fit)?.map(|()| slot));
        }
        apply_keeping_sizes(tools, &fitting, &settings)?;
    }
    Ok(())
}

/// Makes each target an instance of `component`, which may itself be among them.
fn set_component(tools: &mut ToolContext<'_>, targets: &[Slot], component: &NodeId) -> CallResult<()> {
    let (mut copies, mut instances) = (Vec::new(), Vec::new());
    for &slot in targets {
        let node = tools.copy.effective(slot)?;
        match node.props.text("component").filter(|_| node.kind == "instance") {
            _ if node.id == *component && targets.len() > 1 => {}
            None if node.id == *component && tools.copy.is_component(slot, &tools.host) => {}
            Some(held) => instances.extend((held != component).then_some(slot)),
            None => copies.push(slot),
        }
    }
    if !instances.is_empty() {
        swap(tools, &instances, component)?;
    }
    if !copies.is_empty() {
        let ids: Vec<_> = copies.iter().map(|&slot| tools.copy.node(slot).id.clone()).collect();
        let copies = tools.resolve_all(&ids)?;
        convert(tools, &copies, component)?;
    }
    Ok(())
}
