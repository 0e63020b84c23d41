//! Finding and swapping in a design too large for the working copy to keep.

use garzone::{CallStatus, Document, ErrorKind, Node, Session, SessionOptions};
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

/// Every page of a search.
fn search(session: &mut Session<Document>, mut arguments: Value) -> String {
    let mut all = String::new();
    loop {
        let page = session.call("readSubtree", &arguments.to_string()).unwrap().content;
        all += &page;
        let Some((_, next)) = page.rsplit_once("with cursor \"") else { return all };
        arguments = json!({"cursor": next.split('"').next()});
    }
}

/// The tree's nodes level by level, down to `depth`.
fn levels(root: &Node, depth: usize) -> Vec<&Node> {
    let (mut all, mut start) = (vec![root], 0);
    for _ in 0..depth {
        let next: Vec<_> = all[start..].iter().flat_map(|node| &node.children).collect();
        start = all.len();
        all.extend(next);
    }
    all
}

#[test]
fn a_search_and_a_swap_find_what_a_walk_of_the_committed_tree_finds() {
    let original = document();
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let options = SessionOptions { checks: false, ..SessionOptions::default() };
        let mut session = Session::open_with(original.clone(), options).unwrap();
        let mut rows: Vec<_> = (0..ROWS).collect();
        random.shuffle(&mut rows);
        let mut calls = Vec::new();
        let fresh = json!({"text": "Fresh", "color": "var(--text-strong)"});
        for pair in rows.chunks(2).take(30) {
            let (n, other) = (pair[0], format!("r{}", pair[1]));
            calls.push(match random.u8(..6) {
                0 => ("setProp", json!({"nodeIds": [format!("t{n}")], "props": fresh})),
                1 => ("setProp", json!({"nodeIds": [format!("i{n}/label")], "props": fresh})),
                2 => ("insertNode", json!({"parentId": other, "type": "text", "props": fresh})),
                3 => ("moveNodes", json!({"nodeIds": [format!("r{n}")], "parentId": other})),
                4 => ("duplicateNode", json!({"nodeId": format!("r{n}")})),
                _ => ("removeNodes", json!({"nodeIds": [format!("r{n}")]})),
            });
        }
        if seed % 3 == 0 {
            calls.push(("setProp", json!({"nodeIds": ["label"], "props": {"text": "Fresh"}})));
        }
        let (root, depth) = (["page", "rows"][seed as usize % 2], random.usize(3..6));
        calls.push(("swapToken", json!({"from": "text-strong", "to": "text-quiet", "within": [root]})));
        for (tool, arguments) in calls {
            let result = session.call(tool, &arguments.to_string()).unwrap();
            assert_eq!(result.status, CallStatus::Ok, "seed {seed}, {tool} {arguments}: {}", result.content);
        }
        let found = search(&mut session, json!({"nodeId": root, "depth": depth, "where": {"text": "fresh"}}));
        let found: Vec<_> =
            found.lines().filter_map(|line| line.strip_prefix('#')?.split(' ').next()).collect();

        session.commit("test").unwrap();
        let tree = session.port().subtree(root).unwrap();
        let walked = levels(&tree, depth).into_iter().filter(|node| node.props.text("text") == Some("Fresh"));
        assert_eq!(found, walked.map(|node| node.id.as_str()).collect::<Vec<_>>(), "seed {seed}");
        assert!(!found.is_empty());
        let missed = tree.walk().find(|node| node.props.text("color") == Some("var(--text-strong)"));
        assert_eq!(missed, None, "seed {seed}");
    }
}

#[test]
fn cursors_reach_each_match_once() {
    let all = search(&mut Session::open(document()).unwrap(), json!({"where": {"text": "needle"}}));
    assert_eq!(all.matches("A NEEDLE").count(), ROWS / 3);
    assert!((0..ROWS).step_by(3).all(|n| all.contains(&format!("#t{n} "))), "{all}");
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

#[test]
fn a_lie_below_the_depth_of_a_search_is_no_conflict() {
    for (root, depth, count) in [("page", 1, 2), ("row", 0, 1)] {
        let host = Virtual::new(|id| match id {
            "page" => record(id, None, ["row"]),
            _ => record(id, Some("page"), ["leaf", "leaf"]),
        });
        let arguments = json!({"nodeId": root, "depth": depth, "where": {"type": "frame"}});
        let found = Session::open(host).unwrap().call("readSubtree", &arguments.to_string()).unwrap().content;
        assert!(found.contains(&format!("\n{count} found.")), "{found}");
    }
}
