//! A user's saved conversations.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::extract::{Names, Shared, User, deleted, parse};
use crate::engine::Conversation;
use crate::provider::ConversationInfo;
use crate::server::api_error::ApiError;
use crate::server::store::Save;

const MAX_TITLE: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Saving {
    revision: u64,
    title: Option<String>,
    /// Parsed, so that nothing is stored that a client could not load.
    conversation: Conversation,
}

#[derive(Serialize)]
pub struct Loaded {
    #[serde(flatten)]
    info: ConversationInfo,
    conversation: Box<RawValue>,
}

pub async fn list(
    State(app): Shared,
    user: User,
    Names([project]): Names<1>,
) -> Result<Json<Value>, ApiError> {
    Ok(Json(json!({ "conversations": app.store.conversations(user.name(), &project).await? })))
}

pub async fn load(
    State(app): Shared,
    user: User,
    Names([project, id]): Names<2>,
) -> Result<Json<Loaded>, ApiError> {
    let found = app.store.conversation(user.name(), &project, &id).await?;
    let (info, json) = found.ok_or_else(|| ApiError::not_found("conversation"))?;
    let conversation = RawValue::from_string(json).map_err(|cause| ApiError::unavailable(&cause))?;
    Ok(Json(Loaded { info, conversation }))
}

pub async fn save(
    State(app): Shared,
    user: User,
    Names([project, id]): Names<2>,
    body: Bytes,
) -> Result<Json<ConversationInfo>, ApiError> {
    let Saving { revision, title, conversation } = parse(&body)?;
    let json = conversation.to_json();
    drop((body, conversation));
    // PostgreSQL's text cannot hold a NUL.
    if title.as_ref().is_some_and(|title| title.chars().count() > MAX_TITLE || title.contains('\0')) {
        return Err(ApiError::bad_request(format!("a title may have {MAX_TITLE} characters, and no NUL")));
    }
    let save = Save {
        user: user.name(),
        project: &project,
        id: &id,
        revision,
        title: title.as_deref(),
        json: &json,
    };
    app.store.save_conversation(save, app.settings.limits.history_bytes).await.map(Json)
}

pub async fn delete(
    State(app): Shared,
    user: User,
    Names([project, id]): Names<2>,
) -> Result<StatusCode, ApiError> {
    deleted(app.store.delete_conversation(user.name(), &project, &id).await?, "conversation")
}
