//! The user edits while a response waits.

use garzone::{Catalog, Edit, ErrorKind, Outcome, Request, Response, ScriptedDriver, ScriptedTurn, respond};
use serde_json::{Value, json};

use crate::host::{Host, apply, done};

fn pending(host: &mut Host, tool: &str, arguments: &Value) -> Response {
    let mut driver = ScriptedDriver::new([ScriptedTurn::call(tool, arguments), done()]);
    respond(host, &mut driver, Request::new("Do it").commit(false)).unwrap()
}

#[test]
fn only_what_the_edits_rely_on_conflicts() {
    let retype_a = json!({"op": "set", "id": "a", "key": "text", "value": "Mine", "was": "A"});
    let rename_a = json!({"op": "set", "id": "a", "key": "name", "value": "Mine"});
    let remove = |id| json!({"op": "remove", "id": id});
    let nest_card = json!({"op": "move", "id": "card", "parent": "aside", "index": 0});
    let set_a = ("setProp", json!({"nodeIds": ["a"], "props": {"text": "Theirs"}}));
    let remove_card = ("removeNodes", json!({"nodeIds": ["card"]}));
    let copy_card = ("duplicateNode", json!({"nodeId": "card"}));
    let insert = ("insertNode", json!({"parentId": "card", "type": "text"}));
    let nest_aside = ("moveNodes", json!({"nodeIds": ["aside"], "parentId": "card"}));
    for ((tool, arguments), users_edit, conflicts) in [
        (&set_a, &retype_a, true),
        (&set_a, &remove("card"), true),
        (&set_a, &rename_a, false),
        (&set_a, &nest_card, false),
        (&remove_card, &rename_a, true),
        (&remove_card, &remove("d"), false),
        (&copy_card, &rename_a, true),
        (&insert, &remove("b"), true),
        (&insert, &nest_card, true),
        (&insert, &retype_a, false),
        (&nest_aside, &nest_card, true),
        (&nest_aside, &remove("d"), false),
    ] {
        let mut host = Host::sample();
        let mut response = pending(&mut host, tool, arguments);
        apply(&mut host.root, &serde_json::from_value::<Edit>(users_edit.clone()).unwrap()).unwrap();
        let failure = response.apply(&mut host).err().map(|error| error.kind());
        assert_eq!(failure, conflicts.then_some(ErrorKind::Conflict), "{tool} against {users_edit}");
        assert_eq!(host.undo.len(), usize::from(!conflicts));
    }
}

#[test]
fn only_the_tokens_in_use_conflict() {
    for (from, to, conflicts) in
        [("#666666", "#777777", true), ("16", "20", true), ("#dddddd", "#cccccc", false)]
    {
        let mut host = Host::sample();
        let props = json!({"color": "text-quiet", "padding": 16});
        let mut response = pending(&mut host, "setProp", &json!({"nodeIds": ["a"], "props": props}));
        let tokens: Vec<_> = host
            .catalog
            .tokens()
            .iter()
            .map(|token| json!({"id": token.id, "value": token.value.replace(from, to)}))
            .collect();
        host.catalog = Catalog::from_json(&json!(tokens).to_string()).unwrap();
        assert_eq!(
            response.apply(&mut host).err().map(|error| error.kind()),
            conflicts.then_some(ErrorKind::Conflict),
            "{from}"
        );
    }
}

#[test]
fn a_response_is_applied_once() {
    let mut host = Host::sample();
    let mut response = pending(&mut host, "duplicateNode", &json!({"nodeId": "a"}));
    response.apply(&mut host).unwrap();
    assert_eq!(response.outcome, Outcome::Committed);
    assert_eq!(response.apply(&mut host).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(host.undo.len(), 1);
}
