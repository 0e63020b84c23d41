//! What saves a model turns: schemas with members, `each`, all faults at once, and plain meanings.

use garzone::{
    CallStatus, Document, ErrorKind, Outcome, Reason, ScriptedTurn, Session, SessionOptions, TokenGrant,
    ToolPort, tool_specs,
};
use serde_json::{Value, json};

use crate::host::{Host, assert_malformed, commit_calls, done, node, set, text};

/// A column of 300px with a row that hugs, and a component with one instance.
fn design() -> Document {
    let label = |id: &str, name: &str| json!({"type": "text", "id": id, "name": name, "content": name, "fill": "$text-main", "fontSize": 20});
    let column = json!([
        label("title", "Title"),
        {"type": "frame", "id": "row", "children": [label("left", "Left"), label("right", "Right")]},
        {"type": "ref", "id": "buy", "ref": "button", "descendants": {"label": {"content": "Buy"}}},
    ]);
    let file = json!({"version": "2.17",
        "children": [
            {"type": "frame", "id": "page", "width": 300, "layout": "vertical", "fill": "$surface-card", "children": column},
            {"type": "frame", "id": "button", "name": "Button", "x": 900, "reusable": true, "children": [label("label", "Label")]},
        ],
        "variables": {"text-main": {"type": "color", "value": "#111111"}, "text-soft": {"type": "color", "value": "#444444"},
                      "surface-card": {"type": "color", "value": "#ffffff"}}});
    Document::parse(&file.to_string()).unwrap()
}

fn call(port: &mut dyn ToolPort, tool: &str, arguments: Value) -> String {
    commit_calls(port, &[(tool, arguments)])
}

/// What a call that must be malformed is told. It changes nothing.
#[track_caller]
fn faults(port: &mut dyn ToolPort, tool: &str, arguments: Value) -> String {
    let mut session = Session::open(port).unwrap();
    let before = session.overview().unwrap();
    let result = session.call(tool, &arguments.to_string()).unwrap();
    assert_eq!(result.status, CallStatus::Malformed, "{}", result.content);
    assert_eq!((session.edits().len(), session.overview().unwrap()), (0, before));
    result.content
}

fn prop(document: &Document, id: &str, key: &str) -> Value {
    json!(document.node(id).unwrap().props.get(key))
}

fn child(document: &Document, parent: &str, index: usize) -> String {
    document.node(parent).unwrap().children[index].to_string()
}

#[test]
fn every_object_of_a_schema_lists_members_and_stays_open() {
    fn objects(schema: &Value, found: &mut Vec<Value>) {
        let members = schema["properties"].as_object().into_iter().flat_map(|members| members.values());
        for inner in members.chain(schema.get("items")) {
            found.extend((inner["type"] == "object").then(|| inner.clone()));
            objects(inner, found);
        }
    }
    let mut found = Vec::new();
    tool_specs().iter().for_each(|tool| objects(&json!(tool)["parameters"], &mut found));
    assert!(found.len() >= 7);
    for object in found {
        assert!(object["properties"].as_object().is_some_and(|members| !members.is_empty()), "{object}");
        assert_eq!(object["additionalProperties"], true, "{object}");
    }
}

