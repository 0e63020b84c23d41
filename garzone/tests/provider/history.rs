//! What a request makes of the conversation so far.

use garzone::provider::ProxyRequest;
use garzone::{ErrorKind, Message, ToolCall, ToolSpec, Turn, Usage};
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use crate::codec::*;
use crate::server::events;
use crate::streams::*;

const NATIVE: [&str; 4] = [CHAT, RESPONSES, ANTHROPIC, GEMINI];

fn call(id: &str, arguments: &str) -> ToolCall {
    ToolCall { id: id.into(), name: "f".into(), arguments: arguments.into() }
}

/// Adds a signed turn of `model` and its results, and gives the signature.
fn advance(messages: &mut Vec<Message>, model: &str, tag: &str) -> String {
    let script = Script { tag, text: "Working.", calls: &[("f", json!({"x": 1}))] };
    let turn = decode_after(model, messages, &[], script.stream(model).as_bytes()).unwrap();
    messages.extend(answered(&turn));
    script.signature()
}

#[test]
fn a_signature_goes_only_to_the_model_that_made_it() {
    let (mut messages, signers) = (question(), [RESPONSES, ANTHROPIC, GEMINI]);
    let signatures = [0, 1, 2].map(|index| advance(&mut messages, signers[index], &index.to_string()));
    for model in NATIVE.into_iter().chain(["openai/other", "anthropic/other", "google/other"]) {
        let body = body(model, &messages, &[]);
        assert_eq!(
            signatures.each_ref().map(|text| holds(&body, text)),
            signers.map(|signer| signer == model)
        );
        assert_eq!(body.to_string().matches("Working.").count(), 3, "{model}");
    }
    assert!(holds(&body(GEMINI, &messages, &[]), "skip_thought_signature_validator"));
}

#[test]
fn claude_keeps_only_the_thinking_whose_prefix_stands() {
    let mut messages = question();
    let first = advance(&mut messages, ANTHROPIC, "a");
    messages.push(Message::user("More"));
    let second = advance(&mut messages, ANTHROPIC, "b");
    let kept = |messages: &[Message], tools: &[ToolSpec]| {
        [&first, &second].map(|signature| holds(&body(ANTHROPIC, messages, tools), signature))
    };
    assert_eq!(kept(&messages, &[]), [true, true]);

    let tool =
        ToolSpec { name: "f".into(), description: "".into(), parameters: to_raw_value(&json!({})).unwrap() };
    assert_eq!(kept(&messages, &[tool]), [false, false]);
    assert_eq!(kept(&[&messages[..1], &messages[4..]].concat(), &[]), [false, false]);
    messages[3].content = "another result".into();
    assert_eq!(kept(&messages, &[]), [true, false]);
}

#[test]
fn replay_never_brings_back_text_that_the_host_changed() {
    for model in NATIVE {
        let mut turn =
            decode(model, Script { tag: "a", text: "QUESTION: Which?", calls: &[] }.stream(model)).unwrap();
        for text in ["Which?", "Which of these two blues do you mean?"] {
            turn.message.content = text.into();
            assert!(holds(&next_body(model, &turn), text), "{model}");
        }
    }
}

#[test]
fn replay_that_cannot_be_read_is_left_out() {
    let mut messages = question();
    let signature = advance(&mut messages, RESPONSES, "a");
    messages[2].replay.as_mut().unwrap().data = to_raw_value(&json!({"version": 99})).unwrap();
    let body = body(RESPONSES, &messages, &[]);
    assert!(!holds(&body, &signature) && holds(&body, "Working."));
}

#[test]
fn malformed_arguments_are_sent_as_an_empty_object() {
    for model in NATIVE {
        let expected = next_body(model, &Turn::new("", vec![call("a", "{}")]));
        for arguments in ["{\"x\":", "", "[1]", "7", "{} {}"] {
            assert_eq!(next_body(model, &Turn::new("", vec![call("a", arguments)])), expected);
        }
    }
}

#[test]
fn claude_gets_ids_that_are_plain_and_unique() {
    let turn = Turn::new("", vec![call("functions.f:0", "{}"), call("call_0", "{}"), call("", "{}")]);
    let body = body(ANTHROPIC, &[question(), answered(&turn), answered(&turn)].concat(), &[]);
    let blocks =
        body["messages"].as_array().unwrap().iter().flat_map(|entry| entry["content"].as_array().unwrap());
    let ids = |key: &str| blocks.clone().filter_map(|block| block[key].as_str()).collect::<Vec<_>>();
    assert_eq!(ids("id"), ["id0000001", "call_0", "id0000003", "id0000004", "id0000005", "id0000006"]);
    assert_eq!(ids("id"), ids("tool_use_id"));
}

#[test]
fn results_are_paired_by_id_in_any_order() {
    let assistant = Message::assistant("", vec![call("b", "{}"), call("c", "{}"), call("a", "{}")]);
    let results = ["a", "b", "c"].map(|id| Message::tool(id, id, false));
    let body = body(CHAT, &[question(), vec![assistant], results.into()].concat(), &[]);
    let sent: Vec<Value> =
        ["b", "c", "a"].map(|id| json!({"role": "tool", "tool_call_id": id, "content": id})).into();
    assert_eq!(body["messages"].as_array().unwrap()[3..], sent);
}

