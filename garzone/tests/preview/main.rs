//! What a preview's HTML holds. tests/browser checks how a browser draws it.

#![cfg(feature = "preview")]

use garzone::tree::vocabulary::PROPS;
use garzone::{CallStatus, Change, Document, Edit, Session, ToolPort, preview};
use serde_json::{Value, json};

const EXAMPLE: &str = include_str!("../../../examples/pricing.pen");

/// The ids of the nodes that have this mark, in the order of the page.
fn marked<'a>(page: &'a str, mark: &str) -> Vec<&'a str> {
    let after = format!(" {mark}\" data-id=\"");
    page.split(&after).skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

fn change(edits: Value) -> Change {
    Change { edits: serde_json::from_value::<Vec<Edit>>(edits).unwrap(), ..Change::default() }
}

#[test]
fn a_change_is_marked_alike_before_and_after_its_commit() {
    let mut document = Document::parse(EXAMPLE).unwrap();
    let change = change(json!([
        {"op": "set", "id": "price", "key": "text", "value": "€15"},
        {"op": "insert", "parent": "pro-card", "index": 0,
         "node": {"id": "badge", "type": "frame", "children": [{"id": "new", "type": "text"}]}},
        {"op": "move", "id": "note", "parent": "pro-card", "index": 0},
        {"op": "remove", "id": "free-card"},
    ]));
    let page = preview::change(&document, &change).unwrap();
    assert_eq!(marked(&page, "changed"), ["price", "price"]);
    assert_eq!(marked(&page, "added"), ["badge"]);
    assert_eq!(marked(&page, "moved"), ["note", "note"]);
    assert_eq!(marked(&page, "removed"), ["free-card"]);
    assert!(page.find("€12").unwrap() < page.find("€15").unwrap());
    assert!(!page.contains("data-id=\"button\""), "a board that is not affected is left out");
    document.commit(&change).unwrap();
    assert_eq!(preview::change(&document, &change).unwrap(), page);
}

#[test]
fn a_change_to_a_component_is_marked_on_its_instances() {
    let change = change(json!([{"op": "set", "id": "label", "key": "fontWeight", "value": 400}]));
    let page = preview::change(&Document::parse(EXAMPLE).unwrap(), &change).unwrap();
    assert_eq!(marked(&page, "changed")[..2], ["free-button/label", "buy-button/label"]);
}

/// The page of what these calls do to `design`.
fn page_of(design: &str, calls: &[(&str, Value)]) -> String {
    let mut document = Document::parse(design).unwrap();
    let mut session = Session::open(&mut document).unwrap();
    for (tool, arguments) in calls {
        let result = session.call(tool, &arguments.to_string()).unwrap();
        assert_eq!(result.status, CallStatus::Ok, "{}", result.content);
    }
    let change = session.commit("Change").unwrap();
    preview::change(&document, &change).unwrap()
}

#[test]
fn a_copy_is_marked_where_it_differs_from_its_source() {
    let page = page_of(
        EXAMPLE,
        &[
            (
                "duplicateNode",
                json!({"nodeId": "pro-card", "as": "copy", "overrides": {"title": {"text": "Team"}}}),
            ),
            ("removeNodes", json!({"nodeIds": ["@copy/price"]})),
        ],
    );
    assert_eq!(["added", "changed", "removed"].map(|mark| marked(&page, mark).len()), [1, 1, 0]);
    assert!(page.contains("<li>In a copy, Pro card leaves out Price.</li>"));
}

#[test]
fn dropped_overrides_and_new_variables_are_named() {
    let page = page_of(EXAMPLE, &[("removeNodes", json!({"nodeIds": ["label"]}))]);
    assert_eq!(marked(&page, "removed"), ["free-button/label", "buy-button/label", "label"]);
    assert!(page.contains("<li>Free button loses its override of Label.</li>"));

    let bare = r#"{"version": "2.17", "children": [{"id": "title", "type": "text"}]}"#;
    let page = page_of(bare, &[("setProp", json!({"nodeIds": ["title"], "props": {"color": "text-link"}}))]);
    assert!(page.contains("<li>The variable text-link is added"));
}

