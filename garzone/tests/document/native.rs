//! Garzone's own format, and what does not depend on the format.

use garzone::document::Format;
use garzone::tree::MAX_DEPTH;

use super::*;

fn page() -> Document {
    Document::from_node(node(json!({"id": "page", "type": "frame", "children": [
        {"id": "chip", "type": "frame", "props": {"name": "Chip", "gap": 4},
         "children": [{"id": "label", "type": "text", "props": {"name": "Text", "text": "Chip"}}]},
        {"id": "tag", "type": "instance", "props": {"component": "chip"}},
        {"id": "note", "type": "text", "props": {"name": "Text"}},
    ]})))
    .unwrap()
}

#[test]
fn a_document_can_go_to_another_thread() {
    let document = page();
    assert_eq!(std::thread::spawn(move || document.format()).join().unwrap(), Format::Garzone);
}

#[test]
fn a_tree_becomes_an_indented_file_with_a_version() {
    let document =
        Document::from_node(node(json!({"id": "a", "type": "text", "props": {"left": 1}}))).unwrap();
    assert_eq!(
        document.to_text(),
        "{\n  \"version\": 1,\n  \"id\": \"a\",\n  \"type\": \"text\",\n  \"props\": {\n    \"left\": 1\n  }\n}\n"
    );
}

#[test]
fn an_override_is_saved_on_its_instance_and_survives_a_tree() {
    let mut document = page();
    commit(&mut document, [set("tag/label", "text", "New")]);
    assert_eq!(saved(&document, "/children/1/overrides"), json!({"label": {"text": "New"}}));
    assert_eq!(document.node("tag/label").unwrap().inherited, ["name"]);
    assert_eq!(Document::from_node(document.tree()).unwrap().tree(), document.tree());
    assert!(refusal(&mut document, remove("chip")).contains("is a component"));
}

#[test]
fn a_commit_with_one_bad_edit_changes_nothing() {
    let mut document = page();
    let (text, tree) = (document.to_text(), document.tree());
    for bad in [
        set("gone", "gap", 1),
        set("chip", "gap", f64::NAN),
        remove("page"),
        remove("note"),
        move_to("chip", "label", 0),
        move_to("chip", "page", 9),
        insert("page", 9, json!({"id": "x", "type": "text"})),
        insert("page", 0, json!({"id": "chip", "type": "text"})),
        insert("page", 0, json!({"id": "a/b", "type": "text"})),
        insert("page", 0, json!({"id": "x", "type": "frame", "children": [{"id": "x", "type": "text"}]})),
        insert("page", 0, json!({"id": "x", "type": "text", "copyOf": "gone"})),
        insert("page", 0, json!({"id": "x", "type": "instance"})),
    ] {
        let error = document.commit(&change([set("chip", "gap", 8), remove("note"), bad])).unwrap_err();
        assert!(error.message().starts_with("edit 3"), "{error}");
        assert_eq!(
            (document.to_text(), document.tree(), document.undo_label()),
            (text.clone(), tree.clone(), None)
        );
    }
}

#[test]
fn a_new_commit_ends_redo() {
    let mut document = page();
    commit(&mut document, [remove("note")]);
    assert!(document.is_modified());
    assert_eq!(
        (document.undo().as_deref(), document.undo(), document.redo_label()),
        (Some("Edit"), None, Some("Edit"))
    );
    assert!(!document.is_modified());
    commit(&mut document, [set("note", "text", "Back")]);
    assert_eq!(document.redo(), None);
}

#[test]
fn both_sides_of_a_change_are_found_whether_or_not_it_is_committed() {
    let mut document = page();
    let wider = change([set("chip", "gap", 8)]);
    let gaps = |document: &Document| {
        let (before, after) = document.around(&wider).unwrap();
        [before, after].map(|side| prop(&side, "chip", "gap").unwrap())
    };
    assert_eq!(gaps(&document), ["4", "8"]);
    document.commit(&wider).unwrap();
    commit(&mut document, [set("chip", "gap", 12)]);
    assert_eq!(gaps(&document), ["4", "8"]);
}

