//! History: stored, checked and trimmed.

use garzone::message::Speaker;
use garzone::{Conversation, ErrorKind, Message, Request, RunOptions, ScriptedDriver, ScriptedTurn, respond};
use serde_json::json;

use crate::host::{Host, done, set};

/// The requests that the model got.
fn ask(
    conversation: &mut Conversation,
    text: &str,
    history_budget: usize,
    turns: Vec<ScriptedTurn>,
) -> Vec<Vec<Message>> {
    let mut driver = ScriptedDriver::new(turns);
    let request = Request::new(text).options(RunOptions { history_budget, ..RunOptions::default() });
    let _ = respond(&mut Host::sample(), &mut driver, request.conversation(conversation));
    driver.requests()
}

fn edit() -> Vec<ScriptedTurn> {
    vec![set(&["a"], json!({"text": "New"})), done()]
}

#[test]
fn version_one_is_read_and_written_alike() {
    let stored = r#"{"version":1,"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":"","toolCalls":[{"id":"c","name":"getSelection","arguments":"{}"}],"replay":{"model":"m","data":{"z":1.10,"a":"sig"}}},{"role":"tool","content":"No","toolCallId":"c","isError":true}],"editsNotApplied":true}"#;
    let mut conversation = Conversation::from_json(stored).unwrap();
    assert_eq!(conversation.to_json(), stored);
    let requests = ask(&mut conversation, "Again", usize::MAX, vec![done()]);
    assert!(requests[0][2].replay.is_some() && requests[0][4].content.contains("not applied"));
}

#[test]
fn a_broken_history_is_refused() {
    let (user, call) =
        (json!({"role": "user"}), json!({"role": "assistant", "toolCalls": [{"id": "c", "name": "x"}]}));
    for (stored, words) in [
        (json!({"version": 2, "messages": []}), "version 2"),
        (json!({"version": 1, "messages": [user, {"role": "system"}]}), "message 1 is a system message"),
        (json!({"version": 1, "messages": [user, call]}), "has no result"),
        (json!({"version": 1, "messages": [user, call, user]}), "message 2 comes before"),
        (json!({"version": 1, "messages": [user, {"role": "tool"}]}), "answers no call"),
    ] {
        let error = Conversation::from_json(&stored.to_string()).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn whatever_a_response_leaves_can_be_stored_and_a_failure_leaves_nothing() {
    let mut conversation = Conversation::new();
    let refused = || set(&["a"], json!({"color": "red"}));
    for turns in [edit(), vec![refused()], vec![refused(), refused()], vec![refused(), ScriptedTurn::say("")]]
    {
        ask(&mut conversation, "Do it", usize::MAX, turns);
        assert_eq!(Conversation::from_json(&conversation.to_json()).unwrap(), conversation);
        assert!(!conversation.messages().last().unwrap().content.is_empty());
    }
    let before = conversation.clone();
    ask(&mut conversation, "Do it", 100, edit()[..1].to_vec());
    assert_eq!(conversation, before);
}

#[test]
fn trimming_drops_whole_responses_and_never_within_one() {
    let mut conversation = Conversation::new();
    let mut cuts = 0;
    for number in 0..30 {
        let known = conversation.messages().len();
        let requests = ask(&mut conversation, &format!("Request {number}"), 4000, edit());
        let history = &requests[0][1..requests[0].len() - 1];
        assert!(history.iter().map(|message| message.content.len()).sum::<usize>() <= 4000);
        assert!(requests[1].starts_with(&requests[0]) && requests[0][1].role == Speaker::User);
        assert!(
            number == 0 || history[history.len() - 4].content.ends_with(&format!("Request {}", number - 1))
        );
        cuts += usize::from(history.len() < known);
    }
    assert!((2..12).contains(&cuts), "{cuts} cuts");
}

#[test]
fn a_history_too_long_for_the_model_is_halved_until_it_fits() {
    let mut conversation = Conversation::new();
    (0..8).for_each(|_| drop(ask(&mut conversation, "Do it", usize::MAX, edit())));
    let too_long = ScriptedTurn { error: Some(ErrorKind::ContextLength), ..ScriptedTurn::default() };
    let requests = ask(&mut conversation.clone(), "Last", usize::MAX, vec![too_long.clone(), done()]);
    assert!(requests[1].len() < requests[0].len() / 2 && requests[1].last() == requests[0].last());
    let hopeless = ask(&mut conversation, "Last", usize::MAX, vec![too_long; 20]);
    assert!(hopeless.len() < 10 && hopeless.last().unwrap().len() == 2);
}

#[test]
fn the_model_hears_of_an_undo() {
    let mut conversation = Conversation::new();
    ask(&mut conversation, "Do it", usize::MAX, edit());
    conversation.mark_undone();
    assert!(
        ask(&mut conversation, "Next", usize::MAX, vec![done()])[0]
            .last()
            .unwrap()
            .content
            .contains("not applied")
    );
}
