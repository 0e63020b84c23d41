//! Replies that never end.

use std::time::Duration;

use garzone::{ErrorKind, Provider, ProviderOptions};
use serde_json::json;

use crate::codec::*;
use crate::server::{Reply, Server, events};
use crate::streams::*;

fn assert_ends(model: &str, reply: Reply, tune: fn(&mut ProviderOptions), kind: ErrorKind, hint: &str) {
    let server = Server::start([reply]);
    let mut options = ProviderOptions { max_retries: None, ..server.options(model) };
    tune(&mut options);
    let error = Provider::with_options(&options).unwrap().turn(&question(), &[]).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.message().contains(hint), "{error}");
    assert!(server.requests().len() <= 1, "it was retried");
}

fn assert_refused(model: &str, opening: &str, repeated: String, hint: &str) {
    assert_ends(
        model,
        Reply::stream(opening).then_repeat(repeated, Duration::ZERO),
        |_| {},
        ErrorKind::Protocol,
        hint,
    );
}

#[test]
fn an_endless_line_or_event() {
    let filler = "x".repeat(1 << 16);
    assert_refused(CHAT, "data: ", filler.clone(), "one event of the reply went past 16 MiB");
    assert_refused(CHAT, "", format!("data: {filler}\n"), "one event of the reply went past 16 MiB");
}

#[test]
fn an_endless_stream_of_nothing() {
    assert_refused(CHAT, "", format!(":{}\n", " ".repeat(1 << 16)), "the reply went past 256 MiB");
}

#[test]
fn endless_text_arguments_or_reasoning() {
    let text = "x".repeat(1 << 16);
    let cases = [
        (CHAT, chunk(json!({"content": text}))),
        (CHAT, chunk(call_delta(json!({"id": "a"}), "f", &*text))),
        (
            RESPONSES,
            json!({"type": "response.function_call_arguments.delta", "output_index": 0, "delta": text}),
        ),
        (
            ANTHROPIC,
            json!({"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": text}}),
        ),
        (GEMINI, json!({"candidates": [{"content": {"parts": [{"text": text}]}}]})),
        (PROXY, json!({"type": "text-delta", "text": text})),
    ];
    for (model, event) in cases {
        assert_refused(model, "", events([event]), "the turn went past 16 MiB");
    }
}

#[test]
fn endless_calls() {
    let call = json!({"candidates": [{"content": {"parts": [{"functionCall": {"name": "f"}}]}}]});
    assert_refused(GEMINI, "", events([call]), "past 4096 parts");
}

#[test]
fn a_stalled_reply() {
    for reply in [Reply::silence(), Reply::stream(": hello\n").then_stall()] {
        assert_ends(
            CHAT,
            reply,
            |options| options.idle_timeout = Some(0.2),
            ErrorKind::Network,
            "silent for 200ms",
        );
    }
}

#[test]
fn a_reply_that_only_keeps_alive() {
    let pings = Reply::stream("").then_repeat(": ping\n\n", Duration::from_millis(5));
    assert_ends(
        CHAT,
        pings,
        |options| options.turn_timeout = Some(0.2),
        ErrorKind::Network,
        "did not end within 200ms",
    );
}
