//! `garzone serve` as real processes: on SQLite, or on PostgreSQL if `GARZONE_TEST_DATABASE_URL` is set.

#![cfg(all(feature = "server", unix))]

#[path = "../support/server.rs"]
mod scripted;

mod database;
mod site;

mod history;
mod keys;
mod malformed;
mod metering;
mod running;
mod tokens;
mod turns;
