//! One provider as the operator has set it up. A request can change its effort, and nothing else.

use axum::body::Bytes;
use reqwest::Client;
use serde_json::Value;

use super::http_client::client_for;
use crate::error::{Error, Result};
use crate::message::Message;
use crate::provider::{
    DEFAULT_RETRIES, Effort, Endpoint, Env, ProviderOptions, Service, WireFormat, address_in_env, options_of,
};

pub const NO_PROXY_BEHIND: &str = "a server relays to a provider, not to a proxy";
const STAND_IN_KEY: &str = "a-key-of-the-user";
/// Where a body limits an answer, in one format or another.
const LIMIT_FIELDS: &[&str] = &[
    "/max_tokens",
    "/max_completion_tokens",
    "/max_output_tokens",
    "/generationConfig/maxOutputTokens",
    "/options/num_predict",
];
const ANSWER_COUNT_FIELDS: &[&str] = &["/n", "/generationConfig/candidateCount"];

pub struct Upstream {
    service: &'static Service,
    options: ProviderOptions,
    client: Client,
}

impl Upstream {
    pub fn load(service: &'static Service, env: Env<'_>) -> Result<Self> {
        match options_of(service, env)? {
            Some((name, options)) => Self::new(service, options, env).map_err(|error| error.at(name)),
            None => Self::new(service, ProviderOptions::default(), env),
        }
    }

    fn new(service: &'static Service, mut options: ProviderOptions, env: Env<'_>) -> Result<Self> {
        let sample = endpoint(&options, &format!("{}/model", service.name), STAND_IN_KEY, env)?;
        if sample.format() == WireFormat::Proxy {
            return Err(Error::config(NO_PROXY_BEHIND));
        }
        // Users' endpoints are made with no environment at hand.
        options.base_url = options.base_url.or_else(|| address_in_env(service, env));
        let client = client_for(sample.url(), &options, env).map_err(|error| error.at(service.name))?;
        Ok(Self { service, options, client })
    }

    pub fn name(&self) -> &'static str {
        self.service.name
    }

    pub fn max_retries(&self) -> u32 {
        self.options.max_retries.unwrap_or(DEFAULT_RETRIES)
    }

    /// Whether it is a vendor at its own address, and so sure to check a key. Any other might serve a made-up
    /// key at the operator's cost, unmetered.
    pub fn is_public(&self) -> bool {
        !self.service.key_variables.is_empty()
            && self.options.base_url.is_none()
            && self.options.headers.is_empty()
    }

    /// Fails if one of the operator's headers would take the place of a user's key.
    pub fn check_takes_keys(&self) -> Result<()> {
        let sample = self.with_own_key(&format!("{}/model", self.name()), STAND_IN_KEY)?;
        if sample.headers().values().any(|value| value.as_bytes().ends_with(STAND_IN_KEY.as_bytes())) {
            return Ok(());
        }
        Err(Error::config(format!(
            "a header in {}'s options would replace users' keys; use `apiKey`",
            self.name()
        )))
    }

    /// It is given no environment, so the operator's key cannot stand in for this one.
    pub fn with_own_key(&self, model: &str, key: &str) -> Result<Endpoint> {
        endpoint(&self.options, model, key, &|_| None)
    }

    /// Fails if the operator's extra body would let a turn write more than the meter sets aside.
    pub fn with_pool_key(&self, model: &str, output_cap: u32, env: Env<'_>) -> Result<Endpoint> {
        let options = ProviderOptions { model: Some(model.to_owned()), ..self.capped(Some(output_cap)) };
        let endpoint = Endpoint::new(&options, env)?;
        let (sample, _) = endpoint.request(&[Message::user("Hello")], &[])?;
        if most_output(&sample).is_some_and(|most| most <= output_cap.into()) {
            return Ok(endpoint);
        }
        Err(Error::config(format!(
            "`extraBody` in {}'s options would lift the output cap; raise GARZONE_MAX_OUTPUT_TOKENS instead",
            self.name()
        )))
    }

    /// The same endpoint with the effort that a request names. `output_cap` is the pool's, for a turn on its key.
    pub fn with_effort(
        &self,
        endpoint: &Endpoint,
        effort: Effort,
        output_cap: Option<u32>,
    ) -> Result<Endpoint> {
        endpoint.with_requests_by(&ProviderOptions { effort: Some(effort), ..self.capped(output_cap) })
    }

    fn capped(&self, output_cap: Option<u32>) -> ProviderOptions {
        let max_output_tokens = self.options.max_output_tokens.into_iter().chain(output_cap).min();
        ProviderOptions { max_output_tokens, ..self.options.clone() }
    }

    pub async fn post(&self, endpoint: &Endpoint, body: Bytes) -> reqwest::Result<reqwest::Response> {
        self.client
            .post(endpoint.url().to_string())
            .headers(endpoint.headers().clone())
            .body(body)
            .send()
            .await
    }
}

/// The most tokens that a request's body lets the model write, if it sets a limit.
fn most_output(body: &[u8]) -> Option<u64> {
    let body: Value = serde_json::from_slice(body).ok()?;
    let largest = |fields: &[&str]| {
        let values = fields.iter().filter_map(|field| body.pointer(field));
        // Some servers read -1 as no limit.
        values.map(|value| value.as_u64().unwrap_or(u64::MAX)).max()
    };
    Some(largest(LIMIT_FIELDS)?.saturating_mul(largest(ANSWER_COUNT_FIELDS).unwrap_or(1)))
}

fn endpoint(options: &ProviderOptions, model: &str, key: &str, env: Env<'_>) -> Result<Endpoint> {
    let (model, api_key) = (Some(model.to_owned()), Some(key.to_owned()));
    Endpoint::new(&ProviderOptions { model, api_key, ..options.clone() }, env)
}
