//! One test for each kind of failure that users have reported against other SDKs.

use std::time::Duration;

use garzone::{ErrorKind, Finish, Message, Provider, ProviderOptions, ToolCall, ToolSpec, Turn};
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use crate::codec::*;
use crate::server::{Reply, Server, events};
use crate::streams::*;

fn calls(turn: &Turn) -> Vec<[&str; 3]> {
    turn.tool_calls().iter().map(|call| [&*call.id, &call.name, &call.arguments]).collect()
}

/// The turn that these fragments of calls make.
fn joined<const N: usize>(fragments: [(Value, &str, &str); N]) -> Turn {
    let deltas = fragments.map(|(fields, name, arguments)| call_delta(fields, name, arguments));
    decode(CHAT, chat(deltas, "tool_calls")).unwrap()
}

fn retrying(server: &Server, model: &str) -> Provider {
    Provider::with_options(&ProviderOptions { max_retries: Some(1), ..server.options(model) }).unwrap()
}

fn signed(calls: &[(&str, Value)], text: &str, model: &str) -> Turn {
    decode(model, Script { tag: "a", text, calls }.stream(model)).unwrap()
}

#[test]
fn call_index_missing() {
    let turn = joined([
        (json!({"id": "a"}), "f", "{\"x\""),
        (json!({"id": "b"}), "g", "{"),
        (json!({"id": "a"}), "", ":1}"),
        (json!({}), "", "}"),
    ]);
    assert_eq!(calls(&turn), [["a", "f", "{\"x\":1}"], ["b", "g", "{}"]]);
}

#[test]
fn index_always_zero() {
    let zero = |id| json!({"index": 0, "id": id});
    let turn = joined([(zero("a"), "f", "{}"), (zero("b"), "f", "{\"x\""), (zero(""), "", ":1}")]);
    assert_eq!(calls(&turn), [["a", "f", "{}"], ["b", "f", "{\"x\":1}"]]);
    let turn = joined([(zero(""), "f", "{}"), (zero(""), "g", "{}")]);
    assert_eq!(calls(&turn), [["", "f", "{}"], ["", "g", "{}"]]);
}

#[test]
fn id_and_name_repeated_in_each_chunk() {
    let same = json!({"index": 0, "id": "a"});
    let turn = joined([(same.clone(), "f", "{\"x\":"), (same.clone(), "f", "{}"), (same.clone(), "f", "}")]);
    assert_eq!(calls(&turn), [["a", "f", "{\"x\":{}}"]]);
    let turn = joined([(same.clone(), "f", "{"), (same.clone(), "", "}"), (same, "f", "{}")]);
    assert_eq!(calls(&turn), [["a", "f", "{}"]]);
}

#[test]
fn empty_name_or_id_later() {
    let turn = joined([(json!({"index": 0, "id": "a"}), "f", "{"), (json!({"index": 0, "id": ""}), "", "}")]);
    assert_eq!(calls(&turn), [["a", "f", "{}"]]);
}

#[test]
fn name_split() {
    let turn = joined([(json!({"index": 0, "id": "a"}), "set", ""), (json!({"index": 0}), "Prop", "{}")]);
    assert_eq!(calls(&turn), [["a", "setProp", "{}"]]);
}

#[test]
fn arguments_empty_or_null() {
    for arguments in [json!(""), json!(null), json!("null")] {
        let stream = chat([call_delta(json!({"id": "a"}), "f", arguments)], "tool_calls");
        assert_eq!(calls(&decode(CHAT, stream).unwrap()), [["a", "f", "{}"]]);
    }
}

#[test]
fn cut_json_with_a_tool_finish_is_not_repaired() {
    assert_eq!(calls(&joined([(json!({"id": "a"}), "f", "{\"x\":[1")])), [["a", "f", "{\"x\":[1"]]);
}

#[test]
fn object_sent_as_a_string_is_parsed_once() {
    let (object, text) = (json!({"x": 1}), "{\"x\":1}");
    let twice = json!(text).to_string();
    let thrice = json!(twice).to_string();
    for (sent, expected) in [(object, text), (json!(twice), text), (json!(thrice), &twice)] {
        let stream = chat([call_delta(json!({"id": "a"}), "f", sent)], "tool_calls");
        assert_eq!(calls(&decode(CHAT, stream).unwrap()), [["a", "f", expected]]);
    }
}

#[test]
fn stop_with_calls() {
    let turn = decode(CHAT, chat([call_delta(json!({"id": "a"}), "f", "{}")], "stop")).unwrap();
    assert_eq!((turn.finish, turn.tool_calls().len()), (Finish::ToolCalls, 1));
}

#[test]
fn tool_finish_without_calls() {
    assert_eq!(decode(CHAT, chat([json!({"content": "Hi"})], "tool_calls")).unwrap().finish, Finish::Stop);
}

