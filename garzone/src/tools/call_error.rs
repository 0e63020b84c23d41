//! The ways that one call can fail.

use crate::error::Error;
use crate::guard::Clarification;

/// Why a call did nothing.
#[derive(Debug)]
pub(super) enum CallError {
    /// The model can mend it, and the text says how.
    Malformed(String),
    /// The guard refused values, so the user must be asked.
    Refused(Vec<Clarification>),
    /// The host failed or the caller cancelled, which ends the response.
    Fatal(Error),
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

pub(super) type CallResult<T> = Result<T, CallError>;

/// Returns from a tool with advice for the model.
macro_rules! malformed {
    ($($message:tt)+) => {
        return Err($crate::tools::call_error::CallError::Malformed(format!($($message)+)))
    };
}
pub(super) use malformed;

/// The refused values of one call, each once.
#[derive(Debug, Default)]
pub(super) struct Questions(Vec<Clarification>);

impl Questions {
    /// More questions than anyone would answer at once.
    const MAX: usize = 20;

    pub fn add(&mut self, question: Clarification) {
        if self.0.len() < Self::MAX && !self.0.contains(&question) {
            self.0.push(question);
        }
    }

    /// A refusal outranks a malformed call: mending the call would only lead to the same question.
    pub fn settle<T>(self, attempt: CallResult<T>) -> CallResult<T> {
        match attempt {
            Err(CallError::Fatal(error)) => Err(CallError::Fatal(error)),
            _ if !self.0.is_empty() => Err(CallError::Refused(self.0)),
            attempt => attempt,
        }
    }
}
