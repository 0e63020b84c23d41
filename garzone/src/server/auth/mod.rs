//! Who is calling: the `sub` of a JWT that the host's backend or identity provider signed.

mod crypto;
mod key_set;

use std::fmt;
use std::path::Path;
use std::time::Duration;

use jsonwebtoken::errors::ErrorKind as Flaw;
use jsonwebtoken::get_current_timestamp as now;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::Deserialize;
use serde_json::json;

use self::key_set::{JWKS_URL, KeySet};
use super::api_error::ApiError;
use super::data;
use crate::error::{Error, Result};
use crate::provider::{Env, check_name, variable, variable_or_file};

const SECRET: &str = "GARZONE_JWT_SECRET";
const SECRET_FILE: &str = "jwt.secret";
const PUBLIC_KEY: &str = "GARZONE_JWT_PUBLIC_KEY";
const NO_JWT: &str = "the token is no JWT with `sub` (a string), `aud`, `exp` and, if one is set, `iss`";
/// Seconds by which the backend's clock may be ahead. Expiry gets no such grace.
const CLOCK_SKEW: u64 = 60;

/// The keys that tokens are checked against.
pub struct Authority {
    /// Each key has one algorithm, which the key decides and never the token.
    keys: Vec<(DecodingKey, Algorithm)>,
    pub(super) published: Option<KeySet>,
    signer: Option<EncodingKey>,
    audience: String,
    issuer: Option<String>,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
}

impl Authority {
    /// Reads `env`. If it gives no secret, public key or JWKS address, the secret is the one in the folder `data`.
    pub fn load(data: &Path, env: Env<'_>) -> Result<Self> {
        crypto::install();
        let pem = variable_or_file(env, PUBLIC_KEY)?;
        let published = KeySet::load(env)?;
        let secrets = match variable_or_file(env, SECRET)? {
            Some(text) if text.contains("-----BEGIN") => {
                return Err(Error::config(format!(
                    "{SECRET} holds a PEM key, which belongs in {PUBLIC_KEY}"
                )));
            }
            Some(text) => data::secrets(&text, SECRET)?,
            None if pem.is_some() || published.is_some() => Vec::new(),
            None => data::secrets(&data::generated(data, SECRET_FILE)?, SECRET_FILE)?,
        };
        let audience = variable(env, "GARZONE_JWT_AUDIENCE").unwrap_or_else(|| "garzone".into());
        let issuer = variable(env, "GARZONE_JWT_ISSUER");
        if published.is_some() && issuer.is_none() {
            return Err(Error::config(format!(
                "{JWKS_URL} needs GARZONE_JWT_ISSUER, since an identity provider may sign all its customers' tokens \
                 with the same keys"
            )));
        }

        let mut keys = pem.map_or(Ok(Vec::new()), |pem| public_keys(&pem))?;
        let shared = secrets.iter().flat_map(|secret| DecodingKey::from_secret(secret.as_bytes()));
        keys.extend(shared.map(|key| (key, Algorithm::HS256)));
        let signer = secrets.first().and_then(|secret| EncodingKey::from_secret(secret.as_bytes()).ok());
        Ok(Self { keys, published, signer, audience, issuer })
    }

    fn rules(&self, algorithm: Algorithm) -> Validation {
        let mut rules = Validation::new(algorithm);
        (rules.leeway, rules.reject_tokens_expiring_in_less_than) = (CLOCK_SKEW, CLOCK_SKEW);
        rules.validate_nbf = true;
        rules.set_audience(&[&self.audience]);
        rules.set_required_spec_claims(&["exp", "aud", "sub"]);
        if let Some(issuer) = &self.issuer {
            rules.set_issuer(&[issuer]);
            rules.required_spec_claims.insert("iss".into());
        }
        rules
    }

