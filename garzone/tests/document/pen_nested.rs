//! Swap and lint see every colour and variable of a .pen file.

use garzone::lint::{fix_document, lint_document};
use garzone::{CallStatus, Session, ToolResult};

use super::*;

fn file(children: &Value) -> String {
    let variable = |kind: &str, value: Value| json!({"type": kind, "value": value});
    let variables = json!({
        "accent-old": variable("color", json!("#DDDDDD")), "accent-new": variable("color", json!("#CCCCCC")),
        "accent-top": variable("color", json!("#BBBBBB")),
        "ratio-old": variable("number", json!(2)), "ratio-new": variable("number", json!(3)),
        "radius-old": variable("number", json!(4)), "radius-new": variable("number", json!(8)),
        "label-old": variable("string", json!("Old")), "label-new": variable("string", json!("New")),
    });
    json!({"version": "2.17", "children": children, "variables": variables}).to_string()
}

fn swap(document: &mut Document, from: &str, to: &str) -> ToolResult {
    let mut session = Session::open(document).unwrap();
    let result = session.call("swapToken", &json!({"from": from, "to": to}).to_string()).unwrap();
    session.commit("Swap").unwrap();
    result
}

/// The members of a node in each place that holds a colour.
fn painted(color: &str) -> Vec<Value> {
    let top = "$accent-top";
    let gradient = json!({"type": "gradient", "colors": [{"color": color, "position": 0}, {"color": top, "position": 1}]});
    let mut disabled = gradient.clone();
    disabled["enabled"] = false.into();
    let shadow = |color: &str, is_on: bool| json!({"type": "shadow", "enabled": is_on, "color": color});
    vec![
        json!({"type": "frame", "fill": [color, top]}),
        json!({"type": "text", "fill": [{"type": "color", "color": color}, top]}),
        json!({"type": "frame", "fill": {"type": "color", "color": color, "enabled": false}}),
        json!({"type": "frame", "fill": [disabled, top]}),
        json!({"type": "frame", "fill": {"type": "mesh_gradient", "colors": [top, color]}}),
        json!({"type": "frame", "fill": {"type": "shader", "url": "a.glsl", "uniforms": {"u.tint": color}}}),
        json!({"type": "frame", "stroke": gradient, "strokeWidth": 2}),
        json!({"type": "frame", "stroke": [gradient["colors"][1]["color"], color], "strokeWidth": 2}),
        json!({"type": "frame", "stroke": [{"type": "gradient", "colors": []}, color], "strokeWidth": 2}),
        json!({"type": "path", "stroke": {"fill": [color, top], "thickness": 1}}),
        json!({"type": "frame", "effect": [shadow(color, true), shadow(top, true)]}),
        json!({"type": "frame", "effect": [shadow(color, false), shadow(top, true)]}),
        json!({"type": "text", "content": [{"content": "#DDDDDD"}, {"content": "b", "fill": color}]}),
        json!({"type": "line", "fill": color}),
        json!({"type": "script", "inputs": {"tint": color, "price": "$5"}}),
    ]
}

/// The members on a node, on a component with an instance, and in an override.
fn placed(members: &Value) -> [Value; 3] {
    let with = |more: Value| {
        let mut node = members.clone();
        node.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        node
    };
    let mut entry = members.clone();
    let kind = entry.as_object_mut().unwrap().remove("type");
    [
        json!([with(json!({"id": "n"}))]),
        json!([with(json!({"id": "c", "reusable": true})), {"type": "ref", "id": "i", "ref": "c"}]),
        json!([{"type": "frame", "id": "c", "reusable": true, "children": [{"type": kind, "id": "n"}]},
               {"type": "ref", "id": "i", "ref": "c", "descendants": {"n": entry}}]),
    ]
}

#[test]
fn a_colour_is_swapped_linted_and_fixed_wherever_it_stands() {
    let designs = |color: &str| painted(color).iter().flat_map(placed).collect::<Vec<_>>();
    for ((raw, old), new) in designs("#dddddd").iter().zip(designs("$accent-old")).zip(designs("$accent-new"))
    {
        for (design, from) in [(&old, "accent-old"), (raw, "#ddd")] {
            let mut document = Document::parse(&file(design)).unwrap();
            let result = swap(&mut document, from, "accent-new");
            assert_eq!(saved(&document, "/children"), new, "{}", result.content);
        }
        assert_eq!(lint_document(&Document::parse(&file(&old)).unwrap()).unwrap(), []);
        let mut document = Document::parse(&file(raw)).unwrap();
        assert_eq!(lint_document(&document).unwrap().len(), 1, "{raw}");
        fix_document(&mut document).unwrap();
        assert_eq!(saved(&document, "/children"), old);
    }
}

