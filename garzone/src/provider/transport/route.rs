//! How a provider is reached, for the server's own HTTP stack.

use http::Uri;
use rustls::ClientConfig;

use super::deadlines::Timeouts;
use super::proxy_env::proxy_for;
use super::tls::TrustRoots;
use crate::error::Result;
use crate::provider::{Env, ProviderOptions};

pub(crate) struct Route {
    pub timeouts: Timeouts,
    pub tls: ClientConfig,
    /// The HTTP proxy that the environment names for this address.
    pub proxy: Option<Uri>,
}

impl Route {
    pub fn new(url: &Uri, options: &ProviderOptions, env: Env<'_>) -> Result<Self> {
        Ok(Self {
            timeouts: Timeouts::new(url, options)?,
            tls: TrustRoots::new(options.root_certificate.as_deref())?.into_config()?,
            proxy: proxy_for(url, env)?.map(|proxy| proxy.uri().clone()),
        })
    }
}
