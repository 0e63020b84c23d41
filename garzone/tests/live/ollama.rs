//! A real Ollama as it is installed: `make test-live-ollama`.

use garzone::{Conversation, Document, ErrorKind, Event, Message, Outcome, Provider, Request, respond};

const DEFAULT_CONTEXT: u64 = 4_096;

#[test]
#[ignore = "needs Ollama and GARZONE_CORPUS"]
fn a_real_design_is_edited_in_turns_that_outgrow_the_default_context() {
    let designs = crate::corpus::files("documents", "pen");
    let mut document =
        Document::open(designs.iter().find(|file| file.ends_with("downloader.pen")).unwrap()).unwrap();
    let label = "W0Q2q";
    document.select([label]).unwrap();
    let (mut provider, mut conversation) = (Provider::from_env().unwrap(), Conversation::new());
    let mut read = Vec::new();
    for (text, prop, value) in [
        ("Set the text colour to text-muted", "color", "var(--text-muted)"),
        ("Change the text to \"Pick a platform\"", "text", "Pick a platform"),
        ("Set the text colour to text-primary", "color", "var(--text-primary)"),
    ] {
        let request = Request::new(text).conversation(&mut conversation).on_event(|event| match event {
            Event::TurnEnd { usage, .. } => read.push(usage.input),
            Event::ToolCall(call) => println!("{} {}", call.name, call.arguments),
            _ => {}
        });
        let response = respond(&mut document, &mut provider, request).unwrap();
        assert_eq!(response.outcome, Outcome::Committed, "{response:?}");
        assert_eq!(document.node(label).unwrap().props.text(prop), Some(value));
    }
    println!("tokens read in each turn: {read:?}");
    // Had Ollama dropped a message, a turn would have read less than the one before it.
    assert!(read.len() >= 6 && read.is_sorted_by(|earlier, later| earlier < later));
    assert!(read[read.len() - 1] > DEFAULT_CONTEXT);
}

#[test]
#[ignore = "needs Ollama"]
fn a_request_past_the_models_own_context_fails_with_that_cause() {
    let error = Provider::from_env().unwrap().turn(&[Message::user("a1 ".repeat(6_000))], &[]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ContextLength, "{error}");
}
