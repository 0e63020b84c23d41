//! A host's callbacks, and the loop that runs on them.

pub mod cancel;

mod reply;

pub mod document;

mod port;

mod provider;

mod conversation;

mod event;

pub mod response;

mod handle;

mod session;

mod exchange;

#[cfg(feature = "network")]
mod account;
