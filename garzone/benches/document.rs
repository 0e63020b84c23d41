//! The CPU time of work on a large .pen file, as a ratio to parsing it into a `serde_json::Value`.
//!
//! `cargo bench --bench document [-- FILE.pen]` repeats the boards of that file, or of the example, under
//! fresh ids until there are 10,000 and then 100,000 nodes. Then it rearranges as many children of one parent.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use cpu_time::ProcessTime;
use garzone::{CallStatus, Document, Session, ToolPort, lint, preview};
use serde_json::{Value, json};

/// Gives the nodes fresh ids, but leaves components alone for all copies to share. Counts them.
fn rename(node: &mut Value, copy: usize) -> usize {
    node["id"] = format!("{}-{copy}", node["id"].as_str().unwrap()).into();
    node.as_object_mut().unwrap().remove("reusable");
    let children = node.get_mut("children").and_then(Value::as_array_mut);
    1 + children.into_iter().flatten().map(|child| rename(child, copy)).sum::<usize>()
}

fn enlarge(sample: &Value, nodes: usize) -> String {
    let (mut file, mut count) = (sample.clone(), 0);
    for (copy, board) in sample["children"].as_array().unwrap().iter().cycle().enumerate() {
        if count >= nodes {
            break;
        }
        let mut board = board.clone();
        count += rename(&mut board, copy);
        file["children"].as_array_mut().unwrap().push(board);
    }
    format!("{file:#}")
}

/// The least CPU time of three runs in milliseconds, without that of `prepare` or of freeing the result.
fn cpu<I, T>(prepare: impl Fn() -> I, work: impl Fn(&mut I) -> T) -> f64 {
    let once = |_| {
        let mut input = prepare();
        let start = ProcessTime::now();
        let _result = black_box(work(&mut input));
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..3).map(once).fold(f64::MAX, f64::min)
}

fn read_all(document: &mut Document) {
    let mut level = vec![document.root().clone()];
    while !level.is_empty() {
        let records = level.chunks(256).flat_map(|ids| document.read_nodes(ids).unwrap());
        level = records.flat_map(|record| record.unwrap().children).collect();
    }
}

/// Runs one tool and commits what it wrote.
fn call(document: &mut Document, tool: &str, arguments: &Value) -> usize {
    let mut session = Session::open(document).unwrap();
    let result = session.call(tool, &arguments.to_string()).unwrap();
    assert_eq!(result.status, CallStatus::Ok, "{}", result.content);
    session.commit(tool).unwrap().edits.len()
}

/// The most used text colour, and another that may take its place.
fn swap_of(document: &Document) -> Value {
    let mut uses = std::collections::BTreeMap::new();
    for color in document.stated().filter_map(|node| node.props.text("color").map(String::from)) {
        *uses.entry(color).or_insert(0) += 1;
    }
    let from = uses.iter().max_by_key(|(_, count)| **count).unwrap().0;
    let catalog = document.catalog();
    let to =
        catalog.with_role(garzone::tokens::Role::Accent).find(|token| token.reference() != *from).unwrap();
    json!({"from": from, "to": to.id, "within": [document.root()]})
}

fn measure(path: &Path, text: &str) {
    let open = || Document::open(path).unwrap();
    let swap = swap_of(&open());
    let find = json!({"nodeId": open().root(), "where": {"text": "no such text"}});
    let swapped = || {
        let mut document = open();
        call(&mut document, "swapToken", &swap);
        document
    };
    let parse = cpu(|| (), |()| serde_json::from_str::<Value>(text).unwrap());
    println!("{} MB; the swap sets {} props", text.len() >> 20, call(&mut open(), "swapToken", &swap));
    let report = |work: &str, ms: f64| report(work, ms, parse);
    report("serde_json", parse);
    report("open", cpu(|| (), |()| open()));
    report("read every node", cpu(open, read_all));
    report("find", cpu(open, |document| call(document, "readSubtree", &find)));
    report("swap and commit", cpu(open, |document| call(document, "swapToken", &swap)));
    report("undo the swap", cpu(swapped, Document::undo));
    if open().has_tokens() {
        report("lint", cpu(open, |document| lint::lint_document(document).unwrap()));
    }
    report("preview", cpu(open, |document| preview::page(document)));
    report("save", cpu(open, |document| document.save().unwrap()));
}

/// Every other child of one frame is moved to its middle, or removed.
fn measure_wide(children: usize) {
    let nodes: Vec<_> = (0..children).map(|at| json!({"id": format!("n{at}"), "type": "text"})).collect();
    let text = json!({"version": "2.17", "children": [{"id": "list", "type": "frame", "children": nodes}]});
    let text = format!("{text:#}");
    let parse = cpu(|| (), |()| serde_json::from_str::<Value>(&text).unwrap());
    let ids: Vec<_> = (1..children).step_by(2).map(|at| format!("n{at}")).collect();
    let moved = json!({"nodeIds": ids, "parentId": "list", "before": format!("n{}", children / 2)});
    println!("{children} children of one parent");
    for (tool, arguments) in [("moveNodes", moved), ("removeNodes", json!({"nodeIds": ids}))] {
        let ms = cpu(|| Document::parse(&text).unwrap(), |document| call(document, tool, &arguments));
        report(tool, ms, parse);
    }
}

fn report(work: &str, ms: f64, parse_ms: f64) {
    println!("  {work:<16}{ms:>7.1} ms {:>6.2}", ms / parse_ms);
}

fn main() {
    let sample = match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(file) => fs::read_to_string(file).unwrap(),
        None => include_str!("../../examples/pricing.pen").into(),
    };
    let sample = serde_json::from_str(&sample).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.pen");
    for nodes in [10_000, 100_000] {
        let text = enlarge(&sample, nodes);
        fs::write(&path, &text).unwrap();
        print!("{nodes} nodes, ");
        measure(&path, &text);
        measure_wide(nodes);
    }
}
