//! A port whose answers cannot all be true gets an error, never a hang.

use garzone::{ErrorKind, NodeRecord, ScriptedDriver, ScriptedTurn, respond};
use serde_json::json;

use crate::host::{Virtual, done, record};

#[track_caller]
fn assert_port_error(words: &str, read: impl FnMut(&str) -> Option<NodeRecord>) {
    let mut host = Virtual::new(read);
    let insert = ScriptedTurn::call("insertNode", json!({"parentId": "x", "type": "text"}));
    let turns = [ScriptedTurn::call("readSubtree", json!({"where": {"type": "text"}})), insert, done()];
    let error = respond(&mut host, &mut ScriptedDriver::new(turns), "Do it").unwrap_err();
    assert_eq!((error.kind(), host.commits), (ErrorKind::Port, 0), "{error}");
    assert!(error.message().contains(words), "{error}");
}

#[test]
fn each_lie_is_named() {
    const NONE: [&str; 0] = [];
    assert_port_error("root \"page\" is missing", |_| None);
    assert_port_error("but got \"other\"", |_| record("other", None, NONE));
    assert_port_error("\"gone\", which is missing", |id| record(id, None, ["gone"]).filter(|_| id == "page"));
    assert_port_error("its own descendant", |id| record(id, Some("page"), ["page"]));
    assert_port_error("twice", |id| {
        if id == "page" { record(id, None, ["a", "a"]) } else { record(id, Some("page"), NONE) }
    });
    assert_port_error("another parent", |id| record(id, None, ["a"]));
    assert_port_error("its own ancestor", |id| record(id, (id != "page").then_some("x"), NONE));
    assert_port_error("levels deep", |id| record(id, id.strip_suffix('+'), [format!("{id}+")]));
}
