//! The blocking client: ureq on the caller's thread, over sockets that notice a cancellation.

mod client;
mod deadlines;
mod mask;
mod pool;
mod proxy_env;
#[cfg(feature = "server")]
mod route;
mod socket;
mod tls;

pub use self::client::Provider;
#[cfg(feature = "server")]
pub(crate) use self::{
    client::{DEFAULT_RETRIES, ERROR_BODY, LINGER},
    route::Route,
};
