//! A server that echoes secrets in every way it can, and none of them getting out.

use std::fmt::Write;

use garzone::provider::Endpoint;
use garzone::{Conversation, Provider, ProviderOptions, Request, respond};
use serde_json::json;

use crate::codec::*;
use crate::responding::document;
use crate::server::{Reply, Server, events};
use crate::streams::*;

pub const KEY: &str = "sk-proj-Zq8vXw3KjP0aLm7TnR4yBc9D";
pub const HEADER: &str = "Gw5hYe2UoF6iSd1N";
pub const QUERY: &str = "Qk7tMz4VbH8xJr2C";

pub fn assert_clean(shown: &str) {
    for secret in [&KEY[8..], HEADER, QUERY] {
        let leak = (0..=secret.len() - 4).map(|at| &secret[at..at + 4]).find(|piece| shown.contains(piece));
        assert_eq!(leak, None, "{shown}");
    }
}

fn failures(model: &str) -> Vec<Reply> {
    let echo = format!(
        "Bearer {KEY}. key={KEY}&x, '{KEY}x', sk-proj-Zq8v****Bc9D, ****Bc9D, sk-...Bc9D, {} {HEADER} {QUERY}",
        &KEY[..20]
    );
    let error = json!({"error": {"message": echo, "code": echo}});
    let statuses = [400, 401, 402, 403, 404, 408, 413, 429, 500, 529];
    let mut replies: Vec<Reply> = statuses.map(|status| Reply::status(status, error.to_string())).into();
    replies.extend([
        Reply::status(401, error.to_string().replace('Z', "\\u005a")),
        Reply::status(422, json!({"detail": [{"input": echo}]}).to_string()),
        Reply::status(502, format!("<p>{echo}</p>")),
        Reply::status(500, format!("{}{KEY}", "a ".repeat(494))),
        Reply::status(307, echo.clone()).header("location", &format!("/{KEY}")),
        Reply::status(200, echo.clone()),
        Reply::status(200, error.to_string()),
        Reply::stream(events([json!({"type": "error", "message": echo, "error": error["error"]})])),
        Reply::stream(events([json!(echo)])),
        Reply::stream(events([
            json!({"choices": echo, "candidates": echo, "index": echo, "output_index": echo, "usage": echo}),
        ])),
        Reply::stream(format!("data: {echo}\n\n")),
        Reply::stream(format!("data: {echo}")).then_hang_up(),
        Reply::raw(format!("{echo}\r\n\r\n")),
        Reply::raw(format!("HTTP/1.1 200 {KEY}\r\ncontent-length: {KEY}\r\n\r\n")),
        Reply::raw(format!("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n{KEY}\r\n")),
    ]);
    match model {
        CHAT => replies.push(Reply::chat([json!({"refusal": format!("Not with {KEY}")})], "content_filter")),
        GEMINI => replies.push(Reply::stream(events([
            json!({"candidates": [{"finishReason": KEY, "finishMessage": echo}]}),
        ]))),
        _ => {}
    }
    replies
}

/// All that a host can see of a response that gets this reply after a first turn, and whether it failed.
fn observe(model: &str, reply: Reply, idle_timeout: Option<f64>) -> (String, bool) {
    let first = Script { tag: "a", text: "Looking.", calls: &[("getSelection", json!({}))] };
    let server = Server::start([Reply::stream(first.stream(model)).header("connection", "close"), reply]);
    let options = ProviderOptions {
        api_key: Some(KEY.into()),
        base_url: Some(format!("{}?token={QUERY}", server.url())),
        headers: [("cf-aig-authorization".into(), format!("Bearer {HEADER}"))].into(),
        idle_timeout,
        ..server.options(model)
    };
    let mut provider = Provider::with_options(&options).unwrap();
    let (mut shown, mut conversation) = (String::new(), Conversation::new());
    let request = Request::new("Go").conversation(&mut conversation);
    let request = request.on_event(|event| write!(shown, "{event:?} {}", json!(event)).unwrap());
    let result = respond(&mut document(), &mut provider, request);

    assert!(server.requests().iter().all(|sent| sent.headers.iter().any(|(_, value)| value.ends_with(KEY))));
    let (headers, decoder) =
        (provider.endpoint().headers(), provider.endpoint().request(&question(), &[]).unwrap().1);
    write!(shown, "{result:?} {options:?} {provider:#?} {headers:?} {decoder:?} {}", conversation.to_json())
        .unwrap();
    (shown, result.is_err())
}

#[test]
fn no_failure_shows_a_secret() {
    for model in FORMATS {
        for reply in failures(model) {
            let (shown, failed) = observe(model, reply, None);
            assert!(failed, "{shown}");
            assert_clean(&shown);
        }
        let ignored = if model == OLLAMA { json!({"model": KEY}).to_string() } else { format!(": {KEY}") };
        let (shown, _) = observe(model, Reply::stream(ignored + "\n").then_stall(), Some(0.1));
        assert!(shown.contains("was silent"), "{shown}");
        assert_clean(&shown);
    }
}

