//! Making components of all that a design repeats changes no picture.

use std::collections::BTreeMap;

use garzone::render::View;
use garzone::{CallStatus, Document, Node, NodeId, Session};
use serde_json::json;

use crate::corpus::{Designs, design_tests};
use crate::pen_schema;

design_tests! { own_designs() => pictures_stay_and_undo_restores_the_bytes }

fn own_designs() -> Designs {
    let mut twice: serde_json::Value = serde_json::from_str(crate::saved::LIBRARY).unwrap();
    let mut copy = twice["children"][0].clone();
    copy.as_object_mut().unwrap().remove("reusable");
    (copy["id"], copy["y"], copy["theme"]) = ("copy".into(), (-100).into(), json!({"Mode": "Dark"}));
    (copy["children"][0]["id"], copy["children"][1]["id"]) = ("copy-glyph".into(), "copy-label".into());
    twice["children"].as_array_mut().unwrap().push(copy);
    let pricing = include_str!("../../../examples/pricing.pen");
    vec![("pricing".into(), pricing.into()), ("themes".into(), twice.to_string())]
}

/// The types of a node and of all inside it.
fn shape(node: &Node) -> String {
    format!("{}[{}]", node.kind, node.children.iter().map(shape).collect::<String>())
}

/// The groups of siblings that have one shape, outer ones first.
fn repeated(tree: &Node) -> Vec<Vec<NodeId>> {
    let groups = tree.walk().flat_map(|parent| {
        let mut groups: BTreeMap<String, Vec<NodeId>> = BTreeMap::new();
        let own = parent.children.iter().filter(|node| node.kind != "instance" && !node.id.contains('/'));
        for node in own.filter(|node| !node.children.is_empty()) {
            groups.entry(shape(node)).or_default().push(node.id.clone());
        }
        groups.into_values()
    });
    groups.filter(|group| group.len() > 1).collect()
}

/// Each board under each value of each axis.
fn pictures(document: &Document) -> Vec<(String, Option<Vec<u8>>)> {
    let axes = document.themes().into_iter();
    let themes =
        axes.flat_map(|axis| axis.values.into_iter().skip(1).map(move |it| format!("{}={it}", axis.name)));
    let mut pictures = Vec::new();
    for theme in [None].into_iter().chain(themes.map(Some)) {
        let mut themed = document.clone();
        themed.set_options(serde_json::from_value(json!({"theme": theme})).unwrap()).unwrap();
        for board in themed.node(themed.root()).unwrap().children {
            let picture = themed.render(&board, &View { max_side: Some(800), ..View::default() });
            pictures.push((format!("{board} under {theme:?}"), picture.ok().map(|picture| picture.png)));
        }
    }
    pictures
}

fn pictures_stay_and_undo_restores_the_bytes(designs: Designs) {
    let (mut converted, mut refused) = (0, 0);
    for (name, text) in designs {
        let mut document = Document::parse(&text).unwrap();
        let (before, groups) = (pictures(&document), repeated(&document.tree()));
        let mut session = Session::open(&mut document).unwrap();
        let mut set = |id: &NodeId, props| {
            session.call("setProp", &json!({"nodeIds": [id], "props": props}).to_string()).unwrap()
        };
        for group in groups {
            // What lay in a copy is a part by now.
            if set(&group[0], json!({"reusable": true})).status != CallStatus::Ok {
                continue;
            }
            for copy in &group[1..] {
                let result = set(copy, json!({"component": group[0]}));
                assert!(!result.content.contains("problems, to mend"), "{name}: {}", result.content);
                *(if result.status == CallStatus::Ok { &mut converted } else { &mut refused }) += 1;
            }
        }
        session.commit("Make components").unwrap();
        let saved = document.to_text();
        for (before, after) in before.iter().zip(pictures(&Document::parse(&saved).unwrap())) {
            assert!(*before == after, "{name}: {}", before.0);
        }
        assert!(pen_schema::faults(&saved).len() <= pen_schema::faults(&text).len(), "{name}");
        document.undo();
        assert!(document.to_text() == text, "{name}");
    }
    assert!(converted > 4 * refused, "{converted} copies became instances, and {refused} did not");
}
