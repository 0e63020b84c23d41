//! `POST /stream`: chooses the key, admits the turn, and hands it to the relay.

use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use http::HeaderMap;

use super::extract::{Shared, User, parse};
use crate::message::Image;
use crate::provider::{ProxyRequest, TOOLS_HEADER};
use crate::server::api_error::ApiError;
use crate::server::app::App;
use crate::server::models::{ModelName, Target};
use crate::server::relay::Relay;
use crate::tools::ToolOffer;

/// Once parsed, a message or a call takes ten times the room of the shortest one's text.
const MAX_MESSAGES: usize = 20_000;

/// Marks a reply whose body keeps the request open, and writes its line in the log when it ends.
#[derive(Clone)]
pub struct Streamed;

pub async fn turn(
    State(app): Shared,
    Extension(user): User,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, ApiError> {
    let ProxyRequest { messages, model, edit_tokens, effort } = parse(&body)?;
    drop(body);
    let calls: usize = messages.iter().map(|message| message.tool_calls.len()).sum();
    if messages.len().max(calls) > MAX_MESSAGES {
        return Err(ApiError::bad_request(format!(
            "a request may have {MAX_MESSAGES} messages, and as many calls"
        )));
    }
    let limits = &app.settings.limits;
    let images: Vec<&Image> = messages.iter().flat_map(|message| &message.images).collect();
    check_images(&images, limits.images)?;
    let version = tools_version(&headers)?;
    let model = app.settings.models.choose(model.as_deref())?;
    let own = with_own_key(&app, user.name(), &model).await?;
    let is_metered = own.is_none();
    let mut target = own.map_or_else(|| app.settings.models.pooled(&model), Ok)?;
    if let Some(effort) = effort {
        let cap = is_metered.then_some(limits.output_tokens);
        target.endpoint = target.upstream.with_effort(&target.endpoint, effort, cap)?;
    }
    let pictures = limits.images > 0 && target.endpoint.takes_images();
    let offer = ToolOffer { version, pictures, edit_tokens, is_brief: false };
    let request = target.endpoint.request(&messages, offer.specs())?;

    // No token of text is shorter than a byte, so the turn can cost no more than this.
    let text_bytes = request.0.len().saturating_sub(images.iter().copied().map(Image::base64_len).sum());
    let most = text_bytes as u64
        + images.into_iter().map(most_tokens).sum::<u64>()
        + u64::from(limits.output_tokens);
    drop(messages);
    let reservation = if is_metered { Some(app.store.admit(user.name(), most, limits).await?) } else { None };

    let relay = Relay::new(app, user, target, reservation, request, version);
    let headers = [
        ("content-type", "text/event-stream"),
        ("garzone-key-source", relay.key_source()),
        // Or nginx would hold the frames back.
        ("x-accel-buffering", "no"),
    ];
    Ok((headers, Extension(Streamed), relay.into_body()).into_response())
}

/// A client that names none is as old as the first release.
fn tools_version(headers: &HeaderMap) -> Result<u32, ApiError> {
    let Some(named) = headers.get(TOOLS_HEADER) else { return Ok(1) };
    let version = named.to_str().ok().and_then(|text| text.parse().ok()).filter(|version| *version > 0);
    version.ok_or_else(|| ApiError::bad_request(format!("{TOOLS_HEADER} must be a whole number from 1")))
}

/// Scaling is the client's work: the server decodes no image.
fn check_images(images: &[&Image], most: usize) -> Result<(), ApiError> {
    if images.len() > most {
        let count = images.len();
        return Err(ApiError::bad_request(format!(
            "a request may have {most} images, and this one has {count}"
        )));
    }
    match images.iter().find(|image| !image.fits(Image::MAX_BYTES)) {
        Some(image) => Err(ApiError::bad_request(format!(
            "an image may have {} pixels a side and {} bytes, and one is {} by {} in {} bytes",
            Image::MAX_SIDE,
            Image::MAX_BYTES,
            image.width(),
            image.height(),
            image.bytes().len()
        ))),
        None => Ok(()),
    }
}

/// Providers count about a token for each square of 28 or 32 pixels, or a flat 1,120. This is above all of those.
fn most_tokens(image: &Image) -> u64 {
    1_200 + u64::from(image.width().div_ceil(20) * image.height().div_ceil(20))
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