#[test]
fn either_end_marker_or_finish_reason_suffices() {
    let hello = events([chunk(json!({"content": "Hi"}))]);
    for end in [events([finish("stop")]), "data: [DONE]\n\n".into()] {
        assert_eq!(decode(CHAT, hello.clone() + &end).unwrap(), Turn::new("Hi", vec![]));
    }
}

#[test]
fn end_of_stream_with_neither() {
    let error = decode(CHAT, events([chunk(call_delta(json!({"id": "a"}), "f", "{}"))])).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Network);
}

#[test]
fn error_inside_a_200_is_retried_only_before_output() {
    let overloaded = events([json!({"error": {"message": "Overloaded", "code": 503}})]);
    let server = Server::start([Reply::stream(overloaded.clone()), Reply::text("Hi")]);
    assert_eq!(retrying(&server, CHAT).turn(&question(), &[]).unwrap().text(), "Hi");

    let late = events([chunk(json!({"content": "H"}))]) + &overloaded;
    let server = Server::start([Reply::stream(late), Reply::text("Hi")]);
    let error = retrying(&server, CHAT).turn(&question(), &[]).unwrap_err();
    assert_eq!((error.kind(), server.requests().len()), (ErrorKind::Provider, 1));
    assert!(error.message().ends_with("Overloaded"), "{error}");
}

#[test]
fn no_delta_or_choices() {
    let usage = json!({"usage": {"prompt_tokens": 7, "completion_tokens": 2}});
    let stream = events([json!({"choices": null}), json!({"choices": [{"finish_reason": "length"}]}), usage]);
    let turn = decode(CHAT, stream).unwrap();
    assert_eq!((turn.finish, turn.usage.input, turn.usage.output), (Finish::Length, 7, 2));
}

#[test]
fn utf8_split_across_reads() {
    for model in FORMATS {
        assert_eq!(signed(&[], "é色🎨", model).text(), "é色🎨");
    }
}

#[test]
fn reasoning_content_is_echoed() {
    let thoughts = ["Let me ", "look."].map(|text| json!({"reasoning_content": text}));
    let stream = chat(thoughts.into_iter().chain([call_delta(json!({"id": "a"}), "f", "{}")]), "tool_calls");
    let turn = decode("deepseek/m", stream).unwrap();
    assert_eq!(next_body("deepseek/m", &turn)["messages"][2]["reasoning_content"], "Let me look.");
    // Another model's turn has none, but the field is still required.
    assert_eq!(next_body("deepseek/other", &turn)["messages"][2]["reasoning_content"], "");
}

#[test]
fn mistral_gets_ids_of_nine_alphanumerics() {
    let call = |id: &str| ToolCall { id: id.into(), name: "f".into(), arguments: "{}".into() };
    let body = next_body("mistral/m", &Turn::new("", vec![call("toolu_01-long"), call("D681PevKs")]));
    let sent = [0, 1].map(|index| body["messages"][2]["tool_calls"][index]["id"].as_str().unwrap());
    assert!(sent[0].len() == 9 && sent[0].chars().all(|c| c.is_ascii_alphanumeric()), "{sent:?}");
    assert_eq!(sent[1], "D681PevKs");
    assert_eq!([3, 4].map(|index| body["messages"][index]["tool_call_id"].as_str().unwrap()), sent);
}

#[test]
fn responses_tools_are_not_strict() {
    let parameters = to_raw_value(&json!({"type": "object"})).unwrap();
    let tool = ToolSpec { name: "f".into(), description: String::new(), parameters };
    assert_eq!(body(RESPONSES, &question(), &[tool])["tools"][0]["strict"], false);
}

#[test]
fn reasoning_item_goes_back_with_its_content_or_not_at_all() {
    let call = json!({"type": "function_call", "id": "fc_1", "call_id": "a", "name": "f", "arguments": "{}"});
    let next = |content: Option<&str>| {
        let reasoning = |content| json!({"type": "reasoning", "id": "rs_1", "encrypted_content": content});
        let stream = events([
            item_event("added", 0, reasoning(Some("early"))),
            item_event("done", 0, reasoning(content)),
            item_event("done", 1, call.clone()),
            completed(json!([reasoning(Some("late")), call])),
        ]);
        next_body(RESPONSES, &decode(RESPONSES, stream).unwrap())
    };
    let with = next(Some("right"));
    assert_eq!((&with["store"], &with["include"]), (&json!(false), &json!(["reasoning.encrypted_content"])));
    assert_eq!(
        with["input"][1],
        json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "right"})
    );
    let without = next(None);
    assert!(!holds(&without, "rs_1") && !holds(&without, "fc_1"), "{without}");
}

