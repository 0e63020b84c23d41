//! `garzone serve` as real processes: on SQLite, or on PostgreSQL if `GARZONE_TEST_DATABASE_URL` is set.

#![cfg(feature = "server")]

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

mod database;
mod site;

mod grant;
mod history;
mod images;
mod key_sets;
mod keys;
mod malformed;
mod metering;
mod released;
mod resources;
mod running;
#[cfg(unix)]
mod signals;
mod tokens;
mod turns;
