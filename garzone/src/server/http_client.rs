//! The server's own requests, with the library's time-outs, roots of trust and proxies.

use std::time::Duration;

use http::Uri;
use reqwest::{Client, Proxy, redirect};

use crate::error::{Error, Result};
use crate::provider::{Env, ProviderOptions, Route};

/// Shorter than providers keep a quiet connection.
const MAX_IDLE_AGE: Duration = Duration::from_secs(50);

pub fn client_for(url: &Uri, options: &ProviderOptions, env: Env<'_>) -> Result<Client> {
    let Route { timeouts, trust, proxy } = Route::new(url, options, env)?;
    let builder = Client::builder()
        .tls_backend_preconfigured(trust.into_config()?)
        // A redirect would carry the key to wherever it points.
        .redirect(redirect::Policy::none())
        .connect_timeout(timeouts.connect)
        .read_timeout(timeouts.idle)
        .timeout(timeouts.turn)
        .pool_idle_timeout(MAX_IDLE_AGE);
    let client = match proxy {
        Some(proxy) => Proxy::all(proxy.to_string()).and_then(|proxy| builder.proxy(proxy).build()),
        None => builder.no_proxy().build(),
    };
    client.map_err(|cause| Error::config(cause.without_url().to_string()))
}
