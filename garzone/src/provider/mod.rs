//! Models behind an HTTP API, named `provider/model`.
//!
//! `Provider` and `Account`, under the `http` feature, are the blocking clients, and [`Labels`] reads a file.
//! [`Endpoint`] and [`Decoder`] do no I/O, so a host with an HTTP stack of its own can use them.

#[cfg(feature = "http")]
mod account;
mod address;
mod decoder;
#[cfg(feature = "http")]
mod default;
mod endpoint;
mod environment;
mod failure;
mod format;
#[cfg(feature = "http")]
mod http_proxy;
mod options;
mod quality;
mod secrets;
mod services;
mod sse;
#[cfg(feature = "http")]
mod transport;
mod wire;

#[cfg(feature = "http")]
pub use account::{Account, Allowance, ConversationInfo, DailyUsage, KeyInfo, SavedConversation};
pub use decoder::Decoder;
#[cfg(feature = "http")]
pub use default::DefaultProvider;
pub use endpoint::Endpoint;
pub use failure::Failure;
pub use format::WireFormat;
pub use options::{Effort, Env, ProviderOptions};
pub use quality::{Labels, Quality};
pub use services::{SERVICES, Service};
#[cfg(feature = "http")]
pub use transport::Provider;
pub use wire::proxy::{Frame, ProxyRequest};

// The server reaches providers by the same rules as the blocking client.
#[cfg(feature = "server")]
pub(crate) use {
    account::check_name,
    address::{address_in_env, is_loopback},
    environment::{options_of, read_setting, variable_or_file},
    options::variable,
    services::split_name,
    transport::{DEFAULT_RETRIES, ERROR_BODY, LINGER, Route},
    wire::proxy::TOOLS_HEADER,
};
