//! The one way that any tool sets props on an existing node.

use super::divider::{is_divider, move_color};
use super::longhands::Setting;
use super::meanings::{Target, flow_in, may_rewrite, plain_props};
use super::values::{OrderedProps, prepare, prepare_one};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::Axis;
use crate::tools::raw_props::RawProps;
use crate::tools::read::quote::quoted;
use crate::tools::spelling::rounded;
use crate::tools::subject::Subject;
use crate::tools::working_copy::Slot;
use crate::tree::vocabulary::{BORDER_SIDES, PropKind, covers, prop_kind};
use crate::tree::{Props, Scalar, Text};

/// Past this many, nodes with the same props may be put in different groups.
const MAX_GROUPS_SEARCHED: usize = 32;

/// The settings for each group of `targets` that has one theme, guarded under it.
pub(super) fn prepare_by_theme(
    tools: &mut ToolContext<'_>,
    targets: &[Slot],
    draft: RawProps,
) -> CallResult<Vec<(Vec<Slot>, Vec<Setting>)>> {
    let mut groups = Vec::new();
    for (theme, slots) in tools.by_theme(targets, &tools.theme_write(&draft))? {
        let meant = tools.under(&theme, |tools| by_meaning(tools, slots, &draft))?;
        groups.extend(meant.into_iter().map(|(props, slots)| (theme.clone(), slots, props)));
    }
    let prepare = |(theme, slots, props): (_, Vec<Slot>, _)| {
        let settings = tools.under(&theme, |tools| prepare_for(tools, &slots, props));
        if let Some(&first) = slots.first() {
            tools.questions.are_about(|| Subject::of(tools.copy.node(first), slots.len()));
        }
        Ok((slots, settings?))
    };
    groups.into_iter().map(prepare).collect()
}

/// The nodes, grouped by what the props [mean](plain_props) on them. There is at least one group.
fn by_meaning(
    tools: &mut ToolContext<'_>,
    slots: Vec<Slot>,
    draft: &RawProps,
) -> CallResult<Vec<(RawProps, Vec<Slot>)>> {
    if slots.is_empty() || !may_rewrite(tools, draft) {
        // Without its nodes the call fails anyway, and the values are only to be guarded.
        let target = Target { kind: "", held: &Props::new(), flow: Some(Axis::X) };
        return Ok(vec![(plain_props(tools, draft.clone(), target), slots)]);
    }
    let mut groups: Vec<(RawProps, Vec<Slot>)> = Vec::new();
    for slot in slots {
        let (node, parent) = (tools.copy.effective(slot)?, tools.copy.parent(slot)?);
        let target = Target { kind: &node.kind, held: &node.props, flow: flow_in(tools, parent, &node)? };
        let props = plain_props(tools, draft.clone(), target);
        match groups.iter_mut().rev().take(MAX_GROUPS_SEARCHED).find(|(known, _)| *known == props) {
            Some((_, slots)) => slots.push(slot),
            None => groups.push((props, vec![slot])),
        }
    }
    Ok(groups)
}

/// Like [`prepare`], but drops what all of `targets` already hold: only new values are guarded.
pub(super) fn prepare_for(
    tools: &mut ToolContext<'_>,
    targets: &[Slot],
    draft: RawProps,
) -> CallResult<Vec<Setting>> {
    let mut props = OrderedProps::new(tools, draft)?;
    let nodes = targets.iter().map(|&slot| tools.copy.effective(slot)).collect::<Result<Vec<_>, _>>()?;
    if !nodes.is_empty() && nodes.iter().all(|node| is_divider(node, &props)) {
        move_color(tools, &mut props)?;
    }
    let mut written: Vec<Text> = Vec::new();
    props.0.retain(|(key, value)| {
        let holds_it = |props: &Props| {
            is_same(key, props.get(key), value.as_ref())
                || is_same(key, props.folded().get(key), value.as_ref())
        };
        let has_work = value.is_none()
            || nodes.is_empty()
            || !nodes.iter().all(|node| holds_it(&node.props))
            || written.iter().any(|earlier| may_change(earlier, key));
        written.extend(has_work.then(|| key.clone()));
        has_work
    });
    prepare(tools, props)
}

