//! The provider of an agent that was given none.

use super::transport::Provider;
use crate::engine::{Driver, OnProgress, OnText, TurnRequest};
use crate::error::Result;
use crate::message::Turn;

/// [`Provider::from_env`], put off until the first response, so that making an agent cannot fail.
#[derive(Debug, Default)]
pub struct DefaultProvider(Option<Provider>);

impl DefaultProvider {
    fn provider(&mut self) -> Result<&mut Provider> {
        Ok(match &mut self.0 {
            Some(provider) => provider,
            empty => empty.insert(Provider::from_env()?),
        })
    }
}

impl Driver for DefaultProvider {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        self.provider()?.stream(request, on_text)
    }

    fn turn_with_progress(&mut self, request: TurnRequest<'_>, on_progress: OnProgress<'_>) -> Result<Turn> {
        self.provider()?.turn_with_progress(request, on_progress)
    }

    /// If there is no provider, the first turn says why.
    fn needs_examples(&mut self) -> bool {
        self.provider().is_ok_and(Driver::needs_examples)
    }

    fn takes_images(&mut self) -> bool {
        self.provider().map_or(true, Driver::takes_images)
    }
}
