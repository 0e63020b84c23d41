//! The table between .pen members and props.

use super::*;

fn one(version: &str, mut node: Value) -> Document {
    node["id"] = "n".into();
    pen(version, json!([node]))
}

#[track_caller]
fn reads(node: Value, kind: &str, props: Value) {
    let record = one("2.17", node).node("n").unwrap();
    assert_eq!((record.kind.as_str(), json!(record.props.folded())), (kind, props));
}

/// Writing `props`, of which null unsets, turns `before` into `after`.
#[track_caller]
fn writes(version: &str, before: Value, props: &[(&str, Value)], mut after: Value) {
    let mut document = one(version, before);
    let edit = |(key, value): &(&str, Value)| match value {
        Value::Null => unset("n", key),
        _ => set("n", key, serde_json::from_value::<Scalar>(value.clone()).unwrap()),
    };
    commit(&mut document, props.iter().map(edit));
    after["id"] = "n".into();
    assert_eq!(saved(&document, "/children/0"), after);
}

#[test]
fn layout_is_read_with_its_defaults() {
    reads(json!({"type": "frame"}), "frame", json!({"display": "flex", "flexDirection": "row"}));
    reads(json!({"type": "group", "rotation": 90}), "group", json!({"display": "block", "rotate": -90}));
    reads(
        json!({"type": "frame", "layout": "none", "x": 1.5, "layoutPosition": "absolute", "clip": true}),
        "frame",
        json!({"display": "block", "left": "1.5px", "position": "absolute", "overflow": "hidden"}),
    );
    reads(
        json!({"type": "frame", "layout": "vertical", "enabled": false, "padding": ["$space-8", 4], "gap": "$gone",
               "justifyContent": "space_between", "width": "fill_container(90)", "height": "fit_content"}),
        "frame",
        json!({"display": "none", "flexDirection": "column", "padding": "var(--space-8) 4px", "gap": "var(--gone)",
               "justifyContent": "space-between", "width": "fill", "height": "hug"}),
    );
}

#[test]
fn a_fill_goes_by_the_name_that_suits_its_node() {
    let bg = "var(--bg)";
    reads(json!({"type": "text", "fill": "$text/main"}), "text", json!({"color": "var(--text-main)"}));
    reads(
        json!({"type": "icon_font", "iconFontName": "x", "fill": "#000"}),
        "icon",
        json!({"icon": "x", "color": "#000"}),
    );
    reads(json!({"type": "ellipse", "fill": "$--bg"}), "ellipse", json!({"backgroundColor": bg}));
    reads(
        json!({"type": "path", "fill": "$--bg", "stroke": "#000", "strokeWidth": 2}),
        "path",
        json!({"fill": bg, "stroke": "#000", "strokeWidth": "2px"}),
    );
    reads(
        json!({"type": "rectangle", "height": 1, "fill": "$border"}),
        "rectangle",
        json!({"height": "1px", "borderColor": "var(--border)"}),
    );
    reads(
        json!({"type": "rectangle", "height": 1, "fill": "$--bg"}),
        "rectangle",
        json!({"height": "1px", "backgroundColor": bg}),
    );
    reads(
        json!({"type": "rectangle", "fill": ["#111", {"type": "color", "color": "#222", "enabled": false}, {"type": "image", "url": "a.png", "mode": "fit"}]}),
        "image",
        json!({"backgroundColor": "#111", "src": "a.png", "objectFit": "contain", "backgroundColor[fill.1.color]": "#222"}),
    );
}

#[test]
fn a_price_is_no_variable() {
    reads(json!({"type": "text", "content": "$39.00", "width": 90}), "text", json!({"text": "$39.00"}));
    reads(
        json!({"type": "text", "content": "$font"}),
        "text",
        json!({"text": "Inter", "variable[content]": "var(--font)"}),
    );
    let mut document = one("2.17", json!({"type": "text"}));
    assert!(refusal(&mut document, set("n", "text", "$border")).contains("its variable border"));
}

