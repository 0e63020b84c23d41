//! Making components, turning copies into instances, swapping, overrides on inserts, and slots.

use garzone::{
    CallStatus, Catalog, Change, Description, Document, Edit, ErrorKind, NodeId, NodeRecord, Result,
    Selection, Session, ToolPort,
};
use serde_json::{Value, json};

use crate::host::{Host, assert_malformed, commit_calls};
use crate::pen_schema;
use crate::saved::LIBRARY;

fn pen(children: Value) -> Document {
    let file = json!({"version": "2.17", "children": children});
    Document::parse(&serde_json::to_string_pretty(&file).unwrap()).unwrap()
}

fn native(children: Value) -> Document {
    Document::parse(&json!({"id": "page", "type": "frame", "children": children}).to_string()).unwrap()
}

fn library() -> Document {
    Document::parse(LIBRARY).unwrap()
}

fn set(ids: &[&str], props: Value) -> (&'static str, Value) {
    ("setProp", json!({"nodeIds": ids, "props": props}))
}

fn make(component: &str, copies: &[&str]) -> [(&'static str, Value); 2] {
    [set(&[component], json!({"reusable": true})), set(copies, json!({"component": component}))]
}

/// Commits the calls, checks what is saved and that one undo takes it back, and gives the last answer.
#[track_caller]
fn run(document: &mut Document, calls: &[(&str, Value)]) -> String {
    let before = document.to_text();
    let answer = commit_calls(document, calls);
    let after = document.to_text();
    assert_eq!(Document::parse(&after).unwrap().tree(), document.tree());
    if document.root() == "document" {
        assert_eq!(pen_schema::faults(&after), [""; 0]);
    }
    document.undo();
    assert_eq!(document.to_text(), before);
    document.redo();
    assert_eq!(document.to_text(), after);
    answer
}

/// The object with this id in the file.
fn saved(document: &Document, id: &str) -> Value {
    fn find(json: &Value, id: &str) -> Option<Value> {
        match json {
            Value::Object(_) if json["id"] == id => Some(json.clone()),
            Value::Object(members) => members.values().find_map(|inner| find(inner, id)),
            Value::Array(items) => items.iter().find_map(|inner| find(inner, id)),
            _ => None,
        }
    }
    find(&serde_json::from_str(&document.to_text()).unwrap(), id).unwrap()
}

fn texts(document: &Document, id: &str) -> Vec<String> {
    document.subtree(id).unwrap().walk().filter_map(|node| Some(node.props.text("text")?.into())).collect()
}

fn row(id: &str, label: &str) -> Value {
    json!({"type": "frame", "id": id, "name": "Row", "gap": 7, "children": [
        {"type": "path", "id": format!("{id}-mark"), "geometry": "M0 0L9 9", "width": 9, "height": 9, "fill": "#123456"},
        {"type": "text", "id": format!("{id}-label"), "name": "Label", "content": label, "fill": "#123456"},
    ]})
}

fn list(rows: &[Value]) -> Value {
    json!([{"type": "frame", "id": "list", "layout": "vertical", "children": rows}])
}

fn native_row(id: &str, label: Value) -> Value {
    json!({"id": id, "type": "frame", "props": {"name": "Row", "display": "flex"}, "children": [
        {"id": format!("{id}-icon"), "type": "icon", "props": {"icon": "star"}},
        {"id": format!("{id}-label"), "type": "text", "props": label},
    ]})
}

/// A host that has no draft, and says nothing of what it can do beyond `reusable`.
struct Plain(Document);

impl ToolPort for Plain {
    fn get_selection(&mut self) -> Result<Selection> {
        self.0.get_selection()
    }
    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        self.0.read_nodes(ids)
    }
    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        self.0.list_tokens()
    }
    fn commit(&mut self, change: &Change) -> Result<()> {
        self.0.commit(change)
    }
    fn describe(&mut self) -> Result<Description> {
        Ok(Description {
            components: self.0.describe()?.components,
            reusable: true,
            ..Description::default()
        })
    }
}

#[test]
fn a_component_is_made_used_by_name_and_unmade() {
    let native = native(json!([{"id": "list", "type": "frame", "children": [native_row("a", json!({}))]}]));
    for mut document in [pen(list(&[row("a", "One")])), native] {
        let before = document.to_text();
        let instance = json!({"parentId": "list", "type": "instance", "props": {"component": "row"}});
        run(&mut document, &[set(&["a"], json!({"reusable": true})), ("insertNode", instance)]);
        assert_eq!(saved(&document, "a")["reusable"], true);
        let instance = document.node("list").unwrap().children[1].clone();
        assert_eq!(document.node(&instance).unwrap().props.get("reusable"), None);
        let (tool, unmake) = set(&["a"], json!({"reusable": false}));
        assert_malformed(&mut document, tool, &unmake, "1 instance(s)");
        let part = set(&[&format!("{instance}/a-label")], json!({"reusable": true}));
        assert_malformed(&mut document, part.0, part.1, "inside an instance");
        run(&mut document, &[("removeNodes", json!({"nodeIds": [instance]})), (tool, unmake)]);
        assert_eq!(document.to_text(), before);
    }
}

