//! The routes. All but health go through `admit`.

mod admission;
mod conversations;
mod extract;
mod keys;
mod stream;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post, put};
use axum::{Json, Router};
use http::StatusCode;
use jsonwebtoken::get_current_timestamp as now;
use serde_json::{Value, json};

use self::extract::{Shared, User};
use super::api_error::ApiError;
use super::app::App;
use super::store::Day;
use crate::error::ErrorKind;
use crate::provider::DailyUsage;

pub fn router(app: &Arc<App>) -> Router {
    let no_route = |status| {
        move || async move {
            ApiError::new(
                status,
                "no_route",
                ErrorKind::Config,
                "no route has this method and path; check the base URL",
            )
        }
    };
    Router::new()
        .route("/api/v1/garzone/stream", post(stream::turn))
        .route("/api/v1/garzone/usage", get(usage))
        .route("/api/v1/garzone/keys", get(keys::list))
        .route("/api/v1/garzone/keys/{provider}", put(keys::set).delete(keys::delete))
        .route("/api/v1/garzone/projects/{project}/conversations", get(conversations::list))
        .route(
            "/api/v1/garzone/projects/{project}/conversations/{id}",
            get(conversations::load).put(conversations::save).delete(conversations::delete),
        )
        .fallback(no_route(StatusCode::NOT_FOUND))
        .method_not_allowed_fallback(no_route(StatusCode::METHOD_NOT_ALLOWED))
        // `admit` has read the body, within the operator's limit.
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn_with_state(Arc::clone(app), admission::admit))
        .route("/health", get(health))
        .with_state(Arc::clone(app))
}

async fn health(State(app): Shared) -> (StatusCode, Json<Value>) {
    match app.store.is_healthy().await {
        true => (StatusCode::OK, Json(json!({ "status": "ok" }))),
        false => (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": "unavailable" }))),
    }
}

async fn usage(State(app): Shared, user: User) -> Result<Json<DailyUsage>, ApiError> {
    app.store.usage(user.name(), &Day::of(now()), &app.settings.limits).await.map(Json)
}
