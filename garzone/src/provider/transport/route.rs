//! How a provider is reached: directly or through an HTTP proxy, with or without TLS.

use std::io::{self, BufReader};

use http::header::HOST;
use http::{HeaderMap, Method, Uri};

use super::deadlines::{Deadlines, Timeouts};
use super::http1::{self, Connection};
use super::socket::{Socket, Stream};
use super::tls::TrustRoots;
use crate::error::Result;
use crate::provider::address::bare_host;
use crate::provider::{Env, ProviderOptions, http_proxy};

const READ_SIZE: usize = 64 * 1024;

pub(crate) struct Route {
    pub timeouts: Timeouts,
    pub trust: TrustRoots,
    pub proxy: Option<Uri>,
}

impl Route {
    pub fn new(url: &Uri, options: &ProviderOptions, env: Env<'_>) -> Result<Self> {
        Ok(Self {
            timeouts: Timeouts::new(url, options)?,
            trust: TrustRoots::new(options.root_certificate.as_deref())?,
            proxy: http_proxy::proxy_for(url, options.proxy.as_deref(), env)?,
        })
    }

    /// The proxy that is given each request to pass on. For `https` it only holds a tunnel open.
    pub(super) fn forwarder(&self, url: &Uri) -> Option<&Uri> {
        self.proxy.as_ref().filter(|_| !is_https(url))
    }

    pub(super) fn connect(&self, url: &Uri, deadlines: Deadlines) -> io::Result<Connection> {
        let first = self.proxy.as_ref().unwrap_or(url);
        let mut stream: Box<dyn Stream> =
            Box::new(Socket::connect(bare_host(first), port(first), deadlines)?);
        if is_https(first) {
            stream = self.trust.secure(stream, bare_host(first))?;
        }
        if let Some(proxy) = self.proxy.as_ref().filter(|_| is_https(url)) {
            stream = self.trust.secure(tunnel(stream, proxy, url)?, bare_host(url))?;
        }
        stream.deadlines().connected();
        Ok(BufReader::with_capacity(READ_SIZE, stream))
    }
}

fn tunnel(stream: Box<dyn Stream>, proxy: &Uri, url: &Uri) -> io::Result<Box<dyn Stream>> {
    let target = format!("{}:{}", url.host().unwrap_or_default(), port(url));
    let mut headers = HeaderMap::from_iter([(HOST, target.parse().map_err(io::Error::other)?)]);
    http_proxy::authorize(proxy, &mut headers);
    let request = http1::encode(&Method::CONNECT, &target, &headers, &[]);
    let reply = http1::exchange(BufReader::new(stream), &request)?;
    if !reply.status().is_success() {
        let kind = if reply.status().is_client_error() {
            io::ErrorKind::PermissionDenied
        } else {
            io::ErrorKind::Other
        };
        return Err(io::Error::new(kind, format!("the HTTP proxy answered {}", reply.status())));
    }
    Ok(reply.into_body().into_tunnel())
}

fn is_https(url: &Uri) -> bool {
    url.scheme_str() == Some("https")
}

fn port(url: &Uri) -> u16 {
    url.port_u16().unwrap_or(if is_https(url) { 443 } else { 80 })
}
