//! A port and a source of model turns, kept together.

use std::fmt;

use super::driver::Driver;
use super::request::Request;
use super::respond::respond;
use super::response::Response;
use crate::error::{Error, ErrorKind, Result};
use crate::port::ToolPort;

/// What was replaced on an [`Agent`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConfigChange {
    /// By [`Agent::set_port`].
    Port,
    /// By [`Agent::set_provider`].
    Provider,
}

impl ConfigChange {
    /// `port` or `provider`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Port => "port",
            Self::Provider => "provider",
        }
    }
}

/// Names a listener, for [`Agent::unsubscribe`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subscription(pub u64);

type ConfigListener = Box<dyn FnMut(ConfigChange) + Send>;

/// Edits one host's document on request. [`configure_garzone`](crate::configure_garzone) makes one.
pub struct Agent<P> {
    port: P,
    driver: Option<Box<dyn Driver + Send>>,
    listeners: Vec<(Subscription, ConfigListener)>,
    subscriptions_made: u64,
}

impl<P: ToolPort> Agent<P> {
    /// An agent with no provider yet. Pass `&mut port` to keep the port.
    pub fn new(port: P) -> Self {
        Self { port, driver: None, listeners: Vec::new(), subscriptions_made: 0 }
    }

    /// The same agent with a provider, or any other [`Driver`].
    #[must_use]
    pub fn with_provider(mut self, provider: impl Driver + Send + 'static) -> Self {
        self.set_provider(provider);
        self
    }

    /// Blocks until the response has ended.
    ///
    /// # Errors
    /// Nothing is committed then, unless the error says [`committed`](Error::committed).
    pub fn run<'a>(&mut self, request: impl Into<Request<'a>>) -> Result<Response> {
        let Some(driver) = &mut self.driver else {
            return Err(Error::new(
                ErrorKind::Config,
                "there is no model: give the agent a provider or a driver",
            ));
        };
        respond(&mut self.port, driver, request)
    }

    /// [`Response::apply`] on this agent's port.
    pub fn apply(&mut self, response: &mut Response) -> Result<()> {
        response.apply(&mut self.port)
    }

    /// Replaces the provider, and tells the listeners.
    pub fn set_provider(&mut self, provider: impl Driver + Send + 'static) {
        self.driver = Some(Box::new(provider));
        self.notify(ConfigChange::Provider);
    }

    /// Replaces the port, tells the listeners, and returns the old one.
    pub fn set_port(&mut self, port: P) -> P {
        let old = std::mem::replace(&mut self.port, port);
        self.notify(ConfigChange::Port);
        old
    }

    /// Stops calling a listener, and says whether there was one.
    pub fn unsubscribe(&mut self, subscription: Subscription) -> bool {
        self.listeners.extract_if(.., |(held, _)| *held == subscription).count() > 0
    }

    fn notify(&mut self, change: ConfigChange) {
        self.listeners.iter_mut().for_each(|(_, listener)| listener(change));
    }

    /// The port.
    pub fn port(&self) -> &P {
        &self.port
    }

    /// The port, to change between responses.
    pub fn port_mut(&mut self) -> &mut P {
        &mut self.port
    }

    /// Gives the port back.
    pub fn into_port(self) -> P {
        self.port
    }
}

impl<P> fmt::Debug for Agent<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("has_provider", &self.driver.is_some())
            .field("listeners", &self.listeners.len())
            .finish_non_exhaustive()
    }
}

/// Calls `listener` whenever the agent's port or provider is replaced.
pub fn subscribe_garzone_config<P>(
    agent: &mut Agent<P>,
    listener: impl FnMut(ConfigChange) + Send + 'static,
) -> Subscription {
    agent.subscriptions_made += 1;
    let subscription = Subscription(agent.subscriptions_made);
    agent.listeners.push((subscription, Box::new(listener)));
    subscription
}
