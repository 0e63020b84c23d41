//! Turns copies into instances. Their differences become overrides, which are not guarded: no value is new.

use compact_str::format_compact;

use super::place::parent_of;
use crate::error::Result;
use crate::tools::call_error::{CallError, CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::read::quote::{push, quoted, quoted_up_to};
use crate::tools::working_copy::{Precondition, Replacement, Slot};
use crate::tree::pairing::{OwnNodes, Pair, Pairing, explain, lacking};
use crate::tree::vocabulary::{PropKind, is_passed_on, prop_kind};
use crate::tree::{MAX_DEPTH, Node, NodeId, Props, Scalar, Text};

/// The most copies whose faults are looked for, and the most that are explained.
const MAX_MISFITS: usize = 50;
const MAX_EXPLAINED: usize = 3;

/// A part, a prop and its value.
type Override = (NodeId, Text, Scalar);

/// A host's records tell of no node that an instance could hold itself.
struct OnlyProps;

impl OwnNodes for OnlyProps {}

pub(super) fn convert(tools: &mut ToolContext<'_>, copies: &[Slot], component: &NodeId) -> CallResult<()> {
    let model = tools.resolve(component)?;
    if !tools.copy.is_component(model, &tools.host) {
        let make = if tools.host.lists("reusable") { " Set reusable on it first." } else { "" };
        malformed!(
            "Only an instance of a component can replace a copy, and {} is none.{make}",
            quoted(component)
        );
    }
    if tools.copy.outermost(copies)?.len() < copies.len() {
        malformed!("One of these nodes lies inside another. Give only the copies of {}.", quoted(component));
    }
    for slot in tools.copy.subtrees(&[model], usize::MAX)? {
        tools.copy.require(slot, Precondition::Content);
    }
    let mut places = Vec::with_capacity(copies.len());
    for &slot in copies {
        tools.check_fence(slot)?;
        places.push((slot, parent_of(tools, slot)?));
    }
    let indexes = tools.copy.indexes(&places)?;
    let is_up_to_host = tools.host.converts && tools.copy.draft().is_some();
    let model = if is_up_to_host { None } else { Some(as_drawn(tools, model)?) };
    let (mut replacements, mut overrides, mut misfits) = (Vec::new(), Vec::new(), Vec::new());
    for ((slot, parent), index) in places.into_iter().zip(indexes) {
        let id = tools.copy.node(slot).id.clone();
        let (props, copy_of) = ([("component", component.clone())], tools.host.converts.then(|| id.clone()));
        let mut instance =
            Node { id, kind: "instance".into(), props: Props::from_iter(props), copy_of, ..Node::default() };
        if let Some(model) = &model {
            tools.copy.refuse_cycle(vec![component.clone()], slot)?;
            if let Some(why) = compare(tools, slot, model, &mut instance, &mut overrides)? {
                misfits.push((instance.id.clone(), quoted_up_to(&why, 600).to_string()));
            }
        }
        replacements.push(Replacement { slot, parent, index, instance });
    }
    if misfits.is_empty() {
        misfits = replace(tools, replacements)?;
    }
    if !misfits.is_empty() {
        return Err(refusal(&misfits, component));
    }
    for (part, key, value) in overrides {
        let part = tools.resolve(&part)?;
        let was = tools.copy.effective(part)?.props.get(&key).cloned();
        tools.copy.set(part, &key, Some(value), was)?;
    }
    let first = tools.resolve(&tools.copy.node(copies[0]).id.clone())?;
    let mut note = format!("{} became an instance and looks the same.", quoted(&tools.copy.node(first).id));
    if copies.len() > 1 {
        note = format!("{} copies became instances and look the same.", copies.len());
    }
    if let Some(part) = tools.copy.node(first).children.iter().find(|id| id.contains('/')) {
        push(&mut note, format_args!(" The layers inside now have ids such as {}.", quoted(part)));
    }
    tools.memory.notes.push(note);
    Ok(())
}

/// Gives the copies that the host refuses, each with its reason.
fn replace(tools: &mut ToolContext<'_>, replacements: Vec<Replacement>) -> CallResult<Vec<(NodeId, String)>> {
    let reason = match tools.copy.replace(replacements) {
        Err(CallError::Malformed(reason)) => reason,
        outcome => return outcome.map(|()| Vec::new()),
    };
    // A draft names only the first, and a model should not need a turn for each.
    let mut misfits = Vec::new();
    if tools.host.converts {
        misfits = tools.copy.vetoes_by_pair(MAX_MISFITS);
        misfits.iter_mut().for_each(|(_, why)| *why = quoted_up_to(why, 600).to_string());
    }
    if misfits.is_empty() { Err(CallError::Malformed(reason)) } else { Ok(misfits) }
}

fn refusal(misfits: &[(NodeId, String)], component: &NodeId) -> CallError {
    let mut text = format!("These differ from {} in ways that no override can:", quoted(component));
    for (at, (id, why)) in misfits.iter().enumerate().take(MAX_MISFITS) {
        match at {
            ..MAX_EXPLAINED => push(&mut text, format_args!("\n{}: {why}", quoted(id))),
            MAX_EXPLAINED => push(&mut text, format_args!("\nAlso {}", quoted(id))),
            _ => push(&mut text, format_args!(", {}", quoted(id))),
        }
    }
    text += if misfits.len() >= MAX_MISFITS { ", and perhaps more.\n" } else { "\n" };
    CallError::Malformed(
        text + "Leave them out, or change them first. A copy may lack layers, but not add any.",
    )
}

/// Gives `instance` the props of the copy at `slot`, and adds the overrides of its parts. Or says why it cannot.
fn compare(
    tools: &mut ToolContext<'_>,
    slot: Slot,
    model: &Node,
    instance: &mut Node,
    overrides: &mut Vec<Override>,
) -> Result<Option<String>> {
    // The overrides that a host's instances have for the old layers would be lost, and cannot all be found.
    for slot in tools.copy.lineage(slot)?.into_iter().chain(tools.copy.subtrees(&[slot], usize::MAX)?) {
        if tools.copy.is_component(slot, &tools.host) {
            return Ok(Some(format!("it is, holds or lies in the component {}", tools.copy.node(slot).id)));
        }
    }
    let copy = as_drawn(tools, slot)?;
    let Pairing { pairs, mut faults } = Pairing::of(&copy, model, &OnlyProps);
    let part = |source: &Node| format_compact!("{}/{}", copy.id, source.id);
    for pair in pairs {
        match pair {
            Pair::Same { copy, source, parent } => match differences(copy, source, parent.is_none()) {
                Ok(props) if parent.is_none() => {
                    props.into_iter().for_each(|(key, value)| _ = instance.props.set(&key, Some(value)));
                }
                Ok(props) => {
                    overrides.extend(props.into_iter().map(|(key, value)| (part(source), key, value)))
                }
                Err(keys) => faults.push(lacking(copy, source, &keys)),
            },
            Pair::Missing { source } if tools.host.lists("display") => {
                overrides.push((part(source), "display".into(), "none".into()));
            }
            Pair::Missing { source } | Pair::Filled { source, .. } | Pair::Replaced { source, .. } => {
                faults.push(format!("it has no layer for {}", source.id));
            }
        }
    }
    Ok(explain(&faults))
}

/// The props that make `source` read as `copy`, or else those that the copy lacks and no value can take away.
fn differences<'a>(copy: &Node, source: &'a Node, is_top: bool) -> Result<Vec<(Text, Scalar)>, Vec<&'a str>> {
    let inherited = |key: &str| source.props.get(key).filter(|_| !is_top || is_passed_on(key));
    let own = copy.props.iter().filter(|(key, value)| inherited(key) != Some(value));
    let mut props: Vec<_> = own.map(|(key, value)| (key.into(), value.clone())).collect();
    let mut lacking = Vec::new();
    for (key, value) in source.props.iter().filter(|(key, _)| copy.props.get(key).is_none()) {
        match default_of(key) {
            _ if inherited(key).is_none() || matches!(key, "name" | "component" | "reusable") => {}
            Some(default) => props.extend((default != *value).then(|| (key.into(), default))),
            None => lacking.push(key),
        }
    }
    if lacking.is_empty() { Ok(props) } else { Err(lacking) }
}

