//! One check for each way that hosts get an edit wrong.

use super::fixture::{EditCheck, Fixture, TestNodes};
use super::reads::UNKNOWN_ID;
use super::replica::Replica;
use super::report::{CheckResult, NotPassed, require};
use crate::error::ErrorKind;
use crate::guard::{check_scalar, tokens_in};
use crate::tree::vocabulary::{PropKind, prop_kind};
use crate::tree::{Edit, Node, NodeId, NodeRecord, Scalar};

pub(super) const ALL: &[(&str, EditCheck)] = &[
    ("insert", insert),
    ("remove", |fixture, nodes| fixture.commit(vec![remove(&nodes.a)])),
    ("move-later", |fixture, TestNodes { frame, a, .. }| {
        let rule = "a move's index counts after the node has left its old place";
        fixture.commit(vec![shift(a, frame, 2)]).map_err(|failure| failure.because(rule))
    }),
    ("move-earlier", |fixture, nodes| fixture.commit(vec![shift(&nodes.text, &nodes.frame, 1)])),
    ("move-across", |fixture, nodes| fixture.commit(vec![shift(&nodes.c, &nodes.a, 0)])),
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
struct SampleProp<'a> {
    id: &'a NodeId,
    key: &'a str,
    first: Scalar,
    second: Scalar,
}

/// Props that stand alone on any frame or text come first; failing those, whatever the host lists.
fn sample_props<'a, 'h: 'a>(fixture: &Fixture<'h>, nodes: &'a TestNodes) -> Vec<SampleProp<'a>> {
    let sample = |key: &'a str| {
        let (first, second): (Scalar, Scalar) = match prop_kind(key)? {
            PropKind::Content if key == "component" => return None,
            PropKind::Content => ("One".into(), "Caffè \"due\" \\ 日本 🙂".into()),
            PropKind::Length | PropKind::Size => ("48px".into(), "64px".into()),
            PropKind::Number if key == "opacity" => (0.5.into(), 0.25.into()),
            PropKind::Keyword(words) => (words[0].into(), words[1].into()),
            _ => return None,
        };
        Some(SampleProp { id: if key == "text" { &nodes.text } else { &nodes.b }, key, first, second })
    };
    let usual = ["name", "width", "opacity", "text"].into_iter().filter(|key| fixture.host.lists(key));
    let mut sample_props: Vec<_> = usual.filter_map(sample).collect();
    if sample_props.is_empty() {
        sample_props.extend(fixture.host.props.iter().flatten().find_map(|key| sample(key)));
    }
    sample_props
}

fn first_sample<'a, 'h: 'a>(fixture: &Fixture<'h>, nodes: &'a TestNodes) -> CheckResult<SampleProp<'a>> {
    let none = || NotPassed::Skipped("describe lists no prop that takes text, a length or a keyword".into());
    sample_props(fixture, nodes).into_iter().next().ok_or_else(none)
}

/// A new node of the type that the sample is for, holding its first value.
fn node_with(fixture: &mut Fixture<'_>, sample: Option<&SampleProp<'_>>) -> CheckResult<Node> {
    let is_text = sample.is_some_and(|sample| sample.key == "text");
    let node = fixture.node(if is_text { "text" } else { "frame" }, Vec::new())?;
    Ok(Node { props: sample.iter().map(|sample| (sample.key, sample.first.clone())).collect(), ..node })
}

fn insert(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let sample = first_sample(fixture, nodes).ok();
    for index in [0, 2, 6] {
        let node = node_with(fixture, sample.as_ref())?;
        fixture.commit(vec![add(&nodes.frame, index, node)])?;
    }
    Ok(())
}

fn set_each(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    first_sample(fixture, nodes)?;
    for SampleProp { id, key, first, second } in sample_props(fixture, nodes) {
        fixture.commit(vec![set(id, key, Some(&first), None)])?;
        fixture.commit(vec![set(id, key, Some(&second), Some(&first))])?;
    }
    Ok(())
}

fn unset(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let SampleProp { id, key, first, .. } = first_sample(fixture, nodes)?;
    fixture.commit(vec![set(id, key, Some(&first), None)])?;
    fixture
        .commit(vec![set(id, key, None, Some(&first))])
        .map_err(|failure| failure.because("a null value unsets"))
}

/// It takes a token that the page already uses, since a host may keep a new one's definition.
fn token(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let (page, host, catalog) = (fixture.page, fixture.host, fixture.catalog);
    let used = [("backgroundColor", &nodes.b), ("color", &nodes.text)].into_iter().find_map(|(key, id)| {
        let values = page.records().filter(|_| host.lists(key)).filter_map(|node| node.props.get(key));
        let mut passing = values.filter(|value| check_scalar(key, value, catalog).as_ref() == Ok(*value));
        Some((id, key, passing.find(|value| !tokens_in(key, value, catalog).is_empty())?))
    });
    let none =
        || NotPassed::Skipped("no node of the page reads with a colour token such as var(--id)".into());
    let (id, key, value) = used.ok_or_else(none)?;
    fixture
        .commit(vec![set(id, key, Some(value), None)])
        .map_err(|failure| failure.because("a token reads back as that token"))
}

