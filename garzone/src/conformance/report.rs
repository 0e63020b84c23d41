//! What the checks found.

use std::fmt;

use serde::Serialize;

use crate::error::{Error, ErrorKind, Result};

/// The result of [`check_port`](super::check_port).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether no problem was found.
    pub ok: bool,
    /// Whether the page ended as it began.
    pub restored: bool,
    /// What the port got wrong.
    pub problems: Vec<Note>,
    /// What could not be tried on this port or document.
    pub skipped: Vec<Note>,
    /// The names of the checks that held.
    pub passed: Vec<&'static str>,
}

/// Why a check failed or was skipped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    /// The check's name, such as `move-later`.
    pub check: &'static str,
    /// What was expected and what was seen.
    pub message: String,
}

/// Why a check did not pass.
pub(super) enum NotPassed {
    Wrong(String),
    Skipped(String),
    Failed(Error),
}

impl From<Error> for NotPassed {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl NotPassed {
    /// Adds the rule that a wrong result breaks.
    pub fn because(self, rule: &str) -> Self {
        match self {
            Self::Wrong(seen) => Self::Wrong(format!("{seen}; {rule}")),
            Self::Failed(error) if error.kind() != ErrorKind::Cancelled => {
                Self::Wrong(format!("{error}; {rule}"))
            }
            other => other,
        }
    }
}

pub(super) type CheckResult<T = ()> = Result<T, NotPassed>;

macro_rules! require {
    ($holds:expr, $($message:tt)+) => {
        if !$holds {
            return Err($crate::conformance::report::NotPassed::Wrong(format!($($message)+)));
        }
    };
}
pub(super) use require;

impl Report {
    pub(super) fn new() -> Self {
        Self { ok: true, restored: true, problems: Vec::new(), skipped: Vec::new(), passed: Vec::new() }
    }

    pub(super) fn record<T>(&mut self, check: &'static str, result: CheckResult<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => {
                self.passed.push(check);
                return Ok(Some(value));
            }
            Err(NotPassed::Failed(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(NotPassed::Failed(error)) => self.problems.push(Note { check, message: error.to_string() }),
            Err(NotPassed::Wrong(message)) => self.problems.push(Note { check, message }),
            Err(NotPassed::Skipped(message)) => self.skipped.push(Note { check, message }),
        }
        self.ok = self.problems.is_empty();
        Ok(None)
    }

    pub(super) fn without_edits(mut self, why: &str) -> Self {
        self.skipped.push(Note { check: "edits", message: why.into() });
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (passed, failed, skipped) = (self.passed.len(), self.problems.len(), self.skipped.len());
        write!(f, "{passed} passed, {failed} failed, {skipped} skipped")?;
        for (verdict, notes) in [("failed", &self.problems), ("skipped", &self.skipped)] {
            for Note { check, message } in notes {
                write!(f, "\n{verdict} {check}: {message}")?;
            }
        }
        Ok(())
    }
}
