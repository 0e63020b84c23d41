//! Components and their instances, on a `Document`.

use garzone::{CallStatus, Change, Document, Edit, Session, ToolPort};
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
    let count = |text| format!("{:?}", crate::read_text::rows(&foreseen)).matches(text).count();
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

#[test]
fn what_has_left_a_component_is_gone_from_its_instances() {
    for leave in [
        ("removeNodes", json!({"nodeIds": ["label"]})),
        ("moveNodes", json!({"nodeIds": ["label"], "parentId": "page"})),
    ] {
        let mut session = Session::open(document()).unwrap();
        let mut call = |tool, arguments: Value| session.call(tool, &arguments.to_string()).unwrap().status;
        assert_eq!(call(leave.0, leave.1), CallStatus::Ok);
        assert_eq!(call("swapToken", json!({"from": "text-strong", "to": "text-quiet"})), CallStatus::Ok);
        let rename = json!({"nodeIds": ["own/label"], "props": {"text": "x"}});
        assert_eq!(call("setProp", rename), CallStatus::Malformed);
        session.commit("test").unwrap();
    }
}

#[test]
fn an_instance_keeps_nothing_of_its_former_component() {
    let mut document = document();
    let chip = json!({"parentId": "page", "type": "frame", "props": {"gap": 16}, "as": "chip"});
    commit_calls(&mut document, &[("insertNode", chip)]);
    let chip = document.tree().children[3].id.clone();
    let instance = json!({"id": "other", "type": "instance", "props": {"component": chip}});
    let edit =
        Edit::Insert { parent: "page".into(), index: 0, node: serde_json::from_value(instance).unwrap() };
    document.commit(&Change { edits: vec![edit], ..Change::default() }).unwrap();
    let set = |props| ("setProp", json!({"nodeIds": ["plain"], "props": props}));
    commit_calls(&mut document, &[set(json!({"component": chip})), set(json!({"gap": "4px"}))]);
    assert_eq!(document.node("plain").unwrap().props.text("gap"), Some("4px"));
}

/// What a read shows after the calls, which must be what it shows once they are committed.
fn foreseen(mut document: Document, node: &str, writes: &[(&str, Value)]) -> String {
    let set = |(id, props): &(&str, Value)| ("setProp", json!({"nodeIds": [id], "props": props}));
    let read = ("readSubtree", json!({"nodeId": node}));
    let calls: Vec<_> = writes.iter().map(set).chain([read.clone()]).collect();
    let foreseen = commit_calls(&mut document, &calls);
    assert_eq!(foreseen, commit_calls(&mut document, &[read]));
    foreseen
}

#[test]
fn an_override_that_is_unset_reads_as_the_component_at_once() {
    let unset = |id| (id, json!({"text": null}));
    let text = |id, text| (id, json!({"text": text}));
    assert!(foreseen(document(), "own", &[unset("own/label")]).contains("\"Go\""));
    for writes in [[unset("own/label"), text("label", "On")], [text("label", "On"), unset("own/label")]] {
        assert!(foreseen(document(), "own", &writes).contains("\"On\""));
    }
    let taken_back = [text("plain/label", "Draft"), unset("plain/label")];
    assert!(foreseen(document(), "plain", &taken_back).contains("\"Go\""));
    let renamed = [("plain", json!({"name": "Mine"})), ("plain", json!({"name": null}))];
    assert!(foreseen(document(), "plain", &renamed).contains("Button"));
}

#[test]
fn an_instance_does_not_take_the_place_of_its_component() {
    let left = |id, left| (id, json!({"left": left}));
    let writes = [left("button", json!(321)), left("own", json!(7)), left("own", Value::Null)];
    assert_eq!(foreseen(document(), "page", &writes).matches("321").count(), 1);
}
