//! The wire formats and the HTTP client.

#![cfg(all(feature = "document", feature = "http"))]

#[cfg(feature = "render")]
#[path = "../support/bitmaps.rs"]
mod bitmaps;
#[path = "../support/corpus.rs"]
mod corpus;
#[path = "../support/recordings.rs"]
mod recorded;
#[path = "../support/server.rs"]
mod server;
#[path = "../support/tls.rs"]
mod tls;

mod codec;
mod streams;

mod arguments;
mod cancelling;
mod configuring;
mod endings;
mod failures;
mod framing;
mod history;
#[cfg(feature = "render")]
mod images;
mod keys;
mod limits;
mod logging;
mod ollama;
mod reasoning;
mod recordings;
mod repeats;
mod reported;
mod responding;
mod setbacks;
mod sse;
mod transport;