#[test]
fn a_host_gets_reusable_only_if_it_says_so() {
    let (mut host, (tool, arguments)) = (Host::sample(), set(&["card"], json!({"reusable": true})));
    assert_malformed(&mut host, tool, &arguments, "has no reusable");
    host.description.props = Some(vec!["reusable".into()]);
    host.call(tool, arguments);
    assert_eq!(host.props("card")["reusable"], true);
}

#[test]
fn the_differences_of_a_copy_become_overrides_even_where_no_prop_shows_them() {
    let (mut other, mut short) = (row("b", "Two"), row("c", "One"));
    other["children"][0]["geometry"] = "M9 0L0 9".into();
    other["children"][1]["fill"] = "#654321".into();
    other["children"][1]["x"] = 16.into();
    other.as_object_mut().unwrap().remove("gap");
    short["children"].as_array_mut().unwrap().remove(0);
    let mut document = pen(list(&[row("a", "One"), other, short]));
    let answer = run(&mut document, &make("a", &["a", "b", "c"]));
    assert!(
        answer.starts_with("Done. 2 copies became instances") && answer.contains("\"b/a-mark\""),
        "{answer}"
    );
    let parts = json!({"a-mark": {"geometry": "M9 0L0 9"}, "a-label": {"content": "Two", "fill": "#654321"}});
    assert_eq!(
        saved(&document, "b"),
        json!({"type": "ref", "id": "b", "ref": "a", "gap": 0, "descendants": parts})
    );
    assert_eq!(saved(&document, "c")["descendants"], json!({"a-mark": {"enabled": false}}));
    assert_eq!(document.node("list").unwrap().children, ["a", "b", "c"]);
}

#[test]
fn an_override_in_garzones_format_takes_a_prop_away() {
    let rows =
        [native_row("a", json!({"text": "One", "color": "red"})), native_row("b", json!({"text": "Two"}))];
    let mut document = native(json!(rows));
    run(&mut document, &make("a", &["b"]));
    assert_eq!(saved(&document, "b")["overrides"], json!({"a-label": {"text": "Two", "color": null}}));
    assert_eq!(json!(document.node("b/a-label").unwrap().props), json!({"text": "Two"}));
}

#[test]
fn each_copy_that_cannot_be_an_instance_is_named_with_its_reason() {
    let [mut model, mut longer, mut other, mut fine] = ["a", "b", "c", "d"].map(|id| row(id, "One"));
    for row in [&mut model, &mut longer, &mut other, &mut fine] {
        row["children"][1]["lineHeight"] = 1.5.into();
    }
    model["reusable"] = true.into();
    longer["children"].as_array_mut().unwrap().insert(0, json!({"type": "ellipse", "id": "dot"}));
    other["children"][0] = json!({"type": "text", "id": "word"});
    let mut document = pen(list(&[model, longer, other, fine, row("e", "One")]));
    let (tool, arguments) = set(&["b", "c", "d", "e"], json!({"component": "a"}));
    for reason in
        ["a has no layer for dot", "word is of type text, but a-mark is", "e-label does not set lineHeight"]
    {
        assert_malformed(&mut document, tool, &arguments, reason);
    }
}

#[test]
fn a_copy_hands_on_its_slot_content_and_its_other_nested_instances() {
    let text = |id, content| json!({"type": "text", "id": id, "content": content, "fill": "$text-main", "fontFamily": "Inter"});
    let copy = json!({"type": "frame", "id": "copy", "children": [
        text("head", "Mine"),
        {"type": "frame", "id": "middle", "children": [text("one", "One"), text("two", "Two")]},
        {"type": "frame", "id": "end", "children": [{"type": "ref", "id": "go", "ref": "button"}]},
    ]});
    let mut file: Value = serde_json::from_str(LIBRARY).unwrap();
    file["children"].as_array_mut().unwrap().push(copy);
    let mut document = Document::parse(&file.to_string()).unwrap();
    run(&mut document, &[set(&["copy"], json!({"component": "Card"}))]);
    assert_eq!(texts(&document, "copy"), ["Mine", "One", "Two", "Button"]);
    assert_eq!(document.node("copy/body").unwrap().children, ["one", "two"]);
    assert_eq!(document.node("copy/foot").unwrap().children, ["go"]);
}

