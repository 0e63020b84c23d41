//! The checks of `measure` and `render`, which answer for a change that they must not apply.

use super::fixture::{Fixture, TestNodes, add, set};
use super::replica::shown;
use super::report::{CheckResult, NotPassed, require};
use super::samples::samples;
use crate::message::Image;
use crate::port::measure_checked;
use crate::tree::{Bounds, Edit, Node, NodeId, Scalar};

const TOLERANCE: f64 = 0.5;
const APPLIES_NOTHING: &str = "the change is only asked about, and must not be applied";

/// A new frame with those of these lengths that the host takes.
fn frame_with(fixture: &mut Fixture<'_>, lengths: &[(&str, f64)], children: Vec<Node>) -> CheckResult<Node> {
    let node = fixture.frame(children)?;
    let props = lengths.iter().map(|&(key, px)| (key, Scalar::px(px)));
    let props = props.filter(|(key, value)| fixture.holds(&node.kind, key, value)).collect();
    Ok(Node { props, ..node })
}

fn measured(fixture: &mut Fixture<'_>, edits: &[Edit], ids: &[NodeId]) -> CheckResult<Vec<Option<Bounds>>> {
    let bounds = measure_checked(fixture.port, &fixture.change(edits.into()), ids)?;
    fixture.expected.matches(fixture.port).map_err(|failure| failure.because(APPLIES_NOTHING))?;
    Ok(bounds)
}

pub(super) fn measure(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let page = fixture.page;
    for (id, bounds) in page.ids.iter().zip(measured(fixture, &[], &page.ids)?) {
        let is_sound = bounds.is_none_or(|bounds| bounds.width >= 0.0 && bounds.height >= 0.0);
        require!(is_sound, "{id:?} has a negative size: {}", shown(bounds));
    }
    let inner = frame_with(fixture, &[("width", 48.0), ("height", 32.0)], Vec::new())?;
    let outer =
        frame_with(fixture, &[("width", 200.0), ("height", 100.0), ("left", 0.0)], vec![inner.clone()])?;
    let (ids, is_placed) = ([inner.id.clone(), outer.id.clone()], outer.props.get("left").is_some());
    let mut edits = vec![add(&nodes.frame, 0, outer)];
    let first = measured(fixture, &edits, &ids)?[0];
    let rule = "measure answers for the document as it would be after the change";
    let Some(first) = first else {
        require!(inner.props.is_empty(), "{:?} has no bounds; {rule}", inner.id);
        return Ok(());
    };
    for (key, size) in [("width", first.width), ("height", first.height)] {
        let stated = inner.props.get(key).and_then(Scalar::as_px).unwrap_or(size);
        let is_as_stated = (size - stated).abs() < TOLERANCE;
        require!(is_as_stated, "a frame with a {key} of {stated}px measures {size}; {rule}");
    }
    let aside = Scalar::px(40.0);
    if is_placed && fixture.holds(fixture.frame_type, "left", &aside) {
        edits.push(set(&ids[1], "left", Some(&aside), Some(&Scalar::px(0.0))));
        let moved = measured(fixture, &edits, &ids)?[0];
        require!(
            moved.is_some_and(|moved| (moved.x - first.x).abs() < TOLERANCE),
            "a node's bounds went from {} to {} when its parent moved; bounds are relative to the parent",
            shown(first),
            shown(moved)
        );
    }
    Ok(())
}

pub(super) fn render(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let mut node = frame_with(fixture, &[("width", 48.0), ("height", 32.0)], Vec::new())?;
    if fixture.host.takes(&node.kind, "backgroundColor") {
        node.props.set("backgroundColor", samples(fixture, "backgroundColor").into_iter().next());
    }
    let (id, width) = (node.id.clone(), node.props.get("width").cloned());
    let wide = Scalar::px(200.0);
    let can_widen = width.is_some() && fixture.holds(&node.kind, "width", &wide);
    let mut draw = |edits: &[Edit]| {
        let bytes = fixture.port.render_node(&fixture.change(edits.into()), &id)?;
        fixture.expected.matches(fixture.port).map_err(|failure| failure.because(APPLIES_NOTHING))?;
        let bytes = bytes.ok_or_else(|| NotPassed::Skipped("render has no picture of a new frame".into()))?;
        Image::from_bytes(&bytes).map_err(|error| error.at("the picture"))?;
        CheckResult::Ok(bytes)
    };
    let insert = add(&nodes.frame, 0, node);
    let first = draw(std::slice::from_ref(&insert))?;
    if can_widen {
        let wider = draw(&[insert, set(&id, "width", Some(&wide), width.as_ref())])?;
        require!(
            wider != first,
            "a frame looks the same at 48px and 200px; render draws it as it would be after the change"
        );
    }
    Ok(())
}
