//! Tests of a real model, which `GARZONE_MODEL` and `GARZONE_BASE_URL` name. Run them with `make test-live`.

#![cfg(all(feature = "document", feature = "http"))]

#[path = "../support/corpus.rs"]
mod corpus;
#[path = "../support/server.rs"]
mod server;
#[path = "../support/tls.rs"]
mod tls;

mod editing;
mod ollama;
#[cfg(feature = "render")]
mod seeing;
mod wire_formats;
