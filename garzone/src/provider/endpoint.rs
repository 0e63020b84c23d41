//! A model's name and options, resolved into an address, headers and a codec.

use std::fmt;
use std::sync::Arc;

use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use http::{HeaderMap, HeaderName, HeaderValue, Uri};

use super::address::{base_url, check_key_is_protected, join};
use super::decoder::{Decoder, Sender};
use super::failure::{Failure, RawFailure};
use super::format::WireFormat;
use super::options::{Env, ProviderOptions, variable};
use super::secrets::Secrets;
use super::services::{Service, split_name};
use super::wire::Encoder;
use super::wire::proxy::TOOLS_HEADER;
use crate::error::{Error, ErrorKind, Result};
use crate::message::{Message, ToolSpec};
use crate::tools::ToolOffer;

/// Everything about talking to one model but the I/O. Clones are cheap.
///
/// POST the body to [`url`](Self::url) with [`headers`](Self::headers), and follow no redirect. Feed a 2xx
/// reply to the [`Decoder`], and give any other to [`failure`](Self::failure).
///
/// ```
/// use garzone::provider::{Endpoint, ProviderOptions};
///
/// let endpoint = Endpoint::new(&ProviderOptions::new("ollama/qwen3"), &|_| None)?;
/// assert_eq!(endpoint.url(), "http://localhost:11434/api/chat");
///
/// let (body, mut decoder) = endpoint.request(&[garzone::Message::user("Hello")], &[])?;
/// let reply = br#"{"message":{"content":"Hi"},"done":true,"done_reason":"stop"}"#;
/// decoder.feed(reply, &mut |_text| Ok(()))?;
/// assert_eq!(decoder.finish(&mut |_text| Ok(()))?.text(), "Hi");
/// # Ok::<(), garzone::Error>(())
/// ```
#[derive(Clone)]
pub struct Endpoint(Arc<Resolved>);

struct Resolved {
    url: Uri,
    headers: HeaderMap,
    encoder: Encoder,
    sender: Arc<Sender>,
}

impl Endpoint {
    /// Resolves the options, taking the model, the key and the address from `env` if they lack them. For the
    /// other options, see [`ProviderOptions::or_env`].
    ///
    /// # Errors
    /// [`ErrorKind::Config`] if the model, the address or a needed key is missing or malformed.
    pub fn new(options: &ProviderOptions, env: Env<'_>) -> Result<Self> {
        let name = options.model_name(env)?;
        let (service, model) = split_name(&name)?;
        let encoder = Encoder::new(service, model, options)?;
        let base = base_url(service, options.base_url.as_deref(), env)?;
        let key = api_key(service, options, env, &base)?;

        let mut secrets = Secrets::default();
        key.iter().for_each(|key| secrets.add_key(key));
        options.headers.values().for_each(|value| secrets.add(value));
        let parameters = base.query().into_iter().flat_map(|query| query.split('&'));
        parameters.filter_map(|pair| pair.split_once('=')).for_each(|(_, value)| secrets.add(value));
        #[cfg(feature = "http")]
        if let Ok(Some(proxy)) = super::http_proxy::proxy_for(&base, options.proxy.as_deref(), env) {
            super::http_proxy::secrets(&proxy).for_each(|secret| secrets.add(&secret));
        }

        let url = join(&base, service, encoder.model.format, &encoder.path(model)?)?;
        let headers = headers(service, encoder.model.format, key.as_deref(), options)?;
        let sender = Arc::new(Sender { model: encoder.model.clone(), secrets });
        Ok(Self(Arc::new(Resolved { url, headers, encoder, sender })))
    }

    /// The same model, key and address, with requests that are written by these options.
    #[cfg(feature = "server")]
    pub(crate) fn with_requests_by(&self, options: &ProviderOptions) -> Result<Self> {
        let (Resolved { url, headers, sender, .. }, (service, model)) = (&*self.0, split_name(self.model())?);
        let (url, headers, sender) = (url.clone(), headers.clone(), Arc::clone(sender));
        Ok(Self(Arc::new(Resolved { url, headers, encoder: Encoder::new(service, model, options)?, sender })))
    }

    /// The model, as `provider/model`.
    pub fn model(&self) -> &str {
        &self.0.encoder.model.name
    }

    /// The wire format in use.
    pub fn format(&self) -> WireFormat {
        self.0.encoder.model.format
    }

    /// Whether messages may have images: see [`ProviderOptions::images`].
    pub fn takes_images(&self) -> bool {
        self.0.encoder.takes_images
    }

