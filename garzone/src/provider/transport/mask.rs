//! Keeping a request's secrets from ureq, which logs the bytes that it writes at the `trace` level.
//!
//! ureq gets stand-ins for the base URL's path and query and for each secret header. The connection puts the
//! real ones back on their way out. ureq does not log a request's body.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::{CONNECTION, PROXY_AUTHORIZATION};
use http::{HeaderMap, HeaderValue, Method, Request};
use ureq::Proxy;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, Either, NextTimeout, Transport};

use super::deadlines::Deadlines;
use crate::error::{Error, Result};
use crate::provider::Endpoint;

const HIDDEN_PATH: &str = "/(hidden)/";
const HIDDEN_VALUE: &str = "(hidden)";

/// The real address and headers of each request.
#[derive(Debug)]
pub struct Mask {
    endpoint: Endpoint,
    headers: HeaderMap,
}

impl Mask {
    pub fn new(endpoint: &Endpoint, proxy: Option<&Proxy>) -> Self {
        let mut headers = endpoint.headers().clone();
        // For plain HTTP, ureq would add this header itself, and log it. It does not log the request for a tunnel.
        if let Some(value) =
            proxy.filter(|_| endpoint.url().scheme_str() == Some("http")).and_then(basic_auth)
        {
            headers.entry(PROXY_AUTHORIZATION).or_insert(value);
        }
        Self { endpoint: endpoint.clone(), headers }
    }

    /// A request that is safe to log: to the endpoint's address, or to a `route` in place of its last segment.
    pub fn request<'a>(
        &self,
        method: Method,
        route: Option<&str>,
        body: &'a [u8],
    ) -> Result<Request<&'a [u8]>> {
        let (scheme, host) = (self.endpoint.url().scheme_str().unwrap_or_default(), self.endpoint.host());
        let url = [scheme, "://", host, HIDDEN_PATH, route.unwrap_or(self.split_path().1)].concat();
        let mut request = Request::new(body);
        *request.method_mut() = method;
        *request.uri_mut() =
            url.try_into().map_err(|_| Error::config("the base URL and the route make no address"))?;
        request.headers_mut().clone_from(&self.headers);
        for (name, value) in request.headers_mut() {
            // ureq has to see `Connection: close` in order to act on it.
            if value.is_sensitive()
                && !(name == CONNECTION && value.as_bytes().eq_ignore_ascii_case(b"close"))
            {
                *value = HeaderValue::from_static(HIDDEN_VALUE);
            }
        }
        Ok(request)
    }

    /// The endpoint's path, before and after its last slash.
    fn split_path(&self) -> (&str, &str) {
        self.endpoint.url().path().rsplit_once('/').unwrap_or_default()
    }

    /// Adds a line of a request's head to `head`, with the real values for its stand-ins.
    fn unmask(&self, line: &str, head: &mut String) {
        if let Some((name, HIDDEN_VALUE)) = line.split_once(": ")
            && let Some(Ok(value)) = self.headers.get(name).map(HeaderValue::to_str)
        {
            head.extend([name, ": ", value]);
        } else if let Some((start, rest)) = line.rsplit_once(HIDDEN_PATH)
            && let Some((route, version)) = rest.split_once(' ')
        {
            head.extend([start, self.split_path().0, "/", route]);
            head.extend(self.endpoint.url().query().into_iter().flat_map(|query| ["?", query]));
            head.extend([" ", version]);
        } else {
            head.push_str(line);
        }
        head.push_str("\r\n");
    }
}

fn basic_auth(proxy: &Proxy) -> Option<HeaderValue> {
    proxy.username().or(proxy.password())?;
    let credentials = [proxy.username(), proxy.password()].map(Option::unwrap_or_default).join(":");
    let mut value = HeaderValue::try_from(format!("Basic {}", BASE64_STANDARD.encode(credentials))).ok()?;
    value.set_sensitive(true);
    Some(value)
}

/// The last link of the connector chain, and so above TLS.
#[derive(Debug)]
pub struct Unmasker {
    pub mask: Arc<Mask>,
    pub deadlines: Deadlines,
    pub proxied: bool,
}

impl<In: Transport> Connector<In> for Unmasker {
    type Out = Either<In, Unmasking<In>>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        inner: Option<In>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        // ureq runs the chain for the hop to a proxy too, with that proxy taken out of the settings.
        if self.proxied && details.config.proxy().is_none() {
            return Ok(inner.map(Either::A));
        }
        self.deadlines.connected();
        Ok(inner.map(|inner| Either::B(Unmasking { inner, mask: Arc::clone(&self.mask), in_head: true })))
    }
}

#[derive(Debug)]
pub struct Unmasking<T> {
    inner: T,
    mask: Arc<Mask>,
    /// Whether the next output is part of a request's head, which ureq writes in whole lines, apart from the body.
    in_head: bool,
}

impl<T: Transport> Transport for Unmasking<T> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        if !self.in_head {
            return self.inner.transmit_output(amount, timeout);
        }
        let output = self.inner.buffers().output();
        let (room, mut head) = (output.len(), String::with_capacity(2 * amount));
        for line in str::from_utf8(&output[..amount]).map_err(std::io::Error::other)?.lines() {
            self.mask.unmask(line, &mut head);
            self.in_head = !line.is_empty();
        }
        for piece in head.as_bytes().chunks(room) {
            self.inner.buffers().output()[..piece.len()].copy_from_slice(piece);
            self.inner.transmit_output(piece.len(), timeout)?;
        }
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        // ureq reads only once a request is whole, so what it writes next begins another.
        self.in_head = true;
        self.inner.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }

    fn is_tls(&self) -> bool {
        self.inner.is_tls()
    }
}
