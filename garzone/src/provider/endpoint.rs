//! A model's name and options, resolved into an address, headers and a codec.

use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use http::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use http::{HeaderMap, HeaderName, HeaderValue, Uri};

use super::decoder::{Decoder, Sender};
use super::failure::{Failure, RawFailure};
use super::format::WireFormat;
use super::options::{Env, ProviderOptions, variable};
use super::secrets::Secrets;
use super::services::Service;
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
/// assert_eq!(endpoint.url(), "http://localhost:11434/v1/chat/completions");
///
/// let (body, mut decoder) = endpoint.request(&[garzone::Message::user("Hello")], &[])?;
/// let reply = br#"data: {"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}"#;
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
    /// Resolves the options, taking what they leave out from `env`.
    ///
    /// # Errors
    /// [`ErrorKind::Config`] if the model, the address or a needed key is missing or malformed.
    pub fn new(options: &ProviderOptions, env: Env<'_>) -> Result<Self> {
        let name = options.model.clone().or_else(|| variable(env, "GARZONE_MODEL")).ok_or_else(|| {
            Error::config("no model is chosen: pass one as provider/model, or set GARZONE_MODEL")
        })?;
        let (service, model) = split_name(name.trim())?;
        let encoder = Encoder::new(service, model, options)?;
        let base = base_url(service, options, env)?;
        let key = api_key(service, options, env, &base)?;

        let mut secrets = Secrets::default();
        key.iter().for_each(|key| secrets.add_key(key));
        options.headers.values().for_each(|value| secrets.add(value));
        let parameters = base.query().into_iter().flat_map(|query| query.split('&'));
        parameters.filter_map(|pair| pair.split_once('=')).for_each(|(_, value)| secrets.add(value));

        let url = join(&base, service, &encoder.path(model)?)?;
        let headers = headers(service, encoder.model.format, key.as_deref(), options)?;
        let sender = Arc::new(Sender { model: encoder.model.clone(), secrets });
        Ok(Self(Arc::new(Resolved { url, headers, encoder, sender })))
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
        let advice = format!("the connection to {} failed; check the address and the network", self.host());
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

pub(crate) fn is_loopback(url: &Uri) -> bool {
    let host = bare_host(url);
    host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback() || ip.is_unspecified())
}

/// The host without the brackets of an IPv6 address.
pub(super) fn bare_host(url: &Uri) -> &str {
    url.host().unwrap_or_default().trim_matches(['[', ']'])
}

pub(crate) fn split_name(name: &str) -> Result<(&'static Service, &str)> {
    let (provider, model) = name.split_once('/').unwrap_or((name, ""));
    let service = Service::named(provider)?;
    if model.is_empty() && service.format != WireFormat::Proxy {
        return Err(Error::config(format!("name a model after the provider: {}/MODEL", service.name)));
    }
    if model.contains(char::is_control) {
        return Err(Error::config("a model's name cannot hold a control character"));
    }
    Ok((service, model))
}

fn base_url(service: &Service, options: &ProviderOptions, env: Env<'_>) -> Result<Uri> {
    if let Some(text) = &options.base_url {
        return parse_base_url(text);
    }
    let name = service.url_variable.unwrap_or_default();
    match (service.url_variable.and_then(|name| variable(env, name)), service.base_url) {
        (Some(text), _) => parse_base_url(&text).map_err(|error| error.at(name)),
        (None, Some(text)) => parse_base_url(text),
        (None, None) => {
            Err(Error::config(format!("{} needs an address: pass a base URL, or set {name}", service.name)))
        }
    }
}

fn parse_base_url(text: &str) -> Result<Uri> {
    let url = text.trim().parse::<Uri>().ok();
    let url = url
        .filter(|url| matches!(url.scheme_str(), Some("http" | "https")) && !bare_host(url).is_empty())
        .ok_or_else(|| {
            Error::config("the base URL must look like https://host/path or http://localhost:8080/v1")
        })?;
    let authority = url.authority().map_or("", |authority| authority.as_str());
    if authority.contains('@') {
        return Err(Error::config("the base URL cannot hold a user or a password; pass a key or a header"));
    }
    if url.port().is_none() && url.host() != Some(authority) {
        return Err(Error::config("the base URL's port must be a number up to 65535"));
    }
    Ok(url)
}

fn api_key(service: &Service, options: &ProviderOptions, env: Env<'_>, base: &Uri) -> Result<Option<String>> {
    if let Some(key) = &options.api_key {
        return Ok(Some(key.trim().to_owned()).filter(|key| !key.is_empty()));
    }
    let found = service.key_variables.iter().find_map(|name| Some((name, variable(env, name)?)));
    match found {
        Some((name, _)) if service.vendor && base.scheme_str() == Some("http") && !is_loopback(base) => {
            Err(Error::config(format!("{name} is not sent over plain HTTP to another machine; use https")))
        }
        Some((_, key)) => Ok(Some(key)),
        // A gateway may hold the key, or a header may stand in for it.
        None if service.vendor && options.base_url.is_none() && options.headers.is_empty() => {
            let variable = service.key_variables.first().unwrap_or(&"");
            Err(Error::config(format!("{} needs a key, and {variable} is not set", service.name)))
        }
        None => Ok(None),
    }
}

/// The base URL with the format's `route`, which may have a query of its own.
fn join(base: &Uri, service: &Service, route: &str) -> Result<Uri> {
    let (path, own_query) = route.split_once('?').unwrap_or((route, ""));
    let (scheme, authority) = (base.scheme_str(), base.authority().map(|authority| authority.as_str()));
    let prefix = Some(base.path().trim_end_matches('/')).filter(|prefix| !prefix.is_empty());
    let prefix = prefix.unwrap_or(service.default_path);
    // People also paste the whole address.
    let prefix = prefix.strip_suffix(path).unwrap_or(prefix);
    let given = base.query().unwrap_or_default().split('&').filter(|pair| *pair != own_query);
    let query: Vec<&str> = [own_query].into_iter().chain(given).filter(|pair| !pair.is_empty()).collect();
    let mut url = format!("{}://{}{prefix}{path}", scheme.unwrap_or_default(), authority.unwrap_or_default());
    if !query.is_empty() {
        url = format!("{url}?{}", query.join("&"));
    }
    url.parse().map_err(|_| Error::config("the base URL and the model's name do not make a valid address"))
}

fn headers(
    service: &Service,
    format: WireFormat,
    key: Option<&str>,
    options: &ProviderOptions,
) -> Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    headers.insert(ACCEPT, HeaderValue::from_static("text/event-stream"));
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
