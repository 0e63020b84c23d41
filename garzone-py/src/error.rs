//! Garzone's errors as exceptions, whose classes are in `_errors.py`.

use garzone::Usage;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use crate::invoke::{Invoke, helper};

pub fn exception(py: Python<'_>, error: &garzone::Error) -> PyErr {
    let made = || {
        let usage @ Usage { input, cached, output } = error.usage();
        let counts = [("input", input), ("cached", cached), ("output", output)];
        let usage = if usage == Usage::default() {
            None
        } else {
            Some(helper!(py, "_records", "wrap_as")?.invoke(("Usage", counts.into_py_dict(py)?))?)
        };
        let arguments = (error.kind().as_str(), error.message(), error.committed(), usage);
        helper!(py, "_errors", "error_of")?.invoke(arguments)
    };
    made().map_or_else(|failure| failure, PyErr::from_value)
}

pub trait OrRaise<T> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T>;
}

impl<T> OrRaise<T> for garzone::Result<T> {
    fn or_raise(self, py: Python<'_>) -> PyResult<T> {
        self.map_err(|error| exception(py, &error))
    }
}

/// The same exception, marked as having come after the commit.
pub fn after_commit(py: Python<'_>, raised: PyErr) -> PyErr {
    // An exception that takes no attributes still comes out, and `Agent.last_response` still tells.
    let _ = helper!(py, "_errors", "mark_committed").and_then(|mark| mark.invoke((raised.value(py),)));
    raised
}
