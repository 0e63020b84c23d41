//! Finding and swapping in a design too large for the working copy to keep.

use garzone::{Document, ErrorKind, Session};
use serde_json::{Value, json};

use crate::host::{Virtual, catalog, commit_calls, record};

const ROWS: usize = 1_500;

/// Rows of a text and an instance, of which every tenth overrides its label's colour. The component comes last.
fn document() -> Document {
    let text = |id: String, text: &str, color: &str| json!({"id": id, "type": "text", "props": {"text": text, "color": format!("var(--{color})")}});
    let row = |n: usize| {
        let own = json!({"label": {"color": "var(--text-strong)"}});
        let overrides = if n.is_multiple_of(10) { own } else { json!({}) };
        let instance = json!({"id": format!("i{n}"), "type": "instance", "props": {"component": "tag"}, "overrides": overrides});
        let words = if n.is_multiple_of(3) { "A NEEDLE" } else { "Hay" };
        json!({"id": format!("r{n}"), "type": "frame", "children": [text(format!("t{n}"), words, "text-quiet"), instance]})
    };
    let tag = json!({"id": "tag", "type": "frame", "children": [text("label".into(), "Tag", "text-strong")]});
    let rows = json!({"id": "rows", "type": "frame", "children": (0..ROWS).map(row).collect::<Vec<Value>>()});
    let mut document =
        Document::parse(&json!({"id": "page", "type": "frame", "children": [rows, tag]}).to_string())
            .unwrap();
    document.set_tokens(catalog());
    document
}

#[test]
fn cursors_reach_each_match_once() {
    let mut session = Session::open(document()).unwrap();
    let (mut arguments, mut all) = (json!({"where": {"text": "needle"}}), String::new());
    loop {
        let page = session.call("readSubtree", &arguments.to_string()).unwrap().content;
        all += &page;
        let Some((_, next)) = page.rsplit_once("with cursor \"") else { break };
        arguments = json!({"cursor": next.split('"').next()});
    }
    assert_eq!(all.matches("A NEEDLE").count(), ROWS / 3);
    assert!((0..ROWS).step_by(3).all(|n| all.contains(&format!("\"t{n}\""))), "{all}");
}

#[test]
fn a_search_sees_earlier_writes() {
    let calls = [
        ("setProp", json!({"nodeIds": ["label", "t1499"], "props": {"text": "Fresh"}})),
        ("removeNodes", json!({"nodeIds": ["r1498"]})),
        ("readSubtree", json!({"where": {"text": "fresh"}})),
    ];
    let found = commit_calls(&mut document(), &calls);
    assert!(found.contains(&format!("\n{} found.", ROWS + 1)), "{found}");
}

#[test]
fn a_swap_pins_an_inherited_value_only_if_its_source_is_outside() {
    for (within, count) in [("page", 1 + ROWS / 10), ("rows", ROWS)] {
        let swap = json!({"from": "text-strong", "to": "text-quiet", "within": [within]});
        let said = commit_calls(&mut document(), &[("swapToken", swap)]);
        assert!(said.contains(&format!(" {count} values")), "{said}");
    }
}

#[test]
fn a_lie_far_down_is_named() {
    let lies = [(&["page"][..], "another parent"), (&["gone"], "missing"), (&["leaf", "leaf"], "twice")];
    for (children, words) in lies {
        let host = Virtual::new(|id| match id {
            "page" => record(id, None, (0..5_000).map(|n| n.to_string())),
            "4999" => record(id, Some("page"), children.iter().copied()),
            "gone" => None,
            _ => record(id, Some(if id == "leaf" { "4999" } else { "page" }), [""; 0]),
        });
        let error =
            Session::open(host).unwrap().call("readSubtree", r#"{"where": {"type": "text"}}"#).unwrap_err();
        assert!(error.kind() == ErrorKind::Port && error.message().contains(words), "{error}");
    }
}
