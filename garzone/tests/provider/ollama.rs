//! Ollama's own format. `tests/live` has the real server.

use garzone::provider::Endpoint;
use garzone::{ErrorKind, Finish, Message, Provider, ProviderOptions, Result, respond, tool_specs};
use serde_json::{Value, json};

use crate::codec::*;
use crate::responding::document;
use crate::server::{Reply, Server};
use crate::streams::*;

fn with(options: Value, host: Option<&str>) -> Result<Endpoint> {
    let options = ProviderOptions { model: Some(OLLAMA.into()), ..serde_json::from_value(options).unwrap() };
    Endpoint::new(&options, &|name| host.filter(|_| name == "OLLAMA_HOST").map(Into::into))
}

fn sent(options: Value, text: &str) -> Value {
    let (body, _) = with(options, None).unwrap().request(&[Message::user(text)], tool_specs()).unwrap();
    serde_json::from_slice(&body).unwrap()
}

#[test]
fn its_variable_is_read_as_ollama_reads_it() {
    for (host, expected) in [
        (" ", "http://localhost:11434"),
        ("box.test", "http://box.test:11434"),
        ("\"box.test:8/llm/\"", "http://box.test:8/llm"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8", "http://127.0.0.1:8"),
        ("[::]:8", "http://[::1]:8"),
        ("::1", "http://[::1]:11434"),
        ("https://box.test", "https://box.test"),
    ] {
        assert_eq!(with(json!({}), Some(host)).unwrap().url().to_string(), format!("{expected}/api/chat"));
    }
    assert!(with(json!({}), Some("box.test:port")).unwrap_err().message().starts_with("OLLAMA_HOST: "));
}

#[test]
fn an_address_and_a_body_that_were_written_for_its_other_api_still_serve() {
    for path in ["", "/v1/", "/v1/chat/completions", "/api"] {
        let endpoint =
            with(json!({"baseUrl": format!("http://box.test{path}")}), Some("other.test")).unwrap();
        assert_eq!(endpoint.url(), "http://box.test/api/chat");
    }
    assert_eq!(
        with(json!({"format": "chat"}), None).unwrap().url(),
        "http://localhost:11434/v1/chat/completions"
    );
    let extra = json!({"temperature": 0, "stop": "END", "max_tokens": 9, "options": {"num_ctx": 4_096}});
    let options = json!({"temperature": 0, "stop": ["END"], "num_predict": 9, "num_ctx": 4_096});
    assert_eq!(sent(json!({"extraBody": extra}), "Go")["options"], options);
}

#[test]
fn the_context_doubles_with_the_request_and_nothing_may_be_dropped() {
    let body = sent(json!({}), "Go");
    assert_eq!(
        json!([body["truncate"], body["shift"], body["options"]]),
        json!([false, false, {"num_ctx": 16_384}])
    );
    let context = |options, bytes| sent(options, &"x".repeat(bytes))["options"]["num_ctx"].take();
    assert_eq!([5_000, 30_000, 200_000].map(|bytes| context(json!({}), bytes)), [16_384, 32_768, 131_072]);
    assert_eq!(context(json!({"maxOutputTokens": 40_000}), 2), 65_536);
}

#[test]
fn a_request_that_does_not_fit_fails_with_the_cause() {
    let said = br#"{"error":"the input length exceeds the context length"}"#;
    let error = garzone::Error::from(endpoint(OLLAMA).failure(400, &Default::default(), said));
    assert!(error.kind() == ErrorKind::ContextLength && error.message().contains("num_ctx"), "{error}");
    assert_eq!(decode(OLLAMA, ollama([], "length", 400)).unwrap().finish, Finish::Length);
}

#[test]
fn no_object_argument_is_closed_by_what_it_drops() {
    let body = sent(json!({}), "Go");
    let argument = |tool: &str, name: &str| {
        let found = body["tools"].as_array().unwrap().iter().find(|found| found["function"]["name"] == tool);
        found.unwrap()["function"]["parameters"]["properties"][name].clone()
    };
    for (tool, name, member) in [("setProp", "props", "color"), ("insertSubtree", "subtree", "children")] {
        let schema = argument(tool, name);
        assert_eq!((&schema["type"], schema.get("properties")), (&json!("object"), None));
        assert!(schema["description"].as_str().unwrap().contains(member), "{schema}");
    }
    assert_eq!(argument("setProp", "each")["items"]["additionalProperties"], true);
}

#[test]
fn thinking_calls_and_results_go_back() {
    let turn =
        decode(OLLAMA, Script { tag: "a", text: "Hi", calls: &[("f", json!({"x": 1}))] }.stream(OLLAMA))
            .unwrap();
    assert_eq!((turn.usage.input, turn.usage.output), (10, 5));
    let call = json!({"id": "id0000001", "function": {"name": "f", "arguments": {"x": 1}}});
    let expected = [
        json!({"role": "assistant", "content": "Hi", "thinking": "Hm.", "tool_calls": [call]}),
        json!({"role": "tool", "content": "ok", "tool_name": "f", "tool_call_id": "id0000001"}),
    ];
    assert_eq!(next_body(OLLAMA, &turn)["messages"].as_array().unwrap()[2..], expected);
}

#[test]
fn a_call_that_it_left_in_the_text_dropped_or_failed_on_is_asked_for_again() {
    let arguments = json!({"nodeIds": ["a"], "props": {"text": "New"}});
    let words = |field: &str, text: &str| {
        text.split_inclusive(' ').map(|word| json!({field: word})).collect::<Vec<_>>()
    };
    let says = |text: &str, tokens| Reply::stream(ollama(words("content", text), "stop", tokens));
    let call = json!({"name": "setProp", "arguments": arguments});
    let set = Reply::stream(Script { tag: "a", text: "", calls: &[("setProp", arguments)] }.stream(OLLAMA));
    let run = |replies: Vec<Reply>| {
        let server = Server::start(replies);
        let response =
            respond(&mut document(), &mut Provider::with_options(&server.options(OLLAMA)).unwrap(), "Go");
        response.map(|response| response.edits().len()).map_err(|error| error.kind())
    };
    for lost in [
        says(&call.to_string(), 1),
        says(&format!("<tool_call>[{call}]</tool_call>"), 1),
        says("", 30),
        says("I will change the text now.", 37),
        Reply::stream(ollama(words("thinking", &"let me see ".repeat(100)), "stop", 330)),
        Reply::status(
            500,
            r#"{"error":"error parsing tool call: raw='{', err=unexpected end of JSON input"}"#,
        ),
    ] {
        assert_eq!(run(vec![lost.clone(), set.clone(), says("Done.", 3)]), Ok(1), "{lost:?}");
        assert_eq!(run(vec![lost, says("Done.", 3)]), Err(ErrorKind::Incomplete));
    }
    // These account for their tokens: the end alone, characters of three tokens each, and lines that were joined.
    let joined = ollama([json!({"content": "All of it is fine. ".repeat(20)})], "stop", 121);
    for whole in [says("", 1), says(&"鬱 ".repeat(20), 81), Reply::stream(joined)] {
        assert_eq!(run(vec![whole]), Ok(0));
    }
}
