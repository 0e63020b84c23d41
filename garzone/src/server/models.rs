//! Which models may be reached, and with whose key.

use std::sync::Arc;

use super::api_error::ApiError;
use super::upstream::{NO_PROXY_BEHIND, Upstream};
use crate::error::{Error, Result};
use crate::provider::{Endpoint, Env, Service, split_name, variable};

const MAX_MODEL: usize = 128;

pub struct Models {
    default: Option<String>,
    /// The providers that take users' own keys.
    own_keys: Vec<Arc<Upstream>>,
    /// The allow-list, each with the operator's key and the output cap. Empty while metering is off.
    pool: Vec<Target>,
}

/// A model and a key.
#[derive(Clone)]
pub struct Target {
    pub upstream: Arc<Upstream>,
    pub endpoint: Endpoint,
}

/// A well-formed `provider/model`.
pub struct ModelName {
    pub provider: &'static str,
    pub whole: String,
}

impl ModelName {
    fn parse(name: &str) -> Result<Self> {
        let (service, model) = split_name(name)?;
        let is_word = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '@' | '~'))
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._:@~".contains(&byte))
        };
        if service.name == "proxy" {
            return Err(Error::config(NO_PROXY_BEHIND));
        }
        if model.len() > MAX_MODEL || !model.split('/').all(is_word) {
            return Err(Error::config(format!(
                "a model's name is no address or path: it has at most {MAX_MODEL} letters, digits and `-._:@~/`"
            )));
        }
        Ok(Self { provider: service.name, whole: format!("{}/{model}", service.name) })
    }
}

impl Models {
    /// `output_cap` is the pool's, or `None` while metering is off.
    pub fn load(env: Env<'_>, output_cap: Option<u32>) -> Result<Self> {
        let list = |name: &str| -> Option<Vec<String>> {
            let text = variable(env, name)?;
            Some(text.replace(',', " ").split_whitespace().map(Into::into).collect())
        };
        let names = |name: &str| -> Result<Vec<ModelName>> {
            let parse = |item: &String| ModelName::parse(item).map_err(|error| error.at(name));
            list(name).unwrap_or_default().iter().map(parse).collect()
        };
        let (default, listed) = (names("GARZONE_MODEL")?, names("GARZONE_POOL_MODELS")?);
        let named = || default.iter().chain(&listed);
        let mut upstreams = Upstreams { env, made: Vec::new() };

        let mut pool = Vec::new();
        if let Some(cap) = output_cap {
            for model in if listed.is_empty() { &default } else { &listed } {
                let upstream = upstreams.get(model.provider)?;
                let endpoint =
                    upstream.with_pool_key(&model.whole, cap, env).map_err(|error| error.at("the pool"))?;
                pool.push(Target { upstream, endpoint });
            }
            if pool.is_empty() {
                return Err(Error::config(
                    "GARZONE_METERING is on, but neither GARZONE_MODEL nor GARZONE_POOL_MODELS is set",
                ));
            }
        }

        let mut own_keys = Vec::new();
        match list("GARZONE_PROVIDERS") {
            Some(names) if names == ["none"] => {}
            Some(names) => {
                let at_the_list = |error: Error| error.at("GARZONE_PROVIDERS");
                for name in names {
                    let upstream = upstreams.get(&name).map_err(at_the_list)?;
                    upstream.check_takes_keys().map_err(at_the_list)?;
                    own_keys.push(upstream);
                }
            }
            None => {
                own_keys = named().map(|model| upstreams.get(model.provider)).collect::<Result<_>>()?;
                own_keys.retain(|upstream| upstream.is_public());
            }
        }
        own_keys.sort_by_key(|upstream| upstream.name());
        own_keys.dedup_by_key(|upstream| upstream.name());
        Ok(Self { default: named().next().map(|model| model.whole.clone()), own_keys, pool })
    }

    /// The model that a request names, or else the default.
    pub fn choose(&self, model: Option<&str>) -> Result<ModelName, ApiError> {
        let unnamed =
            || ApiError::bad_request("this server has no default model: name one as provider/model");
        Ok(ModelName::parse(model.or(self.default.as_deref()).ok_or_else(unnamed)?)?)
    }

    pub fn taking_own_keys(&self, provider: &str) -> Option<&Arc<Upstream>> {
        self.own_keys.iter().find(|upstream| upstream.name().eq_ignore_ascii_case(provider))
    }

    /// The model on the operator's key, for a user who has none for it.
    pub fn pooled(&self, model: &ModelName) -> Result<Target, ApiError> {
        let found = self.pool.iter().find(|target| target.endpoint.model() == model.whole);
        found.cloned().ok_or_else(|| {
            let pool = match self.pool_models() {
                models if models.is_empty() => "the pool is closed".into(),
                models => format!("the pool serves {models}"),
            };
            match self.taking_own_keys(model.provider) {
                Some(_) => ApiError::forbidden(
                    "key_required",
                    format!("set your own {} key; {pool}", model.provider),
                ),
                None => ApiError::forbidden("not_enabled", format!("this model is not enabled; {pool}")),
            }
        })
    }

    pub fn own_key_providers(&self) -> String {
        self.own_keys.iter().map(|upstream| upstream.name()).collect::<Vec<_>>().join(", ")
    }

    pub fn pool_models(&self) -> String {
        self.pool.iter().map(|target| target.endpoint.model()).collect::<Vec<_>>().join(", ")
    }
}

/// Makes each provider's client once.
struct Upstreams<'a> {
    env: Env<'a>,
    made: Vec<Arc<Upstream>>,
}

impl Upstreams<'_> {
    fn get(&mut self, provider: &str) -> Result<Arc<Upstream>> {
        let service = Service::named(provider)?;
        if let Some(upstream) = self.made.iter().find(|upstream| upstream.name() == service.name) {
            return Ok(Arc::clone(upstream));
        }
        let upstream = Arc::new(Upstream::load(service, self.env)?);
        self.made.push(Arc::clone(&upstream));
        Ok(upstream)
    }
}
