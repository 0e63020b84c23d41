//! What Ctrl-C stops: the request under way in a chat, or else the command.

use std::sync::{Arc, Mutex, PoisonError};

use crate::{Cancel, ErrorKind, Result};

/// Clones share the request that is under way.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<Mutex<Option<Cancel>>>);

impl Interrupt {
    /// Stops the request under way, and says whether there was one.
    pub fn stop_request(&self) -> bool {
        self.replace(None).inspect(Cancel::cancel).is_some()
    }

    /// Runs `work`, and gives `None` if it was stopped alone. Cancelling `command` stops it too, as an error.
    pub fn request<T>(&self, command: &Cancel, work: impl FnOnce(&Cancel) -> Result<T>) -> Result<Option<T>> {
        let command = command.clone();
        let request = Cancel::new().with_probe(move || command.poll().is_err());
        self.replace(Some(request.clone()));
        let outcome = work(&request);
        self.replace(None);
        match outcome {
            Err(error) if error.kind() == ErrorKind::Cancelled && request.is_cancelled() => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn replace(&self, request: Option<Cancel>) -> Option<Cancel> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), request)
    }
}