#[test]
fn a_number_or_a_string_is_swapped_wherever_it_stands() {
    for (name, members) in [
        ("radius", json!({"type": "polygon", "cornerRadius": "$radius-old"})),
        ("ratio", json!({"type": "ellipse", "innerRadius": "$ratio-old", "rotation": "$ratio-old"})),
        (
            "ratio",
            json!({"type": "frame", "effect": [{"type": "blur", "radius": "$ratio-old"},
                                                     {"type": "shadow", "offset": {"x": 0, "y": "$ratio-old"}}]}),
        ),
        (
            "ratio",
            json!({"type": "frame", "fill": {"type": "image", "url": "$ratio", "opacity": "$ratio-old"}}),
        ),
        ("ratio", json!({"type": "text", "width": "$ratio-old"})),
        ("label", json!({"type": "text", "content": "$label-old"})),
        ("label", json!({"type": "icon", "icon": "$label-old", "library": "$label-old"})),
    ] {
        for design in placed(&members) {
            let mut document = Document::parse(&file(&design)).unwrap();
            let result = swap(&mut document, &format!("{name}-old"), &format!("{name}-new"));
            let wanted = design.to_string().replace("-old", "-new");
            assert_eq!(saved(&document, "/children").to_string(), wanted, "{}", result.content);
        }
    }
}

#[test]
fn a_raw_colour_beside_the_swapped_one_stays() {
    let design = |color: &str| {
        let stops = json!([{"color": color, "position": 0}, {"color": "#123456", "position": 1}]);
        let shadows = [color, "#00000020"].map(|color| json!({"type": "shadow", "color": color, "blur": 2}));
        file(
            &json!([{"type": "frame", "id": "n", "fill": {"type": "gradient", "colors": stops}, "effect": shadows}]),
        )
    };
    let mut document = Document::parse(&design("$accent-old")).unwrap();
    assert_eq!(swap(&mut document, "accent-old", "accent-new").status, CallStatus::Ok);
    assert_eq!(document.to_text(), design("$accent-new"));
}

#[test]
fn a_use_that_cannot_be_changed_fails_the_swap() {
    // Its key names a node outside the component.
    let stale = json!({"type": "ref", "id": "i", "ref": "c", "descendants": {"i": {"fill": "$accent-old"}}});
    let instance = |component: &str, entry: Value| json!({"type": "ref", "id": "i", "ref": component, "descendants": {"Label": entry}});
    let slot = json!({"children": [{"type": "text", "id": "t", "fill": "$accent-old"}]});
    let mut colors = vec!["$accent-top"; 2000];
    colors.push("$accent-old");
    for (node, lesson) in [
        (instance("lib:button", json!({"fill": "$accent-old"})), "parts that this file does not have"),
        (stale, "parts that this file does not have"),
        (instance("lib:card", slot), "parts that this file does not have"),
        (instance("c", json!({"stroke": ["$accent-old"]})), "parts that this file does not have"),
        (
            json!({"type": "frame", "id": "n", "fill": {"type": "mesh_gradient", "colors": colors}}),
            "only the first",
        ),
    ] {
        let text =
            file(&json!([{"type": "frame", "id": "c", "reusable": true, "fill": "$accent-old"}, node]));
        let mut document = Document::parse(&text).unwrap();
        let result = swap(&mut document, "accent-old", "accent-new");
        assert_eq!(result.status, CallStatus::Malformed);
        assert!(result.content.contains(lesson), "{}", result.content);
        assert_eq!(document.to_text(), text);
        assert_eq!(swap(&mut document, "ratio-old", "ratio-new").status, CallStatus::Ok);
    }
}

#[test]
fn a_nested_colour_is_held_to_the_role_of_its_paint_and_survives_a_copy() {
    let mut document = pen("2.17", json!([{"type": "frame", "id": "n", "stroke": ["$border", "#000"]}]));
    assert_eq!(prop(&document, "n", "borderColor[stroke.0]").unwrap(), "var(--border)");
    assert_eq!(
        swap(&mut document, "border", "text-main").clarifications[0].reason,
        garzone::Reason::WrongRole
    );
    let copy = duplicate(&document.subtree("n").unwrap(), "2");
    commit(&mut document, [Edit::Insert { parent: "document".into(), index: 1, node: copy }]);
    assert_eq!(saved(&document, "/children/1/stroke"), json!(["$border", "#000"]));
}
