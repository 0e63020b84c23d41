//! The blocking client: HTTP/1.1 on the caller's thread, over sockets that notice a cancellation.
//!
//! Blocking HTTP libraries cannot be stopped while they wait, and dump the wire to a host's log. So this joins
//! their parts itself: mio waits, rustls encrypts and httparse parses.

mod client;
mod deadlines;
mod http1;
mod pool;
mod route;
mod socket;
mod tls;

pub use self::client::Provider;
#[cfg(feature = "server")]
pub(crate) use self::{
    client::{DEFAULT_RETRIES, ERROR_BODY, LINGER},
    route::Route,
};
