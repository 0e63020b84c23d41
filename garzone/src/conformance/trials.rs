//! One trial for each way that hosts get an edit wrong.

use super::bench::{Bench, Scene, Trial};
use super::reads::UNKNOWN_ID;
use super::replica::Replica;
use super::report::{Checked, Miss, require};
use crate::error::ErrorKind;
use crate::guard::{check_scalar, tokens_in};
use crate::tree::vocabulary::{PropKind, prop_kind};
use crate::tree::{Edit, Node, NodeId, NodeRecord, Scalar};

pub(super) const ALL: &[(&str, Trial)] = &[
    ("insert", insert),
    ("remove", |bench, scene| bench.commit(vec![remove(&scene.a)])),
    ("move-later", |bench, Scene { frame, a, .. }| {
        let rule = "a move's index counts after the node has left its old place";
        bench.commit(vec![shift(a, frame, 2)]).map_err(|miss| miss.because(rule))
    }),
    ("move-earlier", |bench, scene| bench.commit(vec![shift(&scene.text, &scene.frame, 1)])),
    ("move-across", |bench, scene| bench.commit(vec![shift(&scene.c, &scene.a, 0)])),
    ("set", set_each),
    ("unset", unset),
    ("token", token),
    ("order", order),
    ("copy", copy),
    ("instance", instance),
    ("atomic", atomic),
];

fn set(id: &NodeId, key: &str, value: Option<&Scalar>, was: Option<&Scalar>) -> Edit {
    Edit::Set { id: id.clone(), key: key.into(), value: value.cloned(), was: was.cloned() }
}

fn add(parent: &NodeId, index: usize, node: Node) -> Edit {
    Edit::Insert { parent: parent.clone(), index, node }
}

fn shift(id: &NodeId, parent: &NodeId, index: usize) -> Edit {
    Edit::Move { id: id.clone(), parent: parent.clone(), index }
}

fn remove(id: &NodeId) -> Edit {
    Edit::Remove { id: id.clone() }
}

/// A prop that the host supports, the node to try it on, and two values.
struct Probe<'a> {
    id: &'a NodeId,
    key: &'a str,
    first: Scalar,
    second: Scalar,
}

/// Props that stand alone on any frame or text come first; failing those, whatever the host lists.
fn probes<'a, 'h: 'a>(bench: &Bench<'h>, scene: &'a Scene) -> Vec<Probe<'a>> {
    let probe = |key: &'a str| {
        let (first, second): (Scalar, Scalar) = match prop_kind(key)? {
            PropKind::Content if key == "component" => return None,
            PropKind::Content => ("One".into(), "Caffè \"due\" \\ 日本 🙂".into()),
            PropKind::Length | PropKind::Size => ("48px".into(), "64px".into()),
            PropKind::Number if key == "opacity" => (0.5.into(), 0.25.into()),
            PropKind::Keyword(words) => (words[0].into(), words[1].into()),
            _ => return None,
        };
        Some(Probe { id: if key == "text" { &scene.text } else { &scene.b }, key, first, second })
    };
    let usual = ["name", "width", "opacity", "text"].into_iter().filter(|key| bench.host.lists(key));
    let mut probes: Vec<_> = usual.filter_map(probe).collect();
    if probes.is_empty() {
        probes.extend(bench.host.props.iter().flatten().find_map(|key| probe(key)));
    }
    probes
}

fn first_probe<'a, 'h: 'a>(bench: &Bench<'h>, scene: &'a Scene) -> Checked<Probe<'a>> {
    let none = || Miss::Skipped("describe lists no prop that takes text, a length or a keyword".into());
    probes(bench, scene).into_iter().next().ok_or_else(none)
}

/// A new node of the type that the probe is for, holding its first value.
fn node_with(bench: &mut Bench<'_>, probe: Option<&Probe<'_>>) -> Checked<Node> {
    let is_text = probe.is_some_and(|probe| probe.key == "text");
    let node = bench.node(if is_text { "text" } else { "frame" }, Vec::new())?;
    Ok(Node { props: probe.iter().map(|probe| (probe.key, probe.first.clone())).collect(), ..node })
}

fn insert(bench: &mut Bench<'_>, scene: &Scene) -> Checked {
    let probe = first_probe(bench, scene).ok();
    for index in [0, 2, 6] {
        let node = node_with(bench, probe.as_ref())?;
        bench.commit(vec![add(&scene.frame, index, node)])?;
    }
    Ok(())
}

fn set_each(bench: &mut Bench<'_>, scene: &Scene) -> Checked {
    first_probe(bench, scene)?;
    for Probe { id, key, first, second } in probes(bench, scene) {
        bench.commit(vec![set(id, key, Some(&first), None)])?;
        bench.commit(vec![set(id, key, Some(&second), Some(&first))])?;
    }
    Ok(())
}

fn unset(bench: &mut Bench<'_>, scene: &Scene) -> Checked {
    let Probe { id, key, first, .. } = first_probe(bench, scene)?;
    bench.commit(vec![set(id, key, Some(&first), None)])?;
    bench.commit(vec![set(id, key, None, Some(&first))]).map_err(|miss| miss.because("a null value unsets"))
}

