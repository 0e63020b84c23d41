//! A response on a document's draft: defaults, overrides, refusals, and the user's edits meanwhile.

use garzone::{CallStatus, Change, Document, Edit, ErrorKind, Session, ToolPort};
use serde_json::{Value, json};

use crate::read_text::rows;
use crate::saved::LIBRARY;

fn open() -> Session<Document> {
    Session::open(Document::parse(LIBRARY).unwrap()).unwrap()
}

#[track_caller]
fn ok(session: &mut Session<Document>, tool: &str, arguments: Value) -> String {
    let result = session.call(tool, &arguments.to_string()).unwrap();
    assert_eq!(result.status, CallStatus::Ok, "{}", result.content);
    result.content
}

#[track_caller]
fn refused(session: &mut Session<Document>, tool: &str, arguments: Value) -> String {
    let result = session.call(tool, &arguments.to_string()).unwrap();
    assert_eq!(result.status, CallStatus::Malformed, "{}", result.content);
    result.content
}

fn set(id: &str, props: Value) -> Value {
    json!({"nodeIds": [id], "props": props})
}

/// The object with this id in the committed file.
fn saved(session: &mut Session<Document>, id: &str) -> Value {
    fn find(json: &Value, id: &str) -> Option<Value> {
        match json {
            Value::Object(members) if json["id"] == id => Some(members.clone().into()),
            Value::Object(members) => members.values().find_map(|inner| find(inner, id)),
            Value::Array(items) => items.iter().find_map(|inner| find(inner, id)),
            _ => None,
        }
    }
    session.commit("Edit").unwrap();
    find(&serde_json::from_str(&session.port().to_text()).unwrap(), id).unwrap()
}

fn user_edits(session: &mut Session<Document>, edit: Value) {
    let edit: Edit = serde_json::from_value(edit).unwrap();
    session.port_mut().commit(&Change { edits: vec![edit], ..Change::default() }).unwrap();
}

#[test]
fn defaults_are_read_at_once_and_copied() {
    let mut session = open();
    let row = json!({"type": "frame", "as": "row", "children": [{"type": "text", "props": {"text": "Sum"}}]});
    ok(&mut session, "insertSubtree", json!({"parentId": "card", "subtree": row}));
    ok(&mut session, "duplicateNode", json!({"nodeId": "@row"}));
    let read = ok(&mut session, "readSubtree", json!({"nodeId": "card", "where": {"text": "Sum"}}));
    let defaults: Vec<_> = rows(&read)
        .iter()
        .map(|row| [&row.props["fontFamily"], &row.props["color"]].map(String::clone))
        .collect();
    assert_eq!(defaults, [["Inter", "$text-main"]; 2], "{read}");
    ok(&mut session, "setProp", set("day", json!({"borderColor": "border-line"})));
    assert!(ok(&mut session, "readSubtree", json!({"nodeId": "day", "depth": 0})).contains("borderWidth=1"));
}

#[test]
fn a_refusal_and_a_dry_run_leave_no_trace() {
    let mut session = open();
    session.check("setProp", &set("legal", json!({"width": 100})).to_string()).unwrap();
    assert!(
        refused(&mut session, "setProp", set("legal", json!({"objectFit": "cover"}))).contains("objectFit")
    );
    assert!(!ok(&mut session, "readSubtree", json!({"nodeId": "legal"})).contains("width"));
    ok(&mut session, "setProp", set("legal", json!({"width": 100})));
    ok(&mut session, "removeNodes", json!({"nodeIds": ["deal"]}));
    refused(&mut session, "setProp", set("day", json!({"color": "text-main"})));
    ok(&mut session, "setProp", set("legal", json!({"height": 40})));
    ok(&mut session, "removeNodes", json!({"nodeIds": ["offer"]}));
    assert_eq!(saved(&mut session, "legal")["textGrowth"], "fixed-width-height");
}

#[test]
fn a_component_may_come_before_its_instances_in_one_removal() {
    let mut session = open();
    assert!(refused(&mut session, "removeNodes", json!({"nodeIds": ["offer"]})).contains("1 instance(s)"));
    ok(&mut session, "removeNodes", json!({"nodeIds": ["offer", "deal"]}));
    assert_eq!(session.commit("Remove").unwrap().edits.len(), 2);
}

