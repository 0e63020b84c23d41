//! The wire formats and the HTTP client.

#![cfg(feature = "http")]

#[path = "../support/server.rs"]
mod server;

mod codec;

mod recordings;
mod transport;
