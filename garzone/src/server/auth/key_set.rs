//! The signing keys that an identity provider publishes at a JWKS address (RFC 7517), kept up to date.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::Uri;
use jsonwebtoken::jwk::{AlgorithmParameters, EllipticCurve, Jwk, PublicKeyUse};
use jsonwebtoken::{Algorithm, DecodingKey};
use reqwest::Client;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};

use crate::error::{Error, ErrorKind, Result};
use crate::provider::{Env, ProviderOptions, is_loopback, variable};
use crate::server::http_client::client_for;

pub const JWKS_URL: &str = "GARZONE_JWT_JWKS_URL";
/// How long a key that was withdrawn is still trusted.
const MAX_AGE: Duration = Duration::from_mins(5);
/// Anyone can send a token with a made-up key id, and must not be able to flood the identity provider by that.
const PAUSE: Duration = Duration::from_secs(6);
const FETCH_TIME: Duration = Duration::from_secs(5);
const MAX_BYTES: usize = 1 << 20;

pub struct PublishedKey {
    pub id: Option<String>,
    pub key: DecodingKey,
    pub algorithm: Algorithm,
}

pub struct KeySet {
    url: Uri,
    client: Client,
    /// Sent after each fetch, also one that failed.
    keys: watch::Sender<Arc<[PublishedKey]>>,
    wanted: Notify,
}

impl KeySet {
    /// `None` if `env` names no address. Nothing is fetched yet.
    pub fn load(env: Env<'_>) -> Result<Option<Self>> {
        let Some(text) = variable(env, JWKS_URL) else { return Ok(None) };
        let is_safe = |url: &Uri| match url.scheme_str() {
            Some("http") => is_loopback(url),
            scheme => scheme == Some("https"),
        };
        let url = text.parse().ok().filter(is_safe).ok_or_else(|| {
            Error::config(format!("{JWKS_URL} must be an https:// address, or an http:// one on loopback"))
        })?;
        let client =
            client_for(&url, &ProviderOptions::default(), env).map_err(|error| error.at(JWKS_URL))?;
        Ok(Some(Self { url, client, keys: watch::Sender::default(), wanted: Notify::new() }))
    }

    /// The keys. If none of them has `id`, they are fetched again first, since it may be a new one.
    pub async fn keys(&self, id: Option<&str>) -> Arc<[PublishedKey]> {
        let mut keys = self.keys.subscribe();
        if id.is_some() && !keys.borrow_and_update().iter().any(|key| key.id.as_deref() == id) {
            self.wanted.notify_one();
            let _ = timeout(PAUSE + FETCH_TIME, keys.changed()).await;
        }
        Arc::clone(&keys.borrow())
    }

    pub async fn keep_fresh(&self) -> Infallible {
        loop {
            let _ = timeout(MAX_AGE, self.wanted.notified()).await;
            if let Err(cause) = self.refresh().await {
                tracing::warn!(%cause, "no signing keys were fetched");
                self.keys.send_modify(|_| {});
            }
            sleep(PAUSE).await;
        }
    }

    pub async fn refresh(&self) -> Result<()> {
        let keys = self.fetch().await.and_then(|body| signing_keys(&body));
        let keys = keys.map_err(|error| error.at(JWKS_URL))?;
        // An empty set withdraws every key.
        self.keys.send_replace(Arc::clone(&keys));
        if keys.is_empty() {
            return Err(
                Error::config("the set has no RSA, P-256, P-384 or Ed25519 key for signatures").at(JWKS_URL)
            );
        }
        Ok(())
    }

    async fn fetch(&self) -> Result<Vec<u8>> {
        let failed = |cause: reqwest::Error| {
            let cause = cause.without_url();
            let first =
                std::iter::successors(Some(&cause as &dyn std::error::Error), |cause| cause.source()).last();
            Error::new(ErrorKind::Network, first.unwrap_or(&cause).to_string())
        };
        let request =
            self.client.get(self.url.to_string()).header("user-agent", "garzone").timeout(FETCH_TIME);
        let mut reply = request.send().await.map_err(failed)?;
        if !reply.status().is_success() {
            return Err(Error::config(format!("the address answers {}", reply.status())));
        }
        let mut body = Vec::new();
        while let Some(piece) = reply.chunk().await.map_err(failed)? {
            body.extend_from_slice(&piece);
            if body.len() > MAX_BYTES {
                return Err(Error::config(format!("the reply has more than {MAX_BYTES} bytes")));
            }
        }
        Ok(body)
    }
}

/// A set may hold keys of other uses and kinds, which are passed over.
fn signing_keys(body: &[u8]) -> Result<Arc<[PublishedKey]>> {
    #[derive(Deserialize)]
    struct Set {
        keys: Vec<Value>,
    }
    let Set { keys } = serde_json::from_slice(body).map_err(|cause| {
        Error::config(format!("the reply is no key set ({cause}); give the identity provider's `jwks_uri`"))
    })?;
    Ok(keys.into_iter().filter_map(|key| signing_key(serde_json::from_value(key).ok()?)).collect())
}

fn signing_key(jwk: Jwk) -> Option<PublishedKey> {
    let algorithm = match &jwk.algorithm {
        _ if jwk.common.public_key_use.as_ref().is_some_and(|used| *used != PublicKeyUse::Signature) => {
            return None;
        }
        AlgorithmParameters::RSA(_) => match jwk.common.key_algorithm {
            Some(named) => named.to_string().parse().ok()?,
            None => Algorithm::RS256,
        },
        AlgorithmParameters::EllipticCurve(key) if key.curve == EllipticCurve::P256 => Algorithm::ES256,
        AlgorithmParameters::EllipticCurve(key) if key.curve == EllipticCurve::P384 => Algorithm::ES384,
        AlgorithmParameters::OctetKeyPair(key) if key.curve == EllipticCurve::Ed25519 => Algorithm::EdDSA,
        // Among these is a shared secret, with which anyone who can read the set could sign.
        _ => return None,
    };
    let key = DecodingKey::from_jwk(&jwk).ok().filter(|key| key.family() == algorithm.family())?;
    Some(PublishedKey { id: jwk.common.key_id, key, algorithm })
}
