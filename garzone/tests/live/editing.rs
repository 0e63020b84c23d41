//! The main job, and what it costs in model tokens.

use garzone::{Catalog, Document, Outcome, Provider, compose_token_context_message, respond, tool_specs};
use serde_json::{Value, json};

#[test]
#[ignore = "needs a model"]
fn an_on_token_edit_is_one_undo_step() {
    let mut document =
        Document::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/pricing.pen")).unwrap();
    document.select(["pro-card"]).unwrap();
    let before = document.to_text();

    let response = respond(
        &mut document,
        &mut Provider::from_env().unwrap(),
        "Set the Pro card's background to surface-highlight",
    )
    .unwrap();
    assert_eq!(response.outcome, Outcome::Committed, "{response:?}");
    assert_eq!(
        document.node("pro-card").unwrap().props.text("backgroundColor"),
        Some("var(--surface-highlight)")
    );
    assert_eq!(
        document.to_text().matches("\"$surface-highlight\"").count(),
        before.matches("\"$surface-highlight\"").count() + 1
    );
    document.undo();
    assert_eq!(document.to_text(), before);
}

#[test]
#[ignore = "needs llama.cpp"]
fn the_tools_and_the_seed_context_fit_in_2400_tokens() {
    let Ok(base_url) = std::env::var("GARZONE_BASE_URL") else {
        return println!("skipped: only the local model counts tokens");
    };
    let tools: Vec<Value> =
        tool_specs().iter().map(|tool| json!({"type": "function", "function": tool})).collect();
    let content = compose_token_context_message(&Catalog::seed()).content + &json!(tools).to_string();
    let url = format!("{}/tokenize", base_url.trim_end_matches("/v1"));
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let counted = agent
        .post(url)
        .send(json!({"content": content}).to_string())
        .unwrap()
        .body_mut()
        .read_to_string()
        .unwrap();
    let count = serde_json::from_str::<Value>(&counted).unwrap()["tokens"].as_array().unwrap().len();
    println!("{count} tokens");
    assert!(count < 2400);
}
