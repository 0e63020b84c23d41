//! How a provider is reached, for the server's own HTTP stack.

use http::Uri;
use rustls::ClientConfig;

use super::proxy_env::proxy_for;
use super::tls::Trust;
use super::watch::Limits;
use crate::error::Result;
use crate::provider::{Env, ProviderOptions};

pub(crate) struct Route {
    pub limits: Limits,
    pub tls: ClientConfig,
    /// The HTTP proxy that the environment names for this address.
    pub proxy: Option<Uri>,
}

impl Route {
    pub fn new(url: &Uri, options: &ProviderOptions, env: Env<'_>) -> Result<Self> {
        Ok(Self {
            limits: Limits::new(url, options)?,
            tls: Trust::new(options.root_certificate.as_deref())?.into_config()?,
            proxy: proxy_for(url, env)?.map(|proxy| proxy.uri().clone()),
        })
    }
}