#[test]
fn sides_are_written_in_their_shortest_form() {
    let frame = |key: &str, value: Value| json!({"type": "frame", key: value});
    let vertical = [("paddingTop", json!("var(--space-8)")), ("paddingBottom", json!("var(--space-8)"))];
    writes("2.17", frame("padding", json!(4)), &vertical, frame("padding", json!(["$space-8", 4])));
    writes(
        "2.17",
        frame("padding", json!([4, 0, 0, 0])),
        &[("paddingTop", Value::Null)],
        json!({"type": "frame"}),
    );
    writes(
        "2.17",
        frame("cornerRadius", json!(4)),
        &[("borderTopRightRadius", json!(0))],
        frame("cornerRadius", json!([4, 0, 4, 4])),
    );
}

#[test]
fn a_stroke_takes_the_form_of_its_file() {
    let (frame, color) = (json!({"type": "frame"}), ("borderColor", json!("var(--border)")));
    let bottom = [("borderBottomWidth", json!("2px")), color.clone()];
    writes(
        "2.17",
        frame.clone(),
        &bottom,
        json!({"type": "frame", "stroke": "$border", "strokeWidth": {"bottom": 2}}),
    );
    writes(
        "2.8",
        frame.clone(),
        &bottom,
        json!({"type": "frame", "stroke": {"fill": "$border", "thickness": {"bottom": 2}}}),
    );
    writes("2.13", frame, &bottom[1..], json!({"type": "frame", "stroke": "$border", "strokeWidth": 1}));
    writes(
        "2.17",
        json!({"type": "frame", "stroke": {"align": "inside", "thickness": 3, "fill": "#000"}}),
        &[color, ("borderStyle", json!("dashed"))],
        json!({"type": "frame", "stroke": {"align": "inside", "thickness": 3, "fill": "$border", "dashPattern": [4, 4]}}),
    );
}

#[test]
fn a_gradient_and_a_shadow_keep_what_css_does_not_say() {
    let node = |color: &str| {
        json!({"type": "ellipse",
               "fill": {"type": "gradient", "rotation": -90, "size": {"height": 0.7},
                        "colors": [{"color": color, "position": 0.333333}, {"color": "$gone", "position": 1}]},
               "effect": [{"type": "blur", "radius": 2},
                          {"type": "shadow", "blendMode": "multiply", "color": color, "offset": {"x": 0, "y": "$space-8"}}]})
    };
    let css = |color: &str| {
        [
            ("backgroundImage", json!(format!("linear-gradient(90deg, {color} 33.33%, var(--gone) 100%)"))),
            ("boxShadow", json!(format!("0px 8px 0px {color}"))),
        ]
    };
    let offset = ("variable[effect.1.offset.y]", json!("var(--space-8)"));
    reads(node("#123"), "ellipse", css("#123").into_iter().chain([offset]).collect());
    writes("2.17", node("#123"), &css("var(--bg)"), node("$--bg"));
}

#[test]
fn a_text_gets_the_growth_that_its_size_needs() {
    let sized = json!({"type": "text", "textGrowth": "fixed-width", "width": "fill_container"});
    writes("2.17", json!({"type": "text"}), &[("width", json!("fill"))], sized.clone());
    writes("2.17", sized, &[("width", json!("hug"))], json!({"type": "text"}));
    writes(
        "2.17",
        json!({"type": "text"}),
        &[("fontWeight", json!(600))],
        json!({"type": "text", "fontWeight": "600"}),
    );
}

#[test]
fn hiding_and_showing_keeps_the_layout() {
    let column = json!({"type": "frame", "layout": "vertical"});
    let hidden = json!({"type": "frame", "layout": "vertical", "enabled": false});
    writes("2.17", column.clone(), &[("display", json!("none"))], hidden.clone());
    writes("2.17", hidden, &[("display", json!("flex"))], column.clone());
    writes("2.17", column, &[("display", json!("block"))], json!({"type": "frame", "layout": "none"}));
}

