//! Reads keep to their budget, and their cursors reach everything.

use garzone::tokens::Role;
use garzone::{Catalog, Outcome, ScriptedDriver, Session, SessionOptions, respond};
use serde_json::{Value, json};

use crate::host::{Host, Virtual, done, node, record, set, text};

const BUDGET: usize = 1500;

fn open(host: Host) -> Session<Host> {
    Session::open_with(host, SessionOptions { read_budget: BUDGET, ..SessionOptions::default() }).unwrap()
}

/// Every page of a read, following the quoted value after `argument`.
fn pages(host: Host, tool: &str, mut arguments: Value, argument: &str) -> String {
    let (mut session, mut all) = (open(host), String::new());
    loop {
        let page = session.call(tool, &arguments.to_string()).unwrap().content;
        assert!(page.len() <= BUDGET, "{} bytes", page.len());
        all += &page;
        let Some((_, next)) = page.rsplit_once(&format!("with {argument} \"")) else { return all };
        arguments = json!({argument: next.split('"').next()});
    }
}

fn rows() -> Host {
    let row = |row| {
        node(
            &format!("row{row}"),
            "frame",
            json!({}),
            (0..9).map(|cell| text(&format!("r{row}c{cell}"))).collect(),
        )
    };
    Host::new(node("page", "frame", json!({}), (0..20).map(row).collect()))
}

#[test]
fn a_read_is_one_indented_line_a_node() {
    let expected = "<design>\n\
        id=\"aside\" type=frame parent=\"page\"\n  \
          id=\"d\" type=text text=\"D\" color=var(--text-strong)\n\
        </design>";
    assert_eq!(Host::sample().call("readSubtree", json!({"nodeId": "aside"})), expected);
    assert!(
        Host::sample()
            .call("readSubtree", json!({"depth": 1}))
            .contains("id=\"aside\" type=frame (+1 children)\n")
    );
}

#[test]
fn cursors_show_every_node_once_and_breadth_first() {
    let all = pages(rows(), "readSubtree", json!({}), "cursor");
    assert!(rows().root.walk().all(|node| all.matches(&format!("id=\"{}\"", node.id)).count() == 1));
    assert!(all.find("id=\"row19\"") < all.find("At least"));
}

#[test]
fn a_search_gives_the_total_and_pages() {
    let all = pages(rows(), "readSubtree", json!({"where": {"type": "text", "text": "c3"}}), "cursor");
    assert!(all.contains("20 found.") && all.matches("id=").count() == 20);
    for (filter, found) in [
        (json!({"offToken": true}), "id=\"card\""),
        (json!({"token": "space.m"}), "id=\"card\""),
        (json!({"token": "text-strong", "text": "d"}), "id=\"d\""),
    ] {
        let answer = Host::sample().call("readSubtree", json!({"where": filter}));
        assert!(answer.contains(found) && answer.ends_with("1 found."), "{answer}");
    }
}

#[test]
fn huge_values_and_selections_keep_to_the_budget() {
    let mut host = rows();
    host.selected = host.root.walk().skip(1).map(|node| node.id.clone()).collect();
    host.description.notes = Some("<".repeat(9000));
    for at in 0..200 {
        host.root.children[0].props.set(&format!("key{at}"), Some("<é".repeat(5000).into()));
    }
    let mut session = open(host);
    assert!(session.overview().unwrap().len() <= BUDGET);
    for (tool, arguments) in [
        ("getSelection", "{}"),
        ("readSubtree", r#"{"nodeId": "row0"}"#),
        ("readSubtree", r#"{"nodeId": "@selection"}"#),
        ("readSubtree", r#"{"where": {"type": "frame"}}"#),
    ] {
        let answer = session.call(tool, arguments).unwrap().content;
        assert!(answer.len() <= BUDGET && answer.contains("more"), "{} bytes: {answer}", answer.len());
    }
}

#[test]
fn list_tokens_reaches_every_token() {
    let tokens: Vec<_> =
        (0..300).map(|at| json!({"id": format!("text-t{at}x"), "value": "#123456"})).collect();
    let host = Host { catalog: Catalog::from_json(&json!(tokens).to_string()).unwrap(), ..Host::sample() };
    let all = pages(host, "listTokens", json!({}), "group");
    assert!((0..300).all(|at| all.matches(&format!("text-t{at}x=")).count() == 1));
}

#[test]
fn a_one_prop_edit_of_a_huge_host_reads_few_nodes() {
    for (fan_out, selected) in
        [(100_000, None), (100_000, Some("page")), (10, None), (10, Some("7")), (2, Some("99999"))]
    {
        let name = |number: usize| if number == 0 { "page".into() } else { number.to_string() };
        let mut host = Virtual::new(|id| {
            let number: usize = id.parse().unwrap_or(0);
            let children =
                (number * fan_out + 1..=(number + 1) * fan_out).take_while(|child| *child <= 100_000);
            record(
                id,
                number.checked_sub(1).map(|before| name(before / fan_out)).as_deref(),
                children.map(name),
            )
        });
        host.selected.extend(selected.map(Into::into));
        let mut driver = ScriptedDriver::new([set(&["54321"], json!({"gap": "8px"})), done()]);
        assert_eq!(respond(&mut host, &mut driver, "Space it").unwrap().outcome, Outcome::Committed);
        assert!(host.nodes_read < 200, "{} nodes with a fan-out of {fan_out}", host.nodes_read);
    }
}

#[test]
fn each_role_is_a_group_whatever_its_tokens_are_called() {
    for role in Role::ALL {
        let value = if matches!(role, Role::Spacing | Role::Radius) { "6px" } else { "#123456" };
        let tokens = json!([{"id": "wibble", "value": value, "roles": [role.as_str()]}]);
        let mut host = Host { catalog: Catalog::from_json(&tokens.to_string()).unwrap(), ..Host::sample() };
        let answer = host.call("listTokens", json!({"group": role.as_str()}));
        assert!(answer.contains("wibble="), "{answer}");
    }
}

#[test]
fn the_overviews_cursor_outlives_a_selected_id_that_is_gone() {
    let mut session = open(Host { selected: vec!["deleted".into(), "page".into()], ..rows() });
    assert!(session.overview().unwrap().contains("cursor \"c1\""));
    let next = session.call("readSubtree", r#"{"cursor": "c1"}"#).unwrap().content;
    assert!(next.contains("type=text"), "{next}");
}
