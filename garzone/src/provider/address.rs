//! Where a provider is: from an option, a variable or its name, to the address of a request.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use http::Uri;

use super::format::WireFormat;
use super::options::{Env, variable};
use super::services::Service;
use crate::error::{Error, Result};

pub(crate) fn is_loopback(url: &Uri) -> bool {
    let host = bare_host(url);
    host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|ip| ip.to_canonical().is_loopback() || ip.is_unspecified())
}

/// The host without the brackets of an IPv6 address.
pub(super) fn bare_host(url: &Uri) -> &str {
    url.host().unwrap_or_default().trim_matches(['[', ']'])
}

/// The address in the provider's own variable, if it has one and that is set.
pub(crate) fn address_in_env(service: &Service, env: Env<'_>) -> Option<String> {
    let name = service.url_variable?;
    let text = variable(env, name)?;
    Some(if name == "OLLAMA_HOST" { ollama_host(&text) } else { text })
}

/// Reads it as Ollama does. It also tells the server where to listen, and so may name every interface, or only a port.
fn ollama_host(text: &str) -> String {
    let text = text.trim_matches(['"', '\'']);
    let (scheme, rest, default_port) = match text.split_once("://") {
        Some((scheme, rest)) => (scheme, rest, ""),
        None if text == "ollama.com" => ("https", text, ""),
        None => ("http", text, ":11434"),
    };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let is_bare_ipv6 = authority.trim_matches(['[', ']']).parse::<Ipv6Addr>().is_ok();
    let colon = authority.rfind(':').filter(|_| !is_bare_ipv6);
    let (host, port) = colon.map_or((authority, default_port), |at| authority.split_at(at));
    let host = match host.trim_matches(['[', ']']).parse() {
        Ok(IpAddr::V6(ip)) => format!("[{}]", if ip.is_unspecified() { Ipv6Addr::LOCALHOST } else { ip }),
        Ok(IpAddr::V4(ip)) if ip.is_unspecified() => Ipv4Addr::LOCALHOST.to_string(),
        _ if host.is_empty() => Ipv4Addr::LOCALHOST.to_string(),
        _ => host.to_owned(),
    };
    format!("{scheme}://{host}{port}{path}")
}

pub(super) fn base_url(service: &Service, given: Option<&str>, env: Env<'_>) -> Result<Uri> {
    if let Some(text) = given {
        return parse_base_url(text);
    }
    let name = service.url_variable.unwrap_or_default();
    match (address_in_env(service, env), service.base_url) {
        (Some(text), _) => parse_base_url(&text).map_err(|error| error.at(name)),
        (None, Some(text)) => parse_base_url(text),
        (None, None) => {
            Err(Error::config(format!("{} needs an address: pass a base URL, or set {name}", service.name)))
        }
    }
}

pub(super) fn parse_base_url(text: &str) -> Result<Uri> {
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

/// Fails if a vendor's key, which `source` gave, would be sent in the clear.
pub(super) fn check_key_is_protected(service: &Service, base: &Uri, source: &str) -> Result<()> {
    if service.vendor && base.scheme_str() == Some("http") && !is_loopback(base) {
        return Err(Error::config(format!(
            "{source} is not sent over plain HTTP to another machine; use https"
        )));
    }
    Ok(())
}

/// The part of the base URL's path that comes before the format's own.
fn path_prefix<'a>(base: &'a Uri, service: &Service, format: WireFormat) -> &'a str {
    let given = base.path().trim_end_matches('/');
    let own_path = || {
        let own = service.base_url?.strip_prefix("https://")?;
        own.strip_prefix(base.authority()?.as_str()).filter(|path| path.starts_with('/'))
    };
    match (format, given) {
        // Ollama's address is most often written as that of its other API.
        (WireFormat::Ollama, _) => {
            let mut ends = ["/v1", "/v1/chat/completions", "/api"].into_iter();
            ends.find_map(|end| given.strip_suffix(end)).unwrap_or(given)
        }
        // Anthropic's own clients take a bare host, so gateways give one.
        (WireFormat::Anthropic, "") if service.default_path.is_empty() => own_path().unwrap_or("/v1"),
        (_, "") => own_path().unwrap_or(service.default_path),
        _ => given,
    }
}

/// The base URL with the format's `route`, which may have a query of its own.
pub(super) fn join(base: &Uri, service: &Service, format: WireFormat, route: &str) -> Result<Uri> {
    let (path, own_query) = route.split_once('?').unwrap_or((route, ""));
    let (scheme, authority) = (base.scheme_str(), base.authority().map(|authority| authority.as_str()));
    let prefix = path_prefix(base, service, format);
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
