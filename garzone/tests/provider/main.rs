//! The wire formats and the HTTP client.

#![cfg(feature = "http")]

#[path = "../support/recordings.rs"]
mod corpus;
#[path = "../support/server.rs"]
mod server;
#[path = "../support/tls.rs"]
mod tls;

mod codec;
mod streams;

mod cancelling;
mod configuring;
mod failures;
mod history;
mod keys;
mod limits;
mod logging;
mod recordings;
mod repeats;
mod reported;
mod responding;
mod sse;
mod transport;