#[test]
fn completed_output_empty() {
    let turn = signed(&[("f", json!({}))], "Hi", RESPONSES);
    assert_eq!((turn.text(), calls(&turn)), ("Hi", vec![["call_a_0", "f", "{}"]]));
}

#[test]
fn no_output_item_done() {
    let call =
        |id, arguments| json!({"type": "function_call", "call_id": id, "name": "f", "arguments": arguments});
    let message = json!({"type": "message", "content": [{"type": "output_text", "text": "Hi"}]});
    let end = completed(json!([message, call("a", "{\"x\":1}"), call("b", "{}")]));
    let delta = json!({"type": "response.output_text.delta", "output_index": 0, "delta": "Hi"});
    for before in [vec![], vec![delta, item_event("added", 1, call("a", ""))]] {
        let turn = decode(RESPONSES, events(before.into_iter().chain([end.clone()]))).unwrap();
        assert_eq!((turn.text(), calls(&turn)), ("Hi", vec![["a", "f", "{\"x\":1}"], ["b", "f", "{}"]]));
    }
}

#[test]
fn claude_thinking_is_dropped_when_the_prefix_changes() {
    let turn = signed(&[("f", json!({}))], "Hi", ANTHROPIC);
    let kinds = |system: &str| {
        let messages = [vec![Message::system(system), Message::user("Go")], answered(&turn)].concat();
        let blocks = body(ANTHROPIC, &messages, &[])["messages"][1]["content"].clone();
        blocks.as_array().unwrap().iter().map(|block| block["type"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(kinds("Be brief."), ["thinking", "text", "tool_use"]);
    assert_eq!(kinds("New tokens."), ["text", "tool_use"]);
}

#[test]
fn empty_text_block_is_omitted() {
    for text in ["", "\n\n"] {
        let next = next_body(ANTHROPIC, &signed(&[("f", json!({}))], text, ANTHROPIC));
        assert!(!holds(&next["messages"][1], "text"), "{next}");
    }
}

#[test]
fn gemini_calls_stay_in_one_content() {
    let next = next_body(GEMINI, &signed(&[("f", json!({})), ("g", json!({"x": 1}))], "", GEMINI));
    let calls = json!([
        {"functionCall": {"name": "f", "args": {}}, "thoughtSignature": "c2lnbmVkaAAAAAAA"},
        {"functionCall": {"name": "g", "args": {"x": 1}}},
    ]);
    let results =
        ["f", "g"].map(|name| json!({"functionResponse": {"name": name, "response": {"output": "ok"}}}));
    let expected = [json!({"role": "model", "parts": calls}), json!({"role": "user", "parts": results})];
    assert_eq!(next["contents"].as_array().unwrap()[1..], expected);
}

#[test]
fn malformed_function_call_is_retried() {
    let malformed =
        Reply::stream(events([json!({"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]})]));
    let good = Reply::stream(Script { tag: "a", text: "Hi", calls: &[] }.stream(GEMINI));
    let server = Server::start([malformed, good]);
    assert_eq!(retrying(&server, GEMINI).turn(&question(), &[]).unwrap().text(), "Hi");
}

#[test]
fn ref_in_a_gemini_result_stays_text() {
    let result = r##"{"$ref":"#/a"}"##;
    let turn = signed(&[("f", json!({}))], "", GEMINI);
    let messages = [question(), vec![turn.message, Message::tool("", result, false)]].concat();
    let sent = &body(GEMINI, &messages, &[])["contents"][2]["parts"][0]["functionResponse"]["response"];
    assert_eq!(sent, &json!({"output": result}));
}

#[test]
fn gemini_429_names_its_wait_in_the_body() {
    let details = json!([{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "17s"}]);
    let error = json!([{"error": {"message": "You exceeded your current quota", "status": "RESOURCE_EXHAUSTED", "details": details}}]);
    let failure = endpoint(GEMINI).failure(429, &Default::default(), error.to_string().as_bytes());
    assert_eq!(failure.retry_delay(0), Some(Duration::from_secs(17)));
}

#[test]
fn insufficient_quota_is_not_retried() {
    let error = json!({"error": {"message": "Check your plan", "code": "insufficient_quota"}});
    let server = Server::start([Reply::status(429, error.to_string())]);
    let error = retrying(&server, RESPONSES).turn(&question(), &[]).unwrap_err();
    assert_eq!((error.kind(), server.requests().len()), (ErrorKind::Quota, 1));
}

#[test]
fn calls_without_ids_in_a_final_output_stay_apart() {
    let call = |name| json!({"type": "function_call", "name": name, "arguments": "{}"});
    let end = json!({"type": "response.completed", "response": {"output": [call("first"), call("second")]}});
    let turn = decode(RESPONSES, events([end])).unwrap();
    assert_eq!(turn.tool_calls().iter().map(|call| &call.name).collect::<Vec<_>>(), ["first", "second"]);
}