#[test]
fn nor_does_a_failure_that_is_dressed_as_an_answer() {
    for model in FORMATS {
        let text = format!("Error: the key {KEY} has expired");
        let (shown, failed) =
            observe(model, Reply::stream(Script { tag: "b", text: &text, calls: &[] }.stream(model)), None);
        assert!(!failed && shown.contains("the key [redacted] has expired"), "{shown}");
        assert_clean(&shown);
    }
}

#[test]
fn nor_does_a_key_that_is_put_in_the_wrong_place() {
    let mistakes = [
        json!({"model": KEY}),
        json!({"model": "ollama/m", "baseUrl": KEY}),
        json!({"model": "ollama/m", "baseUrl": format!("http://me:{KEY}@localhost")}),
        json!({"model": "ollama/m", "apiKey": format!("{KEY}\u{200b}")}),
        json!({"model": "ollama/m", "headers": KEY}),
        json!({"model": "ollama/m", "headers": {format!("Authorization: {KEY}"): ""}}),
    ];
    for options in mistakes {
        let made = serde_json::from_value(options).map(|options| Provider::with_options(&options));
        assert!(!matches!(made, Ok(Ok(_))));
        assert_clean(&format!("{made:?}"));
    }
}

#[test]
fn nor_does_an_answer_that_spells_a_secret_in_pieces() {
    let gateway_key = HEADER.repeat(2);
    let options = ProviderOptions {
        api_key: Some(KEY.into()),
        headers: [("cf-aig-authorization".into(), format!("Bearer {gateway_key}"))].into(),
        ..ProviderOptions::new(CHAT)
    };
    let endpoint = Endpoint::new(&options, &|_| None).unwrap();
    let text: Vec<char> = format!("é{KEY}é and {gateway_key} have expired, unlike sk-proj").chars().collect();
    for size in 1..=text.len() {
        let pieces = text.chunks(size).map(String::from_iter);
        let stream = events(pieces.map(|piece| json!({"choices": [{"delta": {"content": piece}}]})));
        let decoder = endpoint.request(&question(), &[]).unwrap().1;
        let turn = feed(decoder, format!("{stream}data: [DONE]\n\n").as_bytes(), usize::MAX).unwrap();
        assert_clean(turn.text());
        assert!(turn.text().ends_with("[redacted] have expired, unlike sk-proj"), "{}", turn.text());
    }
}

#[test]
fn nor_does_a_call_or_reasoning_that_repeats_the_key() {
    let text = |key: &str| json!({"nodeIds": ["a"], "props": {"text": format!("a\\/ {key} é")}});
    for (key, model) in [KEY, "abc/123+xyz="].into_iter().flat_map(|key| FORMATS.map(|model| (key, model))) {
        let options = ProviderOptions { api_key: Some(key.into()), ..ProviderOptions::new(model) };
        let endpoint = Endpoint::new(&options, &|_| Some("https://host.test".into())).unwrap();
        let stream = Script { tag: "a", text: key, calls: &[("setProp", text(key))] }
            .stream(model)
            .replace("Hm.", key);
        let turn = feed(endpoint.request(&question(), &[]).unwrap().1, stream.as_bytes(), 1).unwrap();
        assert_eq!(turn.tool_calls()[0].arguments, text("[redacted]").to_string(), "{model}");
        assert!(!json!(turn).to_string().contains(key), "{turn:?}");
    }
}

#[test]
fn nor_do_arguments_that_spell_it_in_pieces_or_in_escapes() {
    let options = ProviderOptions { api_key: Some(format!("{KEY}/")), ..ProviderOptions::new(CHAT) };
    let arguments = format!(r#"{{"a":"\\u0041\u00e9\u0022 {}\/"}}"#, KEY.replace('Z', r"\u005A"));
    let deltas = arguments.chars().map(|letter| call_delta(json!({"index": 0}), "f", letter.to_string()));
    let decoder = Endpoint::new(&options, &|_| None).unwrap().request(&question(), &[]).unwrap().1;
    let turn = feed(decoder, chat(deltas, "tool_calls").as_bytes(), usize::MAX).unwrap();
    assert_eq!(turn.tool_calls()[0].arguments, r#"{"a":"\\u0041\u00e9\u0022 [redacted]"}"#);
}

#[test]
fn nor_does_the_debug_form_of_an_agent_or_the_source_of_an_error() {
    let server = Server::start([
        Reply::raw(format!("HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n: {KEY}")).then_close()
    ]);
    let options = ProviderOptions { api_key: Some(KEY.into()), ..server.options(CHAT) };
    let mut agent = garzone::Agent::new(document()).with_provider(Provider::with_options(&options).unwrap());
    let error = agent.run("Go").unwrap_err();
    assert!(std::error::Error::source(&error).is_some_and(|source| source.is::<std::io::Error>()), "{error}");
    let shown =
        format!("{agent:?} {error:?} {:?} {:?}", Request::new("Go"), garzone::Session::open(document()));
    assert!(["Agent", "Request", "Session"].iter().all(|name| shown.contains(name)), "{shown}");
    assert_clean(&shown);
}
