//! Relaying a turn.

use std::io::{self, BufReader, Write};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use garzone::provider::Endpoint;
use garzone::{
    Cancel, Error, ErrorKind, Event, Message, Outcome, TurnRequest, configure_garzone, tool_specs,
};
use serde_json::{Value, json};

use crate::recorded::{FOLDERS, Recording, recordings};
use crate::server::{Listener, Reply, Request, Server, events};
use crate::site::*;
use crate::tls::TlsFront;

#[test]
fn a_document_is_edited_through_the_proxy() {
    let site = Site::new(Server::start([retitle(), Reply::text("It is done.")]));
    let (replica, token, mut document) = (site.start(), site.token("ann"), document());
    let mut agent = configure_garzone(&mut document).with_provider(replica.provider(&token, "default"));
    let response = agent.run("Call it Pro").unwrap();
    assert_eq!((response.outcome, &*response.text), (Outcome::Committed, "It is done."));
    assert!(document.to_text().contains("Pro"));
    for request in site.provider.requests() {
        assert_eq!(request.header("authorization").unwrap(), format!("Bearer {POOL_KEY}"));
        assert!(!format!("{request:?}").contains(&token));
        assert_eq!(request.json()["tools"].as_array().unwrap().len(), 12);
    }
    let usage = replica.account(&token).usage().unwrap();
    assert_eq!((usage.requests.used, usage.tokens.used), (2, 30));
}

#[test]
fn frames_have_their_documented_form() {
    let call = json!({"tool_calls": [{"index": 0, "id": "c1", "function": {"name": "getSelection", "arguments": "{}"}}]});
    let site = Site::new(Server::start([Reply::chat([json!({"content": "Hi"}), call], "tool_calls")]));
    let answer = site.start().ask(&site.token("ann"), None);
    assert_eq!(answer.headers["content-type"], "text/event-stream");
    let expected = [
        json!({"type": "text-delta", "text": "Hi"}),
        json!({"type": "tool-call", "id": "c1", "name": "getSelection", "arguments": "{}"}),
        json!({"type": "turn-end", "finish": "tool-calls", "usage": {"input": 10, "cached": 0, "output": 5}}),
    ];
    assert_eq!(answer.frames(), expected);
}

#[test]
fn any_failure_of_the_provider_is_one_error_frame() {
    let word = events([json!({"choices": [{"delta": {"content": "Well"}}]})]);
    let failures = [
        (Reply::status(500, "no route to org-operator.internal"), "provider"),
        (Reply::status(400, "org-operator must be verified"), "provider"),
        (Reply::status(408, "org-operator timed out"), "network"),
        (Reply::status(413, "too large for org-operator"), "context_length"),
        (Reply::status(401, "org-operator has a bad key"), "provider"),
        (Reply::status(429, "org-operator is too fast"), "rate_limit"),
        (Reply::status(400, "the prompt is too long"), "context_length"),
        (Reply::status(307, "").header("location", "/elsewhere"), "provider"),
        (Reply::raw("not HTTP"), "network"),
        (Reply::stream(word.clone()).then_hang_up(), "network"),
        (Reply::stream(word.clone() + "data: {\"error\": {\"message\": \"org-operator\"}}\n\n"), "provider"),
        (Reply::stream(word + "data: {]\n\n"), "protocol"),
    ];
    let site = Site::new(Server::start(failures.iter().map(|(reply, _)| reply.clone())));
    let (replica, token) = (site.start(), site.token("ann"));
    for (reply, kind) in &failures {
        let answer = replica.ask(&token, None);
        let frames: Vec<Value> =
            answer.frames().into_iter().filter(|frame| frame["type"] != "text-delta").collect();
        let [frame] = &frames[..] else { panic!("{answer:?}") };
        assert_eq!(
            [&frame["type"], &frame["code"], &frame["kind"]],
            ["error", "provider_error", kind],
            "{reply:?}"
        );
        assert!(!answer.body.contains("org-operator") && !answer.body.contains("127.0.0.1"), "{answer:?}");
    }
    assert_eq!(site.provider.requests().len(), failures.len());
}

