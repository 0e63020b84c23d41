//! Connections that are kept between turns and responses.

use std::process;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ureq::Agent;
use ureq::config::Config;
use ureq::unversioned::transport::{ConnectProxyConnector, Connector};

use super::mask::Unmasker;
use super::proxy_env;
use super::socket::{Dialer, ResolveLater};
use super::tls::{Securer, Trust};
use super::watch::{Limits, Watch};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::provider::{Endpoint, Env, ProviderOptions};

const MAX_IDLE: usize = 16;
/// Routers forget a quiet connection after some minutes, without a word to either end.
const MAX_IDLE_AGE: Duration = Duration::from_secs(60);
const READ_SIZE: usize = 64 * 1024;
const WRITE_SIZE: usize = 16 * 1024;

pub struct Pool {
    pub limits: Limits,
    endpoint: Endpoint,
    config: Config,
    trust: Arc<Trust>,
    idle: Mutex<Vec<Link>>,
}

/// One connection. It has an agent to itself, so that its socket can be told whose cancellation to watch.
pub struct Link {
    pub agent: Agent,
    pub watch: Watch,
    pub buffer: Vec<u8>,
    process: u32,
}

impl Pool {
    pub fn new(endpoint: &Endpoint, options: &ProviderOptions, env: Env<'_>) -> Result<Self> {
        let config = Config::builder()
            .proxy(proxy_env::proxy_for(endpoint.url(), env)?)
            .http_status_as_error(false)
            // A redirect would carry `x-api-key` to wherever it points.
            .max_redirects(0)
            .max_idle_age(MAX_IDLE_AGE)
            .input_buffer_size(READ_SIZE)
            .output_buffer_size(WRITE_SIZE)
            .build();
        let trust = Arc::new(Trust::new(options.root_certificate.as_deref())?);
        Ok(Self {
            limits: Limits::new(endpoint.url(), options)?,
            endpoint: endpoint.clone(),
            config,
            trust,
            idle: Mutex::default(),
        })
    }

    pub fn take(&self, cancel: &Cancel) -> Link {
        let process = process::id();
        let mut idle = self.idle();
        // After a fork the sockets are the parent's. Closing a copy sends nothing.
        idle.retain(|link| link.process == process);
        let link = idle.pop().unwrap_or_else(|| self.new_link(process));
        link.watch.begin(cancel);
        link
    }

    pub fn put_back(&self, link: Link) {
        link.watch.end();
        let mut idle = self.idle();
        if idle.len() < MAX_IDLE {
            idle.push(link);
        }
    }

    pub fn clear(&self) {
        self.idle().clear();
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Link>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn new_link(&self, process: u32) -> Link {
        let watch = Watch::new(self.limits);
        let proxied = self.config.proxy().is_some();
        let connector =
            ().chain(ConnectProxyConnector::default())
                .chain(Dialer(watch.clone()))
                .chain(Securer { trust: Arc::clone(&self.trust), watch: watch.clone() })
                .chain(Unmasker { endpoint: self.endpoint.clone(), watch: watch.clone(), proxied });
        let agent = Agent::with_parts(self.config.clone(), connector, ResolveLater);
        Link { agent, watch, buffer: vec![0; READ_SIZE / 2], process }
    }
}
