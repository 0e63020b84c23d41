//! The HTTP proxy for an address: the option, or else the usual variables.

use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::PROXY_AUTHORIZATION;
use http::{HeaderMap, HeaderValue, Uri};
use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};
use crate::provider::address::{bare_host, is_loopback};
use crate::provider::options::{Env, variable};

pub fn proxy_for(url: &Uri, option: Option<&str>, env: Env<'_>) -> Result<Option<Uri>> {
    let first = |names: &[&'static str]| names.iter().find_map(|name| Some((*name, variable(env, name)?)));
    let (name, address) = match (option, url.scheme_str()) {
        (Some(address), _) => ("the proxy option", address.trim().to_owned()),
        (_, Some("https")) => {
            first(&["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"]).unwrap_or_default()
        }
        _ => first(&["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"]).unwrap_or_default(),
    };
    let (_, exemptions) = first(&["no_proxy", "NO_PROXY"]).unwrap_or_default();
    if address.is_empty() || is_loopback(url) || exemptions.split(',').any(|entry| exempts(entry.trim(), url))
    {
        return Ok(None);
    }
    let scheme = if address.contains("://") { "" } else { "http://" };
    match [scheme, &address].concat().parse::<Uri>() {
        Ok(proxy) if is_usable(&proxy) => Ok(Some(proxy)),
        // The address is not quoted, since it may hold a password.
        _ => Err(Error::config(format!(
            "{name} must be an http:// or https:// proxy, such as http://host:8080; SOCKS is not supported"
        ))),
    }
}

fn is_usable(proxy: &Uri) -> bool {
    let has_bad_port = proxy.port().is_none() && proxy.host() != Some(split_authority(proxy).1);
    matches!(proxy.scheme_str(), Some("http" | "https")) && !bare_host(proxy).is_empty() && !has_bad_port
}

/// The user with the password, and the host with the port.
fn split_authority(proxy: &Uri) -> (&str, &str) {
    let authority = proxy.authority().map_or("", |authority| authority.as_str());
    authority.rsplit_once('@').unwrap_or(("", authority))
}

/// The proxy's host and port, which may be shown.
pub fn name(proxy: &Uri) -> &str {
    split_authority(proxy).1
}

/// The user and password of the proxy's address, if it has them, as they are sent.
fn credentials(proxy: &Uri) -> Option<String> {
    let user = Some(split_authority(proxy).0).filter(|user| !user.is_empty())?;
    let pair: Vec<u8> = percent_decode_str(user).chain((!user.contains(':')).then_some(b':')).collect();
    Some(BASE64_STANDARD.encode(pair))
}

/// Its password, in each form in which an error page may repeat it.
pub fn secrets(proxy: &Uri) -> impl Iterator<Item = String> {
    let password = split_authority(proxy).0.split_once(':').map(|(_, password)| password);
    credentials(proxy)
        .into_iter()
        .chain(password.map(|one| percent_decode_str(one).decode_utf8_lossy().into()))
}

pub fn authorize(proxy: &Uri, headers: &mut HeaderMap) {
    if let Some(Ok(value)) = credentials(proxy).map(|pair| HeaderValue::try_from(format!("Basic {pair}"))) {
        headers.entry(PROXY_AUTHORIZATION).or_insert(value);
    }
}

/// Whether an entry of `NO_PROXY` names the host, with or without its port, or a domain above it.
fn exempts(entry: &str, url: &Uri) -> bool {
    let domain = format!(".{}", entry.trim_start_matches(['*', '.'])).to_ascii_lowercase();
    let names = [bare_host(url), url.authority().map_or("", |authority| authority.as_str())];
    entry == "*"
        || (domain.len() > 1
            && names.iter().any(|name| format!(".{name}").to_ascii_lowercase().ends_with(&domain)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Option<u16> {
        let env =
            |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.to_string());
        proxy_for(&url.parse().unwrap(), None, &env).unwrap().and_then(|proxy| proxy.port_u16())
    }

    #[test]
    fn each_scheme_has_its_own_variable() {
        let secure = [("HTTPS_PROXY", "http://127.0.0.1:1")];
        assert_eq!(chosen("https://api.example.com", &secure), Some(1));
        assert_eq!(chosen("http://api.example.com", &secure), None);
        let both = [("http_proxy", "127.0.0.1:2"), ("ALL_PROXY", "http://127.0.0.1:3")];
        assert_eq!(chosen("http://api.example.com", &both), Some(2));
        assert_eq!(chosen("https://api.example.com", &both), Some(3));
    }

    #[test]
    fn an_empty_option_is_no_proxy() {
        let url = Uri::from_static("https://api.example.com");
        let env = |name: &str| (name == "HTTPS_PROXY").then(|| "127.0.0.1:1".into());
        assert_eq!(proxy_for(&url, Some(""), &env), Ok(None));
    }

    #[test]
    fn loopback_and_listed_hosts_go_direct() {
        let variables = [("ALL_PROXY", "http://127.0.0.1:3"), ("NO_PROXY", "Example.com, .test,,box:81")];
        for direct in
            ["localhost:1", "127.0.0.2", "[::1]:1", "example.com", "api.example.com", "a.test", "box:81"]
        {
            assert_eq!(chosen(&format!("http://{direct}"), &variables), None, "{direct}");
        }
        for proxied in ["notexample.com", "box:82"] {
            assert_eq!(chosen(&format!("http://{proxied}"), &variables), Some(3), "{proxied}");
        }
    }
}
