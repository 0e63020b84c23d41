//! An endpoint's requests, on connections that are kept between turns and responses.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, process};

use http::header::{ACCEPT, HOST};
use http::{HeaderValue, Method, Response};

use super::deadlines::{Abort, Deadlines};
use super::http1::{self, Body, Connection};
use super::route::Route;
use crate::cancel::Cancel;
use crate::provider::{Endpoint, http_proxy};

const MAX_IDLE: usize = 16;
/// Routers forget a quiet connection after some minutes, without a word to either end.
const MAX_IDLE_AGE: Duration = Duration::from_secs(60);

pub struct Pool {
    pub route: Route,
    endpoint: Endpoint,
    idle: Mutex<Vec<Idle>>,
}

struct Idle {
    connection: Connection,
    since: Instant,
    process: u32,
}

impl Pool {
    pub fn new(endpoint: &Endpoint, route: Route) -> Self {
        Self { route, endpoint: endpoint.clone(), idle: Mutex::default() }
    }

    /// A request to the endpoint's address, or for the JSON at `beside`, which replaces the path's last segment.
    pub fn encode(&self, method: &Method, beside: Option<&str>, body: &[u8]) -> Vec<u8> {
        let (url, host, mut headers) =
            (self.endpoint.url(), self.endpoint.host(), self.endpoint.headers().clone());
        let (folder, last) = url.path().rsplit_once('/').unwrap_or_default();
        let mut target = [folder, "/", beside.unwrap_or(last)].concat();
        target.extend(url.query().into_iter().flat_map(|query| ["?", query]));
        if let Some(proxy) = self.route.forwarder(url) {
            target = ["http://", host, &target].concat();
            http_proxy::authorize(proxy, &mut headers);
        }
        if beside.is_some() {
            headers.insert(ACCEPT, HeaderValue::from_static("application/json"));
        }
        if let Ok(host) = HeaderValue::from_str(host) {
            headers.entry(HOST).or_insert(host);
        }
        http1::encode(method, &target, &headers, body)
    }

    pub fn send(&self, request: &[u8], cancel: &Cancel) -> io::Result<Response<Body>> {
        let deadlines = || Deadlines::new(self.route.timeouts, cancel);
        if let Some(mut connection) = self.take() {
            *connection.get_mut().deadlines() = deadlines();
            match http1::send(&mut connection, request) {
                // The server had closed it, which says nothing about a new one. A probe would still lose that race.
                Err(cause) if Abort::within(&cause).is_none() => self.idle().clear(),
                sent => return sent.and_then(|()| http1::receive(connection)),
            }
        }
        http1::exchange(self.route.connect(self.endpoint.url(), deadlines())?, request)
    }

    fn take(&self) -> Option<Connection> {
        let mut idle = self.idle();
        // After a fork the sockets are the parent's. Closing a copy sends nothing.
        idle.retain(|kept| kept.process == process::id() && kept.since.elapsed() < MAX_IDLE_AGE);
        idle.pop().map(|kept| kept.connection)
    }

    pub fn put_back(&self, body: Body) {
        let Some(mut connection) = body.into_idle() else { return };
        // The caller's probe may hold objects of the host.
        connection.get_mut().deadlines().cancel = Cancel::new();
        let mut idle = self.idle();
        if idle.len() < MAX_IDLE && !http1::asks_to_close(self.endpoint.headers()) {
            idle.push(Idle { connection, since: Instant::now(), process: process::id() });
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