/// The value that means the same as none in any host.
fn default_of(key: &str) -> Option<Scalar> {
    let is_zero = prop_kind(key) == Some(PropKind::Length)
        && (key.starts_with("padding")
            || key.starts_with("margin")
            || key.ends_with("Radius")
            || key == "gap");
    match key {
        "opacity" => Some(1.into()),
        "rotate" => Some(0.into()),
        "boxShadow" | "backgroundImage" => Some("none".into()),
        _ => is_zero.then(|| Scalar::px(0.0)),
    }
}

/// A subtree in which an instance has the type of what it is drawn as.
fn as_drawn(tools: &mut ToolContext<'_>, slot: Slot) -> Result<Node> {
    fn draw(tools: &mut ToolContext<'_>, node: &mut Node) -> Result<()> {
        let mut component: Option<NodeId> = node.props.text("component").map(Into::into);
        for _ in 0..MAX_DEPTH {
            let Some(next) = component.take().filter(|_| node.kind == "instance") else { break };
            let Some(next) = tools.copy.find(&next)? else { break };
            let next = tools.copy.effective(next)?;
            (node.kind, component) = (next.kind.clone(), next.props.text("component").map(Into::into));
        }
        node.children.iter_mut().try_for_each(|child| draw(tools, child))
    }
    let mut tree = tools.copy.tree(slot)?;
    draw(tools, &mut tree).map(|()| tree)
}