#[test]
fn nodes_are_found_by_id_or_by_name() {
    let mut document = page();
    assert_eq!(
        [document.resolve("tag/label").unwrap(), document.resolve("CHIP").unwrap()],
        ["tag/label", "chip"]
    );
    assert!(document.resolve("Text").unwrap_err().message().ends_with("label, note"));
    assert!(document.resolve("Nothing").is_err() && document.select(["note", "gone"]).is_err());
    document.select(["note", "chip"]).unwrap();
    commit(&mut document, [remove("note")]);
    assert_eq!(document.get_selection().unwrap().ids, ["chip"]);
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_place() {
    for (text, cause) in [
        ("", "line 1 column 0"),
        ("[]", "not a design file"),
        (r#"{"name": "a-package", "version": "2.0.0", "type": "module"}"#, "not a design file"),
        ("{\"version\": \"2.8\", \"children\": [\n  1]}", "expected an object at line 2 column 3"),
        (r#"{"version": "2.8", "children": [], "children": []}"#, "given twice"),
        (r#"{"version": "2.8", "children": {}}"#, "must be an array"),
        (r#"{"version": 2, "id": "a", "type": "frame"}"#, "version 2"),
        (r#"{"type": "frame"}"#, "needs an \"id\""),
        (r#"{"id": "a", "type": "frame", "props": {"gap": [1]}}"#, "node a: prop \"gap\""),
        (r#"{"id": "a", "type": "frame", "children": [{"id": "a", "type": "text"}]}"#, "two nodes"),
    ] {
        let error = Document::parse(text).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn depth_is_limited_in_files_and_in_edits() {
    let nested = |levels: usize| {
        let open = (1..=levels).map(|at| format!(r#"{{"id":"n{at}","type":"frame","children":["#));
        open.collect::<String>() + &"]}".repeat(levels)
    };
    assert!(Document::parse(&nested(100_000)).unwrap_err().message().contains("256 deep"));
    let mut document = Document::parse(&nested(MAX_DEPTH)).unwrap();
    assert_eq!(Document::from_node(document.tree()).unwrap().tree(), document.tree());
    assert!(
        refusal(&mut document, insert("n256", 0, json!({"id": "x", "type": "text"}))).contains("256 deep")
    );
    commit(&mut document, [insert("n1", 0, json!({"id": "x", "type": "frame"}))]);
    assert!(refusal(&mut document, move_to("n2", "x", 0)).contains("256 deep"));
}

#[test]
fn a_file_may_hold_its_own_tokens() {
    let file =
        |tokens: Value| Document::parse(&json!({"id": "a", "type": "frame", "tokens": tokens}).to_string());
    let mut document = file(json!({"text": {"ink": {"$type": "color", "$value": "#111"}}})).unwrap();
    assert_eq!(document.list_tokens().unwrap().unwrap().get("text-ink").unwrap().value, "#111");
    assert!(file(json!({})).unwrap().list_tokens().unwrap().is_none());
    assert!(file(json!(7)).unwrap_err().message().starts_with("tokens: "));
}

#[test]
fn the_children_of_a_wide_parent_are_moved_and_removed_in_any_order() {
    let mut ids: Vec<_> = (0..2000).map(|number| format!("n{number}")).collect();
    let children: Vec<_> = ids.iter().map(|id| json!({"id": id, "type": "text"})).collect();
    let text = json!({"id": "page", "type": "frame", "children": children}).to_string();
    let mut document = Document::parse(&text).unwrap();
    fastrand::Rng::with_seed(1).shuffle(&mut ids);
    let (kept, removed) = ids.split_at(1200);
    let moves = kept.iter().enumerate().map(|(index, id)| move_to(id, "page", index));
    commit(&mut document, moves.chain(removed.iter().map(|id| remove(id))));
    assert_eq!(Document::parse(&document.to_text()).unwrap().node("page").unwrap().children, kept);
    document.undo();
    assert!(document.to_text() == text);
}
