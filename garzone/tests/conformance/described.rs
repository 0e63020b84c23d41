//! What a host describes is shown to the model, and is all that the host gets.

use garzone::conformance::check_port;
use garzone::port::records_from_json;
use garzone::{CallStatus, Description, Edit, ErrorKind, Session, SessionOptions, ToolPort};
use serde_json::{Value, json};

use crate::editor::{Editor, Flaw};

fn described() -> Value {
    json!({
        "types": {
            "frame": {"props": ["name", "width", "left", "gap", "backgroundColor", "glow", "bleed", "display"]},
            "text": {"props": ["name", "width", "text", "color", "fontSize", "fontWeight", "fontFamily"]},
            "star": {"props": ["name", "width", "points", "blendMode", "locked"]},
            "path": {"props": ["name", "width"], "insert": false},
            "instance": {},
        },
        "props": {
            "width": {"words": ["hug"], "max": 500}, "display": {"words": ["flex"]},
            "glow": {"roles": "border"}, "bleed": {"roles": "spacing"}, "locked": {"kind": "flag"},
            "points": {"kind": "integer", "min": 3}, "blendMode": {"words": ["normal", "colorBurn"]},
        },
        "components": [{"id": "card"}, {"id": "tag"}], "pages": [{"id": "page"}, {"id": "kit", "name": "Kit"}],
        "reusable": true, "slots": true, "tokenEdits": true,
    })
}

fn editor_with(described: Value) -> Editor {
    let page = json!({"id": "page", "type": "page", "children": [
        {"id": "box", "type": "frame", "props": {"gap": "8px"}, "children": [
            {"id": "title", "type": "text"}, {"id": "star", "type": "star"}, {"id": "path", "type": "path"}]},
        {"id": "use", "type": "instance", "props": {"component": "card"}}]});
    let kit = json!({"id": "kit", "type": "page", "children": [
        {"id": "tag", "type": "frame", "props": {"gap": "8px"}, "children": [
            {"id": "word", "type": "text", "props": {"text": "New", "name": "Label"}}]},
        {"id": "card", "type": "frame", "children": [
            {"id": "head", "type": "text", "props": {"text": "Card", "name": "Label"}},
            {"id": "inner", "type": "instance", "props": {"component": "tag"}}]}]});
    Editor::new(described, &[page, kit])
}

fn editor() -> Editor {
    editor_with(described())
}

fn set(id: &str, props: Value) -> (&'static str, Value) {
    ("setProp", json!({"nodeIds": [id], "props": props}))
}

/// Commits calls that must succeed, and gives the answer to the last.
fn run(editor: &mut Editor, calls: &[(&str, Value)]) -> String {
    let (mut session, mut answer) = (Session::open(editor).unwrap(), String::new());
    for (tool, arguments) in calls {
        let result = session.call(tool, &arguments.to_string()).unwrap();
        assert_eq!(result.status, CallStatus::Ok, "{arguments}: {}", result.content);
        answer = result.content;
    }
    session.commit("test").unwrap();
    answer
}

#[test]
fn the_model_is_told_the_types_props_pages_and_all_the_notes() {
    let (mut editor, notes) = (editor(), "One title to a card. ".repeat(700));
    editor.described["notes"] = notes.clone().into();
    let overview = Session::open(editor).unwrap().overview().unwrap();
    for line in [
        "Other pages: \"kit\" (\"Kit\")",
        "- each type: name, width",
        "- star: blendMode, locked, points",
        "- path (cannot be inserted)",
        "- instance (as its component): component",
        "width takes px from 0 to 500, or: hug",
        "points takes a whole number from 3 up",
        "glow takes one border token, or: transparent",
        "blendMode takes one of: normal, colorBurn",
        &format!("Notes: \"{notes}\""),
    ] {
        assert!(overview.lines().any(|shown| shown == line), "{line}\n{overview}");
    }
    assert!(overview.contains("title"), "the notes take nothing from the tree's budget");
}