#[test]
fn outer_instances_keep_their_overrides_of_a_copy() {
    let mut outer = list(&[row("a", "One"), row("b", "Two")]);
    outer[0]["reusable"] = true.into();
    let shown =
        json!({"type": "ref", "id": "shown", "ref": "list", "descendants": {"b-label": {"content": "Mine"}}});
    let mut document = pen(json!([outer[0], shown]));
    run(&mut document, &make("a", &["b"]));
    assert_eq!(saved(&document, "shown")["descendants"], json!({"b/a-label": {"content": "Mine"}}));
}

#[test]
fn a_copy_reaches_a_host_as_a_remove_an_insert_and_its_overrides() {
    let rows =
        [native_row("a", json!({"text": "One"})), native_row("b", json!({"text": "Two", "color": "red"}))];
    let mut session = Session::open(Plain(native(json!(rows)))).unwrap();
    for (tool, arguments) in make("a", &["b"]) {
        assert_eq!(session.call(tool, &arguments.to_string()).unwrap().status, CallStatus::Ok);
    }
    let rows = r#"{"nodeIds": ["a", "b"]}"#;
    let read = session.call("readSubtree", rows).unwrap().content;
    let instance = json!({"id": "b", "type": "instance", "props": {"component": "a"}, "children": []});
    assert_eq!(
        json!(session.commit("Make").unwrap().edits),
        json!([
            {"op": "set", "id": "a", "key": "reusable", "value": true, "was": null},
            {"op": "remove", "id": "b"},
            {"op": "insert", "parent": "page", "index": 1, "node": instance},
            {"op": "set", "id": "b/a-label", "key": "color", "value": "red", "was": null},
            {"op": "set", "id": "b/a-label", "key": "text", "value": "Two", "was": "One"},
        ])
    );
    assert_eq!(session.call("readSubtree", rows).unwrap().content, read);
    let (tool, change) = set(&["a-label"], json!({"text": "Uno"}));
    assert_eq!(
        session.call(tool, &change.to_string()).unwrap().content,
        "Done. 1 instance of \"a\" follows."
    );
}

#[test]
fn a_copy_that_the_user_edits_meanwhile_is_a_conflict() {
    for edited in ["a-label", "b-label"] {
        let mut session = Session::open(pen(list(&[row("a", "One"), row("b", "Two")]))).unwrap();
        make("a", &["b"]).iter().for_each(|(tool, call)| drop(session.call(tool, &call.to_string())));
        let edit = Edit::Set { id: edited.into(), key: "text".into(), value: Some("New".into()), was: None };
        session.port_mut().commit(&Change { edits: vec![edit], ..Change::default() }).unwrap();
        assert_eq!(session.commit("Make").unwrap_err().kind(), ErrorKind::Conflict);
    }
}

#[cfg(feature = "layout")]
#[test]
fn a_copy_keeps_its_old_problems_as_old() {
    let mut faint = row("b", "Two");
    faint["children"][1]["fill"] = "#EEEEEE".into();
    let mut rows = list(&[row("a", "One"), faint]);
    rows[0]["fill"] = "#FFFFFF".into();
    let mut document = pen(rows);
    assert!(!run(&mut document, &make("a", &["b"])).contains("problem"));
    assert_eq!(document.problems().unwrap().problems[0].node_id, "b/a-label");
}

fn buttons(label: Value) -> Document {
    let button =
        |id: &str, children| json!({"id": id, "type": "frame", "reusable": true, "children": children});
    let text = |id: &str, name| json!({"id": id, "type": "text", "props": {"name": name, "text": name}});
    native(json!([
        button("solid", json!([text("s1", "Label"), text("s2", "Count")])),
        button("ghost", json!([{"id": "g0", "type": "frame", "children": [text("g1", "label")]}])),
        {"id": "go", "type": "instance", "props": {"component": "solid"}, "overrides": {"s1": label, "s2": {"text": "3"}}},
    ]))
}

#[test]
fn overrides_follow_layer_names_and_lost_ones_are_listed() {
    let label = json!({"text": "Send", "color": "red"});
    let (mut document, mut host) = (buttons(label.clone()), Plain(buttons(label.clone())));
    let swap = [set(&["go"], json!({"component": "ghost"}))];
    for answer in [run(&mut document, &swap), commit_calls(&mut host, &swap)] {
        assert!(answer.contains("no layer for them: text=\"3\" on \"Count\" of \"go\"."), "{answer}");
    }
    assert_eq!(
        [&document, &host.0].map(|it| saved(it, "go")["overrides"]["g1"].take()),
        [label.clone(), label]
    );
}

