//! The framing of events, and streams that are damaged.

use garzone::ErrorKind;
use serde_json::json;

use crate::codec::*;
use crate::streams::{FORMATS, Script};

fn sample(model: &str) -> String {
    Script { tag: "a", text: "Héllo\n", calls: &[("f", json!({"x": "é"})), ("g", json!({}))] }.stream(model)
}

#[test]
fn every_framing_gives_the_same_turn() {
    for model in FORMATS {
        let clean = sample(model);
        let variants = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace("data: ", "data:"),
            clean.replace("data: ", ": keep-alive\n\nevent: message\nid: 1\nretry: 5\ndata: "),
            clean.replace("data: {", "data: {\ndata: "),
            clean.replace("data: {", "data:\n\ndata: {\"new\":[{\"field\":null}],"),
            format!("\u{feff}{clean}"),
            clean.trim_end().to_owned(),
        ];
        for variant in variants {
            assert_eq!(decode(model, &variant).unwrap(), decode(model, &clean).unwrap(), "{variant:?}");
        }
    }
}

#[test]
fn events_of_unknown_types_are_skipped() {
    for model in FORMATS {
        let field = if model == OLLAMA { "" } else { "data: " };
        let stream = format!("{field}{{\"type\":\"response.novelty\",\"payload\":7}}\n\n{}", sample(model));
        assert_eq!(decode(model, stream), decode(model, sample(model)));
    }
}

#[test]
fn a_body_that_is_no_event_stream_says_so() {
    for body in ["<!doctype html>\n<title>Sign in</title>", r#"{"choices":[{"message":{"content":"Hi"}}]}"#] {
        let error = decode(CHAT, body).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Protocol);
        assert!(error.message().contains("not an event stream"), "{error}");
    }
    let bare = decode(CHAT, r#"{"error":{"code":"invalid_api_key"}}"#).unwrap_err();
    assert_eq!(bare.kind(), ErrorKind::Auth);
}

#[test]
fn a_malformed_event_is_never_skipped() {
    for model in FORMATS {
        let error = decode(model, format!("data: {{\"oops\n\n{}", sample(model))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Protocol, "{error}");
    }
}

#[test]
fn damaged_streams_decode_alike_however_they_are_split() {
    let mut random = fastrand::Rng::with_seed(4);
    for model in FORMATS {
        for _ in 0..300 {
            let mut stream = sample(model).into_bytes();
            for _ in 0..random.usize(1..4) {
                let start = random.usize(..stream.len());
                let end = (start + random.usize(..12)).min(stream.len());
                let patch =
                    random.choice(["", "\n", "\r", "\n\n", "null", "\"", "7", "data:", "\\"]).unwrap();
                stream.splice(start..end, patch.bytes());
            }
            // `decode` compares the splits, and whatever it accepts must make a request again.
            if let Ok(turn) = decode(model, &stream) {
                assert!(next_body(model, &turn).is_object());
            }
        }
    }
}
