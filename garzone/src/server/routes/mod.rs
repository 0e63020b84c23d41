//! The routes. All but health are behind the gate.

mod conversations;
mod gate;
mod keys;
mod stream;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, FromRequestParts, Path, State};
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post, put};
use axum::{Extension, Json, Router};
use http::StatusCode;
use http::request::Parts;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::limiter::Caller;
use super::refusal::Refusal;
use super::store::Day;
use super::{App, now};
use crate::error::ErrorKind;
use crate::provider::{DailyUsage, check_name};

type Shared = State<Arc<App>>;
/// Only the gate makes one, so a route that asks for it cannot be served without the gate.
type User = Extension<Arc<Caller>>;

pub fn router(app: &Arc<App>) -> Router {
    let no_route = |status| {
        move || async move {
            Refusal::new(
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
        // The gate has read the body, within the operator's limit.
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn_with_state(Arc::clone(app), gate::pass))
        .route("/health", get(health))
        .with_state(Arc::clone(app))
}

async fn health(State(app): Shared) -> (StatusCode, Json<Value>) {
    match app.store.is_healthy().await {
        true => (StatusCode::OK, Json(json!({ "status": "ok" }))),
        false => (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": "unavailable" }))),
    }
}

async fn usage(State(app): Shared, user: User) -> Result<Json<DailyUsage>, Refusal> {
    app.store.usage(user.name(), &Day::of(now()), &app.settings.limits).await.map(Json)
}

/// The names in a route's path, each of them checked.
struct Names<const N: usize>([String; N]);

impl<S: Send + Sync, const N: usize> FromRequestParts<S> for Names<N> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        let names = Path::<Vec<String>>::from_request_parts(parts, state).await.ok();
        let names: Option<[String; N]> = names.and_then(|Path(names)| names.try_into().ok());
        let names = names.ok_or_else(|| Refusal::bad_request("a name in the path is not UTF-8"))?;
        names.iter().try_for_each(|name| check_name("a name in the path", name))?;
        Ok(Self(names))
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body)
        .map_err(|cause| Refusal::bad_request(format!("the body is malformed: {cause}")))
}

fn deleted(was_there: bool, what: &str) -> Result<StatusCode, Refusal> {
    if was_there { Ok(StatusCode::NO_CONTENT) } else { Err(Refusal::not_found(what)) }
}
