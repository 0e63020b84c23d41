//! What a provider's failure means, and whether to try again.

use std::fmt;
use std::time::{Duration, SystemTime};

use http::HeaderMap;
use serde::Deserialize;
use serde_json::Value;

use super::format::WireFormat;
use super::secrets::Secrets;
use crate::error::{Error, ErrorKind};

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(8);
/// A provider that asks for a longer wait is not tried again.
const MAX_WAIT: Duration = Duration::from_secs(60);

/// A request that failed: the error, with no key in it, and whether another attempt may help.
#[derive(Clone, Debug)]
pub struct Failure {
    error: Error,
    /// What the other side said, if anything. It follows the error's message.
    quote: Option<String>,
    retryable: bool,
    wait: Option<Duration>,
}

impl Failure {
    /// How many bytes of a failed reply are worth reading.
    pub const MAX_BODY: usize = 64 * 1024;

    /// Why it failed.
    pub fn kind(&self) -> ErrorKind {
        self.error.kind()
    }

    /// How long to wait before trying again, having retried `retries` times; `None` if it would not help.
    ///
    /// Retry only while [`Decoder::has_output`](super::Decoder::has_output) is false.
    pub fn retry_delay(&self, retries: u32) -> Option<Duration> {
        let backoff = FIRST_BACKOFF.saturating_mul(2_u32.saturating_pow(retries)).min(MAX_BACKOFF);
        let wait = self.wait.unwrap_or_else(|| backoff.mul_f64(1.0 - fastrand::f64() / 4.0));
        (self.retryable && wait <= MAX_WAIT).then_some(wait)
    }

    /// An error that another attempt may not meet.
    #[cfg(feature = "server")]
    pub(crate) fn retryable(error: Error) -> Self {
        Self { retryable: true, ..error.into() }
    }

    /// The same failure, which must not be retried.
    #[cfg(feature = "http")]
    pub(super) fn permanent(self) -> Self {
        Self { retryable: false, ..self }
    }

    /// The same failure, with a source for its error.
    #[cfg(feature = "http")]
    pub(super) fn caused_by(self, cause: &std::io::Error) -> Self {
        Self { error: self.error.with_io_source(cause), ..self }
    }

    /// Garzone's own words alone.
    #[cfg(feature = "server")]
    pub(crate) fn unquoted(self) -> Self {
        Self { quote: None, ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, quote: None, retryable: false, wait: None }
    }
}

impl From<Failure> for Error {
    fn from(Failure { error, quote, .. }: Failure) -> Self {
        match quote {
            Some(quote) => error.with_detail(&quote),
            None => error,
        }
    }
}

/// A failure that still holds a server's own words, which may hold a key. Hence no `Debug`.
pub(super) struct RawFailure(Box<Details>);

struct Details {
    kind: ErrorKind,
    advice: String,
    said: String,
    is_garbled_call: bool,
    retryable: bool,
    wait: Option<Duration>,
}