#[test]
fn each_value_arrives_in_one_form() {
    for (id, written, given) in [
        (
            "box",
            json!({"glow": "border-line", "bleed": "space-2"}),
            json!({"glow": "var(--border-line)", "bleed": "8px"}),
        ),
        ("star", json!({"points": "5", "locked": "true"}), json!({"points": 5, "locked": true})),
        (
            "star",
            json!({"blend-mode": "COLORBURN", "width": "2rem"}),
            json!({"blendMode": "colorBurn", "width": "32px"}),
        ),
        (
            "title",
            json!({"fontWeight": "bold", "fontSize": "font-size-s"}),
            json!({"fontWeight": 700, "fontSize": "12px"}),
        ),
        ("title", json!({"fontFamily": "font-family-ui"}), json!({"fontFamily": "A B"})),
    ] {
        let mut editor = editor();
        run(&mut editor, &[set(id, written)]);
        given.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(editor.props(id)[key], *value));
    }
}

#[test]
fn a_host_that_binds_lengths_gets_a_negative_step_in_px() {
    let sides = ["marginTop", "marginRight", "marginBottom", "marginLeft"];
    for (written, given) in [
        (json!({"marginTop": -8, "marginLeft": 8}), ["-8px", "var(--space-2)"]),
        (json!({"margin": "calc(-1 * var(--space-1)) 4px"}), ["-4px", "var(--space-1)"]),
    ] {
        let mut editor = editor_with(json!({"props": sides}));
        editor.bind_lengths();
        run(&mut editor, &[set("box", written)]);
        assert_eq!([&editor.props("box")["marginTop"], &editor.props("box")["marginLeft"]], given);
    }
}

#[test]
fn a_new_frame_that_spaces_its_children_arrives_with_a_layout() {
    for (props, display) in [(json!({"gap": 8}), json!("flex")), (json!({"name": "Plain"}), Value::Null)] {
        let mut editor = editor();
        run(&mut editor, &[("insertNode", json!({"parentId": "box", "type": "frame", "props": props}))]);
        assert_eq!(json!(editor.commits[0].edits[0])["node"]["props"]["display"], display);
    }
}

#[test]
fn what_is_not_declared_goes_back_to_the_model() {
    let insert = |parent: &str, kind: &str| ("insertNode", json!({"parentId": parent, "type": kind}));
    for ((tool, arguments), lesson) in [
        (set("box", json!({"width": "fill"})), "px from 0 to 500, or: hug"),
        (set("box", json!({"width": 501})), "from 0 to 500"),
        (set("box", json!({"left": "inherit"})), "It takes px"),
        (set("box", json!({"display": "grid"})), "one of: flex."),
        (set("box", json!({"bleed": "8px 4px"})), "one spacing token"),
        (
            set("box", json!({"glow": "color-mix(in srgb, var(--border-line), transparent)"})),
            "one border token",
        ),
        (set("star", json!({"points": 4.5})), "a whole number"),
        (set("star", json!({"backgroundColor": "surface-card"})), "\"star\" has no backgroundColor"),
        (set("use", json!({"points": 4})), "\"frame\" has no points"),
        (insert("box", "icon"), "Use one of: frame, text, instance, star."),
        (insert("box", "path"), "no type \"path\""),
        (insert("star", "text"), "takes no children"),
        (("removeNodes", json!({"nodeIds": ["kit"]})), "the page itself"),
    ] {
        let result = Session::open(editor()).unwrap().call(tool, &arguments.to_string()).unwrap();
        assert_eq!(result.status, CallStatus::Malformed, "{arguments}: {}", result.content);
        assert!(result.content.contains(lesson), "{arguments}: {}", result.content);
    }
}

#[test]
fn the_guard_holds_a_prop_to_its_described_roles() {
    for value in ["#f00", "surface-card"] {
        let (tool, arguments) = set("box", json!({"glow": value}));
        let result = Session::open(editor()).unwrap().call(tool, &arguments.to_string()).unwrap();
        assert_eq!(result.clarifications[0].candidates[0], "border-line");
    }
}

