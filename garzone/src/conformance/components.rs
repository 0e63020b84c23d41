//! The checks of instances, and of the components that they follow.

use compact_str::format_compact;

use super::fixture::{Fixture, TestNodes, add, remove, set};
use super::reads::exists;
use super::replica::{Replica, shown};
use super::report::{CheckResult, NotPassed, require};
use crate::tree::{Node, NodeId, NodeRecord, Scalar};

const OVERRIDDEN: &str = "Overridden";

fn listed(fixture: &Fixture<'_>, at: usize) -> CheckResult<NodeId> {
    let component = fixture.host.components.get(at).filter(|_| fixture.takes_instances());
    let none = || NotPassed::Skipped("describe lists no component, or no instance can be inserted".into());
    Ok(component.ok_or_else(none)?.id.clone())
}

fn instance_of(fixture: &mut Fixture<'_>, component: &NodeId) -> CheckResult<Node> {
    let node = fixture.node("instance", Vec::new())?;
    Ok(Node { props: [("component", component.clone())].into_iter().collect(), ..node })
}

/// Reads an instance, and requires it to have a part for each child of its component.
fn read_instance(fixture: &mut Fixture<'_>, id: &NodeId, component: &NodeId) -> CheckResult<Replica> {
    let (instance, source) = (Replica::read(fixture.port, id)?, Replica::read(fixture.port, component)?);
    let children = |tree: &Replica, id| tree.get(id).map(|node| node.children.clone()).unwrap_or_default();
    let parts: Vec<NodeId> =
        children(&source, component).iter().map(|child| format_compact!("{id}/{child}")).collect();
    let seen = children(&instance, id);
    // The parts of a component that is itself an instance are named by the host.
    let is_plain = source.get(component).is_some_and(|node| node.kind != "instance");
    let rule = if fixture.host.own_part_ids { "; a part is shown here as instance/source" } else { "" };
    require!(
        !is_plain || seen == parts,
        "the children of the instance {id:?} should be {parts:?}, not {seen:?}{rule}"
    );
    Ok(instance)
}

/// A part of an instance, with a prop of it that takes any text. A nested instance may take only its component's props.
fn part_with_text(fixture: &Fixture<'_>, instance: &Replica) -> Option<(NodeRecord, &'static str)> {
    [("text", "text"), ("name", "")].into_iter().find_map(|(key, kind)| {
        let fits = |node: &&NodeRecord| {
            (kind.is_empty() || node.kind == kind)
                && node.kind != "instance"
                && fixture.holds(&node.kind, key, &OVERRIDDEN.into())
        };
        Some((instance.records().skip(1).find(fits)?.clone(), key))
    })
}

fn require_prop(fixture: &mut Fixture<'_>, id: &NodeId, key: &str, value: Option<&Scalar>) -> CheckResult {
    let tree = Replica::read(fixture.port, id)?;
    let held = tree.get(id).and_then(|node| node.props.get(key));
    require!(held == value, "{key} of {id:?} should be {}, but is {}", shown(value), shown(held));
    Ok(())
}

pub(super) fn instance(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let component = listed(fixture, 0)?;
    let (source, node) = (Replica::read(fixture.port, &component)?, instance_of(fixture, &component)?);
    let id = node.id.clone();
    fixture.commit_unchecked(vec![add(&nodes.frame, 0, node)])?;
    fixture.expected = read_instance(fixture, &id, &component)?;

    let Some((part, key)) = part_with_text(fixture, &fixture.expected) else { return Ok(()) };
    let (was, value) = (part.props.get(key), Scalar::from(OVERRIDDEN));
    let is_inherited = |node: &NodeRecord| node.inherited.iter().any(|held| held == key);
    require!(
        key != "text" || was.is_none() || is_inherited(&part),
        "the text of {:?} comes from its component, so `inherited` should list it",
        part.id
    );
    fixture.commit(vec![set(&part.id, key, Some(&value), was)])?;
    let is_own = Replica::read(fixture.port, &part.id)?.get(&part.id).is_some_and(|node| !is_inherited(node));
    require!(is_own, "the {key} of {:?} is overridden, so `inherited` should not list it", part.id);
    source
        .compare(fixture.port)
        .map_err(|failure| failure.because("an override leaves the component alone"))?;

    fixture.commit_unchecked(vec![set(&part.id, key, None, Some(&value))])?;
    fixture.expected = Replica::default();
    require_prop(fixture, &part.id, key, was)
        .map_err(|failure| failure.because("an override that is unset reads as the component's value"))?;

    let second = instance_of(fixture, &component)?;
    let new_part = format_compact!("{}{}", second.id, part.id.strip_prefix(id.as_str()).unwrap_or_default());
    let rule = "a part that a change makes can be set by that change, as instance/child";
    fixture
        .commit_unchecked(vec![add(&nodes.frame, 0, second), set(&new_part, key, Some(&value), was)])
        .and_then(|()| require_prop(fixture, &new_part, key, Some(&value)))
        .map_err(|failure| failure.because(rule))
}

pub(super) fn swap(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let (old, new) = (listed(fixture, 0)?, listed(fixture, 1)?);
    let node = instance_of(fixture, &old)?;
    let id = node.id.clone();
    fixture.commit_unchecked(vec![add(&nodes.frame, 0, node)])?;
    fixture.expected = Replica::default();
    fixture.commit_unchecked(vec![set(&id, "component", Some(&new.clone().into()), Some(&old.into()))])?;
    read_instance(fixture, &id, &new)
        .map(drop)
        .map_err(|failure| failure.because("a set of component replaces the parts"))
}

/// Makes a component of `a[inner]`, and changes it under an instance.
pub(super) fn reusable(
    fixture: &mut Fixture<'_>,
    TestNodes { frame, a, inner, .. }: &TestNodes,
) -> CheckResult {
    fixture.commit(vec![set(a, "reusable", Some(&true.into()), None)])?;
    let node = instance_of(fixture, a)?;
    let id = node.id.clone();
    fixture.commit_unchecked(vec![add(frame, 0, node)])?;
    fixture.expected = Replica::default();
    read_instance(fixture, &id, a)?;
    require_prop(fixture, &id, "reusable", None)
        .map_err(|failure| failure.because("an instance is no component"))?;

    let (part, rule) =
        (format_compact!("{id}/{inner}"), "what is done to a component is so in its instances");
    let name = Scalar::from("Renamed");
    if fixture.holds(fixture.frame_type, "name", &name) {
        fixture.commit_unchecked(vec![set(inner, "name", Some(&name), None)])?;
        require_prop(fixture, &part, "name", Some(&name)).map_err(|failure| failure.because(rule))?;
    }
    let added = fixture.frame(Vec::new())?;
    let slot = format_compact!("{id}/{}", added.id);
    fixture.commit_unchecked(vec![add(a, 0, added), remove(inner)])?;
    let instance = read_instance(fixture, &id, a).map_err(|failure| failure.because(rule))?;
    require!(!exists(fixture.port, &part)?, "{part:?} can still be read; {rule}");

    if fixture.host.slots && fixture.frame_type == "frame" {
        fixture.expected = instance;
        let filling = fixture.frame(Vec::new())?;
        let rule = "with slots, an empty frame of an instance holds nodes under their own ids";
        fixture.commit(vec![add(&slot, 0, filling)]).map_err(|failure| failure.because(rule))?;
    }
    Ok(())
}
