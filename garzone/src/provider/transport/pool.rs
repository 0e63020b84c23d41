//! Connections that are kept between turns and responses.

use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ureq::Agent;
use ureq::config::Config;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector};

use super::deadlines::{Deadlines, Timeouts};
use super::mask::{Mask, Unmasker};
use super::proxy_env;
use super::socket::{DeferredResolver, TcpConnector};
use super::tls::{TlsConnector, TrustRoots};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::provider::{Endpoint, Env, ProviderOptions};

const MAX_IDLE: usize = 16;
/// Routers forget a quiet connection after some minutes, without a word to either end.
const MAX_IDLE_AGE: Duration = Duration::from_secs(60);
const READ_SIZE: usize = 64 * 1024;
const WRITE_SIZE: usize = 16 * 1024;

pub struct Pool {
    pub timeouts: Timeouts,
    pub mask: Arc<Mask>,
    config: Config,
    trust: Arc<TrustRoots>,
    idle: Mutex<Vec<Connection>>,
}

/// One connection. It has an agent to itself, so that its socket can be told whose cancellation to watch.
pub struct Connection {
    pub agent: Agent,
    pub deadlines: Deadlines,
    pub buffer: Vec<u8>,
    process: u32,
}

impl Pool {
    pub fn new(endpoint: &Endpoint, options: &ProviderOptions, env: Env<'_>) -> Result<Self> {
        let proxy = proxy_env::proxy_for(endpoint.url(), env)?;
        let mask = Arc::new(Mask::new(endpoint, proxy.as_ref()));
        let config = Config::builder()
            .proxy(proxy)
            .http_status_as_error(false)
            // A redirect would carry `x-api-key` to wherever it points.
            .max_redirects(0)
            .max_idle_age(MAX_IDLE_AGE)
            .input_buffer_size(READ_SIZE)
            .output_buffer_size(WRITE_SIZE)
            .build();
        let trust = Arc::new(TrustRoots::new(options.root_certificate.as_deref())?);
        Ok(Self {
            timeouts: Timeouts::new(endpoint.url(), options)?,
            mask,
            config,
            trust,
            idle: Mutex::default(),
        })
    }

    pub fn take(&self, cancel: &Cancel) -> Connection {
        let process = process::id();
        let mut idle = self.idle();
        // After a fork the sockets are the parent's. Closing a copy sends nothing.
        idle.retain(|connection| connection.process == process);
        let connection = idle.pop().unwrap_or_else(|| self.new_connection(process));
        connection.deadlines.begin(cancel);
        connection
    }

    pub fn put_back(&self, connection: Connection) {
        connection.deadlines.end();
        let mut idle = self.idle();
        if idle.len() < MAX_IDLE {
            idle.push(connection);
        }
    }

    pub fn clear(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new_connection(&self, process: u32) -> Connection {
        let deadlines = Deadlines::new(self.timeouts);
        let proxied = self.config.proxy().is_some();
        let connector =
            ().chain(ConnectProxyConnector::default())
                .chain(TcpConnector(deadlines.clone()))
                .chain(TlsConnector { trust: Arc::clone(&self.trust), deadlines: deadlines.clone() })
                .chain(Unmasker { mask: Arc::clone(&self.mask), deadlines: deadlines.clone(), proxied });
        let agent = Agent::with_parts(self.config.clone(), connector, DeferredResolver);
        Connection { agent, deadlines, buffer: vec![0; READ_SIZE / 2], process }
    }
}
