//! A request that is not served: its status, and a body that the library's client reads.

use std::time::Duration;

use axum::Json;
use axum::response::{IntoResponse, Response};
use http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderValue, StatusCode};
use serde_json::json;

use crate::error::{Error, ErrorKind};

/// A message may quote the request, and need not repeat all of it.
const MAX_MESSAGE: usize = 400;

#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    code: Code,
    kind: ErrorKind,
    message: String,
    retry_after: Option<Duration>,
}

/// The one part of a refusal that is logged, since a message may quote the request.
#[derive(Clone, Copy, Debug)]
pub struct Code(pub &'static str);

impl ApiError {
    pub fn new(status: StatusCode, code: &'static str, kind: ErrorKind, message: impl Into<String>) -> Self {
        let mut message = message.into();
        message.truncate(message.floor_char_boundary(MAX_MESSAGE));
        Self { status, code: Code(code), kind, message, retry_after: None }
    }

    pub fn bad_request(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", ErrorKind::InvalidInput, message)
    }

    pub fn unauthorized(message: &str) -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "unauthorized", ErrorKind::Auth, message)
    }

    /// What the operator's settings do not allow.
    pub fn forbidden(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, code, ErrorKind::Config, message)
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(
            StatusCode::NOT_FOUND,
            "not_found",
            ErrorKind::InvalidInput,
            format!("there is no such {what}"),
        )
    }

    pub fn too_large(problem: String) -> Self {
        let message = format!("{problem}; select less, or start a new conversation");
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", ErrorKind::ContextLength, message)
    }

    pub fn too_many(code: &'static str, kind: ErrorKind, message: String, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..Self::new(StatusCode::TOO_MANY_REQUESTS, code, kind, message) }
    }

    /// The cause goes to the log alone.
    pub fn unavailable(cause: &dyn std::fmt::Display) -> Self {
        tracing::error!(%cause, "the database failed");
        let message = "the server cannot reach its database; try again later";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", ErrorKind::Network, message)
    }
}

/// The library's errors about what a request holds.
impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        match error.kind() {
            kind @ ErrorKind::Internal => {
                Self::new(StatusCode::INTERNAL_SERVER_ERROR, "internal", kind, error.message())
            }
            _ => Self::bad_request(error.message()),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let error = json!({ "code": self.code.0, "kind": self.kind, "message": self.message });
        let mut response = (self.status, Json(json!({ "error": error }))).into_response();
        if let Some(wait) = self.retry_after {
            response.headers_mut().insert(RETRY_AFTER, (wait.as_secs_f64().ceil() as u64).into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response.extensions_mut().insert(self.code);
        response
    }
}