impl RawFailure {
    /// `advice` is shown as it is, so it must be Garzone's own words.
    pub fn new(kind: ErrorKind, advice: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            advice: advice.into(),
            said: String::new(),
            is_garbled_call: false,
            retryable: false,
            wait: None,
        }))
    }

    pub fn protocol(advice: impl Into<String>) -> Self {
        Self::new(ErrorKind::Protocol, advice)
    }

    /// A turn whose finish reason is itself a failure.
    pub fn gave_up(reason: &str) -> Self {
        let is_garbled = tells_of_garbled_call(&reason.to_lowercase());
        let advice = if is_garbled { GARBLED_CALL } else { "the provider gave up on the turn; try again" };
        Self::new(ErrorKind::Provider, advice).quoting(reason).with_garbled_call(is_garbled).retryable()
    }

    /// Marks it as a call of the model's that the provider could not read.
    pub fn with_garbled_call(mut self, is_garbled_call: bool) -> Self {
        self.0.is_garbled_call = is_garbled_call;
        self
    }

    pub fn quoting(mut self, said: impl fmt::Display) -> Self {
        self.0.said = said.to_string();
        self
    }

    /// Marks it as worth another attempt.
    pub fn retryable(mut self) -> Self {
        self.0.retryable = true;
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// An error that came inside a 2xx reply.
    pub fn from_event(json: &str) -> Self {
        Report::read(None, json.as_bytes()).into_fault()
    }

    pub fn from_reply(format: WireFormat, status: u16, headers: &HeaderMap, body: &[u8]) -> Self {
        let mut report = Report::read(Some(status), body);
        // Only Garzone's own server speaks in Garzone's kinds.
        report.stated_kind.take_if(|_| format != WireFormat::Proxy);
        let mut failure = report.into_fault();
        if format == WireFormat::Ollama && failure.0.kind == ErrorKind::ContextLength {
            failure.0.advice =
                "the request is too long for this model's context, or for the `num_ctx` that you \
                set; select less, start a new conversation, or use a model with a longer context"
                    .into();
        }
        let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        if let Some(verdict) = header("x-should-retry").and_then(|value| value.parse().ok()) {
            failure.0.retryable = verdict;
        }
        let millis = header("retry-after-ms").and_then(seconds).map(|wait| wait / 1_000);
        let after = header("retry-after").and_then(|value| seconds(value).or_else(|| until(value)));
        failure.0.wait = millis.or(after).or(failure.0.wait);
        failure
    }

    pub fn into_failure(self, model: &str, secrets: &Secrets) -> Failure {
        let Details { kind, advice, said, is_garbled_call, retryable, wait } = *self.0;
        let mut message = format!("{model}: {advice}");
        if let Some(wait) = wait.filter(|wait| wait.as_secs() > 0) {
            message += &format!(" (it asks for a wait of {} s)", wait.as_secs());
        }
        let quote = (!said.trim().is_empty()).then(|| secrets.quote(&said));
        Failure {
            error: Error::new(kind, message).with_garbled_call(is_garbled_call),
            quote,
            retryable,
            wait,
        }
    }
}

impl From<serde_json::Error> for RawFailure {
    fn from(cause: serde_json::Error) -> Self {
        Self::protocol("an event of the reply is malformed; check the base URL and the wire format")
            .quoting(cause)
    }
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().trim_end_matches('s').parse().ok()?).ok()
}

fn until(date: &str) -> Option<Duration> {
    Some(httpdate::parse_http_date(date).ok()?.duration_since(SystemTime::now()).unwrap_or_default())
}

/// Signs of a kind in an error's codes and prose, in order of precedence. Statuses alone mislead: a bad key
/// is 400 on Gemini and xAI, and an empty account is 429 on OpenAI.
const SIGNS: &[(ErrorKind, &[&str])] = &[
    (
        ErrorKind::Quota,
        &[
            "insufficient_quota",
            "billing_",
            "credit balance",
            "insufficient balance",
            "usage limits",
            "perday",
        ],
    ),
    (
        ErrorKind::ContextLength,
        &[
            "context_length",
            "context length",
            "context size",
            "context window",
            "context limit",
            "prompt is too long",
            "maximum prompt length",
            "input token count",
            "request_too_large",
        ],
    ),
    (ErrorKind::ContentFilter, &["content_filter", "content_policy", "content filtering", "was flagged"]),
    (
        ErrorKind::Auth,
        &[
            "api_key_invalid",
            "invalid_api_key",
            "incorrect api key",
            "authentication_error",
            "unauthenticated",
        ],
    ),
    (ErrorKind::RateLimit, &["rate_limit", "resource_exhausted", "too_many_requests"]),
];

const GARBLED_CALL: &str = "the provider could not read the model's tool call; try again";

/// Whether a finish reason or an error, in lower case, blames the form of a call that the model has just made.
fn tells_of_garbled_call(said: &str) -> bool {
    const SIGNS: &[&str] = &[
        "malformed_function_call",
        "malformed_tool_use",
        "unexpected_tool_call",
        "tool_use_failed",
        "error parsing tool call",
        "xml syntax error",
        "failed to parse xml",
    ];
    SIGNS.iter().any(|sign| said.contains(sign))
}

/// What the many shapes of error body have in common.
struct Report {
    status: Option<u16>,
    message: String,
    /// The codes and the message, in lower case.
    signs: String,
    wait: Option<Duration>,
    stated_kind: Option<ErrorKind>,
}