#[test]
fn a_nested_instance_is_swapped_with_what_each_level_overrides() {
    let mut document = library();
    let calls = [
        set(&["filled/action"], json!({"component": "button", "name": "Mine"})),
        set(&["plain/action"], json!({"component": "button"})),
        set(&["plain/action"], json!({"opacity": 0.5})),
    ];
    run(&mut document, &calls);
    let [filled, plain] = ["filled", "plain"].map(|id| saved(&document, id)["descendants"]["action"].take());
    assert_eq!(filled["descendants"], json!({"label": {"content": "More"}, "glyph": {"enabled": false}}));
    assert_eq!(plain["descendants"], json!({"label": {"content": "Open"}}));
    assert_eq!(json!([filled["ref"], filled["name"], plain["opacity"]]), json!(["button", "Mine", 0.5]));
    assert_eq!(saved(&document, "action")["ref"], "outline");
}

#[test]
fn the_overrides_of_a_swapped_nested_instance_go_with_its_part() {
    let mut document = library();
    run(&mut document, &[set(&["offer/action"], json!({"component": "button"}))]);
    let label = format!("deal/{}/label", document.node("offer/foot").unwrap().children[0]);
    run(
        &mut document,
        &[set(&[&label], json!({"text": "Mine"})), ("removeNodes", json!({"nodeIds": ["action"]}))],
    );
    assert_eq!(saved(&document, "deal")["descendants"], json!({"price": {"content": "19"}}));
}

#[test]
fn a_swapped_nested_instance_keeps_no_override_that_its_filled_slot_hides() {
    let mut document = library();
    let panel = json!({"type": "instance", "props": {"component": "card"}, "overrides": {"hint": {"text": "Inner"}}, "as": "inner"});
    let shell = json!({"type": "frame", "props": {"reusable": true}, "children": [panel], "as": "shell"});
    let outer = json!({"parentId": "day", "type": "instance", "props": {"component": "@shell"}});
    run(
        &mut document,
        &[("insertSubtree", json!({"parentId": "day", "subtree": shell})), ("insertNode", outer)],
    );
    let outer = document.subtree("day").unwrap().children.pop().unwrap();
    let nested = &outer.children[0].id;
    let empty = ("removeNodes", json!({"nodeIds": [format!("{nested}/hint")]}));
    run(&mut document, &[empty, set(&[nested], json!({"component": "offer"}))]);
    let swapped = saved(&document, &document.node(&outer.id).unwrap().children[0]);
    assert_eq!(swapped["descendants"], json!({"body": {"children": []}}));
}

#[test]
fn a_swap_inside_a_component_keeps_the_overrides_of_its_instances() {
    let mut document = buttons(json!({}));
    run(
        &mut document,
        &[("wrapNodes", json!({"nodeIds": ["go"], "props": {"name": "Bar", "reusable": true}}))],
    );
    let props = json!({"component": "Bar"});
    let bar = json!({"parentId": "page", "type": "instance", "props": props, "overrides": {"Label": {"text": "Mine"}}});
    run(&mut document, &[("insertNode", bar), set(&["go"], json!({"component": "ghost"}))]);
    let shown = document.tree().children.pop().unwrap().id;
    assert_eq!(texts(&document, &shown), ["Mine"]);
    let answer = run(&mut document, &[set(&[&format!("{shown}/go")], json!({"component": "solid"}))]);
    assert!(answer.contains("/go\" is now "), "{answer}");
    assert_eq!(texts(&document, &shown), ["Mine", "Count"]);
}

/// The buttons, with `go` inside the component `bar`, whose instance `top` overrides both of its layers.
fn bar() -> Document {
    let mut file: Value = serde_json::from_str(&buttons(json!({})).to_text()).unwrap();
    let go = json!({"id": "go", "type": "instance", "props": {"component": "solid"}});
    let overrides = json!({"go/s1": {"text": "Mine"}, "go/s2": {"text": "7"}});
    file["children"][2] = json!({"id": "bar", "type": "frame", "reusable": true, "children": [go]});
    let top = json!({"id": "top", "type": "instance", "props": {"component": "bar"}, "overrides": overrides});
    file["children"].as_array_mut().unwrap().push(top);
    Document::parse(&file.to_string()).unwrap()
}

