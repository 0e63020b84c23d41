//! What a provider's refusal is taken to mean.

use std::time::{Duration, SystemTime};

use garzone::provider::{Failure, Frame};
use garzone::{Error, ErrorKind};
use serde_json::json;

use crate::codec::*;

fn failure(status: u16, headers: &[(&'static str, &str)], body: &str) -> Failure {
    let headers =
        headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
    endpoint(CHAT).failure(status, &headers, body.as_bytes())
}

#[test]
fn each_shape_of_error_gets_its_kind_and_keeps_its_words() {
    use ErrorKind::*;
    let prose = |text: &str| json!({"error": {"message": text}});
    let coded = |code: &str| json!({"error": {"message": "words", "type": null, "code": code}});
    let detailed = |detail| json!({"error": {"message": "words", "details": [detail]}});
    let cases = [
        (401, json!({"detail": "words"}), Auth, false),
        (403, json!({"message": "words"}), Auth, false),
        (400, json!([detailed(json!({"reason": "API_KEY_INVALID"}))]), Auth, false),
        (400, json!({"error": "Incorrect API key provided: words"}), Auth, false),
        (429, coded("rate_limit_exceeded"), RateLimit, true),
        (429, prose("words about the input token count per minute"), RateLimit, true),
        (429, detailed(json!({"quotaId": "RequestsPerDayPerProject"})), Quota, false),
        (402, prose("words"), Quota, false),
        (400, prose("Your credit balance is too low: words"), Quota, false),
        (400, coded("context_length_exceeded"), ContextLength, false),
        (400, prose("prompt is too long: words"), ContextLength, false),
        (400, prose("The input token count exceeds the maximum: words"), ContextLength, false),
        (500, prose("the request exceeds the available context size: words"), ContextLength, false),
        (400, coded("content_filter"), ContentFilter, false),
        (404, coded("model_not_found"), Config, false),
        (400, coded("tool_use_failed"), Provider, true),
        (
            400,
            json!({"error": {"message": "Provider returned error", "metadata": {"raw": "words"}}}),
            Provider,
            false,
        ),
        (408, prose("words"), Network, true),
        (409, prose("words"), Provider, true),
        (
            529,
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "words"}}),
            Provider,
            true,
        ),
        (502, json!("<html>words</html>"), Provider, true),
    ];
    for (status, body, kind, retried) in cases {
        let failure = failure(status, &[], &body.to_string());
        let (delay, error) = (failure.retry_delay(0), Error::from(failure));
        assert_eq!((error.kind(), delay.is_some()), (kind, retried), "{error}");
        assert!(
            error.message().contains("words") && error.message().contains(&status.to_string()),
            "{error}"
        );
    }
}

#[test]
fn the_wait_is_the_providers_or_else_grows() {
    let wait = |headers: &[_]| failure(503, headers, "").retry_delay(0);
    assert_eq!(wait(&[("retry-after", "2")]), Some(Duration::from_secs(2)));
    assert_eq!(wait(&[("retry-after", "2"), ("retry-after-ms", "250")]), Some(Duration::from_millis(250)));
    assert_eq!(wait(&[("retry-after", "61")]), None);
    assert_eq!(wait(&[("x-should-retry", "false")]), None);
    assert!(failure(400, &[("x-should-retry", "true")], "").retry_delay(0).is_some());
    let date = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(50));
    assert!((30..=50).contains(&wait(&[("retry-after", &date)]).unwrap().as_secs()));

    let unasked = failure(503, &[("retry-after", "-1")], "");
    for (retries, most) in [(0, 500), (1, 1_000), (2, 2_000), (u32::MAX, 8_000)] {
        assert!((most * 3 / 4..=most).contains(&unasked.retry_delay(retries).unwrap().as_millis()));
    }
}

#[test]
fn a_servers_words_stay_one_short_line_of_text() {
    let error = Error::from(failure(500, &[], &"\u{1b}[2J\nwipe é".repeat(10_000)));
    assert!(error.message().len() < 1_200 && !error.message().contains(char::is_control));
}

#[test]
fn the_proxy_passes_on_garzones_own_kinds() {
    let frame = |kind| Frame::provider_error(&Error::new(kind, "words")).to_event();
    assert!(frame(ErrorKind::Quota).contains(r#""code":"provider_error""#));
    assert_eq!(decode(PROXY, frame(ErrorKind::Quota)).unwrap_err().kind(), ErrorKind::Quota);
    assert_eq!(decode(PROXY, frame(ErrorKind::Cancelled)).unwrap_err().kind(), ErrorKind::Provider);

    let body = json!({"error": {"kind": "quota", "message": "words"}}).to_string();
    let kind = |model| Error::from(endpoint(model).failure(429, &Default::default(), body.as_bytes())).kind();
    assert_eq!([PROXY, CHAT].map(kind), [ErrorKind::Quota, ErrorKind::RateLimit]);
}
