//! The order of a call's props never matters.

use garzone::{CallStatus, Description, Document, Edit, Session, ToolPort};
use serde_json::{Value, json};

use crate::host::{Host, assert_malformed, catalog, commit_calls};

/// Props that reset or build on one another, each with some values as JSON.
const PROPS: &[(&str, &[&str])] = &[
    ("width", &["100", r#""hug""#, "null"]),
    ("height", &["40", "1", "null"]),
    ("src", &[r#""a.png""#, "null"]),
    ("objectFit", &[r#""contain""#]),
    ("display", &[r#""flex""#, r#""block""#, r#""none""#]),
    ("flexDirection", &[r#""column""#]),
    ("padding", &["8", r#""4px 16px""#, "null"]),
    ("paddingTop", &["16", "null"]),
    ("border", &[r#""2px solid border-line""#, r#""none""#]),
    ("borderTop", &[r#""3px solid border-line""#]),
    ("borderWidth", &["4"]),
    ("border-top-width", &["5"]),
    ("borderColor", &[r#""border-line""#]),
    ("background", &[r#""surface-card""#, r#""linear-gradient(var(--surface-card), var(--surface-page))""#]),
    ("backgroundColor", &[r#""surface-page""#]),
    ("component", &[r#""card""#]),
];

fn pen() -> Document {
    let children = json!([
        {"type": "frame", "id": "card", "reusable": true, "padding": 4},
        {"type": "frame", "id": "chip", "reusable": true, "padding": 16},
        {"type": "frame", "id": "page", "children": [
            {"type": "frame", "id": "aside"}, {"type": "text", "id": "a"}, {"type": "ref", "id": "b", "ref": "chip"},
        ]},
    ]);
    let mut document =
        Document::parse(&json!({"version": "2.17", "children": children}).to_string()).unwrap();
    document.set_tokens(catalog());
    document
}

/// The answer to a call, and its edits with the ids of new nodes left out.
fn outcome(port: &mut dyn ToolPort, tool: &str, arguments: &str) -> (CallStatus, String) {
    let mut session = Session::open(port).unwrap();
    let result = session.call(tool, arguments).unwrap();
    let describe = |edit: &Edit| match edit {
        Edit::Set { key, value, .. } => format!("{key} {value:?}"),
        Edit::Insert { node, .. } => format!("{:?}", node.props),
        _ => String::new(),
    };
    (result.status, session.edits().iter().map(describe).collect())
}

#[test]
fn shuffled_props_make_the_same_edits() {
    let mut listing = Host::sample();
    let listed = pen().describe().unwrap().props;
    listing.description = Description { props: listed, ..Description::default() };
    let mut native = Document::from_node(Host::sample().root).unwrap();
    native.set_tokens(catalog());
    let mut ports: [Box<dyn ToolPort>; 4] =
        [Box::new(Host::sample()), Box::new(listing), Box::new(native), Box::new(pen())];
    let calls = [
        ("setProp", r#"{"nodeIds": ["ID"], "props": PROPS}"#),
        ("insertNode", r#"{"parentId": "page", "type": "frame", "props": PROPS}"#),
        ("insertSubtree", r#"{"parentId": "page", "subtree": {"type": "text", "props": PROPS}}"#),
        ("wrapNodes", r#"{"nodeIds": ["ID"], "props": PROPS}"#),
        ("duplicateNode", r#"{"nodeId": "ID", "overrides": {"ID": PROPS}}"#),
    ];
    let (mut random, mut passed) = (fastrand::Rng::with_seed(12), 0);
    for round in 0..1200 {
        let count = random.usize(2..6);
        let mut props: Vec<String> = (random.choose_multiple(PROPS.iter(), count).into_iter())
            .map(|(key, values)| format!("\"{key}\": {}", random.choice(*values).unwrap()))
            .collect();
        let ((tool, form), id) = (calls[round % calls.len()], random.choice(["aside", "a", "b"]).unwrap());
        let mut shuffled = || {
            random.shuffle(&mut props);
            form.replace("ID", id).replace("PROPS", &format!("{{{}}}", props.join(", ")))
        };
        let (first, second, port) = (shuffled(), shuffled(), &mut ports[round % 4]);
        let wanted = outcome(port, tool, &first);
        assert_eq!(outcome(port, tool, &second), wanted, "{tool} {first} and {second}");
        passed += usize::from(wanted.0 == CallStatus::Ok);
    }
    assert!(passed > 500, "{passed}");
}

fn set(port: &mut dyn ToolPort, id: &str, props: &str) {
    let mut session = Session::open(port).unwrap();
    let result = session.call("setProp", &format!(r#"{{"nodeIds": ["{id}"], "props": {props}}}"#)).unwrap();
    assert_eq!(result.status, CallStatus::Ok, "{}", result.content);
    session.commit("test").unwrap();
}

#[test]
fn a_prop_is_written_after_what_resets_it_or_what_it_builds_on() {
    let mut host = Host::sample();
    set(&mut host, "aside", r#"{"paddingTop": 16, "padding": 8}"#);
    assert_eq!(host.props("aside"), json!({"padding": "8px", "paddingTop": "16px"}));

    let mut document = pen();
    set(&mut document, "a", r#"{"height": 40, "width": 100}"#);
    set(
        &mut document,
        "aside",
        r#"{"objectFit": "contain", "src": "a.png", "paddingTop": 16, "padding": 8}"#,
    );
    let props = |id| -> Value { json!(document.node(id).unwrap().props.folded()) };
    assert_eq!(props("a"), json!({"width": "100px", "height": "40px"}));
    assert_eq!(props("aside")["objectFit"], "contain");
    assert_eq!(props("aside")["padding"], "16px 8px 8px");
}

#[test]
fn one_prop_with_two_values_is_malformed() {
    let mut host = Host::sample();
    for props in
        [r#"{"paddingTop": 4, "padding-top": 8}"#, r#"{"gap": 8, "Gap": 4}"#, r#"{"gap": 4, "gap": null}"#]
    {
        let arguments = format!(r#"{{"nodeIds": ["card"], "props": {props}}}"#);
        assert_malformed(&mut host, "setProp", &arguments, "given twice");
        assert_malformed(&mut host, "wrapNodes", &arguments, "given twice");
    }
    host.selected = vec!["card".into()];
    let overrides = json!({"card": {"gap": 4}, "@selection": {"gap": 16}});
    assert_malformed(
        &mut host,
        "duplicateNode",
        json!({"nodeId": "card", "overrides": overrides}),
        "given twice",
    );
    commit_calls(
        &mut host,
        &[("setProp", json!({"nodeIds": ["aside"], "props": {"rowGap": 4, "row-gap": 4}}))],
    );
    assert_eq!(host.props("aside"), json!({"rowGap": "4px"}));
}
