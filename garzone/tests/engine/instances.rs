//! Components and their instances, on a `Document`.

use garzone::{Document, Session};
use serde_json::{Value, json};

use crate::host::{assert_malformed, catalog, commit_calls};

fn document() -> Document {
    let label =
        json!({"id": "label", "type": "text", "props": {"text": "Go", "color": "var(--text-strong)"}});
    let button = json!({"id": "button", "type": "frame", "props": {"name": "Button", "gap": "4px"}, "children": [label]});
    let instance = |id, overrides| json!({"id": id, "type": "instance", "props": {"component": "button"}, "overrides": overrides});
    let own = json!({"label": {"text": "Stop", "color": "var(--text-strong)"}});
    let page = json!({"id": "page", "type": "frame", "children": [button, instance("plain", json!({})), instance("own", own)]});
    let mut document = Document::parse(&page.to_string()).unwrap();
    document.set_tokens(catalog());
    document
}

fn saved_child(document: &Document, index: usize) -> Value {
    serde_json::from_str::<Value>(&document.to_text()).unwrap()["children"][index].clone()
}

#[test]
fn a_write_to_a_child_is_one_override() {
    let mut document = document();
    commit_calls(
        &mut document,
        &[("setProp", json!({"nodeIds": ["own/label"], "props": {"color": "text-quiet"}}))],
    );
    assert_eq!(
        saved_child(&document, 2)["overrides"],
        json!({"label": {"text": "Stop", "color": "var(--text-quiet)"}})
    );
}

#[test]
fn the_working_copy_shows_what_the_document_will() {
    let calls = [
        (
            "insertNode",
            json!({"parentId": "page", "type": "instance", "props": {"component": "button"}, "as": "new"}),
        ),
        ("setProp", json!({"nodeIds": ["@new/label"], "props": {"text": "New"}})),
        ("duplicateNode", json!({"nodeId": "own", "overrides": {"own/label": {"fontWeight": 700}}})),
        ("setProp", json!({"nodeIds": ["label"], "props": {"text": "Start", "color": "text-quiet"}})),
        ("readSubtree", json!({"where": {"type": "text"}})),
    ];
    let mut document = document();
    let foreseen = commit_calls(&mut document, &calls);
    assert_eq!(foreseen, commit_calls(&mut document, &calls[4..]));
    let count = |text| foreseen.matches(text).count();
    assert_eq!(
        [count("\"Start\""), count("\"Stop\""), count("\"New\""), count("text-quiet"), count("700")],
        [2, 2, 1, 3, 1]
    );
}

#[test]
fn a_swap_changes_components_and_overrides_but_pins_nothing_inherited() {
    let swapped = |within: &str| {
        let mut session = Session::open(document()).unwrap();
        session
            .call(
                "swapToken",
                &json!({"from": "text-strong", "to": "text-quiet", "within": within}).to_string(),
            )
            .unwrap();
        session.commit("Swap").unwrap().edits.iter().map(|edit| edit.target().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(swapped("page"), ["label", "own/label"]);
    assert_eq!(swapped("plain"), ["plain/label"]);
}

#[test]
fn the_inside_of_an_instance_keeps_its_structure() {
    for (tool, arguments, lesson) in [
        ("removeNodes", json!({"nodeIds": ["own/label"]}), "only setProp"),
        ("moveNodes", json!({"nodeIds": ["own/label"], "parentId": "page"}), "only setProp"),
        ("insertNode", json!({"parentId": "own", "type": "text"}), "takes no children"),
        ("removeNodes", json!({"nodeIds": ["button"]}), "The editor refuses"),
    ] {
        assert_malformed(&mut document(), tool, arguments, lesson);
    }
}
