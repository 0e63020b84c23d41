//! The provider of an agent that was given none.

use super::transport::Provider;
use crate::engine::{Driver, OnText, TurnRequest};
use crate::error::Result;
use crate::message::Turn;

/// [`Provider::from_env`], put off until the first turn, so that making an agent cannot fail.
#[derive(Debug, Default)]
pub struct DefaultProvider(Option<Provider>);

impl Driver for DefaultProvider {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        let provider = match &mut self.0 {
            Some(provider) => provider,
            empty => empty.insert(Provider::from_env()?),
        };
        Driver::turn(provider, request, on_text)
    }
}
