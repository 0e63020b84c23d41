//! Users' own keys. No reply quotes the body or the path, since either may hold one.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::{Names, Shared, User, deleted};
use crate::provider::KeyInfo;
use crate::server::api_error::ApiError;

const MAX_KEY: usize = 4_096;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewKey {
    key: String,
}

pub async fn list(State(app): Shared, user: User) -> Result<Json<Value>, ApiError> {
    Ok(Json(json!({ "keys": app.store.keys(user.name()).await? })))
}

pub async fn set(
    State(app): Shared,
    user: User,
    Names([provider]): Names<1>,
    body: Bytes,
) -> Result<Json<KeyInfo>, ApiError> {
    let models = &app.settings.models;
    let upstream = models.taking_own_keys(&provider).ok_or_else(|| {
        let message =
            format!("this server takes no keys for that provider, only for [{}]", models.own_key_providers());
        ApiError::forbidden("not_enabled", message)
    })?;
    let key = serde_json::from_slice(&body).map(|NewKey { key }| key).unwrap_or_default();
    let key = key.trim();
    if key.is_empty() || key.len() > MAX_KEY || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(ApiError::bad_request(format!(
            r#"the body must be {{"key": "…"}}, with up to {MAX_KEY} ASCII characters and no space"#
        )));
    }
    let sealed = app.settings.vault.seal(user.name(), upstream.name(), key)?;
    app.store.set_key(user.name(), upstream.name(), sealed).await.map(Json)
}

/// It also works for a provider that is no longer enabled.
pub async fn delete(
    State(app): Shared,
    user: User,
    Names([provider]): Names<1>,
) -> Result<StatusCode, ApiError> {
    deleted(app.store.delete_key(user.name(), &provider.to_ascii_lowercase()).await?, "key")
}
