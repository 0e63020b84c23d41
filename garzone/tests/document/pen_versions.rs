//! No write breaks the schema of a .pen file's version.

use garzone::tree::vocabulary::{PROPS, PropKind, prop_kind};
use garzone::{CallStatus, Catalog, NodeRecord, Session};

use super::*;
use crate::pen_schema::faults;

const VERSIONS: [u32; 7] = [8, 10, 11, 13, 17, 20, 22];

/// A node of each type that the version has: bare, and with much that a write has to keep or override.
fn nodes(minor: u32) -> Vec<Value> {
    let kinds = [
        ("frame rectangle ellipse polygon path text group note prompt", true),
        ("line icon_font", minor <= 11),
        ("icon", minor > 11),
        ("script", minor >= 11),
        ("browser", minor >= 20),
    ];
    let kinds = kinds.into_iter().filter(|(_, has_them)| *has_them).flat_map(|(kinds, _)| kinds.split(' '));
    let stroke = match minor {
        ..=11 => json!({"stroke": {"fill": "$border", "thickness": {"top": 2}, "align": "inside"}}),
        _ => json!({"stroke": "$border", "strokeWidth": {"top": 2}}),
    };
    let image = json!({"type": "image", "url": "a.png", "mode": "stretch"});
    let shadow = json!({"type": "shadow", "color": "#0003aa", "blur": 2});
    let mut full = [
        json!({"type": "frame", "layout": "vertical", "gap": 8, "padding": [8, 0], "cornerRadius": 4, "clip": true,
               "fill": ["$--bg", image], "effect": shadow, "width": 90, "height": 40, "opacity": 0.3, "rotation": 5}),
        json!({"type": "text", "content": "Hi", "fill": "$text/main", "fontFamily": "$font", "fontWeight": "500",
               "lineHeight": 1.4, "letterSpacing": 1, "underline": true, "textGrowth": "fixed-width", "width": 90}),
    ];
    for node in &mut full {
        node.as_object_mut().unwrap().extend(stroke.as_object().unwrap().clone());
    }
    kinds.map(|kind| json!({"type": kind})).chain(full).collect()
}

/// The node as `own`, as the component of `instance`, and as the part `holder/part`.
fn design(minor: u32, node: &Value) -> Document {
    let with = |id: &str, is_component: bool| {
        let mut node = node.clone();
        (node["id"], node["reusable"]) = (id.into(), is_component.into());
        node
    };
    let children = json!([
        with("own", false), with("component", true), {"type": "ref", "id": "instance", "ref": "component"},
        {"type": "frame", "id": "outer", "reusable": true, "children": [with("part", false)]},
        {"type": "ref", "id": "holder", "ref": "outer"},
    ]);
    let mut file: Value = serde_json::from_str(&pen(&format!("2.{minor}"), children).to_text()).unwrap();
    file["variables"]["font-weight-bold"] = json!({"type": "number", "value": 700});
    file["variables"]["ratio"] = json!({"type": "number", "value": 0.5});
    Document::parse(&file.to_string()).unwrap()
}