#[test]
fn an_alias_reaches_the_parts_of_a_copied_instance() {
    let mut session = open();
    ok(&mut session, "duplicateNode", json!({"nodeId": "day", "as": "copy"}));
    for part in ["plain/title", "buy/label", "note"] {
        ok(&mut session, "setProp", set(&format!("@copy/{part}"), json!({"text": "Kopie"})));
    }
    session.commit("Translate").unwrap();
    let count =
        |tree: garzone::Node| tree.walk().filter(|node| node.props.text("text") == Some("Kopie")).count();
    assert_eq!([count(session.port().tree()), count(session.port().subtree("day").unwrap())], [3, 0]);
}

#[test]
fn an_override_goes_with_its_part() {
    let mut session = open();
    ok(&mut session, "removeNodes", json!({"nodeIds": ["title"]}));
    assert_eq!(saved(&mut session, "plain")["descendants"], json!({"action/label": {"content": "Open"}}));
    assert_eq!(saved(&mut session, "swapped").get("descendants"), None);
    ok(&mut session, "moveNodes", json!({"nodeIds": ["label"], "parentId": "night"}));
    for instance in ["plain", "outline", "action", "buy"] {
        assert_eq!(saved(&mut session, instance).get("descendants"), None, "{instance}");
    }
    while session.port_mut().undo().is_some() {}
    assert_eq!(session.port().to_text(), LIBRARY);
}

#[test]
fn an_instance_keeps_only_the_overrides_that_its_new_component_has_parts_for() {
    let mut session = open();
    ok(&mut session, "setProp", set("buy", json!({"component": "outline"})));
    assert_eq!(saved(&mut session, "buy")["descendants"], json!({"label": {"content": "Buy"}}));
    ok(&mut session, "setProp", set("plain", json!({"component": "button"})));
    assert_eq!(saved(&mut session, "plain").get("descendants"), None);
}

#[test]
fn what_a_slot_holds_is_not_lost_with_the_slot() {
    let mut session = open();
    for (tool, arguments) in [
        ("removeNodes", json!({"nodeIds": ["body"]})),
        ("moveNodes", json!({"nodeIds": ["body"], "parentId": "day"})),
        ("setProp", set("filled", json!({"component": "button"}))),
    ] {
        assert!(refused(&mut session, tool, arguments).contains("holds in a slot"), "{tool}");
    }
    ok(&mut session, "removeNodes", json!({"nodeIds": ["body", "buy", "note", "price"]}));
    assert_eq!(saved(&mut session, "filled")["descendants"].get("body"), None);
}

#[test]
fn a_key_names_no_variant_and_one_that_does_is_still_read() {
    const PART: &str = "swapped/action/outline/label";
    let text = |document: &Document, id| document.node(id).unwrap().props.text("text").unwrap().to_owned();
    let mut session = open();
    assert_eq!(text(session.port(), "plain/action/outline/label"), "Open");
    ok(&mut session, "setProp", set(PART, json!({"text": "Go"})));
    assert_eq!(saved(&mut session, "swapped")["descendants"]["action/label"], json!({"content": "Go"}));
    let long =
        Document::parse(&session.port().to_text().replace("action/label", "action/outline/label")).unwrap();
    assert_eq!(text(&long, PART), "Go");
    assert!(long.stated().any(|stated| stated.id == PART));
}

#[test]
fn a_new_component_can_be_used_at_once() {
    let mut session = open();
    ok(
        &mut session,
        "duplicateNode",
        json!({"nodeId": "button", "overrides": {"button": {"reusable": true}}, "as": "chip"}),
    );
    let instance =
        json!({"parentId": "day", "type": "instance", "props": {"component": "@chip"}, "as": "one"});
    ok(&mut session, "insertNode", instance);
    assert!(ok(&mut session, "readSubtree", json!({"nodeId": "@one"})).contains("text=\"Button\""));
}