#[test]
fn the_overrides_of_outer_instances_are_carried_or_listed() {
    let (mut document, mut host) = (bar(), Plain(bar()));
    let swap = [set(&["go"], json!({"component": "ghost"}))];
    for answer in [run(&mut document, &swap), commit_calls(&mut host, &swap)] {
        assert!(answer.contains("for them: text=\"7\" on \"Count\" of \"top/go\"."), "{answer}");
    }
    assert_eq!(texts(&document, "top"), ["Mine"]);
    let read = commit_calls(&mut Plain(bar()), &[swap[0].clone(), ("readSubtree", json!({"nodeId": "top"}))]);
    assert!(read.contains("text=\"Mine\""), "{read}");
}

#[test]
fn a_swap_is_a_conflict_if_it_would_lose_what_it_did_not_list() {
    for (id, key, is_conflict) in
        [("go/s2", "text", true), ("top/go/s2", "text", true), ("g1", "name", true), ("g1", "text", false)]
    {
        let mut session = Session::open(bar()).unwrap();
        let (tool, swap) = set(&["go"], json!({"component": "ghost"}));
        assert_eq!(session.call(tool, &swap.to_string()).unwrap().status, CallStatus::Ok);
        let edit = Edit::Set { id: id.into(), key: key.into(), value: Some("New".into()), was: None };
        session.port_mut().commit(&Change { edits: vec![edit], ..Change::default() }).unwrap();
        let failure = session.commit("Swap").err().map(|error| error.kind());
        assert_eq!(failure, is_conflict.then_some(ErrorKind::Conflict), "{id} {key}");
    }
}

#[test]
fn a_swap_from_a_missing_component_says_that_overrides_are_lost() {
    let orphan =
        json!({"type": "ref", "id": "b", "ref": "gone", "descendants": {"label": {"content": "Mine"}}});
    let mut document = pen(list(&[row("a", "One"), orphan]));
    let answer = run(&mut document, &make("a", &["b"]));
    assert!(answer.contains("\"gone\" is missing, so any overrides"), "{answer}");
}

#[test]
fn the_ids_of_parts_outlast_swaps() {
    let mut document = buttons(json!({}));
    let swap = set(&["go"], json!({"component": "ghost"}));
    run(&mut document, &[swap, set(&["go/s1"], json!({"text": "Late"}))]);
    assert_eq!(texts(&document, "go"), ["Late"]);

    let mut document = bar();
    let overrides = json!({"top/go": {"component": "ghost"}, "Label": {"text": "Copy"}});
    run(&mut document, &[("duplicateNode", json!({"nodeId": "top", "overrides": overrides}))]);
    assert_eq!(texts(&document, &document.tree().children.pop().unwrap().id), ["Copy"]);
}

#[test]
fn a_component_goes_by_the_name_that_it_has_now_unless_another_has_it_too() {
    let add =
        |name| ("insertNode", json!({"parentId": "day", "type": "instance", "props": {"component": name}}));
    let twin = ("duplicateNode", json!({"nodeId": "button", "overrides": {"Button": {"reusable": true}}}));
    let mut session = Session::open(library()).unwrap();
    let mut call = |(tool, arguments): (&str, Value)| session.call(tool, &arguments.to_string()).unwrap();
    assert!(call(add("Outline button")).content.contains("one of: \"button\" (\"Button\"), \"outline\" ("));
    assert!(call(add("Big card")).content.contains("one of: \"card\" (\"Card\"), "));
    assert_eq!(call(twin).status, CallStatus::Ok);
    assert!(call(add("Button")).content.contains("Several components are named \"Button\""));
    call(set(&["button"], json!({"name": "Solid"})));
    assert_eq!([add("Button"), add("solid")].map(|add| call(add).status), [CallStatus::Ok; 2]);
}

#[cfg(feature = "layout")]
#[test]
fn a_free_instance_of_a_component_that_fills_gets_its_size() {
    let mut model = row("a", "One");
    (model["width"], model["reusable"]) = ("fill_container".into(), true.into());
    let [mut column, mut other] = [list(&[model])[0].take(), row("b", "Two")];
    (column["width"], other["reusable"]) = (240.into(), true.into());
    let free = json!({"type": "frame", "id": "free", "layout": "none", "x": 400, "width": 300, "height": 300,
                      "children": [{"type": "ref", "id": "old", "ref": "b"}]});
    let mut document = pen(json!([column, other, free]));
    let add =
        |parent| ("insertNode", json!({"parentId": parent, "type": "instance", "props": {"component": "a"}}));
    run(&mut document, &[add("free"), add("list"), set(&["old"], json!({"component": "a"}))]);
    let width = |parent, at: usize| saved(&document, parent)["children"][at]["width"].take();
    assert_eq!([width("free", 0), width("free", 1), width("list", 1)], [json!(240), json!(240), Value::Null]);
}