    /// Where to POST.
    pub fn url(&self) -> &Uri {
        &self.0.url
    }

    /// The headers of each request, the key among them.
    pub fn headers(&self) -> &HeaderMap {
        &self.0.headers
    }

    /// The body that asks for the next turn, and the decoder for its reply.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidInput`] if there is nothing to answer, calls and results do not pair up, or an image
    /// cannot be sent.
    pub fn request(&self, messages: &[Message], tools: &[ToolSpec]) -> Result<(Vec<u8>, Decoder)> {
        let (body, fingerprint) = self.0.encoder.encode(messages, tools)?;
        Ok((body, Decoder::new(Arc::clone(&self.0.sender), fingerprint)))
    }

    /// What a reply with a status other than 2xx means. [`Failure::MAX_BODY`] bytes of its body are enough.
    pub fn failure(&self, status: u16, headers: &HeaderMap, body: &[u8]) -> Failure {
        self.explain(RawFailure::from_reply(self.format(), status, headers, body))
    }

    /// The failure for a connection that could not be made, or broke. It may be retried.
    pub fn network_failure(&self, cause: &dyn fmt::Display) -> Failure {
        self.connection_failure(self.host(), cause)
    }

    pub(super) fn connection_failure(&self, host: &str, cause: &dyn fmt::Display) -> Failure {
        let advice = format!("the connection to {host} failed; check the address and the network");
        self.explain(RawFailure::new(ErrorKind::Network, advice).quoting(cause).retryable())
    }

    pub(super) fn explain(&self, failure: RawFailure) -> Failure {
        self.0.sender.explain(failure)
    }

    /// The only part of the address that is shown: a path or a query may hold a secret.
    pub(super) fn host(&self) -> &str {
        self.0.url.authority().map_or("", |authority| authority.as_str())
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("model", &self.model())
            .field("format", &self.format())
            .field("host", &self.host())
            .finish_non_exhaustive()
    }
}

fn api_key(service: &Service, options: &ProviderOptions, env: Env<'_>, base: &Uri) -> Result<Option<String>> {
    if let Some(key) = &options.api_key {
        return Ok(Some(key.trim().to_owned()).filter(|key| !key.is_empty()));
    }
    let found = service.key_variables.iter().find_map(|name| Some((name, variable(env, name)?)));
    match found {
        Some((name, key)) => check_key_is_protected(service, base, name).map(|()| Some(key)),
        // A gateway may hold the key, or a header may stand in for it.
        None if service.vendor && options.base_url.is_none() && options.headers.is_empty() => {
            let variable = service.key_variables.first().unwrap_or(&"");
            Err(Error::config(format!("{} needs a key, and {variable} is not set", service.name)))
        }
        None => Ok(None),
    }
}

fn headers(
    service: &Service,
    format: WireFormat,
    key: Option<&str>,
    options: &ProviderOptions,
) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    let stream = if format == WireFormat::Ollama { "application/x-ndjson" } else { "text/event-stream" };
    headers.insert(ACCEPT, HeaderValue::from_static(stream));
    headers.insert(USER_AGENT, HeaderValue::from_static(concat!("garzone/", env!("CARGO_PKG_VERSION"))));
    if format == WireFormat::Anthropic {
        headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
    }
    if format == WireFormat::Proxy {
        headers.insert(TOOLS_HEADER, ToolOffer::ALL.version.into());
    }
    if let Some(key) = key {
        match service.key_header.or(format.key_header()) {
            Some(name) => headers.insert(name, secret_value(key, "the key")?),
            None => headers.insert(AUTHORIZATION, secret_value(&format!("Bearer {key}"), "the key")?),
        };
    }
    for (name, value) in &options.headers {
        let name = HeaderName::try_from(name)
            .map_err(|_| Error::config("a header's name may hold only letters, digits and hyphens"))?;
        if matches!(name.as_str(), "content-length" | "transfer-encoding" | "accept-encoding") {
            return Err(Error::config(format!("the header {name} cannot be set")));
        }
        let value = secret_value(value.trim(), &format!("the header {name}"))?;
        headers.insert(name, value);
    }
    Ok(headers)
}

fn secret_value(text: &str, what: &str) -> Result<HeaderValue> {
    let mut value = HeaderValue::from_str(text).ok().filter(|_| text.is_ascii()).ok_or_else(|| {
        Error::config(format!("{what} holds a line break or another character that HTTP cannot carry"))
    })?;
    value.set_sensitive(true);
    Ok(value)
}
