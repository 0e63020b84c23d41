//! `POST /stream`: chooses the key, admits the turn, and hands it to the relay.

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::response::{IntoResponse, Response};

use super::extract::{Shared, User, parse};
use crate::provider::ProxyRequest;
use crate::server::api_error::ApiError;
use crate::server::app::App;
use crate::server::models::{ModelName, Target};
use crate::server::relay::Relay;
use crate::tools::tool_specs;

/// Once parsed, a message or a call takes ten times the room of the shortest one's text.
const MAX_MESSAGES: usize = 20_000;

/// Marks a reply whose body keeps the request open, and writes its line in the log when it ends.
#[derive(Clone)]
pub struct Streamed;

pub async fn turn(State(app): Shared, Extension(user): User, body: Bytes) -> Result<Response, ApiError> {
    let ProxyRequest { messages, model } = parse(&body)?;
    drop(body);
    let calls: usize = messages.iter().map(|message| message.tool_calls.len()).sum();
    if messages.len().max(calls) > MAX_MESSAGES {
        return Err(ApiError::bad_request(format!(
            "a request may have {MAX_MESSAGES} messages, and as many calls"
        )));
    }
    let model = app.settings.models.choose(model.as_deref())?;
    let own = with_own_key(&app, user.name(), &model).await?;
    let is_metered = own.is_none();
    let target = own.map_or_else(|| app.settings.models.pooled(&model), Ok)?;
    let request = target.endpoint.request(&messages, tool_specs())?;
    drop(messages);

    let limits = &app.settings.limits;
    // No token is shorter than a byte, so the turn can cost no more than this.
    let most = request.0.len() as u64 + u64::from(limits.output_tokens);
    let reservation = if is_metered { Some(app.store.admit(user.name(), most, limits).await?) } else { None };

    let relay = Relay::new(app, user, target, reservation, request);
    let headers = [
        ("content-type", "text/event-stream"),
        ("garzone-key-source", relay.key_source()),
        // Or nginx would hold the frames back.
        ("x-accel-buffering", "no"),
    ];
    Ok((headers, Extension(Streamed), relay.into_body()).into_response())
}

async fn with_own_key(app: &App, user: &str, model: &ModelName) -> Result<Option<Target>, ApiError> {
    let provider = model.provider;
    let Some(upstream) = app.settings.models.taking_own_keys(provider) else { return Ok(None) };
    let Some(sealed) = app.store.key(user, provider).await? else { return Ok(None) };
    // The user chose their own account, so the pool does not step in.
    let key = app.settings.vault.open(user, provider, &sealed).ok_or_else(|| {
        tracing::error!(user, provider, "a stored key cannot be decrypted");
        ApiError::forbidden(
            "key_unreadable",
            format!("the stored {provider} key cannot be read; set it again"),
        )
    })?;
    Ok(Some(Target { endpoint: upstream.with_own_key(&model.whole, &key)?, upstream: upstream.clone() }))
}
