//! The ways that one call can fail.

use crate::error::Error;
use crate::guard::Clarification;

/// Why a call did nothing.
#[derive(Debug)]
pub(super) enum Fault {
    /// The model can mend it, and the text says how.
    Malformed(String),
    /// The guard refused values, so the user must be asked.
    Refused(Vec<Clarification>),
    /// The host failed or the caller cancelled, which ends the response.
    Fatal(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

pub(super) type Attempt<T> = Result<T, Fault>;

/// Returns from a tool with a lesson for the model.
macro_rules! malformed {
    ($($message:tt)+) => {
        return Err($crate::tools::fault::Fault::Malformed(format!($($message)+)))
    };
}
pub(super) use malformed;

/// The refused values of one call, each once.
#[derive(Debug, Default)]
pub(super) struct Refusals(Vec<Clarification>);

impl Refusals {
    /// More questions than anyone would answer at once.
    const MAX: usize = 20;

    pub fn add(&mut self, question: Clarification) {
        if self.0.len() < Self::MAX && !self.0.contains(&question) {
            self.0.push(question);
        }
    }

    /// A refusal outranks a malformed call: mending the call would only lead to the same question.
    pub fn settle<T>(self, attempt: Attempt<T>) -> Attempt<T> {
        match attempt {
            Err(Fault::Fatal(error)) => Err(Fault::Fatal(error)),
            _ if !self.0.is_empty() => Err(Fault::Refused(self.0)),
            attempt => attempt,
        }
    }
}