fn order(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let TestNodes { frame, a, inner, c, .. } = nodes;
    let sample = first_sample(fixture, nodes).ok();
    let (wrapper, leaf) = (fixture.node("frame", Vec::new())?, node_with(fixture, sample.as_ref())?);
    let (wrapper_id, leaf_id) = (wrapper.id.clone(), leaf.id.clone());
    let mut edits = vec![
        add(frame, 1, wrapper),
        shift(inner, &wrapper_id, 0),
        remove(a),
        add(&wrapper_id, 1, leaf),
        shift(c, frame, 0),
    ];
    edits.extend(
        sample.map(|SampleProp { key, first, second, .. }| set(&leaf_id, key, Some(&second), Some(&first))),
    );
    fixture
        .commit(edits)
        .map_err(|failure| failure.because("each edit works on what the ones before it left"))
}

fn copy(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let inner = Node { copy_of: Some(nodes.inner.clone()), ..fixture.node("frame", Vec::new())? };
    let copy = Node { copy_of: Some(nodes.a.clone()), ..fixture.node("frame", vec![inner])? };
    let rule = "a node with copyOf still takes the edit's id, props and children";
    fixture.commit(vec![add(&nodes.frame, 1, copy)]).map_err(|failure| failure.because(rule))
}

fn instance(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let component = fixture.host.components.first().filter(|_| fixture.host.lists("component"));
    let component = &component.ok_or_else(|| NotPassed::Skipped("describe lists no component".into()))?.id;
    let source = Replica::read(fixture.port, component)?;
    let mut node = fixture.node("instance", Vec::new())?;
    node.props.set("component", Some(component.clone().into()));
    let id = node.id.clone();
    fixture.commit_unchecked(vec![add(&nodes.frame, 0, node)])?;

    fixture.expected = Replica::read(fixture.port, &id)?;
    let sources = source.get(component).map(|node| node.children.as_slice()).unwrap_or_default();
    let parts: Vec<NodeId> = sources.iter().map(|child| format!("{id}/{child}").into()).collect();
    let seen = fixture.expected.get(&id).map(|node| node.children.as_slice()).unwrap_or_default();
    // The parts of a component that is itself an instance are named by the host.
    let is_plain = source.get(component).is_some_and(|node| node.kind != "instance");
    require!(
        !is_plain || seen == parts,
        "the children of the instance {id:?} should be {parts:?}, not {seen:?}"
    );

    let is_text = |node: &&NodeRecord| node.kind == "text" && fixture.host.lists("text");
    let Some(part) = fixture.expected.records().find(is_text).cloned() else { return Ok(()) };
    let was = part.props.get("text");
    require!(
        was.is_none() || part.inherited.iter().any(|key| key == "text"),
        "the text of {:?} comes from its component, so `inherited` should list it",
        part.id
    );
    fixture.commit(vec![set(&part.id, "text", Some(&"Overridden".into()), was)])?;
    let now = Replica::read(fixture.port, &part.id)?;
    let is_own = now.get(&part.id).is_some_and(|node| !node.inherited.iter().any(|key| key == "text"));
    require!(is_own, "the text of {:?} is overridden, so `inherited` should not list it", part.id);
    source.compare(fixture.port).map_err(|failure| failure.because("an override leaves the component alone"))
}

fn atomic(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let unknown = NodeId::from(UNKNOWN_ID);
    let sample = first_sample(fixture, nodes).ok();
    fixture.expected = Replica::read(fixture.port, &nodes.frame)?;
    for last in [remove(&unknown), shift(&nodes.b, &unknown, 0)] {
        let node = fixture.node("frame", Vec::new())?;
        let mut edits = vec![shift(&nodes.c, &nodes.frame, 0), add(&nodes.a, 0, node), remove(&nodes.inner)];
        edits.extend(sample.iter().map(|sample| set(sample.id, sample.key, Some(&sample.first), None)));
        edits.push(last);
        match fixture.port.commit(&fixture.change(edits)) {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error.into()),
            result => {
                require!(result.is_err(), "a commit that names the unknown node {unknown:?} should fail")
            }
        }
        let rule = "a commit that fails must apply none of its edits";
        fixture.expected.compare(fixture.port).map_err(|failure| failure.because(rule))?;
    }
    Ok(())
}