#[test]
fn each_gives_nodes_their_own_props_in_any_spelling() {
    for arguments in [
        json!({"each": [{"id": "a", "text": "One"}, {"id": "b", "text": 2}]}),
        json!({"each": [{"nodeIds": ["a"], "props": {"text": "One"}}, {"nodeId": "b", "props": {"text": "2"}}]}),
        json!({"each": {"a": {"text": "One"}, "b": {"text": "2"}}}),
        json!({"each": r#"[{"id": "a", "text": "One"}, {"id": "b", "text": "2"}]"#}),
        json!({"props": {"text": "One"}, "each": [{"id": "a"}, {"id": "b", "text": "2"}]}),
        json!({"nodeIds": ["a"], "props": {"text": "One"}, "each": [{"id": "b", "text": "2"}]}),
        json!({"nodeIds": [], "props": {}, "each": [{"id": "a", "text": "One"}, {"id": "b", "text": "2"}]}),
    ] {
        let mut host = Host::sample();
        assert_eq!(host.call("setProp", arguments.clone()), "Done.");
        assert_eq!(
            ["a", "b", "c"].map(|id| host.props(id)["text"].clone()),
            ["One", "2", "C"],
            "{arguments}"
        );
    }
}

#[test]
fn each_makes_copies_and_siblings_in_its_order() {
    let mut document = design();
    let copies = json!([{"overrides": {"Left": "1"}}, {"overrides": {"Left": "2", "self": {"name": "Last"}}, "as": "x"}]);
    commit_calls(
        &mut document,
        &[
            ("duplicateNode", json!({"nodeId": "row", "overrides": {"right": "Both"}, "each": copies})),
            (
                "setProp",
                json!({"each": [{"id": "@x/Right", "text": "Own"}, {"id": "buy/Label", "text": "Pay"}]}),
            ),
            (
                "insertSubtree",
                json!({"parentId": "page", "before": "title", "subtree": [{"type": "text", "text": "A"}, {"type": "text", "text": "B"}]}),
            ),
        ],
    );
    let row = |index| {
        [0, 1].map(|at| prop(&document, &child(&document, &child(&document, "page", index), at), "text"))
    };
    assert_eq!([row(3), row(4), row(5)], [["Left", "Right"], ["1", "Both"], ["2", "Own"]]);
    assert_eq!(prop(&document, &child(&document, "page", 5), "name"), "Last");
    assert_eq!(prop(&document, "buy/label", "text"), "Pay");
    assert_eq!([0, 1].map(|at| prop(&document, &child(&document, "page", at), "text")), ["A", "B"]);
}

#[test]
fn one_bad_item_voids_the_others() {
    let items =
        json!([{"id": "a", "text": "x"}, {"id": "nobody", "text": "x"}, {"id": "b", "colr": "text-quiet"}]);
    let told = faults(&mut Host::sample(), "setProp", json!({"each": items}));
    assert!(
        told.contains("each[1]: There is no node")
            && told.contains("each[2]: There is no prop \"colr\". Write color."),
        "{told}"
    );

    let mut host = Host::sample();
    let mut session = Session::open(&mut host).unwrap();
    let raw =
        json!({"each": [{"id": "a", "color": "#f00"}, {"id": "b", "text": "x"}, {"id": "card", "gap": 13}]});
    let result = session.call("setProp", &raw.to_string()).unwrap();
    assert_eq!(
        (result.status, result.clarifications.len(), session.edits().len()),
        (CallStatus::Refused, 2, 0)
    );
    assert_malformed(
        &mut Host::sample(),
        "setProp",
        json!({"each": vec![json!({}); 1001]}),
        "over 1000 items",
    );
}

#[test]
fn token_values_of_a_failed_call_are_all_taken_back() {
    let mut document = design();
    let options = SessionOptions { edit_tokens: TokenGrant::Any, ..SessionOptions::default() };
    let mut session = Session::open_with(&mut document, options).unwrap();
    let mut items = vec![
        json!({"token": "text-main", "value": "#000000"}),
        json!({"token": "text-soft", "value": "#222222"}),
        json!({"token": "text-soft"}),
    ];
    let mut run = |items: &[Value]| {
        let status = session.call("setTokenValue", &json!({"each": items}).to_string()).unwrap().status;
        (status, session.token_edits().len(), session.catalog().get("text-main").unwrap().value.clone())
    };
    assert_eq!(run(&items), (CallStatus::Malformed, 0, "#111111".into()));
    items.pop();
    assert_eq!(run(&items), (CallStatus::Ok, 2, "#000000".into()));
}

#[test]
fn an_insert_tells_all_its_faults_with_their_places() {
    let subtree = json!({"type": "frame", "props": {"margin": 8}, "children": [
        {"type": "txt", "props": {"text": "One"}},
        {"typ": "text", "props": {"text": "Two"}},
        {"type": "frame", "children": [{"type": "text", "props": {"text": "Sale", "padding": 8, "objectFit": "cover"}}]},
        {"type": "instance", "props": {"component": "Button"}, "overrides": {"Labl": "x", "Label": {"flexWrap": "wrap"}}},
        {"type": "text", "props": {"text": "Tall", "fontStyle": {"a": 1}}},
    ]});
    let told = faults(&mut design(), "insertSubtree", json!({"parentId": "page", "subtree": subtree}));
    for part in [
        "\nThis editor has no margin. Use gap,",
        "children[0] (\"One\"): There is no type \"txt\"",
        "children[1] (\"Two\"): type is missing",
        "children[2].children[0] (\"Sale\"): The editor refuses this on the new text: \"a text has no padding",
        "a text has no objectFit",
        "children[3]: overrides names \"Labl\"",
        "children[3].overrides[\"Label\"]: This editor has no flexWrap. Use a column",
        "children[4] (\"Tall\"): \"fontStyle\": invalid type",
    ] {
        assert!(told.contains(part), "{part:?} is not in {told}");
    }
}

#[test]
fn an_error_calls_a_copy_by_its_source() {
    let told = faults(
        &mut design(),
        "duplicateNode",
        json!({"nodeId": "row", "overrides": {"left": {"padding": 8}, "right": {"icon": "x"}}}),
    );
    assert!(
        told.contains("on the copy of \"left\"") && told.contains("The copy of \"right\" is of type text"),
        "{told}"
    );
}

#[test]
fn arguments_may_come_as_strings_or_alone() {
    let mut host = Host::sample();
    let mut session = Session::open(&mut host).unwrap();
    let mut read = |arguments: Value| {
        let result = session.call("readSubtree", &arguments.to_string()).unwrap();
        assert_eq!(result.status, CallStatus::Ok, "{}", result.content);
        result.content
    };
    assert_eq!(
        read(json!({"node_id": "page", "depth": "1", "sizes": "False"})),
        read(json!({"nodeId": "page", "depth": 1}))
    );
    assert_eq!(
        read(json!({"where": {"offToken": "true", "name": ""}})),
        read(json!({"where": {"offToken": true}}))
    );
    assert!(read(json!({"where": {"type": "txt"}})).contains("\"txt\" may be no type"));
    assert_eq!(read(json!({"where": {"text": 19}})), read(json!({"where": {"text": "19"}})));
    host.call(
        "setProp",
        json!({"nodeId": "card", "style": null, "props": {"style": {"padding": [4, 8]}, "gap": "null"}}),
    );
    assert_eq!(
        (&host.props("card")["padding"], &host.props("card")["gap"]),
        (&json!("4px 8px"), &Value::Null)
    );
}

#[test]
fn css_with_one_meaning_is_taken_by_a_pen_file() {
    for (id, props, key, held) in [
        ("left", json!({"flex": 1}), "width", json!("fill")),
        ("left", json!({"flex": "1 1 0%", "width": 80}), "width", json!("fill")),
        ("row", json!({"flex-grow": "1"}), "height", json!("fill")),
        ("title", json!({"alignSelf": "stretch"}), "width", json!("fill")),
        ("title", json!({"width": "100%", "margin": 0}), "width", json!("fill")),
        ("title", json!({"lineHeight": "30px"}), "lineHeight", json!(1.5)),
        ("title", json!({"lineHeight": 20, "fontSize": 16}), "lineHeight", json!(1.25)),
        ("title", json!({"letterSpacing": "0.05em"}), "letterSpacing", json!("1px")),
        ("title", json!({"content": "New"}), "text", json!("New")),
        ("title", json!({"fill": "text-soft"}), "color", json!("var(--text-soft)")),
        ("row", json!({"columnGap": 8}), "gap", json!("8px")),
        ("row", json!({"paddingInline": 8}), "paddingRight", json!("8px")),
    ] {
        let mut document = design();
        call(&mut document, "setProp", json!({"nodeIds": [id], "props": props}));
        let now = document.node(id).unwrap().props.get(key).cloned().unwrap();
        let wanted: garzone::Scalar = serde_json::from_value(held).unwrap();
        assert!(now == wanted || now.as_px().is_some() && now.as_px() == wanted.as_px(), "{props}: {now}");
    }
    for (props, lesson) in
        [(json!({"flexGrow": 2}), "fill for an equal share"), (json!({"rowGap": 8}), "Use gap")]
    {
        let told = faults(&mut design(), "setProp", json!({"nodeIds": ["row"], "props": props}));
        assert!(told.contains(lesson) && told.len() < 160, "{told}");
    }
}

#[test]
fn another_spelling_is_still_guarded() {
    for props in [
        json!({"bg": "#f00"}),
        json!({"paddingX": 13}),
        json!({"padding": [4, 13]}),
        json!({"cornerRadius": 7}),
    ] {
        let mut host = Host::sample();
        let arguments = json!({"nodeIds": ["card"], "props": props}).to_string();
        assert_eq!(
            Session::open(&mut host).unwrap().call("setProp", &arguments).unwrap().status,
            CallStatus::Refused
        );
    }
}

#[test]
fn new_texts_take_what_their_frame_says_of_type() {
    let mut document = design();
    let texts = json!([{"type": "text", "text": "A"}, {"type": "Text", "text": "B", "color": "text-main"}]);
    let props = json!({"color": "text-soft", "fontSize": 20, "flexDirection": "column", "alignItems": "stretch", "width": 90});
    call(
        &mut document,
        "insertNode",
        json!({"parentId": "page", "type": "frame", "props": props, "children": texts}),
    );
    let frame = child(&document, "page", 3);
    let of = |key| [0, 1].map(|at| prop(&document, &child(&document, &frame, at), key));
    assert_eq!([of("color"), of("width")], [["var(--text-soft)", "var(--text-main)"], ["fill", "fill"]]);
    assert_eq!(of("fontSize"), [(); 2].map(|()| prop(&document, "title", "fontSize")));
}

#[cfg(feature = "layout")]
#[test]
fn a_new_fill_in_a_frame_that_hugs_gets_the_size_that_css_gives() {
    let insert = |parent: &str, subtree: Value| {
        let mut document = design();
        let told = call(&mut document, "insertSubtree", json!({"parentId": parent, "subtree": subtree}));
        assert_eq!(document.problems().unwrap().problems.len(), 0, "{told}");
        let new = document.node(parent).unwrap().children.last().unwrap().to_string();
        (document, new, told)
    };
    let (document, new, told) = insert("row", json!({"type": "text", "text": "More", "flex": 1}));
    assert!(document.bounds(&new).unwrap().width > 20.0 && told.contains("no width to fill"), "{told}");

    let (document, new, _) =
        insert("page", json!({"type": "frame", "children": [{"type": "text", "text": "Wide", "flex": 1}]}));
    assert_eq!(document.bounds(&child(&document, &new, 0)).unwrap().width, 300.0);

    let card = |height: i32| json!({"type": "frame", "children": [{"type": "rectangle", "width": 10, "height": height}]});
    let (document, new, _) =
        insert("page", json!({"type": "frame", "alignItems": "stretch", "children": [card(30), card(70)]}));
    assert_eq!([0, 1].map(|at| document.bounds(&child(&document, &new, at)).unwrap().height), [70.0, 70.0]);

    let spacer = json!({"parentId": "row", "type": "frame", "props": {"width": "fill"}});
    assert_malformed(&mut design(), "insertNode", spacer, "The new frame has no width to fill");
}

#[cfg(feature = "layout")]
#[test]
fn what_needs_room_stretches_and_a_long_text_wraps() {
    let mut document = design();
    let words = |text: &str| json!({"type": "text", "text": text});
    let long = "This sentence is a good deal wider than the column that it is put into.";
    let card = json!({"type": "frame", "flexDirection": "column", "children": [
        {"type": "frame", "justifyContent": "space-between", "children": [words("Total"), words("9")]},
        {"type": "rectangle", "height": 1},
    ]});
    let note =
        json!({"type": "frame", "children": [{"type": "rectangle", "width": 20, "height": 20}, words(long)]});
    let chip = json!({"type": "frame", "justifyContent": "center", "children": [words("A label that fits its column")]});
    let told = commit_calls(
        &mut document,
        &[
            ("insertSubtree", json!({"parentId": "page", "subtree": [card, note, chip]})),
            ("duplicateNode", json!({"nodeId": "title", "parentId": "page", "props": {"text": long}})),
        ],
    );
    assert!(told.contains("fill and wrap: 1."), "{told}");
    let width = |path: &[usize]| {
        document
            .bounds(&path.iter().fold("page".into(), |id: String, &at| child(&document, &id, at)))
            .unwrap()
            .width
    };
    assert_eq!([&[3, 0][..], &[3, 1], &[4, 1], &[6]].map(width), [300.0, 300.0, 280.0, 300.0]);
    assert!(width(&[5]) < 250.0 && document.problems().unwrap().problems.is_empty());
}

#[test]
fn a_part_of_an_instance_is_copied_out_as_it_is_shown() {
    let mut document = design();
    assert_malformed(&mut document, "duplicateNode", json!({"nodeId": "buy/label"}), "Give a parentId");
    call(
        &mut document,
        "duplicateNode",
        json!({"nodeId": "buy/label", "parentId": "row", "props": {"name": "Copy"}}),
    );
    let copy = child(&document, "row", 2);
    assert_eq!(["text", "name"].map(|key| prop(&document, &copy, key)), ["Buy", "Copy"]);

    let instance = node("use", "instance", json!({"component": "part"}), vec![]);
    let mut host = Host::new(node(
        "page",
        "frame",
        json!({}),
        vec![node("part", "frame", json!({}), vec![text("a")]), instance],
    ));
    let mut session = Session::open(&mut host).unwrap();
    session
        .call(
            "insertNode",
            r#"{"parentId": "page", "type": "instance", "props": {"component": "part"}, "as": "x"}"#,
        )
        .unwrap();
    let result = session.call("duplicateNode", r#"{"nodeId": "@x/a", "parentId": "page"}"#).unwrap();
    let Some(garzone::Edit::Insert { node, .. }) = session.edits().get(1) else {
        panic!("{}", result.content)
    };
    assert_eq!((node.props.text("text"), &node.copy_of), (Some("A"), &None));
}

#[test]
fn a_veto_that_the_model_cannot_mend_is_put_to_the_user() {
    let locked = || Host { locked: vec!["d".into()], ..Host::sample() };
    let write = |id| set(&[id], json!({"text": "x"}));
    let mut host = locked();
    let response =
        host.run(vec![write("a"), write("d"), ScriptedTurn::say("That layer is locked.")]).unwrap();
    assert_eq!(
        (response.outcome, &*response.text, host.undo.len()),
        (Outcome::Asked, "That layer is locked.", 0)
    );
    let [asked] = &response.clarifications[..] else { panic!("{:?}", response.clarifications) };
    assert_eq!((asked.reason, asked.node_id.as_deref()), (Reason::Vetoed, Some("d")));
    assert!(asked.question.contains("on \"D\": it is locked."), "{}", asked.question);

    assert_eq!(locked().run(vec![write("d"), write("a"), done()]).unwrap().outcome, Outcome::Committed);
    assert_eq!(
        locked().run(vec![write("d"), write("nobody"), done()]).unwrap_err().kind(),
        ErrorKind::Incomplete
    );
}

#[test]
fn an_item_may_repeat_a_default_and_its_shorthand_outweighs_a_default_longhand() {
    let mut document = design();
    let item = |name: &str| json!({"nodeId": "row", "overrides": {"left": name}});
    let each = json!({"nodeId": "row", "overrides": {"right": "Both"}, "each": [item("One"), item("Two")]});
    call(&mut document, "duplicateNode", each);
    assert_eq!(document.node("page").unwrap().children.len(), 5);
    assert_eq!(prop(&document, &child(&document, &child(&document, "page", 2), 1), "text"), "Both");

    call(
        &mut document,
        "setProp",
        json!({"props": {"paddingTop": 16}, "each": [{"id": "row", "padding": 8}]}),
    );
    assert_eq!(prop(&document, "row", "paddingTop"), "8px");
    let both = json!({"parentId": "page", "subtree": {"type": "text"}, "each": [{"subtree": {"type": "text", "text": "A"}}]});
    assert_malformed(&mut document, "insertSubtree", both, "only in the items");
}

#[test]
fn the_overrides_of_a_layer_outlast_those_of_its_parent() {
    let mut document = design();
    let overrides = json!({"self": {"display": "block"}, "left": {"left": 40}, "right": {"left": 90}});
    call(&mut document, "duplicateNode", json!({"nodeId": "row", "overrides": overrides}));
    let copy = child(&document, "page", 2);
    assert_eq!([0, 1].map(|at| prop(&document, &child(&document, &copy, at), "left")), ["40px", "90px"]);

    let overrides = json!({"self": {"display": "block"}, "label": {"left": 30}});
    let instance = json!({"type": "instance", "component": "button", "overrides": overrides});
    call(&mut document, "insertSubtree", json!({"parentId": "row", "subtree": instance}));
    assert_eq!(prop(&document, &format!("{}/label", child(&document, "row", 2)), "left"), "30px");
}

#[test]
fn a_slip_in_a_word_is_taken_or_sent_back_and_never_asked_about() {
    let mut document = design();
    let subtree = json!({"parentId": "page", "subtree": {"type": "text", "text": "A"}, "as": "new"});
    let write = json!({"id": "@new", "content": "B", "width": "full", "fontWeight": "Semi Bold"});
    commit_calls(&mut document, &[("insertSubtree", subtree), ("setProp", write)]);
    let new = child(&document, "page", 3);
    assert_eq!(json!(["text", "width"].map(|key| prop(&document, &new, key))), json!(["B", "fill"]));
    assert_eq!(document.node(&new).unwrap().props.get("fontWeight").unwrap().to_string(), "600");
    for (key, word) in [("width", "wide"), ("opacity", "half"), ("lineHeight", "roomy")] {
        assert_malformed(&mut document, "setProp", json!({"id": "title", key: word}), "cannot be");
    }
}