/// A cell that is a slot itself, and a panel with two.
fn containers() -> Document {
    let slot = |id, name| json!({"type": "frame", "id": id, "name": name, "slot": []});
    let hint = json!({"type": "text", "id": "hint", "content": "Empty"});
    pen(json!([
        {"type": "frame", "id": "cell", "reusable": true, "slot": [], "children": [hint]},
        {"type": "frame", "id": "panel", "reusable": true, "children": [slot("s1", "Head"), slot("s2", "Foot")]},
        {"type": "frame", "id": "page"},
    ]))
}

#[test]
fn the_children_of_a_new_instance_fill_its_one_slot() {
    let holding = |component, children| json!({"type": "instance", "props": {"component": component}, "children": children});
    let text = |text| json!({"type": "text", "props": {"text": text}});
    let insert = |parent, subtree| json!({"parentId": parent, "subtree": subtree});
    let mut document = containers();
    let row = holding("cell", json!([holding("cell", json!([text("A"), text("B")])), text("C")]));
    run(&mut document, &[("insertSubtree", insert("page", row))]);
    assert_eq!(texts(&document, "page"), ["A", "B", "C"]);
    let panel = insert("page", holding("panel", json!([text("A")])));
    assert_malformed(&mut document, "insertSubtree", panel, "has the slots \"Head\", \"Foot\".");

    let mut document = library();
    run(&mut document, &[("insertSubtree", insert("night", holding("card", json!([text("A")]))))]);
    let card = document.node("night").unwrap().children.pop().unwrap();
    assert_eq!(texts(&document, &card), ["Title", "A", "More"]);
    let button = insert("day", holding("button", json!([text("A")])));
    assert_malformed(&mut document, "insertSubtree", button, "has no slot");
    let raw = json!([{"type": "text", "props": {"text": "A", "color": "#FF0001"}}]);
    let result = Session::open(document)
        .unwrap()
        .call("insertSubtree", &insert("day", holding("card", raw)).to_string());
    assert_eq!(result.unwrap().status, CallStatus::Refused);
}

#[test]
fn an_instance_is_swapped_together_with_one_in_its_slot() {
    let mut document = library();
    run(&mut document, &[("wrapNodes", json!({"nodeIds": ["buy"]}))]);
    run(&mut document, &[set(&["filled", "buy"], json!({"component": "offer"}))]);
    assert_eq!(["filled", "buy"].map(|id| saved(&document, id)["ref"].take()), ["offer", "offer"]);
}

