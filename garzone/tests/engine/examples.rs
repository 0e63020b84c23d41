//! The worked examples that a small model is shown.

use garzone::message::Speaker;
use garzone::{
    Catalog, Conversation, Document, ErrorKind, Message, Request, RunOptions, ScriptedDriver, ScriptedTurn,
    respond,
};

fn title() -> Document {
    Document::parse(r#"{"id": "title", "type": "text"}"#).unwrap()
}

fn with_examples(text: &str) -> Request<'_> {
    Request::new(text).options(RunOptions { examples: Some(true), ..RunOptions::default() })
}

/// What stands between the system message and the request.
fn examples_for(catalog: Catalog) -> Vec<Message> {
    let (mut document, mut driver) = (title(), ScriptedDriver::new([ScriptedTurn::say("Hi")]));
    document.set_tokens(catalog);
    respond(&mut document, &mut driver, with_examples("Hello")).unwrap();
    let sent = driver.requests().remove(0);
    sent[1..sent.len() - 1].to_vec()
}

fn requests(messages: &[Message]) -> usize {
    messages.iter().filter(|message| message.role == Speaker::User).count()
}

fn css(text: &str) -> Catalog {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tokens.css"), text).unwrap();
    Catalog::load([folder.path().join("tokens.css")]).unwrap()
}

#[test]
fn every_example_works_on_the_seed_catalog_and_they_never_change() {
    let examples = examples_for(Catalog::seed());
    assert_eq!(requests(&examples), 13);
    assert_eq!(examples, examples_for(Catalog::seed()));
    // A conversation is held to the order of messages that providers demand.
    Conversation::from_json(&serde_json::json!({"version": 1, "messages": examples}).to_string()).unwrap();
}

#[test]
fn they_use_the_projects_own_tokens() {
    let examples = examples_for(css(
        ":root { --fg-base: #111; --fg-soft: #666; --brand: #c30; --space-s: 10px; --space-l: 30px }",
    ));
    assert_eq!(requests(&examples), 13);
    let sent = serde_json::to_string(&examples).unwrap();
    assert!(["var(--fg-base)", "var(--brand)", "30px"].iter().all(|value| sent.contains(value)), "{sent}");
    assert!(!sent.contains("text-primary") && !sent.contains('$'), "{sent}");
}

#[test]
fn one_that_the_guard_would_refuse_is_left_out() {
    let examples = examples_for(css(":root { --space-s: 10px; --space-l: 30px }"));
    assert_eq!(requests(&examples), 10);
    assert!(examples.iter().all(|message| !message.content.contains("Refused")));
}

#[test]
fn they_show_no_value_that_the_catalog_lacks() {
    let sent = serde_json::to_string(&examples_for(css(":root { --space-s: 2px; --space-m: 4px }"))).unwrap();
    assert!(sent.contains("Pottery class") && !sent.contains("var(") && !sent.contains("gap="), "{sent}");
}

#[test]
fn colours_without_a_role_serve_where_there_are_no_others() {
    let catalog = css(":root { --wibble: #123456; --wobble: #654321 }");
    assert_eq!(catalog.unassigned().count(), 2);
    let examples = examples_for(catalog);
    assert_eq!(requests(&examples), 13);
    assert!(serde_json::to_string(&examples).unwrap().contains("var(--wobble)"));
}

#[test]
fn they_are_sent_only_on_request_and_stay_out_of_the_conversation() {
    let mut driver = ScriptedDriver::new([ScriptedTurn::say("One"), ScriptedTurn::say("Two")]);
    let mut conversation = Conversation::new();
    respond(&mut title(), &mut driver, with_examples("First").conversation(&mut conversation)).unwrap();
    assert_eq!(conversation.messages().len(), 2);
    respond(&mut title(), &mut driver, Request::new("Second").conversation(&mut conversation)).unwrap();
    assert_eq!(driver.requests()[1].len(), 4);
}

#[test]
fn they_give_way_when_the_model_has_no_room() {
    let full = || ScriptedTurn { error: Some(ErrorKind::ContextLength), ..ScriptedTurn::default() };
    let mut driver = ScriptedDriver::new([full(), ScriptedTurn::say("Hi")]);
    let mut conversation = Conversation::new();
    respond(&mut title(), &mut driver, with_examples("Hello").conversation(&mut conversation)).unwrap();
    assert_eq!((driver.requests()[1].len(), conversation.messages().len()), (2, 2));

    let error = respond(&mut title(), &mut ScriptedDriver::new([full(), full()]), with_examples("Hello"));
    assert_eq!(error.unwrap_err().kind(), ErrorKind::ContextLength);
}
