//! One check for each way that hosts get an edit wrong.

use super::fixture::{EditCheck, Fixture, TestNodes, add, remove, set, shift};
use super::reads::UNKNOWN_ID;
use super::replica::Replica;
use super::report::{CheckResult, NotPassed, require};
use crate::error::ErrorKind;
use crate::guard::{check_scalar, tokens_in};
use crate::port::read_checked;
use crate::tree::vocabulary::{PropKind, prop_kind};
use crate::tree::{Node, NodeId, Scalar};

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
    ("atomic", atomic),
];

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
            PropKind::Content if matches!(key, "component" | "theme") => return None,
            PropKind::Content => ("One".into(), "Caffè \"due\" \\ 日本 🙂".into()),
            PropKind::Length | PropKind::Size => ("48px".into(), "64px".into()),
            PropKind::Number if key == "opacity" => (0.5.into(), 0.25.into()),
            PropKind::Keyword(words) => (words[0].into(), words[1].into()),
            _ => return None,
        };
        let (id, kind) =
            if key == "text" { (&nodes.text, fixture.text_type) } else { (&nodes.b, fixture.frame_type) };
        let holds = |value| fixture.holds(kind, key, value);
        (holds(&first) && holds(&second)).then_some(SampleProp { id, key, first, second })
    };
    let usual = ["name", "width", "opacity", "text"].into_iter();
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
    let node = fixture.node(if is_text { fixture.text_type } else { fixture.frame_type }, Vec::new())?;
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
    let (page, catalog) = (fixture.page, fixture.catalog);
    let targets =
        [("backgroundColor", &nodes.b, fixture.frame_type), ("color", &nodes.text, fixture.text_type)];
    let used = targets.into_iter().find_map(|(key, id, kind)| {
        let values = page
            .records()
            .filter_map(|node| node.props.get(key))
            .filter(|value| fixture.holds(kind, key, value));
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
    let (wrapper, leaf) = (fixture.frame(Vec::new())?, node_with(fixture, sample.as_ref())?);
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
    let inner = Node { copy_of: Some(nodes.inner.clone()), ..fixture.frame(Vec::new())? };
    let copy = Node { copy_of: Some(nodes.a.clone()), ..fixture.frame(vec![inner])? };
    let rule = "a node with copyOf still takes the edit's id, props and children";
    fixture.commit(vec![add(&nodes.frame, 1, copy)]).map_err(|failure| failure.because(rule))
}

/// Moves a node to another page and back.
pub(super) fn move_to_page(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let page = fixture.other_pages().next().cloned().unwrap_or_default();
    let root = read_checked(fixture.port, std::slice::from_ref(&page))?.remove(0).unwrap_or_default();
    fixture.expected.add(root);
    let there = fixture.commit(vec![shift(&nodes.b, &page, 0)]);
    there.and(fixture.commit(vec![shift(&nodes.b, &nodes.frame, 0)]))
}

fn atomic(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let unknown = NodeId::from(UNKNOWN_ID);
    let sample = first_sample(fixture, nodes).ok();
    fixture.expected = Replica::read(fixture.port, &nodes.frame)?;
    for last in [remove(&unknown), shift(&nodes.b, &unknown, 0)] {
        let node = fixture.frame(Vec::new())?;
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
