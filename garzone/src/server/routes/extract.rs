//! What the routes take from a request, and the answers that they share.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{FromRequestParts, Path, State};
use http::StatusCode;
use http::request::Parts;
use serde::de::DeserializeOwned;

use crate::provider::check_name;
use crate::server::api_error::ApiError;
use crate::server::app::App;
use crate::server::limiter::Caller;

pub type Shared = State<Arc<App>>;
/// Only `admit` makes one, so a route that asks for it cannot be served without that.
pub type User = Extension<Arc<Caller>>;

/// The names in a route's path, each of them checked.
pub struct Names<const N: usize>(pub [String; N]);

impl<S: Send + Sync, const N: usize> FromRequestParts<S> for Names<N> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let names = Path::<Vec<String>>::from_request_parts(parts, state).await.ok();
        let names: Option<[String; N]> = names.and_then(|Path(names)| names.try_into().ok());
        let names = names.ok_or_else(|| ApiError::bad_request("a name in the path is not UTF-8"))?;
        names.iter().try_for_each(|name| check_name("a name in the path", name))?;
        Ok(Self(names))
    }
}

pub fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    serde_json::from_slice(body)
        .map_err(|cause| ApiError::bad_request(format!("the body is malformed: {cause}")))
}

pub fn deleted(was_there: bool, what: &str) -> Result<StatusCode, ApiError> {
    if was_there { Ok(StatusCode::NO_CONTENT) } else { Err(ApiError::not_found(what)) }
}