/// Values for a prop, each with what it may read back as besides itself. `-` is no value.
fn values(key: &str) -> Vec<(&'static str, &'static [&'static str])> {
    const GRADIENT: &str = "linear-gradient(90deg, var(--bg) 0%, #00000000 100%)";
    match (key, prop_kind(key).unwrap()) {
        ("component", _) => vec![],
        ("display", _) => vec![("none", &[]), ("flex", &[]), ("block", &["-"]), ("grid", &[])],
        (_, PropKind::Keyword(words)) => {
            let is_default =
                |word: &str| matches!(word, "none" | "static" | "relative" | "visible" | "solid" | "nowrap");
            words.iter().map(|word| (*word, if is_default(word) { &["-"][..] } else { &[] })).collect()
        }
        ("fontFamily", _) => {
            vec![("Inter, serif", &["Inter"]), ("var(--font)", &[]), ("var(--ratio)", &[]), ("inherit", &[])]
        }
        (_, PropKind::Content) => vec![("b.png", &[]), ("12", &[])],
        (_, PropKind::Size | PropKind::Length) => vec![
            ("8", &["8px", "var(--space-8)"]),
            ("0.5rem", &["8px", "var(--space-8)"]),
            ("var(--space-8)", &["8px"]),
            ("0", if key.starts_with("margin") || key.starts_with("min") { &["-"] } else { &["0px"] }),
            ("fill", &[]),
            ("hug", &["-"]),
            ("normal", &["-", "0px"]),
            ("50%", &[]),
        ],
        ("fontWeight", _) => vec![
            ("600", &[]),
            ("bold", &[]),
            ("black", &["900"]),
            ("bolder", &[]),
            ("var(--font-weight-bold)", &[]),
        ],
        (_, PropKind::Number) => vec![
            ("1", &[]),
            ("50%", &["0.5"]),
            ("45deg", &["45"]),
            ("normal", &["-"]),
            ("24px", &[]),
            ("var(--ratio)", &[]),
            ("inherit", &[]),
        ],
        (_, PropKind::Color) => vec![
            ("var(--bg)", &[]),
            ("var(--text-main)", &[]),
            ("var(--border)", &[]),
            ("transparent", &["#00000000"]),
            ("currentColor", &[]),
            ("none", &["-"]),
        ],
        ("boxShadow", _) => vec![
            ("0px 2px 8px var(--border)", &[]),
            ("inset 0px 0px 0px 2px var(--border), 1px 1px 0px var(--bg)", &[]),
            ("none", &["-"]),
        ],
        ("backgroundImage", _) => vec![
            ("linear-gradient(0.25turn, var(--bg), transparent)", &[GRADIENT]),
            ("radial-gradient(var(--bg) 10%, var(--bg) 90%)", &[]),
            ("url(a.png)", &[]),
            ("none", &["-"]),
        ],
        // These read back as their longhands.
        _ => vec![("1px dashed var(--border)", &["-"]), ("var(--bg)", &["-"]), ("none", &["-"])],
    }
}

/// Whether the call was answered ok. If so it is committed, and the file must still fit its schema.
#[track_caller]
fn calls(document: &mut Document, tool: &str, arguments: Value) -> bool {
    let mut session = Session::open(&mut *document).unwrap();
    let is_ok = session.call(tool, &arguments.to_string()).unwrap().status == CallStatus::Ok;
    if is_ok {
        session.commit("test").unwrap_or_else(|error| panic!("{arguments}: {error}"));
        let text = document.to_text();
        assert_eq!(faults(&text), [""; 0], "{arguments} gave {text}");
    }
    is_ok
}

#[test]
fn every_prop_on_every_type_is_refused_or_fits_and_reads_back() {
    let (mut random, mut written) = (fastrand::Rng::with_seed(20), 0);
    for (minor, node) in
        VERSIONS.into_iter().flat_map(|minor| nodes(minor).into_iter().map(move |node| (minor, node)))
    {
        let mut document = design(minor, &node);
        assert_eq!(faults(&document.to_text()), [""; 0]);
        // The many lengths share their values, so each takes only two of them.
        let mut writes = Vec::new();
        for key in PROPS {
            let count = if prop_kind(key) == Some(PropKind::Length) { 2 } else { values(key).len() };
            writes.extend(random.choose_multiple(values(key), count).into_iter().map(|value| (*key, value)));
        }
        for (key, (value, equals)) in writes {
            let id = random.choice(["own", "instance", "holder/part"]).unwrap();
            if !calls(&mut document, "setProp", json!({"nodeIds": [id], "props": {key: value}})) {
                continue;
            }
            let NodeRecord { props, kind, .. } = document.node(id).unwrap();
            // What a .pen file holds in another prop.
            let size = props.get("fontSize").and_then(Scalar::as_px).unwrap_or(14.0);
            let multiple = ((24e4 / size).round() / 1e4).to_string();
            let (key, value) = match (key, &*kind) {
                ("fill", "frame" | "rectangle") => ("backgroundColor", value),
                ("fill", "text" | "icon") => ("color", value),
                ("fontSize", "icon") => ("width", value),
                ("rowGap" | "columnGap", _) => ("gap", value),
                ("flexGrow", _) => ("width", "fill"),
                ("alignSelf", _) => ("height", "fill"),
                ("lineHeight", _) if value == "24px" => (key, &*multiple),
                _ => (key, value),
            };
            let read = props.get(key).or(props.folded().get(key)).map_or("-".into(), Scalar::to_string);
            assert!(
                read == value || equals.contains(&&*read),
                "2.{minor} {node} {id}: {key} {value} reads {read}"
            );
            written += usize::from(document.undo().is_some());
        }
    }
    assert!(written > 3000, "{written}");
}

#[test]
fn writes_that_build_on_one_another_fit() {
    let (mut random, mut written) = (fastrand::Rng::with_seed(21), 0);
    for minor in VERSIONS {
        for node in nodes(minor) {
            let mut document = design(minor, &node);
            for _ in 0..60 {
                let key = *random.choice(PROPS).unwrap();
                let value = random.choice(values(key)).filter(|_| random.u8(..5) > 0).map(|(value, _)| value);
                let id = random.choice(["own", "component", "instance", "part", "holder/part"]).unwrap();
                let kind = random.choice(["frame", "text", "icon", "image", "rectangle", "ellipse"]).unwrap();
                let (tool, arguments) = match random.u8(..10) {
                    0 => ("insertNode", json!({"parentId": "outer", "type": kind, "props": {key: value}})),
                    1 => (
                        "duplicateNode",
                        json!({"nodeId": id, "parentId": "document", "overrides": {id: {key: value}}}),
                    ),
                    _ => ("setProp", json!({"nodeIds": [id], "props": {key: value}})),
                };
                written += usize::from(calls(&mut document, tool, arguments));
            }
        }
    }
    assert!(written > 1000, "{written}");
}

#[test]
fn what_a_version_cannot_hold_is_refused_with_what_to_write_instead() {
    let text = json!({"type": "text", "lineHeight": 1.5});
    for (minor, node, id, key, value, lesson) in [
        (20, json!({"type": "frame"}), "own", "boxShadow", "0 0 0 2px var(--border)", "set borderWidth"),
        (20, text.clone(), "holder/part", "lineHeight", "normal", "such as 1.5"),
        (20, text, "own", "fontWeight", "var(--font-weight-bold)", "write its value, 700"),
        (20, json!({"type": "script"}), "own", "backgroundColor", "var(--bg)", "a frame around it"),
        (20, json!({"type": "browser"}), "own", "src", "a.png", "insert an image"),
        (11, json!({"type": "group"}), "own", "gap", "8px", "wrap its children in a frame"),
    ] {
        let why = refusal(&mut design(minor, &node), set(id, key, value));
        assert!(why.contains(lesson), "{why}");
    }
}

#[test]
fn the_checker_finds_what_does_not_fit() {
    for (minor, node, wanted) in [
        (20, json!({"type": "frame", "effect": {"type": "shadow", "spread": 2}}), "own.effect"),
        (20, json!({"type": "text", "fontWeight": "$font-weight-bold"}), "own.fontWeight"),
        (20, json!({"type": "script", "fill": "#fff"}), "own.fill"),
        (
            17,
            json!({"type": "ref", "ref": "x", "descendants": {"a": {"lineHeight": null}}}),
            "own/a.lineHeight",
        ),
        (17, json!({"type": "icon_font"}), "own.type"),
        (11, json!({"type": "frame", "stroke": "#fff"}), "own.stroke"),
    ] {
        assert!(faults(&design(minor, &node).to_text())[0].starts_with(wanted), "{node}");
    }
}

#[test]
fn a_shadow_counts_the_catalogs_rem() {
    let tokens = json!({"tokens": {
        "ink": {"$type": "color", "$value": "#111111"},
        "lift": {"$type": "shadow", "$value": "0 1rem 2rem #00000033"},
    }, "options": {"rem": 10}});
    for shadow in ["0 1rem 2rem var(--ink)", "var(--lift)", "var(--lift), var(--lift)"] {
        let mut document = design(17, &json!({"type": "frame"}));
        document.set_tokens(Catalog::from_json(&tokens.to_string()).unwrap());
        commit(&mut document, [set("own", "boxShadow", shadow)]);
        assert!(prop(&document, "own", "boxShadow").unwrap().starts_with("0px 10px 20px "), "{shadow}");
    }
}
