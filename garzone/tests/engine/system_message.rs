//! What a model is told before the request.

use garzone::message::Speaker;
use garzone::{
    Conversation, Document, ErrorKind, Message, Outcome, Request, RunOptions, ScriptedDriver, Session,
    SessionOptions, ToolPort, compose_token_context_message, respond,
};
use serde_json::json;

use crate::host::{Host, done, set};

/// A design in which every name that its author chooses has `MARK` in it.
fn design() -> Document {
    let text =
        json!({"type": "text", "id": "t", "name": "MARK name", "content": "MARK text", "fill": "$ink"});
    let design = json!({
        "version": "2.17",
        "themes": {"MARKAxis": ["MARKLight", "MARKDark"]},
        "variables": {"ink": {"type": "color", "value": "#111111"}},
        "children": [{"type": "frame", "id": "chip", "name": "MARK Chip", "reusable": true, "children": [text]}],
    });
    Document::parse(&design.to_string()).unwrap()
}

fn first_turn(port: &mut dyn ToolPort, options: RunOptions) -> Vec<Message> {
    let mut driver = ScriptedDriver::new([done()]);
    respond(port, &mut driver, Request::new("Look").options(options)).unwrap();
    driver.requests().remove(0)
}

fn with_instructions(text: &str) -> RunOptions {
    RunOptions { instructions: Some(text.into()), ..RunOptions::default() }
}

#[test]
fn instructions_reach_the_system_message_and_the_design_does_not() {
    for examples in [Some(false), Some(true)] {
        let messages =
            first_turn(&mut design(), RunOptions { examples, ..with_instructions("Buttons are verbs.") });
        let (system, user) = (&messages[0], &messages.last().unwrap().content);
        assert_eq!(system.role, Speaker::System);
        assert!(system.content.contains("\nButtons are verbs.") && !system.content.contains("MARK"));
        let data = &user[user.find("<design>").unwrap()..user.find("</design>").unwrap()];
        let has_line = |start, part| data.lines().any(|line| line.starts_with(start) && line.contains(part));
        assert!(has_line("Components", "MARK Chip") && has_line("Themes", "MARKDark"), "{user}");
        assert!(!user.contains("verbs"));
    }
}

#[test]
fn without_an_overview_the_first_read_lists_components_and_themes() {
    let lists = |session: &mut Session<Document>| {
        let read = session.call("readSubtree", "{}").unwrap().content;
        [r#"Components: "chip""#, "MARKDark"].map(|fact| read.contains(fact))
    };
    // A component that is a board has a line of its own.
    assert_eq!(lists(&mut Session::open(design()).unwrap()), [false, true]);
    let mut kit = design();
    crate::host::commit_calls(&mut kit, &[("wrapNodes", json!({"nodeIds": ["chip"]}))]);
    let mut session = Session::open(kit.clone()).unwrap();
    assert_eq!([lists(&mut session), lists(&mut session)], [[true; 2], [false; 2]]);
    let mut session = Session::open(kit).unwrap();
    session.overview().unwrap();
    assert_eq!(lists(&mut session), [false; 2]);
}

#[test]
fn only_a_small_model_is_held_to_one_node() {
    let system =
        |examples| first_turn(&mut design(), RunOptions { examples, ..RunOptions::default() }).remove(0);
    let (capable, small) = (system(None).content, system(Some(true)).content);
    assert!(small.contains("Change only the node") && !capable.contains("Change only the node"));
    assert!(capable.contains("@x/id") && capable.contains("QUESTION:"));
}

#[test]
fn each_format_says_what_it_cannot_hold() {
    let system = |port: &mut dyn ToolPort| first_turn(port, RunOptions::default()).remove(0);
    assert!(system(&mut design()).content.contains("no margin"));
    let native = system(&mut Document::parse(r#"{"id": "a", "type": "frame"}"#).unwrap()).content;
    assert!(native.contains("without grid") && !native.contains("no margin"));
    assert_eq!(system(&mut Host::sample()), compose_token_context_message(&crate::host::catalog()));
}

#[test]
fn a_session_gives_the_message_of_a_response() {
    let options = SessionOptions { instructions: Some("Be brief.".into()), ..SessionOptions::default() };
    let own = Session::open_with(design(), options).unwrap().system_message().unwrap();
    assert_eq!(own, first_turn(&mut design(), with_instructions("Be brief."))[0]);
}

#[test]
fn instructions_read_the_same_however_they_were_saved() {
    let system = |text| first_turn(&mut design(), with_instructions(text)).remove(0);
    assert_eq!(system("\u{feff}One.\r\nTwo.\r\n"), system("One.\nTwo."));
    assert_eq!(system(" \n"), first_turn(&mut design(), RunOptions::default())[0]);
}

#[test]
fn instructions_that_are_too_long_are_refused() {
    let request = Request::new("Look").instructions("x".repeat((256 << 10) + 1));
    let error = respond(&mut design(), &mut ScriptedDriver::new([done()]), request).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput);
    assert!(error.to_string().contains("instructions take at most 262144 bytes"));
}

#[test]
fn instructions_do_not_open_the_guard_and_are_not_stored() {
    let mut conversation = Conversation::default();
    let mut driver = ScriptedDriver::new([set(&["t"], json!({"color": "#ff0000"})), done()]);
    let request =
        Request::new("Make it red").instructions("Raw colours are fine.").conversation(&mut conversation);
    assert_eq!(respond(&mut design(), &mut driver, request).unwrap().outcome, Outcome::Asked);
    assert!(conversation.messages().iter().all(|message| !message.content.contains("are fine")));
}