    /// A token for `user`, signed with the first secret.
    pub fn mint(&self, user: &str, lifetime: Duration) -> Result<String> {
        check_name("a user", user)?;
        let signer = self.signer.as_ref().ok_or_else(|| {
            Error::config(format!(
                "{SECRET} is not set, so only the holder of a private key can mint a token"
            ))
        })?;
        let expiry = now().saturating_add(lifetime.as_secs());
        let mut claims = json!({ "sub": user, "aud": self.audience, "exp": expiry });
        if let Some(issuer) = &self.issuer {
            claims["iss"] = issuer.as_str().into();
        }
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, signer)
            .map_err(|cause| Error::config(format!("cannot sign a token: {cause}")))
    }

    /// The user whom the value of an `Authorization` header names.
    pub(super) async fn user(&self, header: Option<&str>) -> Result<String, ApiError> {
        let bearer = header.and_then(|header| header.split_once(' '));
        let Some((_, token)) = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            return Err(ApiError::unauthorized("send the user's JWT as `Authorization: Bearer`"));
        };
        let token = token.trim();
        let mut user = self.verify(token, self.keys.iter().map(|(key, algorithm)| (key, *algorithm)))?;
        if let (None, Some(published)) = (&user, &self.published) {
            let id = jsonwebtoken::decode_header(token).map_err(|_| ApiError::unauthorized(NO_JWT))?.kid;
            let keys = published.keys(id.as_deref()).await;
            let keys = keys.iter().filter(|key| id.is_none() || key.id.is_none() || key.id == id);
            user = self.verify(token, keys.map(|key| (&key.key, key.algorithm)))?;
        }
        user.ok_or_else(|| ApiError::unauthorized("the token is not signed by a key that this server trusts"))
    }

    /// The token's user, or `None` if none of `keys` signed it.
    fn verify<'k>(
        &self,
        token: &str,
        keys: impl Iterator<Item = (&'k DecodingKey, Algorithm)>,
    ) -> Result<Option<String>, ApiError> {
        for (key, algorithm) in keys {
            let problem = match jsonwebtoken::decode::<Claims>(token, key, &self.rules(algorithm)) {
                Ok(token) if check_name("", &token.claims.sub).is_ok() => return Ok(Some(token.claims.sub)),
                Ok(_) => "the token's `sub` is empty, too long, or holds a control character",
                Err(flaw) => match flaw.kind() {
                    Flaw::InvalidAlgorithm | Flaw::InvalidSignature => continue,
                    Flaw::ExpiredSignature => "the token has expired",
                    Flaw::ImmatureSignature => "the token is not valid yet",
                    Flaw::InvalidAudience => "the token's `aud` is not this server's",
                    Flaw::InvalidIssuer => "the token's `iss` is not the one that this server trusts",
                    _ => NO_JWT,
                },
            };
            return Err(ApiError::unauthorized(problem));
        }
        Ok(None)
    }
}

impl fmt::Debug for Authority {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Authority").field("audience", &self.audience).finish_non_exhaustive()
    }
}

fn public_keys(pem: &str) -> Result<Vec<(DecodingKey, Algorithm)>> {
    let read = |(start, _)| {
        let block = &pem.as_bytes()[start..];
        if let Ok(key) = DecodingKey::from_ec_pem(block) {
            // A point is a tag and two coordinates.
            return match key.try_get_as_bytes().ok()?.len() {
                65 => Some((key, Algorithm::ES256)),
                97 => Some((key, Algorithm::ES384)),
                _ => None,
            };
        }
        let rsa = DecodingKey::from_rsa_pem(block).map(|key| (key, Algorithm::RS256));
        rsa.or_else(|_| DecodingKey::from_ed_pem(block).map(|key| (key, Algorithm::EdDSA))).ok()
    };
    let keys: Option<Vec<_>> = pem.match_indices("-----BEGIN").map(read).collect();
    keys.filter(|keys| !keys.is_empty() && !pem.contains("PRIVATE KEY")).ok_or_else(|| {
        Error::config(format!(
            "{PUBLIC_KEY} must be PEM text of RSA, P-256, P-384 or Ed25519 keys, each from -----BEGIN PUBLIC \
             KEY----- on"
        ))
    })
}
