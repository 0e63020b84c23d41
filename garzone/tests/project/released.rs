//! What 59d68f4 stored. Its database is in the server's suite.

use std::path::PathBuf;

use garzone::lint::{Settings, lint_paths};
use garzone::provider::Quality;
use garzone::{
    Catalog, Conversation, Document, Outcome, Request, ScriptedDriver, ScriptedTurn, Session, respond,
};
use serde_json::{Value, json};

use crate::{read, root};

fn stored(name: &str) -> PathBuf {
    root().join("tests/released/59d68f4/stored").join(name).canonicalize().unwrap()
}

fn design() -> Document {
    Document::open(stored("design.json")).unwrap()
}

#[test]
fn the_document_has_its_nodes_overrides_and_tokens() {
    let document = design();
    let tree = document.tree();
    let nodes: Vec<_> =
        tree.walk().map(|node| json!([node.id, node.kind, node.props.text("text")])).collect();
    let expected = json!([
        ["page", "frame", null],
        ["chip", "frame", null],
        ["label", "text", "Chip"],
        ["tag", "instance", null],
        ["tag/label", "text", "New"],
    ]);
    assert_eq!(json!(nodes), expected);
    for (id, key, value) in [
        ("page", "display", "flex"),
        ("tag", "component", "chip"),
        ("tag/label", "color", "var(--text-quiet)"),
    ] {
        assert_eq!(document.node(id).unwrap().props.text(key), Some(value), "{id}");
    }
    assert_eq!(tree.props.folded().text("gap"), Some("8px"));

    let catalog = document.catalog();
    let tokens: Vec<_> =
        catalog.tokens().iter().map(|token| format!("{} {}", token.id, token.value)).collect();
    assert_eq!(tokens, ["text-main #111111", "text-quiet #555555", "space-s 8px", "space-m 16px"]);
}

#[test]
fn an_edit_to_the_document_keeps_the_rest_of_its_text() {
    let (mut document, text) = (design(), read(stored("design.json")));
    assert_eq!(document.to_text(), text);
    let mut session = Session::open(&mut document).unwrap();
    session.call("setProp", r#"{"nodeIds": ["tag/label"], "props": {"color": "text-main"}}"#).unwrap();
    session.commit("Louder").unwrap();
    assert_eq!(document.to_text(), text.replace("var(--text-quiet)", "var(--text-main)"));
}

#[test]
fn the_conversation_keeps_every_message_and_goes_on() {
    let text = read(stored("conversation.json"));
    let mut conversation = Conversation::from_json(&text).unwrap();
    let earlier = conversation.messages().to_vec();
    assert_eq!(json!(earlier), serde_json::from_str::<Value>(&text).unwrap()["messages"]);

    let mut model = ScriptedDriver::new([
        ScriptedTurn::call("setProp", json!({"nodeIds": ["label"], "props": {"color": "text-main"}})),
        ScriptedTurn::say("Done."),
    ]);
    let answer = Request::new("Use text-main").conversation(&mut conversation);
    assert_eq!(respond(&mut design(), &mut model, answer).unwrap().outcome, Outcome::Committed);
    assert!(model.requests()[0].windows(earlier.len()).any(|sent| sent == earlier));
    assert!(conversation.messages().starts_with(&earlier));
}

#[test]
fn the_baseline_excuses_both_findings() {
    let tokens = Some(Catalog::load([stored("design.json")]).unwrap());
    let settings = Settings { tokens, baseline: Some(stored("baseline.json")), ..Settings::default() };
    let report = lint_paths([stored("app.css")], &settings).unwrap();
    assert_eq!((report.findings.len(), report.baselined, report.exit_status()), (0, 2, 0));
}

#[test]
fn the_label_is_read() {
    let home = stored("data-home").display().to_string();
    let env = |name: &str| (name == "XDG_DATA_HOME").then(|| home.clone());
    assert_eq!(Quality::of("compatible/m", &env), Quality::Weak);
}
