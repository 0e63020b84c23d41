//! A turn counts as clean only when it is known to be.

use garzone::{ErrorKind, Event, Finish, Outcome, Provider, Request, Result, respond};
use serde_json::{Value, json};

use crate::codec::*;
use crate::responding::document;
use crate::server::{Reply, Server, events};
use crate::streams::*;

/// How a turn that says "Hi" ends, in each format that carries a provider's own word for that.
fn endings(reason: &str) -> [Result<Finish, ErrorKind>; 4] {
    [(CHAT, "stop"), (RESPONSES, "completed"), (ANTHROPIC, "end_turn"), (GEMINI, "STOP")].map(
        |(model, usual)| {
            let stream = Script { tag: "a", text: "Hi", calls: &[] }.stream(model);
            let stream = stream.replace(&json!(usual).to_string(), &json!(reason).to_string());
            decode(model, stream).map(|turn| turn.finish).map_err(|error| error.kind())
        },
    )
}

#[test]
fn each_format_reads_the_reasons_of_every_provider() {
    let cases: [(&[&str], _); 4] = [
        (
            &[
                "stop",
                "STOP",
                "eos",
                "eos_token",
                "end_turn",
                "stop_sequence",
                "COMPLETE",
                "normal",
                "tool_use",
            ],
            Ok(Finish::Stop),
        ),
        (&["length", "MAX_TOKENS", "model_length", "model_context_window_exceeded"], Ok(Finish::Length)),
        (&["content_filter", "SAFETY", "guardrail_intervened", "refusal"], Ok(Finish::ContentFilter)),
        (
            &[
                "function_call_filter: MALFORMED_FUNCTION_CALL",
                "malformed_function_call",
                "pause_turn",
                "in_progress",
                "cancelled",
                "abort",
                "OTHER",
                "unknown",
                "stopped_by_a_new_cause",
            ],
            Err(ErrorKind::Provider),
        ),
    ];
    for (reasons, expected) in cases {
        reasons.iter().for_each(|reason| assert_eq!(endings(reason), [expected; 4], "{reason}"));
    }
    let unknown = json!({"type": "turn-end", "finish": "paused"});
    assert_eq!(decode(PROXY, events([unknown])).unwrap_err().kind(), ErrorKind::Protocol);
}

#[test]
fn with_no_reason_it_takes_an_end_marker_and_an_answer() {
    let stop = Ok(Finish::Stop);
    for reason in ["", "null", "FINISH_REASON_UNSPECIFIED"] {
        assert_eq!(endings(reason), [stop, stop, stop, Err(ErrorKind::Network)], "{reason}");
        assert_eq!(decode(CHAT, chat([], reason)).unwrap_err().kind(), ErrorKind::Provider);
    }
    let silent = events([json!({"type": "message_stop"})]);
    assert_eq!(decode(ANTHROPIC, silent).unwrap_err().kind(), ErrorKind::Provider);
    assert_eq!(decode(CHAT, chat([], "stop")).unwrap().finish, Finish::Stop);
}

#[test]
fn a_clean_reason_does_not_hide_a_bad_one() {
    let native = |reason: &str| {
        let choice =
            json!({"delta": {"content": "Hi"}, "finish_reason": "stop", "native_finish_reason": reason});
        decode(CHAT, events([json!({"choices": [choice]})]))
            .map(|turn| turn.finish)
            .map_err(|error| error.kind())
    };
    assert_eq!(native("MALFORMED_FUNCTION_CALL"), Err(ErrorKind::Provider));
    assert_eq!(native("MAX_TOKENS"), Ok(Finish::Length));
    assert_eq!(native("a_word_of_its_own"), Ok(Finish::Stop));

    let cut = json!({"type": "function_call", "name": "f", "arguments": "{}", "status": "incomplete"});
    assert_eq!(decode(RESPONSES, events([completed(json!([cut]))])).unwrap().finish, Finish::Length);
}

#[test]
fn a_block_reason_at_its_default_blocks_nothing() {
    let feedback = events([json!({"promptFeedback": {"blockReason": "BLOCK_REASON_UNSPECIFIED"}})]);
    let stream = feedback + &Script { tag: "a", text: "Hi", calls: &[] }.stream(GEMINI);
    assert_eq!(decode(GEMINI, stream).unwrap().finish, Finish::Stop);
}

fn thoughts(field: &str, text: &str) -> Vec<Value> {
    text.split_inclusive(' ').map(|piece| json!({field: piece})).collect()
}

#[test]
fn a_call_that_the_server_lost_is_asked_for_again() {
    let call = r#"Now the name. <tool_call>{"name": "setProp", "arguments": {}}</tool_call>"#;
    let set = |props| Reply::calls(&[("setProp", json!({"nodeIds": ["a"], "props": props}))]);
    let run = |lost: &str, rest: Vec<Reply>| {
        let server =
            Server::start([set(json!({"text": "One"})), Reply::stream(lost)].into_iter().chain(rest));
        let response = respond(&mut document(), &mut server.provider(), "Go");
        response.map(|response| response.edits().len()).map_err(|error| error.kind())
    };
    for lost in [
        chat([], "tool_calls"),
        chat(thoughts("reasoning_content", call), "stop"),
        chat(thoughts("reasoning", call), "stop"),
    ] {
        assert_eq!(run(&lost, vec![set(json!({"name": "Two"})), Reply::text("Done.")]), Ok(2));
        assert_eq!(run(&lost, vec![Reply::text("Done.")]), Err(ErrorKind::Incomplete));
    }
    assert_eq!(run(&chat(thoughts("reasoning", "That setProp did it."), "stop"), vec![]), Ok(1));

    let relayed = events([json!({"type": "turn-end", "finish": "tool-calls"})]);
    assert_eq!(decode(PROXY, relayed).unwrap().finish, Finish::ToolCalls);
}

#[test]
fn a_model_that_is_known_to_start_in_thinking_never_shows_it() {
    let heard = |deltas: Vec<Value>| {
        let server = Server::start([Reply::chat(deltas, "stop")]);
        let mut provider = Provider::with_options(&server.options("compatible/DeepSeek-R1-Distill")).unwrap();
        let mut pieces = Vec::new();
        let request = Request::new("Go").on_event(|event| {
            if let Event::TextDelta { text } = event {
                pieces.push(text.to_string());
            }
        });
        assert_eq!(respond(&mut document(), &mut provider, request).unwrap().outcome, Outcome::Unchanged);
        pieces
    };
    let pieces = ["Nothing ", "to do.</th", "ink>", "\n\nAll ", "good."];
    assert_eq!(heard(pieces.map(|piece| json!({"content": piece})).into()).concat(), "All good.");
    assert_eq!(heard(thoughts("content", "All good.")), ["All good."]);
    // A server that keeps the thinking apart streams as usual.
    assert_eq!(
        heard([thoughts("reasoning", "Hm."), thoughts("content", "All good.")].concat()),
        ["All ", "good."]
    );
}