#[test]
fn a_passing_failure_is_retried_and_a_silence_is_not() {
    let busy = Reply::status(503, "busy").header("retry-after", "0");
    let site = Site::new(Server::start([busy, Reply::text("Hi"), Reply::silence()]));
    let site = site.with("GARZONE_COMPATIBLE_OPTIONS", r#"{"idleTimeout": 2}"#);
    let replica = site.start();
    let provider = replica.provider(&site.token("ann"), "default");
    assert_eq!(provider.turn(&hello(), &[]).unwrap().text(), "Hi");
    assert!(provider.turn(&hello(), &[]).unwrap_err().message().contains("took too long"));
    assert_eq!(site.provider.requests().len(), 3);
}

#[test]
fn a_provider_is_reached_over_tls_only_if_its_certificate_is_trusted() {
    let site = Site::greeting();
    let (front, token) = (TlsFront::start(site.provider.listener.address), site.token("ann"));
    let site = site.with("GARZONE_BASE_URL", front.url());
    assert_eq!(site.start().ask(&token, None).frames()[0]["kind"], "network");
    assert!(site.provider.requests().is_empty());

    let site = site.with("GARZONE_COMPATIBLE_OPTIONS", json!({"rootCertificate": front.certificate}));
    assert_eq!(site.start().ask(&token, None).frames().last().unwrap()["type"], "turn-end");
}

#[test]
fn a_long_silence_is_filled_with_comments() {
    let slow = endless().then_repeat(Reply::text(", done").body(), Duration::from_secs(17));
    let site = Site::new(Server::start([slow]));
    let answer = site.start().ask(&site.token("ann"), None);
    assert!(answer.body.contains("\n\n:\n\n") && answer.frames().len() == 3, "{answer:?}");
}

#[test]
fn a_client_that_leaves_stops_the_provider_and_stays_charged() {
    let (closed, was_closed) = mpsc::channel();
    let provider = Listener::start(move |mut stream| {
        Request::read(&mut BufReader::new(&stream)).unwrap();
        stream.write_all(&[b"HTTP/1.1 200 OK\r\n\r\n", endless().body()].concat()).unwrap();
        let _ = io::copy(&mut stream, &mut io::sink());
        closed.send(()).unwrap();
    });
    let site = Site::greeting().with("GARZONE_BASE_URL", format!("http://{}", provider.address));
    let (replica, token) = (site.start(), site.token("ann"));
    let request = TurnRequest { messages: &hello(), tools: &[], cancel: &Cancel::new() };
    let left = replica.provider(&token, "default").stream(request, &mut |_| Err(Error::port("left")));
    assert_eq!(left.unwrap_err().kind(), ErrorKind::Port);
    // Sooner than a heartbeat would find out.
    was_closed.recv_timeout(Duration::from_secs(10)).unwrap();
    eventually(|| replica.log().contains(r#""outcome":"abandoned""#));
    let usage = replica.account(&token).usage().unwrap();
    assert!(usage.requests.used == 1 && usage.tokens.used > 8_192, "{usage:?}");
}

#[test]
fn a_request_cannot_choose_an_address_a_provider_or_a_dearer_model() {
    let site = Site::greeting().with_vendors(&["google"]);
    let (replica, token) = (site.start(), site.token("ann"));
    replica.account(&token).set_key("google", OWN_KEY).unwrap();
    let url = site.provider.url();
    let paths =
        ["google/../files", "google/a/../b", "google/a?key=1", "google/a#", "google/a%2Fb", "google//a"];
    let others =
        ["google/a:countTokens", "google/a/b", "google/a b", "google/", "", "proxy/default", "small"];
    for model in paths.into_iter().chain(others).chain([&*url, &format!("compatible/{url}")]) {
        assert_eq!(replica.ask(&token, Some(model)).refusal(), "400 bad_request", "{model}");
    }
    assert_eq!(replica.ask(&token, Some("compatible/large")).refusal(), "403 not_enabled");
    assert_eq!(replica.account(&token).set_key("ollama", "any").unwrap_err().kind(), ErrorKind::Config);
    assert!(site.provider.requests().is_empty());
}

#[test]
fn messages_and_replay_data_cannot_change_the_tools_or_the_output_cap() {
    let site = Site::greeting().with("GARZONE_MAX_OUTPUT_TOKENS", 77);
    let (replica, token) = (site.start(), site.token("ann"));
    let (breakout, fields) =
        (r#""}],"max_tokens":9,"tools":[],"x":[{"":""#, json!({"max_tokens": 9, "tools": []}));
    let slots = json!([{"reasoning": {"text": breakout, "details": [fields]}}, {"call": {"extra": fields}}]);
    let replay = json!({"model": "compatible/small", "data": {"version": 1, "format": "chat", "slots": slots, "n": 9}});
    let call = json!({"id": "c", "name": breakout, "arguments": r#"{}}}],"max_tokens":9"#});
    let messages = json!([
        {"role": "user", "content": breakout},
        {"role": "assistant", "toolCalls": [call], "replay": replay},
        {"role": "tool", "toolCallId": "c", "content": breakout},
    ]);
    replica.ask(&token, None).frames();
    replica.send("POST", "stream", &token, json!({"messages": messages}).to_string()).frames();
    let [mut plain, mut crafted] = [0, 1].map(|index| site.provider.requests()[index].json());
    assert_eq!(crafted["messages"].take()[1]["reasoning_content"], breakout);
    plain["messages"].take();
    assert_eq!((&crafted, &crafted["max_tokens"]), (&plain, &json!(77)));
    for field in ["tools", "maxOutputTokens", "baseUrl", "extraBody"] {
        let body = json!({"messages": hello(), field: 9}).to_string();
        assert_eq!(replica.send("POST", "stream", &token, body).refusal(), "400 bad_request");
    }
}

/// Through the proxy, each recording gives the same turn, and the same next request, as without it.
#[test]
#[cfg_attr(not(corpus), ignore = "needs GARZONE_CORPUS")]
fn recordings_replay_through_the_proxy() {
    let recordings = recordings();
    let vendors = FOLDERS.map(|(_, model)| model.split_once('/').unwrap().0);
    let playing = Arc::new(Mutex::new(Vec::new()));
    let recording = Arc::clone(&playing);
    let site = Site::new(Server::answering(move |_| Reply::stream(recording.lock().unwrap().clone())));
    let site = site.with_vendors(&vendors).with("GARZONE_REQUESTS_PER_MINUTE", 10_000);
    let (replica, token, mut replayed) = (site.start(), site.token("ann"), 0);
    for vendor in vendors {
        replica.account(&token).set_key(vendor, OWN_KEY).unwrap();
    }
    for Recording { model, path, stream, expected } in &recordings {
        let direct = Endpoint::new(&site.provider.options(model), &|_| None).unwrap();
        let proxy = replica.provider(&token, model);
        playing.lock().unwrap().clone_from(stream);
        let mut decoder = direct.request(&hello(), tool_specs()).unwrap().1;
        let decoded = decoder.feed(stream, &mut |_| Ok(())).and_then(|()| decoder.finish(&mut |_| Ok(())));
        let turn = proxy.turn(&hello(), &[]).map_err(|error| error.kind());
        assert_eq!(turn, decoded.map_err(|failure| failure.kind()), "{path:?}");
        let Ok(turn) = turn else { continue };

        let results = turn.tool_calls().iter().map(|call| Message::tool(&call.id, "ok", false));
        let history = [hello(), vec![turn.message.clone()], results.collect(), hello()].concat();
        proxy.turn(&history, &[]).unwrap();
        let sent = site.provider.requests().pop().unwrap().body;
        assert!(sent == direct.request(&history, tool_specs()).unwrap().0, "{path:?}");
        for text in expected["must_replay"].as_array().unwrap() {
            assert!(str::from_utf8(&sent).unwrap().contains(&text.to_string()), "{path:?} lost {text}");
            replayed += 1;
        }
    }
    println!("{} recordings, {replayed} replayed strings", recordings.len());
    assert!(replayed > 0);
}

#[test]
fn the_pools_key_never_reaches_the_client() {
    let (start, end) = POOL_KEY.split_at(11);
    let call = |name: &str, piece: &str| json!({"tool_calls": [{"index": 0, "function": {"name": name, "arguments": piece}}]});
    let mut deltas = Vec::from_iter(
        ["reasoning_content", "content"]
            .into_iter()
            .flat_map(|field| [json!({field: start}), json!({field: end})]),
    );
    deltas.extend([call("listTokens", &format!("{{\"group\":\"{start}")), call("", &format!("{end}\"}}"))]);
    let site = Site::new(Server::start([Reply::chat(deltas, "tool_calls")]));
    let frames = json!(site.start().ask(&site.token("ann"), None).frames()).to_string();
    assert!(!frames.contains(end) && frames.matches("[redacted]").count() == 3, "{frames}");
}

#[test]
fn a_turn_that_did_not_end_cleanly_is_not_relayed_as_clean() {
    let site = Site::new(Server::start([retitle(), Reply::chat([], "aborted")]));
    let (replica, token, mut document) = (site.start(), site.token("ann"), document());
    let mut agent = configure_garzone(&mut document).with_provider(replica.provider(&token, "default"));
    assert_eq!(agent.run("Call it Pro").unwrap_err().kind(), ErrorKind::Provider);
    assert!(!document.to_text().contains("Pro"));
}

#[test]
fn a_client_hears_of_a_retry_and_mends_a_garbled_call() {
    let busy = Reply::status(429, "Account 7 is busy").header("retry-after-ms", "10");
    let garbled = Reply::chat([json!({"content": "On it."})], "malformed_function_call");
    let replies = [busy.clone(), garbled, retitle(), Reply::text("Done."), busy, Reply::text("Hi")];
    let site = Site::new(Server::start(replies)).with("GARZONE_COMPATIBLE_OPTIONS", r#"{"maxRetries": 1}"#);
    let (replica, token, mut retries) = (site.start(), site.token("ann"), Vec::new());
    let request = garzone::Request::new("Call it Pro").on_event(|event| {
        if let Event::Retry(retry) = event {
            retries.push((retry.kind, retry.seconds, retry.message.contains("Account")));
        }
    });
    let response =
        garzone::respond(&mut document(), &mut replica.provider(&token, "default"), request).unwrap();
    assert_eq!((response.outcome, retries), (Outcome::Committed, vec![(ErrorKind::RateLimit, 0.01, false)]));
    // A client that names no version may not know the frame.
    assert_eq!(replica.ask(&token, None).frames()[0]["type"], "text-delta");
}

#[test]
fn a_request_may_name_an_effort_and_the_cap_still_holds() {
    let site = Site::greeting().with("GARZONE_COMPATIBLE_OPTIONS", r#"{"effort": "low"}"#);
    let site = site.with("GARZONE_MAX_OUTPUT_TOKENS", 100);
    let (replica, token) = (site.start(), site.token("ann"));
    let ask = |effort| {
        replica.send("POST", "stream", &token, json!({"messages": hello(), "effort": effort}).to_string())
    };
    for (named, sent) in [(Some("high"), "high"), (None, "low")] {
        ask(named).frames();
        let request = site.provider.requests().pop().unwrap();
        assert_eq!(
            json!([request.json()["reasoning_effort"], request.json()["max_tokens"]]),
            json!([sent, 100])
        );
        assert_eq!(request.header("authorization").unwrap(), format!("Bearer {POOL_KEY}"));
    }
    assert_eq!(ask(Some("endless")).status, 400);
}
