//! Bad input gets a 4xx that says why.

use serde_json::json;

use crate::site::*;

const SAVE: &str = "projects/p/conversations/c";

#[test]
fn no_body_gives_a_server_error() {
    let site = Site::greeting()
        .with("GARZONE_REQUESTS_PER_MINUTE", 1_000_000)
        .with("GARZONE_DAILY_REQUESTS", 10_000);
    let (replica, token) = (site.start(), site.token("ann"));
    let slots = json!([{"text": [1, {}]}, {"reasoning": {"text": "é"}}, {"call": {"extra": {"a": 1}}}]);
    let replay =
        json!({"model": "compatible/small", "data": {"version": 1, "format": "chat", "slots": slots}});
    let messages = json!([
        {"role": "user", "content": "é"},
        {"role": "assistant", "content": "é", "toolCalls": [{"id": "c", "name": "n", "arguments": {}}], "replay": replay},
        {"role": "tool", "toolCallId": "c", "content": "ok"},
    ]);
    let routes = [
        ("POST", "stream", json!({"messages": messages, "model": "compatible/small"})),
        (
            "PUT",
            SAVE,
            json!({"revision": 0, "title": "T", "conversation": {"version": 1, "messages": messages}}),
        ),
        ("PUT", "keys/compatible", json!({"key": OWN_KEY})),
    ];
    let deep = "[".repeat(100_000);
    let hopeless = [&b""[..], b"null", b"{}", b"[]", b"\xff\xfe", b"{\"messages\":[]}", deep.as_bytes()];
    let pieces = [
        "\\u0000",
        "\\ud800",
        "\"",
        "-1",
        "1e999",
        "18446744073709551615",
        "null",
        "[",
        "}",
        "\0",
        "\\n",
        "",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for (method, route, good) in routes {
        for body in hopeless {
            assert_eq!(replica.send(method, route, &token, body).refusal(), "400 bad_request", "{route}");
        }
        let mut statuses = std::collections::BTreeSet::new();
        for _ in 0..150 {
            let mut body = good.to_string().into_bytes();
            let at = random.usize(..body.len());
            body.splice(at..body.len().min(at + random.usize(..3)), random.choice(pieces).unwrap().bytes());
            let answer = replica.send(method, route, &token, &body);
            assert!(answer.status < 500, "{}: {answer:?}", String::from_utf8_lossy(&body));
            if answer.status == 200 && route == SAVE {
                assert!(replica.account(&token).load("p", "c").unwrap().is_some());
                replica.account(&token).delete("p", "c").unwrap();
            }
            statuses.insert(answer.status);
        }
        assert!(statuses.contains(&200) && statuses.contains(&400), "{statuses:?}");
    }
}

#[test]
fn values_that_a_database_cannot_hold_are_refused_before_it() {
    let site = Site::greeting();
    let (replica, token) = (site.start(), site.token("ann"));
    for name in ["%00", "%FF", "%2E%2E", &"x".repeat(256)] {
        assert_eq!(
            replica.send("GET", &format!("projects/{name}/conversations"), &token, "").status,
            400,
            "{name}"
        );
        assert_eq!(replica.send("DELETE", &format!("keys/{name}"), &token, "").status, 400, "{name}");
    }
    let save = |revision: u64, title: &str| {
        let body =
            json!({"revision": revision, "title": title, "conversation": garzone::Conversation::new()});
        replica.send("PUT", SAVE, &token, body.to_string()).status
    };
    assert_eq!(
        [save(u64::MAX, ""), save(0, "\0"), save(0, &"é".repeat(201)), save(0, "")],
        [409, 400, 400, 200]
    );
}

#[test]
fn a_body_past_the_limit_is_refused_with_its_reason() {
    let site = Site::greeting().with("GARZONE_MAX_BODY_BYTES", 2_000);
    let (replica, token) = (site.start(), site.token("ann"));
    for (method, route) in [("POST", "stream"), ("PUT", SAVE), ("PUT", "keys/compatible")] {
        assert_eq!(replica.send(method, route, &token, [b' '; 2_000]).refusal(), "400 bad_request");
        assert_eq!(replica.send(method, route, &token, [b' '; 2_001]).refusal(), "413 too_large");
    }
    let error = replica.provider(&token, "default").turn(&[garzone::Message::user("x".repeat(8 << 20))], &[]);
    assert_eq!(error.unwrap_err().kind(), garzone::ErrorKind::ContextLength);
}