#[test]
fn a_description_that_cannot_hold_is_an_error_that_names_the_place() {
    for (described, cause) in [
        (json!({"notes": "a".repeat(20_000)}), "notes has 20000 bytes; the most is 16384"),
        (json!({"types": {"frame": {"props": ["bgColour"]}}}), "\"bgColour\" is not in the vocabulary"),
        (json!({"types": {"text": {"children": true}}}), "\"text\" cannot take children"),
        (json!({"props": {"color": {"kind": "text"}}}), "\"color\": its kind does not fit"),
        (json!({"props": {"color": {"words": ["red"]}}}), "the words of a colour"),
        (json!({"props": {"gap": {"words": ["13px"]}}}), "only letters"),
        (json!({"props": {"gap": {"roles": "text"}}}), "spacing or radius"),
        (json!({"props": {"blur": {"min": 2, "max": 1}}}), "min is above its max"),
        (json!({"props": {"opacity": {"min": 2}}}), "min is above its max"),
        (json!({"props": {"blur": {"least": 2}}}), "unknown field `least`"),
    ] {
        let error = Session::open(editor_with(described)).unwrap_err();
        assert!(error.kind() == ErrorKind::Port && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_description_survives_its_json() {
    for described in [described(), json!({"props": ["gap"], "types": ["star"]}), json!({})] {
        let read: Description = serde_json::from_value(described).unwrap();
        assert_eq!(serde_json::from_value::<Description>(json!(read)).unwrap(), read);
    }
}

#[test]
fn a_part_goes_by_its_path_for_the_model_and_by_its_own_id_for_the_host() {
    let mut editor = editor();
    let word = editor.resolve("use/inner/word").unwrap();
    editor.selected = vec![word.clone()];
    let options = SessionOptions { within: Some(vec![word.clone()]), ..SessionOptions::default() };
    let mut session = Session::open_with(&mut editor, options).unwrap();
    assert!(session.overview().unwrap().contains("use/inner/word"));
    let mut call = |id: &str, props| session.call("setProp", &set(id, props).1.to_string()).unwrap();
    assert_eq!(call("@selection", json!({"color": "red"})).clarifications[0].node_id.as_ref(), Some(&word));
    assert_eq!(call(&word, json!({"text": "Old"})).status, CallStatus::Ok);
    assert_eq!(call("use/inner/word", json!({"name": "Age"})).status, CallStatus::Ok);
    assert_eq!(session.edits().iter().map(Edit::target).collect::<Vec<_>>(), [&word, &word]);
    session.commit("test").unwrap();
    assert_eq!((&editor.props(&word)["text"], &editor.props("word")["text"]), (&json!("Old"), &json!("New")));
}

#[test]
fn a_part_that_the_change_makes_is_named_by_its_path() {
    let mut editor = editor();
    let swap = |id, component| set(id, json!({"component": component}));
    run(&mut editor, &[set("use/head", json!({"text": "Mine"})), swap("use", "tag"), swap("use", "card")]);
    assert_eq!(editor.props("use/head")["text"], "Mine");
    assert_eq!(editor.commits[0].edits.last().unwrap().target(), "use/head");

    run(&mut editor, &[swap("use/inner", "card")]);
    run(&mut editor, &[set("use/inner/inner/word", json!({"text": "Deep"}))]);
    assert!(!editor.commits[2].edits[0].target().contains('/'));
    assert!(run(&mut editor, &[("readSubtree", json!({"nodeId": "use/inner/inner"}))]).contains("Deep"));
}

#[test]
fn the_copy_of_a_part_names_the_hosts_own_node() {
    let mut editor = editor();
    let head = editor.resolve("use/head").unwrap();
    run(&mut editor, &[("duplicateNode", json!({"nodeId": "use/head", "parentId": "box"}))]);
    assert!(matches!(&editor.commits[0].edits[0], Edit::Insert { node, .. } if node.copy_of == Some(head)));
}

#[test]
fn a_part_whose_source_has_left_its_component_is_named_by_its_path() {
    let mut editor = editor();
    let to = |parent: &str| ("moveNodes", json!({"nodeIds": ["head"], "parentId": parent}));
    run(
        &mut editor,
        &[
            set("use/head", json!({"text": "Old"})),
            to("kit"),
            to("card"),
            set("use/head", json!({"text": "Back"})),
        ],
    );
    assert_eq!(editor.props("use/head")["text"], "Back");
}

#[test]
fn a_part_that_the_user_has_replaced_is_a_conflict() {
    let mut session = Session::open(editor()).unwrap();
    session.call("setProp", &set("use/head", json!({"text": "Mine"})).1.to_string()).unwrap();
    for component in ["tag", "card"] {
        run(session.port_mut(), &[set("use", json!({"component": component}))]);
    }
    assert_eq!(session.commit("test").unwrap_err().kind(), ErrorKind::Conflict);
}

#[test]
fn swaps_searches_and_moves_reach_other_pages() {
    let mut editor = editor();
    run(&mut editor, &[("swapToken", json!({"from": "space-2", "to": "space-1"}))]);
    assert_eq!([&editor.props("box")["gap"], &editor.props("tag")["gap"]], ["4px", "4px"]);
    let search = ("readSubtree", json!({"where": {"type": "star"}}));
    let found = run(&mut editor, &[("moveNodes", json!({"nodeIds": ["star"], "parentId": "kit"})), search]);
    assert!(found.contains("1 found"), "{found}");
    assert_eq!(
        editor.read_nodes(&["star".into()]).unwrap()[0].as_ref().unwrap().parent.as_deref(),
        Some("kit")
    );
}

#[test]
fn the_check_covers_all_that_a_host_has() {
    let mut sound = editor();
    sound.has_canvas = true;
    let report = check_port(&mut sound.clone()).unwrap();
    assert!(report.ok && report.restored, "{report}");
    for check in
        ["values", "instance", "swap", "reusable", "pages", "move-page", "measure", "render", "token-edits"]
    {
        assert!(report.passed.contains(&check), "{check}: {report}");
    }
    for (flaw, check, said) in [
        (Flaw::RejectsHug, "values", "width \"hug\" on a frame failed"),
        (Flaw::RoundsLengths, "values", "reads back as \"13px\""),
        (Flaw::MeasuresWithoutChange, "measure", "after the change"),
        (Flaw::MeasuresFromPage, "measure", "relative to the parent"),
        (Flaw::RendersWithoutChange, "render", "after the change"),
        (Flaw::RendersText, "render", "not a PNG"),
        (Flaw::IgnoresTokenEdits, "token-edits", "commit applies tokenEdits"),
        (Flaw::LacksSources, "instance", "instance/source"),
        (Flaw::LacksPaths, "instance", "as instance/child"),
        (Flaw::KeepsPartsOnSwap, "swap", "replaces the parts"),
    ] {
        let mut editor = sound.clone();
        editor.flaw = Some(flaw);
        let report = check_port(&mut editor).unwrap();
        let first =
            report.problems.first().filter(|first| first.check == check && first.message.contains(said));
        assert!(first.is_some(), "{flaw:?}: {report}");
    }
}

#[test]
fn the_check_keeps_to_what_a_host_describes() {
    let mut editor = editor();
    editor.has_canvas = true;
    let one_word = json!({"words": ["Label"]});
    editor.described["props"] =
        json!({"left": {"max": 10}, "width": {"max": 100}, "name": one_word, "text": one_word});
    editor.described["types"] = json!({"frame": {}, "text": {}, "instance": {}});
    let report = check_port(&mut editor).unwrap();
    assert!(report.ok, "{report}");
    assert!(["measure", "render", "instance", "reusable"].iter().all(|check| report.passed.contains(check)));
}

#[test]
fn the_check_allows_for_a_hosts_floats() {
    let mut editor = editor();
    editor.described["props"]["width"] = json!({"min": 0.1, "max": 4000.1});
    editor.flaw = Some(Flaw::HasSinglePrecision);
    let report = check_port(&mut editor).unwrap();
    assert!(report.ok, "{report}");
    assert!(editor.commits.iter().any(|change| json!(change.edits[0])["value"] == "4000.1px"));
}

#[test]
fn an_odd_record_is_read_or_named() {
    let odd = r#"[null, {"id": 7, "type": "text", "props": {"text": "a\ud83d \\ud83d \ud83d\ude42\udc00"},
        "bounds": {"x": null, "y": 0, "width": 1, "height": 1}}]"#;
    let record = records_from_json(odd).unwrap().remove(1).unwrap();
    assert_eq!((record.props.text("text"), record.bounds), (Some("a\u{fffd} \\ud83d 🙂\u{fffd}"), None));
    for (json, cause) in [
        (r#"[{"id": 7, "type": "a", "props": {"fills": []}}]"#, "node 7: its prop \"fills\" must be"),
        (r#"[{"id": "a", "type": "a", "children": 3}]"#, "node \"a\": children: invalid type"),
        ("[null, 3]", "record 1"),
    ] {
        let error = records_from_json(json).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
