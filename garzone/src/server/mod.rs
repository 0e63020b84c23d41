//! The keyed turn proxy behind `garzone serve`: it holds providers' keys, relays one model turn for each
//! request, meters a shared pool and keeps conversations. It never runs a tool.
//!
//! ```no_run
//! use garzone::server::{Server, Settings};
//!
//! # async fn serve() -> garzone::Result<()> {
//! let settings = Settings::load("garzone-data".as_ref(), &|name| std::env::var(name).ok())?;
//! let server = Server::bind("127.0.0.1:8787", settings).await?;
//! server.run(std::future::pending()).await;
//! # Ok(())
//! # }
//! ```

mod api_error;
mod app;
mod auth;
mod data;
mod http_client;
mod limiter;
mod limits;
mod listener;
mod models;
mod relay;
mod routes;
mod settings;
mod store;
mod upstream;
mod vault;

use std::net::SocketAddr;
use std::sync::Arc;

use tokio::net::TcpListener;

use self::app::App;
pub use self::auth::Authority;
use self::limiter::Limiter;
pub use self::settings::Settings;
use self::store::{IfNew, Store};
use crate::error::Result;

/// A server that has its database and its address, and is ready to run. It logs through `tracing`.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    app: Arc<App>,
}

impl Server {
    /// Fetches any published signing keys, opens the database, brings its tables up to date, and takes `address`, a
    /// `host:port`.
    pub async fn bind(address: &str, settings: Settings) -> Result<Self> {
        if let Some(published) = &settings.authority.published {
            published.refresh().await?;
        }
        let store = Store::open(&settings.database, &settings.vault, IfNew::Create).await?;
        let (listener, address) = listener::bind(address).await?;
        let limiter = Limiter::new(settings.limits.per_minute, settings.limits.at_once);
        Ok(Self { listener, address, app: Arc::new(App { settings, store, limiter }) })
    }

    /// Where it listens, with the port that the system chose for port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `shutdown`, then gives running requests the grace period to end.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { listener, address, app } = self;
        app.settings.log_summary(address);
        let serving = listener::serve(listener, routes::router(&app), shutdown, app.settings.limits.grace);
        match &app.settings.authority.published {
            Some(published) => {
                tokio::select! { () = serving => {}, never = published.keep_fresh() => match never {} }
            }
            None => serving.await,
        }
        app.store.close().await;
        tracing::info!("stopped");
    }
}

/// Encrypts every stored key anew under the first master key, and returns how many were under another.
///
/// Servers may run meanwhile, provided that each of them already has that master key.
pub async fn rotate_keys(settings: &Settings) -> Result<u64> {
    // Success on the wrong, empty database would tell the operator to throw away a master key that is in use.
    let store = Store::open(&settings.database, &settings.vault, IfNew::Refuse).await?;
    let resealed = store.reseal_keys(&settings.vault).await;
    store.close().await;
    resealed
}