#[test]
fn a_part_that_is_gone_is_not_suggested() {
    let mut session = Session::open(buttons(json!({}))).unwrap();
    for (tool, arguments) in [("readSubtree", json!({})), ("removeNodes", json!({"nodeIds": ["go"]}))] {
        session.call(tool, &arguments.to_string()).unwrap();
    }
    let answer = session.call("readSubtree", r#"{"nodeId": "go"}"#).unwrap().content;
    assert!(answer.contains("no node") && !answer.contains("go/"), "{answer}");
}

#[test]
fn a_swapped_nested_instance_is_arranged_like_the_part_that_it_replaces() {
    let design = |mark: Value| {
        let part = json!({"id": "part", "type": "instance", "props": {"component": "solid"}});
        let mut file: Value = serde_json::from_str(&buttons(json!({})).to_text()).unwrap();
        file["children"][2] = json!({"id": "bar", "type": "frame", "reusable": true, "children": [
            {"id": "end", "type": "frame", "slot": mark, "children": [part]},
        ]});
        let top = json!({"id": "top", "type": "instance", "props": {"component": "bar"}});
        file["children"].as_array_mut().unwrap().push(top);
        let mut document = Document::parse(&file.to_string()).unwrap();
        run(&mut document, &[set(&["top/part"], json!({"component": "ghost"}))]);
        (document.node("top/end").unwrap().children.remove(0), document)
    };
    let calls = |id: &str| {
        [
            ("duplicateNode", json!({"nodeId": id})),
            ("wrapNodes", json!({"nodeIds": [id]})),
            ("moveNodes", json!({"nodeIds": [id], "parentId": "top/end"})),
        ]
    };
    for (at, count) in [2, 1, 1].into_iter().enumerate() {
        let (id, mut document) = design(true.into());
        run(&mut document, &calls(&id)[at..=at]);
        assert_eq!(texts(&document, "top"), vec!["label"; count]);
        let (id, mut document) = design(false.into());
        let (tool, arguments) = &calls(&id)[at];
        assert_malformed(&mut document, tool, arguments, "shows of its component");
    }
}

#[test]
fn the_values_of_an_instance_are_guarded_under_the_theme_of_its_new_component() {
    let values = json!([{"value": 5}, {"value": 7, "theme": {"Size": "Wide"}}]);
    let file = json!({"version": "2.17", "themes": {"Size": ["Tight", "Wide"]},
        "variables": {"space-m": {"type": "number", "value": values}}, "children": [
        {"type": "frame", "id": "wide", "reusable": true, "slot": [], "theme": {"Size": "Wide"}},
        {"type": "frame", "id": "tight", "reusable": true},
        {"type": "frame", "id": "page", "children": [{"type": "ref", "id": "old", "ref": "tight"}]},
    ]});
    for (gap, status) in [(5, CallStatus::Refused), (7, CallStatus::Ok)] {
        let (props, child) =
            (json!({"component": "wide", "gap": gap}), json!({"type": "frame", "props": {"gap": gap}}));
        let filled = json!({"type": "instance", "props": {"component": "wide"}, "children": [child]});
        for (tool, arguments) in [
            ("insertNode", json!({"parentId": "page", "type": "instance", "props": props})),
            ("insertSubtree", json!({"parentId": "page", "subtree": filled})),
            set(&["old"], props),
        ] {
            let mut session = Session::open(Document::parse(&file.to_string()).unwrap()).unwrap();
            assert_eq!(session.call(tool, &arguments.to_string()).unwrap().status, status, "{arguments}");
        }
    }
}

#[test]
fn slots_are_named_and_go_by_their_names() {
    let mut document = containers();
    let panel = json!({"parentId": "page", "type": "instance", "props": {"component": "panel"}, "as": "new"});
    let answer = commit_calls(&mut containers(), &[("insertNode", panel.clone())]);
    assert!(answer.contains("/s1\" (\"Head\"), "), "{answer}");
    let add = |parent: &str| json!({"parentId": parent, "type": "text", "props": {"text": "A"}});
    run(&mut document, &[("insertNode", panel), ("insertNode", add("@new/Foot"))]);
    let panel = document.node("page").unwrap().children.remove(0);
    assert_eq!(texts(&document, &format!("{panel}/s2")), ["A"]);
    assert_malformed(&mut document, "insertNode", add(&panel), "/s2\" (\"Foot\").");
}

#[test]
fn an_insert_takes_overrides_by_id_or_name_and_guards_them() {
    let mut document = library();
    let card =
        |overrides| json!({"type": "instance", "props": {"component": "card"}, "overrides": overrides});
    let insert = |subtree| json!({"parentId": "day", "before": "plain", "subtree": subtree});
    let overrides =
        json!({"title": {"text": "Hi"}, "action/label": {"text": "Go"}, "Outline": {"opacity": 0.5}});
    run(&mut document, &[("insertSubtree", insert(json!({"type": "frame", "children": [card(overrides)]})))]);
    let new = document.subtree("day").unwrap().children[0].children[0].id.clone();
    assert_eq!(
        saved(&document, &new)["descendants"],
        json!({"title": {"content": "Hi"}, "action/label": {"content": "Go"}, "action": {"opacity": 0.5}})
    );
    assert_malformed(&mut document, "insertSubtree", insert(card(json!({"titel": {}}))), "are: \"title\", ");
    let frame = json!({"parentId": "day", "type": "frame", "overrides": {"title": {}}});
    assert_malformed(&mut document, "insertNode", frame, "Only an instance");
    let raw = insert(card(json!({"title": {"color": "#123456"}}))).to_string();
    assert_eq!(
        Session::open(document).unwrap().call("insertSubtree", &raw).unwrap().status,
        CallStatus::Refused
    );
}

#[test]
fn a_name_that_several_layers_have_is_refused() {
    let mut rows = list(&[row("a", "One"), row("b", "Two")]);
    rows[0]["reusable"] = true.into();
    let props = json!({"component": "list"});
    let insert =
        json!({"parentId": "document", "type": "instance", "props": props, "overrides": {"Label": {}}});
    assert_malformed(&mut pen(rows), "insertNode", insert, "\"a-label\" (\"Label\"), \"b-label\"");
}

#[test]
fn what_a_slot_holds_is_arranged_with_the_usual_tools() {
    let mut document = library();
    let calls = [
        ("moveNodes", json!({"nodeIds": ["note"], "parentId": "filled/body", "before": "buy"})),
        ("duplicateNode", json!({"nodeId": "note", "overrides": {"note": {"text": "Again"}}})),
        ("insertNode", json!({"parentId": "filled/body", "type": "text", "props": {"text": "Last"}})),
        ("wrapNodes", json!({"nodeIds": ["buy"]})),
        ("moveNodes", json!({"nodeIds": ["legal"], "parentId": "filled/body"})),
    ];
    run(&mut document, &calls);
    assert_eq!(texts(&document, "filled/body"), ["Today", "Again", "Buy", "Last", "Terms"]);
}

#[test]
fn a_slot_keeps_what_it_showed_until_that_is_removed() {
    let mut document = library();
    let add = |parent, before| json!({"parentId": parent, "before": before, "type": "text", "props": {"text": "New"}});
    let answer = run(&mut document, &[("insertNode", add("deal/offer/body", Some("deal/price")))]);
    assert!(answer.contains("\"deal/price\" is "), "{answer}");
    assert_eq!(texts(&document, "deal/offer/body"), ["New", "19"]);
    let remove = ("removeNodes", json!({"nodeIds": ["plain/hint"]}));
    run(&mut document, &[("insertNode", add("plain/body", None)), remove]);
    assert_eq!(texts(&document, "plain/body"), ["New"]);
    run(&mut document, &[("removeNodes", json!({"nodeIds": ["swapped/hint"]}))]);
    assert_eq!(saved(&document, "swapped")["descendants"]["body"], json!({"children": []}));
    assert_eq!([texts(&document, "body"), texts(&document, "offer/body")], [["Empty"], ["9"]]);
    assert_malformed(&mut document, "insertNode", add("plain/foot", None), "only setProp");
    let read = commit_calls(&mut document, &[("readSubtree", json!({"nodeId": "plain"}))]);
    assert_eq!(read.matches("(slot)").count(), 1, "{read}");
}

#[test]
fn a_component_may_lie_in_a_slot_of_its_own_instance() {
    let mut document = library();
    run(&mut document, &[("moveNodes", json!({"nodeIds": ["card"], "parentId": "filled/body"}))]);
    assert_eq!(document.node("card").unwrap().parent.unwrap(), "filled/body");
}

#[test]
fn garzones_format_has_slots_and_a_host_only_if_it_says_so() {
    let panel = json!({"id": "panel", "type": "frame", "children": [{"id": "body", "type": "frame"}]});
    let file = json!([panel, {"id": "one", "type": "instance", "props": {"component": "panel"}}]);
    let add = [("insertNode", json!({"parentId": "one/body", "type": "text", "props": {"text": "New"}}))];
    let mut host = Plain(native(file));
    assert_malformed(&mut host, add[0].0, &add[0].1, "only setProp");
    run(&mut host.0, &add);
    commit_calls(&mut host, &add);
    assert_eq!(saved(&host.0, "one")["overrides"]["body"]["children"][1]["props"]["text"], "New");
    assert_eq!(Document::from_node(host.0.tree()).unwrap().tree(), host.0.tree());
}

#[test]
fn a_duplicate_of_a_component_is_an_instance_unless_it_is_to_be_one_too() {
    let mut document = library();
    let duplicate =
        |overrides| ("duplicateNode", json!({"nodeId": "button", "overrides": overrides, "as": "it"}));
    run(
        &mut document,
        &[duplicate(json!({"label": {"text": "Go"}})), set(&["@it/glyph"], json!({"opacity": 0}))],
    );
    let copy = saved(&document, &document.tree().children[1].id);
    assert_eq!(copy["descendants"], json!({"label": {"content": "Go"}, "glyph": {"opacity": 0}}));
    assert_eq!(json!([copy["ref"], copy["reusable"]]), json!(["button", null]));
    let into_layout = ("duplicateNode", json!({"nodeId": "card", "parentId": "day"}));
    assert!(!run(&mut document, &[into_layout]).contains("no-effect"));
    for reusable in [true, false] {
        run(&mut document, &[duplicate(json!({"button": {"reusable": reusable}}))]);
        let copy = saved(&document, &document.tree().children[1].id);
        assert_eq!((&copy["type"], copy["reusable"] == true), (&json!("frame"), reusable));
    }
}

#[test]
fn a_change_to_a_component_says_how_many_instances_follow() {
    let answer = |call| commit_calls(&mut library(), &[call]).lines().next().unwrap().to_owned();
    // The variant and its instance count too.
    assert_eq!(answer(set(&["title"], json!({"text": "Head"}))), "Done. 5 instances of \"card\" follow.");
    assert_eq!(
        answer(("removeNodes", json!({"nodeIds": ["hint"]}))),
        "Done. 5 instances of \"card\" follow."
    );
    assert_eq!(answer(set(&["offer"], json!({"opacity": 0.9}))), "Done. 1 instance of \"offer\" follows.");
    assert_eq!(answer(set(&["card"], json!({"top": -500}))), "Done.");
    assert_eq!(answer(set(&["plain/title"], json!({"text": "Head"}))), "Done.");
}
