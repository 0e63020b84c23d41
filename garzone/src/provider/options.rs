//! What a caller may say about a provider, in options or in the environment.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::format::WireFormat;
use crate::error::{Error, Result};

/// Looks up an environment variable. `&|_| None` keeps the environment out.
pub type Env<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A variable that is set to something.
pub(crate) fn variable(env: Env<'_>, name: &str) -> Option<String> {
    env(name).map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// How much a model is to reason before it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effort {
    /// Not at all
    None,
    /// Briefly
    Low,
    /// Moderately
    Medium,
    /// At length
    High,
}

/// How to reach a model. Every field is optional; as JSON the keys are camelCase.
///
/// ```
/// let options = garzone::ProviderOptions {
///     base_url: Some("http://localhost:8080/v1".into()),
///     max_output_tokens: Some(2_000),
///     ..garzone::ProviderOptions::new("compatible/smollm2")
/// };
/// ```
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ProviderOptions {
    /// `provider/model`. By default `GARZONE_MODEL`.
    pub model: Option<String>,
    /// By default the provider's usual variable. An empty key sends none.
    pub api_key: Option<String>,
    /// Where the provider is, up to the path that the wire format adds.
    pub base_url: Option<String>,
    /// Sent with each request, in place of Garzone's own of the same name. Values are treated as secrets.
    #[serde(deserialize_with = "headers")]
    pub headers: BTreeMap<String, String>,
    /// The wire format, if not the provider's usual one.
    pub format: Option<WireFormat>,
    /// The most tokens that one turn may write.
    pub max_output_tokens: Option<u32>,
    /// How much the model is to reason. By default the provider decides.
    pub effort: Option<Effort>,
    /// Whether the model takes images. By default it is taken to.
    pub images: Option<bool>,
    /// Merged into each request body, such as `{"temperature": 0}`. A null removes a field.
    pub extra_body: Map<String, Value>,
    /// Seconds to resolve, connect and shake hands. By default 30.
    pub connect_timeout: Option<f64>,
    /// Seconds that the server may stay silent. By default 300, or 1,800 on loopback.
    pub idle_timeout: Option<f64>,
    /// Seconds for one whole request, however lively. By default 3,600.
    pub turn_timeout: Option<f64>,
    /// Further attempts after a passing failure that came before any output. By default 2.
    pub max_retries: Option<u32>,
    /// PEM text of certificates to trust besides the system's.
    pub root_certificate: Option<String>,
    /// An HTTP proxy, as `http://user:password@host:port`. By default `HTTPS_PROXY` or its like. Empty is none.
    pub proxy: Option<String>,
}

impl ProviderOptions {
    /// The defaults for `provider/model`.
    pub fn new(model: impl Into<String>) -> Self {
        Self { model: Some(model.into()), ..Self::default() }
    }

    pub(super) fn model_name(&self, env: Env<'_>) -> Result<String> {
        let name = self.model.as_deref().map(|name| name.trim().to_owned());
        name.or_else(|| variable(env, "GARZONE_MODEL")).ok_or_else(|| {
            Error::config("no model is chosen: pass one as provider/model, or set GARZONE_MODEL")
        })
    }

    /// Reads the options from a JSON object. Unlike serde's own errors, these quote nothing, since a misplaced
    /// value may be a key.
    pub fn from_json(json: &str) -> Result<Self> {
        serde_json::from_str(json).map_err(|cause| {
            let said = cause.to_string();
            let why = match said.rsplit_once(", expected ") {
                Some((_, expected)) => format!("expected {expected}"),
                None => said,
            };
            Error::config(format!("cannot read the provider's options: {why}"))
        })
    }
}

/// Serde's own message would quote the misplaced value, which may be a key.
fn headers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, String>, D::Error> {
    Deserialize::deserialize(deserializer).map_err(|_| D::Error::custom("headers must map names to strings"))
}

impl fmt::Debug for ProviderOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProviderOptions")
            .field("model", &self.model)
            .field("format", &self.format)
            .finish_non_exhaustive()
    }
}