#[test]
fn a_write_that_does_not_fit_is_refused_with_a_lesson() {
    for (kind, key, value, lesson) in [
        ("frame", "color", "var(--bg)", "a frame has no color; its fill is backgroundColor"),
        ("text", "backgroundColor", "var(--bg)", "its colour is color"),
        ("rectangle", "fill", "var(--bg)", "its colour is backgroundColor"),
        ("icon", "borderColor", "var(--bg)", "an icon has no borderColor"),
        ("text", "paddingTop", "8px", "a text has no padding; set it on a frame around it"),
        ("group", "gap", "8px", "a group has no layout"),
        ("frame", "text", "Hello", "set it on a text node inside"),
        ("frame", "marginTop", "8px", "cannot hold marginTop"),
        ("frame", "alignItems", "stretch", "width or height to fill"),
        ("frame", "justifyContent", "space-evenly", "space-around"),
        ("frame", "width", "50%", "px, fill or hug"),
        ("frame", "gap", "var(--bg)", "is a color"),
        ("frame", "backgroundColor", "color-mix(in srgb, var(--bg), var(--border))", "not one token"),
        ("frame", "backgroundColor", "currentColor", "one colour token"),
        ("frame", "backgroundImage", "url(a.png)", "an image is src"),
        ("frame", "boxShadow", "1px var(--bg)", "0 2px 8px"),
        ("text", "lineHeight", "24px", "such as 1.5"),
        ("text", "height", "24px", "leave height out"),
    ] {
        let why = refusal(&mut one("2.17", json!({"type": kind})), set("n", key, value));
        assert!(why.contains(lesson), "{why}");
    }
    let mut document = one("2.17", json!({"type": "text"}));
    assert!(
        refusal(&mut document, insert("n", 0, json!({"id": "x", "type": "text"})))
            .contains("holds no children")
    );
    assert!(
        refusal(&mut document, insert("document", 0, json!({"id": "x", "type": "image"}))).contains("src")
    );
    assert!(
        refusal(&mut document, insert("document", 0, json!({"id": "x", "type": "button"})))
            .contains("not button")
    );
}

#[test]
fn new_text_and_icons_can_be_seen() {
    for (version, icon) in [
        (
            "2.8",
            json!({"type": "icon_font", "id": "i", "iconFontName": "x", "iconFontFamily": "lucide", "width": 24, "height": 24, "fill": "$text/main"}),
        ),
        (
            "2.17",
            json!({"type": "icon", "id": "i", "icon": "x", "library": "lucide", "width": 24, "height": 24, "fill": "$text/main"}),
        ),
    ] {
        let near = json!({"type": "text", "id": "near", "fill": "$text/main", "fontFamily": "$font"});
        let mut document = one(version, json!({"type": "frame", "children": [near]}));
        let text = insert("n", 1, json!({"id": "t", "type": "text", "props": {"text": "Hi"}}));
        commit(
            &mut document,
            [text, insert("n", 2, json!({"id": "i", "type": "icon", "props": {"icon": "x"}}))],
        );
        let text =
            json!({"type": "text", "id": "t", "content": "Hi", "fill": "$text/main", "fontFamily": "$font"});
        assert_eq!(saved(&document, "/children/0/children"), json!([near, text, icon]));
    }
}

#[test]
fn a_default_colour_passes_the_guard_and_is_never_missing() {
    for near in ["$--bg", "$imported", "#FF0000"] {
        let mut document =
            one("2.17", json!({"type": "frame", "children": [{"type": "text", "fill": near}]}));
        commit(&mut document, [insert("n", 1, json!({"id": "t", "type": "text"}))]);
        assert_eq!(saved(&document, "/children/0/children/1/fill"), "$text/main", "beside {near}");
    }
    let text = r#"{"version": "2.17", "children": []}"#;
    let mut document = Document::parse(text).unwrap();
    commit(&mut document, [insert("document", 0, json!({"id": "t", "type": "text"}))]);
    assert_eq!(saved(&document, "/children/0/fill"), "$text-primary");
    assert_eq!(saved(&document, "/variables/text-primary/type"), "color");
    document.undo();
    assert_eq!(document.to_text(), text);
}

#[test]
fn text_is_read_whole_wherever_its_escapes_fall() {
    for (before, after) in (0..20).flat_map(|before| (0..10).map(move |after| (before, after))) {
        for special in ["\"", "\\", "\\\"", "\n", "é", "#]"] {
            let text = ["x".repeat(before), special.into(), " ".repeat(after)].concat();
            let file = json!({"children": [{"id": "n", "type": "text", "content": text}]});
            assert_eq!(prop(&Document::parse(&file.to_string()).unwrap(), "n", "text"), Some(text));
        }
    }
}

