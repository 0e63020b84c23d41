//! The HTTP proxy variables, read by scheme. ureq would send plain HTTP through `HTTPS_PROXY`.

use http::Uri;
use ureq::{Proxy, ProxyProtocol};

use crate::error::{Error, Result};
use crate::provider::endpoint::{bare_host, is_loopback};
use crate::provider::options::{Env, variable};

pub fn proxy_for(url: &Uri, env: Env<'_>) -> Result<Option<Proxy>> {
    let first = |names: &[&'static str]| names.iter().find_map(|name| Some((*name, variable(env, name)?)));
    let by_scheme = if url.scheme_str() == Some("https") {
        ["https_proxy", "HTTPS_PROXY"]
    } else {
        ["http_proxy", "HTTP_PROXY"]
    };
    let Some((name, address)) = first(&by_scheme).or_else(|| first(&["all_proxy", "ALL_PROXY"])) else {
        return Ok(None);
    };
    let exemptions = first(&["no_proxy", "NO_PROXY"]).map(|(_, list)| list).unwrap_or_default();
    if is_loopback(url) || exemptions.split(',').any(|entry| exempts(entry.trim(), url)) {
        return Ok(None);
    }
    // The address is not quoted, since it may hold a password.
    let proxy = Proxy::new(&address).ok();
    match proxy.filter(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https)) {
        Some(proxy) => Ok(Some(proxy)),
        None => {
            Err(Error::config(format!("{name} must be an http:// or https:// proxy; SOCKS is not supported")))
        }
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
        proxy_for(&url.parse().unwrap(), &env).unwrap().map(|proxy| proxy.port())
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