/// Whether a write to `earlier` may change `key`, so that even a value that `key` holds has to be written again.
fn may_change(earlier: &str, key: &str) -> bool {
    covers(earlier, key)
        || match earlier {
            "component" => true,
            // In a design tool a direction turns the layout on, and a text has a height only with a width.
            "flexDirection" => key == "display",
            "width" => key == "height",
            "borderWidth" => BORDER_SIDES.contains(&key),
            _ => BORDER_SIDES.contains(&earlier) && matches!(key, "borderColor" | "borderStyle"),
        }
}

/// Whether `value` is the one that is held, or the number that a read shows for it.
fn is_same(key: &str, held: Option<&Scalar>, value: Option<&Scalar>) -> bool {
    let numbers = || match (prop_kind(key)?, held?, value?) {
        (PropKind::Length | PropKind::Size, held, value) => held.as_px().zip(value.as_px()),
        (_, Scalar::Number(held), Scalar::Number(value)) => Some((*held, *value)),
        _ => None,
    };
    held == value || numbers().is_some_and(|(held, value)| held == value || rounded(held) == value)
}

/// Sets prepared props on one node, leaving out those that would change nothing. It goes on after one that fails.
pub(super) fn apply(tools: &mut ToolContext<'_>, slot: Slot, settings: &[Setting]) -> CallResult<()> {
    for (at, (key, value)) in settings.iter().enumerate() {
        if settings[at + 1..].iter().any(|(later, _)| later == key) {
            continue;
        }
        // As in CSS, a shorthand resets its longhands. A host that lists its props never gets both.
        if tools.host.props.is_none() {
            let node = tools.copy.effective(slot)?;
            let held = node.props.iter().map(|(held, _)| held);
            let covered: Vec<Text> = held.filter(|held| covers(key, held)).map(Text::from).collect();
            drop(node);
            covered.iter().try_for_each(|longhand| apply_one(tools, slot, longhand, None))?;
        }
        let applied = apply_one(tools, slot, key, value.as_ref());
        tools.memory.faults.note(applied)?;
    }
    Ok(())
}

/// Sets one value that a tool has worked out. It passes the guard like any other, but resets no longhand.
pub(super) fn set_computed(
    tools: &mut ToolContext<'_>,
    slot: Slot,
    key: &str,
    value: Scalar,
) -> CallResult<()> {
    let mut settings = Vec::new();
    let theme = tools.theme_at(slot)?;
    let prepared = tools.under(&theme, |tools| prepare_one(tools, key.into(), Some(value), &mut settings));
    tools.questions.are_about(|| Subject::of(tools.copy.node(slot), 1));
    prepared?;
    apply_computed(tools, slot, &settings)
}

/// Sets prepared props and no others.
pub(super) fn apply_computed(
    tools: &mut ToolContext<'_>,
    slot: Slot,
    settings: &[Setting],
) -> CallResult<()> {
    settings.iter().try_for_each(|(key, value)| apply_one(tools, slot, key, value.as_ref()))
}

fn apply_one(tools: &mut ToolContext<'_>, slot: Slot, key: &str, value: Option<&Scalar>) -> CallResult<()> {
    let node = tools.copy.effective(slot)?;
    let was = node.props.get(key).cloned();
    let theme = value
        .filter(|_| tools.is_theme_key(key))
        .map(|theme| tools.merged_theme(&node, theme))
        .transpose()?;
    let value = theme.as_ref().or(value);
    if is_same(key, was.as_ref(), value) {
        return Ok(());
    }
    if key == "component" {
        malformed!("{} is an instance, so it must have a component.", quoted(&node.id));
    }
    if key == "reusable" && tools.copy.owner(slot)?.is_some() {
        malformed!("{} is inside an instance, so it cannot be a component.", quoted(&node.id));
    }
    // While the snapshot lives, a write would copy the node.
    drop(node);
    tools.check_fence(slot)?;
    tools.copy.set(slot, key, value.cloned(), was)
}