#[test]
fn a_write_may_build_on_an_earlier_one_of_its_response() {
    let mut document = pen(
        "2.17",
        json!([
            {"type": "text", "id": "t"}, {"type": "frame", "id": "f"},
            {"type": "frame", "id": "c", "reusable": true}, {"type": "ref", "id": "i", "ref": "c"},
        ]),
    );
    let calls = [
        ("setProp", r#"{"nodeIds": ["t"], "props": {"width": 200, "height": 40}}"#),
        ("setProp", r#"{"nodeIds": ["f"], "props": {"src": "a.png", "objectFit": "contain"}}"#),
        ("removeNodes", r#"{"nodeIds": ["i", "c"]}"#),
    ];
    let run = |document: &mut Document| {
        let mut session = garzone::Session::open(document).unwrap();
        for (tool, arguments) in calls {
            let result = session.call(tool, arguments).unwrap();
            assert_eq!(result.status, garzone::CallStatus::Ok, "{}", result.content);
        }
        session.propose("Edit").change().clone()
    };
    let change = run(&mut document);

    // A response that was never applied counts for nothing in the next.
    document.get_selection().unwrap();
    assert!(refusal(&mut document, set("t", "height", 40)).contains("set width first"));
    document.commit(&change).unwrap();
    assert_eq!(prop(&document, "t", "height").unwrap(), "40px");
    assert_eq!(prop(&document, "f", "objectFit").unwrap(), "contain");
    assert_eq!(document.node("c"), None);
}

#[test]
fn a_number_out_of_range_is_refused() {
    let mut document = one("2.17", json!({"type": "frame"}));
    for value in ["50", "-0.1", "150%"] {
        assert!(refusal(&mut document, set("n", "opacity", value)).contains("from 0 to 1"));
    }
    assert!(refusal(&mut document, set("n", "width", "-5px")).contains("negative"));
    assert!(refusal(&mut document, set("n", "borderTopWidth", "-1px")).contains("negative"));
    assert!(refusal(&mut document, set("n", "boxShadow", "0 0 -1px var(--bg)")).contains("negative"));
}

#[test]
fn a_type_may_be_respelled_and_a_structural_key_may_not() {
    let native = r#"{"id": "p", "type": "frame", "children": [{"id": "c", "type": "frame", "children":
        [{"id": "t", "type": "text"}]}, {"id": "i", "type": "instance", "props": {"component": "c"}}]}"#;
    for text in [EXAMPLE, native] {
        let mut respelled = text.to_owned();
        for (kind, spelling) in
            [("text", "Text"), ("frame", "FRAME"), ("ref", "Ref"), ("instance", "Instance")]
        {
            respelled =
                respelled.replace(&format!(r#""type": "{kind}""#), &format!(r#""type": "{spelling}""#));
        }
        let document = Document::parse(&respelled).unwrap();
        assert_ne!(respelled, text);
        assert_eq!(document.tree(), Document::parse(text).unwrap().tree());
        assert_eq!(document.to_text(), respelled);
        let error = Document::parse(&text.replace("\"children\"", "\"Children\"")).unwrap_err();
        assert!(error.message().contains(r#""Children" must be spelled "children" at line"#), "{error}");
    }
}

#[test]
fn missing_and_repeated_ids_are_made_up_and_not_saved() {
    let mut document = pen(
        "2.17",
        json!([{"type": "text"}, {"type": "text", "id": "document"}, {"type": "text", "id": "document"}]),
    );
    let ids = document.node(document.root()).unwrap().children;
    commit(&mut document, ids.iter().zip(["a", "b", "c"]).map(|(id, text)| set(id, "text", text)));
    let text = |content| json!({"type": "text", "id": "document", "content": content});
    assert_eq!(
        saved(&document, "/children"),
        json!([{"type": "text", "content": "a"}, text("b"), text("c")])
    );
}