#[test]
fn the_users_edits_meanwhile_are_seen_and_kept() {
    let mut session = open();
    ok(&mut session, "setProp", set("legal", json!({"text": "Privacy"})));
    let node = json!({"id": "late", "type": "text", "props": {"text": "Late"}});
    user_edits(&mut session, json!({"op": "insert", "parent": "day", "index": 0, "node": node}));
    ok(&mut session, "setProp", set("late", json!({"text": "Later"})));
    assert!(ok(&mut session, "readSubtree", json!({"nodeId": "legal"})).contains("Privacy"));
    assert_eq!(saved(&mut session, "late")["content"], "Later");
}

#[test]
fn a_write_over_what_the_user_changed_since_it_was_read_is_a_conflict() {
    // The same value too: two callers that each add one to a count must not both succeed.
    for text in ["Theirs", "Mine"] {
        let mut session = open();
        ok(&mut session, "readSubtree", json!({"nodeId": "hint"}));
        user_edits(
            &mut session,
            json!({"op": "set", "id": "hint", "key": "text", "value": "Mine", "was": null}),
        );
        ok(&mut session, "setProp", set("hint", json!({"text": text})));
        assert_eq!(session.commit("Edit").unwrap_err().kind(), ErrorKind::Conflict);
    }
}

#[test]
fn an_edit_that_the_users_edit_makes_impossible_is_a_conflict() {
    let mut session = open();
    ok(&mut session, "removeNodes", json!({"nodeIds": ["deal", "offer"]}));
    let node = json!({"id": "late", "type": "instance", "props": {"component": "offer"}});
    user_edits(&mut session, json!({"op": "insert", "parent": "day", "index": 0, "node": node}));
    assert_eq!(session.commit("Edit").unwrap_err().kind(), ErrorKind::Conflict);
}

#[test]
fn a_search_of_too_many_nodes_is_refused_before_they_are_read() {
    let level = |level: usize| {
        let parts = (0..8).map(
            |at| json!({"type": "ref", "id": format!("r{level}-{at}"), "ref": format!("c{}", level - 1)}),
        );
        json!({"type": "frame", "id": format!("c{level}"), "reusable": true, "children": parts.collect::<Vec<_>>()})
    };
    let leaf = json!({"type": "text", "id": "c0", "reusable": true});
    let components: Vec<_> = [leaf].into_iter().chain((1..8).map(level)).collect();
    let file = json!({"version": "2.17", "children": components});
    let mut session = Session::open(Document::parse(&file.to_string()).unwrap()).unwrap();
    let error = session.call("readSubtree", r#"{"where": {"text": "x"}}"#).unwrap_err();
    assert!(error.message().contains("at most 2000000 nodes"), "{error}");
}

fn open_pen(children: Value) -> Session<Document> {
    let file = json!({"version": "2.17", "children": children});
    Session::open(Document::parse(&file.to_string()).unwrap()).unwrap()
}

#[test]
fn a_stroke_that_changes_its_colour_gains_no_width() {
    let mut session = open_pen(json!([{"type": "frame", "id": "box", "stroke": "#DDDDDD"}]));
    ok(&mut session, "swapToken", json!({"from": "#DDDDDD", "to": "border-default"}));
    assert_eq!(
        saved(&mut session, "box"),
        json!({"type": "frame", "id": "box", "stroke": "$border-default"})
    );
}

#[test]
fn a_text_cannot_spell_a_variable_that_a_later_edit_may_add() {
    let mut session = open_pen(json!([{"type": "text", "id": "title"}]));
    assert!(refused(&mut session, "setProp", set("title", json!({"text": "$text-link"}))).contains("reword"));
    ok(&mut session, "setProp", set("title", json!({"text": "$39.00"})));
}

#[test]
fn a_replacement_stands_in_for_only_the_first_part_of_a_repeated_id() {
    let twin = json!({"type": "text", "id": "t"});
    let mut session = open_pen(json!([
        {"type": "frame", "id": "pair", "reusable": true, "children": [twin, twin]},
        {"type": "ref", "id": "one", "ref": "pair", "descendants": {"t": {"type": "rectangle", "id": "bar"}}},
    ]));
    ok(&mut session, "readSubtree", json!({}));
    assert_eq!(session.port().node("one").unwrap().children, ["bar", "one/t~1"]);
    assert!(refused(&mut session, "setProp", set("one/t~1", json!({"text": "x"}))).contains("repeats"));
}
