//! What every request goes through: the token, the user's rate, the body's size, and the log.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, BodyDataStream, Bytes, to_bytes};
use axum::extract::{MatchedPath, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use http::header::{AUTHORIZATION, CACHE_CONTROL};
use http::{HeaderValue, StatusCode};
use tokio::time::timeout;

use super::extract::Shared;
use super::stream::Streamed;
use crate::error::ErrorKind;
use crate::server::api_error::{ApiError, Code};
use crate::server::limiter::Caller;

const BODY_TIME: Duration = Duration::from_secs(60);
const DISCARD_TIME: Duration = Duration::from_secs(2);

pub async fn admit(State(app): Shared, request: Request, next: Next) -> Response {
    let (started, (mut head, body)) = (Instant::now(), request.into_parts());
    let (method, route) = (head.method.clone(), head.extensions.get::<MatchedPath>().cloned());
    let (mut body, mut user) = (body.into_data_stream(), None);
    let admitted = async {
        let header = head.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        let caller = app.limiter.admit(user.insert(app.settings.authority.user(header).await?), started)?;
        Ok::<_, ApiError>((Arc::new(caller), read(&mut body, app.settings.limits.body_bytes).await?))
    };
    let mut response = match admitted.await {
        Ok((caller, body)) => {
            head.extensions.insert(Arc::clone(&caller));
            let response = next.run(Request::from_parts(head, Body::from(body))).await;
            if is_streamed(&response) { response } else { open_until_sent(response, caller).await }
        }
        Err(refusal) => {
            // A client that is still sending would see a broken connection in place of the refusal.
            let _ = timeout(DISCARD_TIME, async { while let Some(Ok(_)) = body.next().await {} }).await;
            refusal.into_response()
        }
    };
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store, no-transform"));
    if !is_streamed(&response) {
        tracing::info!(
            user,
            // A client may make up a method of any length.
            method = %format_args!("{:.7}", method.as_str()),
            // The pattern, since the path is the user's text.
            route = route.as_ref().map(MatchedPath::as_str),
            status = response.status().as_u16(),
            code = response.extensions().get::<Code>().map(|code| code.0),
            ms = started.elapsed().as_millis() as u64,
            "request"
        );
    }
    response
}

fn is_streamed(response: &Response) -> bool {
    response.extensions().get::<Streamed>().is_some()
}

/// Counts the request as open while its reply is in memory, or a user who reads none could pile them up.
async fn open_until_sent(response: Response, caller: Arc<Caller>) -> Response {
    struct Unsent {
        bytes: Bytes,
        _caller: Arc<Caller>,
    }
    impl AsRef<[u8]> for Unsent {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    let (head, body) = response.into_parts();
    // The connection drops a body as soon as it has taken the bytes, so they must hold the caller themselves.
    let bytes = to_bytes(body, usize::MAX).await.expect("a body that is already in memory");
    Response::from_parts(head, Bytes::from_owner(Unsent { bytes, _caller: caller }).into())
}

async fn read(body: &mut BodyDataStream, limit: usize) -> Result<Vec<u8>, ApiError> {
    let whole = async {
        let mut whole = Vec::new();
        while let Some(piece) = body.next().await {
            let piece = piece.map_err(|_| ApiError::bad_request("the body broke off"))?;
            if whole.len() + piece.len() > limit {
                return Err(ApiError::too_large(format!("a request may have {limit} bytes")));
            }
            whole.extend_from_slice(&piece);
        }
        Ok(whole)
    };
    timeout(BODY_TIME, whole).await.unwrap_or_else(|_| {
        let message = format!("the body did not arrive within {BODY_TIME:?}");
        Err(ApiError::new(StatusCode::REQUEST_TIMEOUT, "too_slow", ErrorKind::Network, message))
    })
}