/// It takes a token that the page already uses, since a host may keep a new one's definition.
fn token(bench: &mut Bench<'_>, scene: &Scene) -> Checked {
    let (page, host, catalog) = (bench.page, bench.host, bench.catalog);
    let used = [("backgroundColor", &scene.b), ("color", &scene.text)].into_iter().find_map(|(key, id)| {
        let values = page.records().filter(|_| host.lists(key)).filter_map(|node| node.props.get(key));
        let mut passing = values.filter(|value| check_scalar(key, value, catalog).as_ref() == Ok(*value));
        Some((id, key, passing.find(|value| !tokens_in(key, value, catalog).is_empty())?))
    });
    let none = || Miss::Skipped("no node of the page reads with a colour token such as var(--id)".into());
    let (id, key, value) = used.ok_or_else(none)?;
    bench
        .commit(vec![set(id, key, Some(value), None)])
        .map_err(|miss| miss.because("a token reads back as that token"))
}

fn order(bench: &mut Bench<'_>, scene: &Scene) -> Checked {
    let Scene { frame, a, inner, c, .. } = scene;
    let probe = first_probe(bench, scene).ok();
    let (wrapper, leaf) = (bench.node("frame", Vec::new())?, node_with(bench, probe.as_ref())?);
    let (wrapper_id, leaf_id) = (wrapper.id.clone(), leaf.id.clone());
    let mut edits = vec![
        add(frame, 1, wrapper),
        shift(inner, &wrapper_id, 0),
        remove(a),
        add(&wrapper_id, 1, leaf),
        shift(c, frame, 0),
    ];
    edits.extend(
        probe.map(|Probe { key, first, second, .. }| set(&leaf_id, key, Some(&second), Some(&first))),
    );
    bench.commit(edits).map_err(|miss| miss.because("each edit works on what the ones before it left"))
}

fn copy(bench: &mut Bench<'_>, scene: &Scene) -> Checked {
    let inner = Node { copy_of: Some(scene.inner.clone()), ..bench.node("frame", Vec::new())? };
    let copy = Node { copy_of: Some(scene.a.clone()), ..bench.node("frame", vec![inner])? };
    let rule = "a node with copyOf still takes the edit's id, props and children";
    bench.commit(vec![add(&scene.frame, 1, copy)]).map_err(|miss| miss.because(rule))
}

fn instance(bench: &mut Bench<'_>, scene: &Scene) -> Checked {
    let component = bench.host.components.first().filter(|_| bench.host.lists("component"));
    let component = &component.ok_or_else(|| Miss::Skipped("describe lists no component".into()))?.id;
    let source = Replica::read(bench.port, component)?;
    let mut node = bench.node("instance", Vec::new())?;
    node.props.set("component", Some(component.clone().into()));
    let id = node.id.clone();
    bench.commit_unchecked(vec![add(&scene.frame, 0, node)])?;

    bench.expected = Replica::read(bench.port, &id)?;
    let sources = source.get(component).map(|node| node.children.as_slice()).unwrap_or_default();
    let parts: Vec<NodeId> = sources.iter().map(|child| format!("{id}/{child}").into()).collect();
    let seen = bench.expected.get(&id).map(|node| node.children.as_slice()).unwrap_or_default();
    // The parts of a component that is itself an instance are named by the host.
    let is_plain = source.get(component).is_some_and(|node| node.kind != "instance");
    require!(
        !is_plain || seen == parts,
        "the children of the instance {id:?} should be {parts:?}, not {seen:?}"
    );

    let is_text = |node: &&NodeRecord| node.kind == "text" && bench.host.lists("text");
    let Some(part) = bench.expected.records().find(is_text).cloned() else { return Ok(()) };
    let was = part.props.get("text");
    require!(
        was.is_none() || part.inherited.iter().any(|key| key == "text"),
        "the text of {:?} comes from its component, so `inherited` should list it",
        part.id
    );
    bench.commit(vec![set(&part.id, "text", Some(&"Overridden".into()), was)])?;
    let now = Replica::read(bench.port, &part.id)?;
    let is_own = now.get(&part.id).is_some_and(|node| !node.inherited.iter().any(|key| key == "text"));
    require!(is_own, "the text of {:?} is overridden, so `inherited` should not list it", part.id);
    source.compare(bench.port).map_err(|miss| miss.because("an override leaves the component alone"))
}

fn atomic(bench: &mut Bench<'_>, scene: &Scene) -> Checked {
    let unknown = NodeId::from(UNKNOWN_ID);
    let probe = first_probe(bench, scene).ok();
    bench.expected = Replica::read(bench.port, &scene.frame)?;
    for last in [remove(&unknown), shift(&scene.b, &unknown, 0)] {
        let node = bench.node("frame", Vec::new())?;
        let mut edits = vec![shift(&scene.c, &scene.frame, 0), add(&scene.a, 0, node), remove(&scene.inner)];
        edits.extend(probe.iter().map(|probe| set(probe.id, probe.key, Some(&probe.first), None)));
        edits.push(last);
        match bench.port.commit(&bench.change(edits)) {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error.into()),
            result => {
                require!(result.is_err(), "a commit that names the unknown node {unknown:?} should fail")
            }
        }
        let rule = "a commit that fails must apply none of its edits";
        bench.expected.compare(bench.port).map_err(|miss| miss.because(rule))?;
    }
    Ok(())
}