impl Report {
    fn read(status: Option<u16>, body: &[u8]) -> Self {
        let body = &body[..body.len().min(Failure::MAX_BODY)];
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let outer = json.get(0).unwrap_or(&json);
        let error = outer.get("error").filter(|error| !error.is_null()).unwrap_or(outer);

        let prose = [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str);
        let mut message = prose.map_or_else(|| String::from_utf8_lossy(body).into_owned(), str::to_owned);
        // OpenRouter keeps the words of the provider behind it apart.
        if let Some(raw) = error["metadata"]["raw"].as_str() {
            message = format!("{message}: {raw}");
        }
        let details = &error["details"];
        let signs = format!("{} {} {} {details} {message}", error["type"], error["code"], error["status"]);
        let inner_status =
            ["code", "status_code"].into_iter().find_map(|key| u16::deserialize(&error[key]).ok());
        let wait = details.as_array().into_iter().flatten().find_map(|detail| detail["retryDelay"].as_str());
        Self {
            status: status.or(inner_status.filter(|status| (400..600).contains(status))),
            message,
            signs: signs.to_lowercase(),
            wait: wait.and_then(seconds),
            stated_kind: status.and_then(|_| ErrorKind::deserialize(&error["kind"]).ok()).map(remote_kind),
        }
    }

    fn kind(&self) -> ErrorKind {
        let signed = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| self.signs.contains(sign)));
        match (self.status, self.stated_kind.or(signed.map(|(kind, _)| *kind))) {
            (Some(401), _) => ErrorKind::Auth,
            (Some(402), _) => ErrorKind::Quota,
            (Some(413), _) => ErrorKind::ContextLength,
            (Some(429), None | Some(ErrorKind::ContextLength)) => ErrorKind::RateLimit,
            (_, Some(kind)) => kind,
            (Some(403), _) => ErrorKind::Auth,
            (Some(300..=399 | 404 | 405), _) => ErrorKind::Config,
            (Some(407 | 408), _) => ErrorKind::Network,
            _ => ErrorKind::Provider,
        }
    }

    fn into_fault(self) -> RawFailure {
        let kind = self.kind();
        // Groq reports a garbled call as a bad request, and Ollama's parser for Qwen names only the JSON.
        let is_garbled_call = kind == ErrorKind::Provider
            && (tells_of_garbled_call(&self.signs)
                || self.status.is_none_or(|status| status == 500)
                    && self.message.starts_with("failed to parse JSON:"));
        let by_chance = is_garbled_call
            || self
                .status
                .map_or(!self.signs.contains("invalid_"), |status| matches!(status, 408 | 409 | 500..));
        let retryable = match kind {
            ErrorKind::RateLimit => true,
            ErrorKind::Provider | ErrorKind::Network | ErrorKind::Internal => by_chance,
            _ => false,
        };
        let advice = match kind {
            // Garzone's own server says what to do about it.
            _ if self.stated_kind.is_some() => "the server reports",
            ErrorKind::Auth => "the key was refused; check that it is current and may use this model",
            ErrorKind::RateLimit => "too many requests; wait, then try again",
            ErrorKind::Quota => "the account's credit or allowance is used up; check its billing and limits",
            ErrorKind::ContextLength => "the request is too long; select less, or start a new conversation",
            ErrorKind::ContentFilter => "the provider withheld its answer; reword the request",
            ErrorKind::Config if matches!(self.status, Some(300..=399)) => {
                "redirects are not followed, to keep the key in place; use the final address as the base URL"
            }
            ErrorKind::Config => "no such model or address; check the model's name and the base URL",
            _ if is_garbled_call => GARBLED_CALL,
            _ if retryable => "the provider failed; try again later",
            _ => "the request was refused; check the model and its options",
        };
        let advice =
            self.status.map_or_else(|| advice.to_owned(), |status| format!("{advice} (HTTP {status})"));
        RawFailure(Box::new(Details {
            kind,
            advice,
            said: self.message,
            is_garbled_call,
            retryable,
            wait: self.wait,
        }))
    }
}

/// A kind that a server reported. It cannot claim that the caller cancelled, or that the host failed.
pub(super) fn remote_kind(kind: ErrorKind) -> ErrorKind {
    match kind {
        ErrorKind::Cancelled | ErrorKind::Port | ErrorKind::Busy | ErrorKind::Io => ErrorKind::Provider,
        kind => kind,
    }
}