#[test]
fn marks_reach_nested_instances_and_expand_no_others() {
    let instance = |id: String, of: String| json!({"id": id, "type": "ref", "ref": of});
    let component = |id: String, children: Vec<Value>| json!({"id": id, "type": "frame", "reusable": true, "children": children});
    // These expand to four million nodes.
    let doubling = (1..20).map(|n| {
        component(
            format!("c{n}"),
            ["a", "b"].map(|side| instance(format!("{side}{n}"), format!("c{}", n - 1))).into(),
        )
    });
    let mut boards = vec![
        component("chip".into(), vec![json!({"id": "label", "type": "text", "content": "Old"})]),
        component("row".into(), vec![instance("inner".into(), "chip".into())]),
        instance("outer".into(), "row".into()),
        component("c0".into(), vec![json!({"id": "leaf", "type": "frame"})]),
    ];
    boards.extend(doubling);
    let document = Document::parse(&json!({"version": "2.17", "children": boards}).to_string()).unwrap();
    let change = change(json!([{"op": "set", "id": "label", "key": "text", "value": "New"}]));
    let started = cpu_time::ThreadTime::now();
    let page = preview::change(&document, &change).unwrap();
    assert!(started.elapsed().as_secs() < 1);
    assert_eq!(
        marked(&page, "changed"),
        ["label", "inner/label", "outer/inner/label"].map(|id| [id, id]).concat()
    );
}

#[test]
fn a_change_to_another_document_is_an_error_and_an_empty_one_says_so() {
    let document = Document::parse(EXAMPLE).unwrap();
    assert!(preview::change(&document, &change(json!([{"op": "remove", "id": "gone"}]))).is_err());
    assert!(preview::change(&document, &Change::default()).unwrap().contains("Nothing changed"));
}

#[test]
fn no_value_becomes_markup_a_rule_or_a_request() {
    let page_with = |value: &str| {
        let props: Value = PROPS.iter().map(|key| (*key, value)).collect();
        let tokens = json!([{"id": "odd", "value": value}, {"id": "ink", "value": "#000"}]);
        let child = json!({"id": value.replace('/', ""), "type": value, "props": {"color": "var(--odd)", "fontFamily": "var(--odd)"}});
        let file = json!({"id": "a", "type": "icon", "props": props, "tokens": tokens, "children": [child]});
        preview::page(&Document::parse(&file.to_string()).unwrap())
    };
    let tags = page_with("plain").matches('<').count();
    for value in [
        "</style><script>alert(1)</script>",
        "\" onclick=\"alert(1)",
        "red;}body{display:table-caption",
        "url(photo.png)",
        "\\75rl(photo.png)",
        "image-set('photo.png' 1x)",
        "var(--gone, url(photo.png))",
        "linear-gradient(red, blue), url('photo.png')",
        "red\\3b display\\3a table-caption",
    ] {
        let page = page_with(value);
        let (_, css) = page.split_once("<style>").unwrap();
        let (css, _) = css.split_once("</style>").unwrap();
        assert_eq!(page.matches('<').count(), tags, "{value}");
        assert!(!page.contains("onclick=\""), "{value}");
        assert!(
            !["url(", "image-set(", "display:table", "\\"].iter().any(|part| css.contains(part)),
            "{value}"
        );
    }
}

#[test]
fn an_embedded_page_is_one_sandboxed_frame() {
    let frame = preview::embed(&preview::page(&Document::parse(EXAMPLE).unwrap()));
    assert!(frame.starts_with("<iframe sandbox=\"\"") && frame.contains("Buy Pro"));
    assert_eq!(frame.matches('<').count(), 2);
}

#[test]
fn a_path_is_stretched_from_its_own_bounds_and_a_bad_one_is_left_out() {
    let page = |geometry: &str| {
        let file =
            json!({"version": "2.17", "children": [{"id": "p", "type": "path", "geometry": geometry}]});
        preview::page(&Document::parse(&file.to_string()).unwrap())
    };
    assert!(page("m2 3l8 0 0 4z").contains("viewBox=\"2 3 8 4\""));
    for bad in ["\"/><a>", "M0 0A1e200 1e200 0 1 1 1 1", "M0 0A1e-9 9 0 1 1 9 9", ""] {
        assert!(page(bad).len() < 20_000 && !page(bad).contains("<a>"), "{bad}");
    }
}

#[test]
fn a_page_says_when_it_leaves_nodes_out() {
    let nodes = (0..=preview::MAX_NODES).map(|at| format!(r#"{{"id":"{at}","type":"frame"}}"#));
    let file = format!(r#"{{"id":"a","type":"frame","children":[{}]}}"#, nodes.collect::<Vec<_>>().join(","));
    let page = preview::page(&Document::parse(&file).unwrap());
    assert!(page.contains("Only the first") && page.matches("data-id=").count() == preview::MAX_NODES);
}

#[test]
fn a_child_fills_along_every_kind_of_flex_parent() {
    for (props, key) in [
        (json!({"flexDirection": "column-reverse"}), "height"),
        (json!({"flexDirection": "row-reverse"}), "width"),
        (json!({"display": "inline-flex"}), "width"),
    ] {
        let child = json!({"id": "b", "type": "frame", "props": {key: "fill"}});
        let file = json!({"id": "a", "type": "frame", "props": props, "children": [child]});
        let page = preview::page(&Document::parse(&file.to_string()).unwrap());
        assert!(page.contains(&format!("flex:1;min-{key}:0;")), "{props}");
    }
}
