//! What a failed request costs a response, and what the caller hears of it.

use garzone::{
    Conversation, Error, ErrorKind, Event, Outcome, Provider, ProviderOptions, Request, Response, Result,
    respond,
};
use serde_json::json;

use crate::responding::document;
use crate::server::{Reply, Server, events};
use crate::streams::*;

fn set(text: &str) -> Reply {
    Reply::calls(&[("setProp", json!({"nodeIds": ["a"], "props": {"text": text}}))])
}

fn run<'a>(replies: impl IntoIterator<Item = Reply>, request: impl Into<Request<'a>>) -> Result<Response> {
    let server = Server::start(replies);
    let options = ProviderOptions { max_retries: Some(1), ..server.options("compatible/m") };
    respond(&mut document(), &mut Provider::with_options(&options).unwrap(), request)
}

fn garbled(tool: &str) -> Reply {
    let error =
        json!({"code": "tool_use_failed", "status_code": 400, "message": format!("{tool} did not match")});
    Reply::stream(events([chunk(json!({"content": "On it."})), json!({"error": error})]))
}

#[test]
fn a_garbled_call_after_some_text_costs_one_turn() {
    for lost in [garbled("setProp"), Reply::chat([json!({"content": "On it."})], "MALFORMED_FUNCTION_CALL")] {
        let mut conversation = Conversation::new();
        let request = Request::new("Go").conversation(&mut conversation);
        let response = run([lost.clone(), set("New"), Reply::text("Done.")], request).unwrap();
        assert_eq!((response.outcome, response.turns), (Outcome::Committed, 3));
        assert!(!conversation.to_json().contains("malformed"));

        for replies in [vec![set("Half"), lost.clone(), Reply::text("Done.")], vec![lost; 3]] {
            let error = run(replies, "Go").unwrap_err();
            assert!(
                error.kind() == ErrorKind::Incomplete && error.message().contains("could not read"),
                "{error}"
            );
        }
    }
}

#[test]
fn a_garbled_read_leaves_no_write_owing() {
    assert_eq!(
        run([garbled("readSubtree"), Reply::text("It is blue.")], "Go").unwrap().outcome,
        Outcome::Unchanged
    );
}

#[test]
fn an_error_has_the_usage_of_every_turn_and_of_the_failed_one() {
    let mut heard = json!(null);
    let request = Request::new("Go").on_event(|event| heard = json!(event));
    let error = run([set("New"), Reply::chat([json!({"content": "Well"})], "aborted")], request).unwrap_err();
    assert_eq!((error.usage().input, error.usage().output), (20, 10));
    assert_eq!(heard["usage"], json!({"input": 20, "cached": 0, "output": 10}));
}

#[test]
fn a_retry_is_told_before_its_wait_and_a_listener_can_refuse_it() {
    let busy = |millis| Reply::status(429, "Slow down").header("retry-after-ms", millis);
    let mut heard = Vec::new();
    run([busy("20"), Reply::text("Hi")], Request::new("Go").on_event(|event| heard.push(json!(event))))
        .unwrap();
    assert!(
        heard[0].as_object_mut().unwrap().remove("message").unwrap().as_str().unwrap().ends_with("Slow down")
    );
    assert_eq!(heard[0], json!({"type": "retry", "attempt": 1, "seconds": 0.02, "kind": "rate_limit"}));

    let impatient = Request::new("Go").try_on_event(|event| match event {
        Event::Retry(retry) => Err(Error::port(format!("not for {} s", retry.seconds))),
        _ => Ok(()),
    });
    assert_eq!(run([busy("50000")], impatient).unwrap_err().message(), "not for 50 s");
}