#[test]
fn a_broken_history_is_refused_with_its_place() {
    let calling = Message::assistant("", vec![call("a", "{}")]);
    let stray = Message::tool("z", "ok", false);
    for tail in [vec![stray.clone()], vec![calling.clone()], vec![calling, stray]] {
        let error = endpoint(CHAT).request(&[question(), tail].concat(), &[]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.message().starts_with("messages[2]: "), "{error}");
    }
    assert_eq!(endpoint(CHAT).request(&[], &[]).unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn caching_is_asked_for_where_it_must_be() {
    let marks = |model| {
        next_body(model, &Turn::new("", vec![call("a", "{}")])).to_string().matches("ephemeral").count()
    };
    let models =
        [ANTHROPIC, "openrouter/anthropic/claude-x", "openrouter/qwen/m", "compatible/claude-x", RESPONSES];
    assert_eq!(models.map(marks), [2, 2, 0, 0, 0]);
}

#[test]
fn usage_counts_cached_tokens_as_input() {
    let chat =
        json!({"prompt_tokens": 100, "prompt_tokens_details": {"cached_tokens": 60}, "completion_tokens": 9});
    let responses =
        json!({"input_tokens": 100, "input_tokens_details": {"cached_tokens": 60}, "output_tokens": 9});
    let anthropic =
        json!({"input_tokens": 10, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 30});
    let gemini = json!({"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 4, "thoughtsTokenCount": 5});
    let streams = [
        vec![finish("stop"), json!({"usage": chat})],
        vec![json!({"type": "response.completed", "response": {"usage": responses}})],
        vec![
            json!({"type": "message_start", "message": {"usage": anthropic}}),
            json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 9}}),
        ],
        vec![json!({"candidates": [{"finishReason": "STOP"}], "usageMetadata": gemini})],
    ];
    for (model, stream) in NATIVE.into_iter().zip(streams) {
        assert_eq!(decode(model, events(stream)).unwrap().usage, Usage { input: 100, cached: 60, output: 9 });
    }
}

#[test]
fn the_proxy_is_sent_the_messages_as_they_are() {
    let mut messages = question();
    advance(&mut messages, ANTHROPIC, "a");
    for (model, sent) in [(PROXY, Some("openai/m")), ("proxy/default", None), ("proxy", None)] {
        let request: ProxyRequest =
            serde_json::from_slice(&endpoint(model).request(&messages, &[]).unwrap().0).unwrap();
        assert_eq!((&request.messages, request.model.as_deref()), (&messages, sent));
    }
}

#[test]
fn each_request_declares_the_tools_that_it_was_given() {
    for model in [CHAT, RESPONSES, ANTHROPIC, GEMINI, PROXY] {
        let (kept, own) = (endpoint(model), garzone::tool_specs());
        for tools in [own, &own[..1], &[], own] {
            let sent: serde_json::Value =
                serde_json::from_slice(&kept.request(&question(), tools).unwrap().0).unwrap();
            assert_eq!(sent, body(model, &question(), &Vec::from(tools)));
        }
    }
}

#[test]
fn a_request_does_not_depend_on_those_before_it() {
    let mut random = fastrand::Rng::with_seed(5);
    for model in [CHAT, "mistral/m", "deepseek/m", "openrouter/claude", RESPONSES] {
        let (kept, mut messages) = (endpoint(model), question());
        for _ in 0..300 {
            let id = random.choice(["a", "b", "abcdefghi", "abcdefghi", ""]).unwrap();
            let call = garzone::ToolCall { id: id.into(), name: "f".into(), arguments: "{}".into() };
            match random.u8(..14) {
                0 => messages = question(),
                1 => messages.push(Message::user("More")),
                2 => messages.push(Message::system("Mind this.")),
                3 => messages.push(Message::assistant(random.choice(["", "Done"]).unwrap(), Vec::new())),
                4 => messages.push(Message::tool(id, "unasked", false)),
                5 => messages[1].content.push('!'),
                _ => {
                    messages.extend([Message::assistant("", vec![call]), Message::tool(id, "\"ok\"", false)])
                }
            }
            let [sent, alone] = [&kept, &endpoint(model)]
                .map(|it| it.request(&messages, &[]).map(|(body, _)| String::from_utf8(body).unwrap()));
            assert_eq!(sent, alone);
            if sent.is_err() {
                messages.pop();
            }
        }
    }
}

#[test]
fn nor_on_other_conversations_and_threads_or_on_a_past_that_was_changed() {
    let converse = |shared: garzone::provider::Endpoint, seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut conversations = [question(), question()];
        for step in 0..150 {
            let messages = &mut conversations[usize::from(random.u8(..6) == 0)];
            // Messages come in pairs: the question, then each call with its result.
            let past = 2 * random.usize(1..=messages.len() / 2);
            match (random.u8(..12), &mut messages[past..]) {
                (0, [_, _, ..]) => drop(messages.drain(past..past + 2)),
                (1, [_, result, ..]) => result.content.make_ascii_uppercase(),
                (2, [turn, ..]) => turn.tool_calls[0].arguments.make_ascii_uppercase(),
                (3, [turn, ..]) => turn.replay = None,
                (4, _) => messages.truncate(past),
                _ => {}
            }
            let deltas = vec![
                json!({"reasoning_content": format!("Step {step}")}),
                call_delta(json!({"id": "a"}), "f", r#"{"x":1}"#),
            ];
            messages.extend(answered(&decode(CHAT, chat(deltas, "tool_calls")).unwrap()));
            let tools = if random.bool() { garzone::tool_specs() } else { &[] };
            let [sent, alone] = [&shared, &endpoint(CHAT)].map(|it| it.request(messages, tools).unwrap().0);
            assert!(sent == alone, "seed {seed}, step {step}");
        }
    };
    let shared = endpoint(CHAT);
    converse(shared.clone(), 0);
    std::thread::scope(|scope| {
        for seed in 1..4 {
            let shared = shared.clone();
            scope.spawn(move || converse(shared, seed));
        }
    });
}
