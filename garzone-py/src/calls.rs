//! Calling back into Python from work that has let go of the GIL.

use std::sync::{Arc, Mutex};

use garzone::{Error, ErrorKind};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::Object;
use crate::error::exception;
use crate::invoke::{Invoke, helper};
use crate::state::Cancel;
use crate::sync::lock;

/// The callbacks of one piece of work. It keeps their first exception, to be raised when the work has ended.
#[derive(Clone, Default)]
pub struct Calls(Arc<Mutex<Option<PyErr>>>);

impl Calls {
    /// Runs `callback` with the GIL. An exception is kept, and fails the work with `kind`.
    pub fn attach<T>(
        &self,
        kind: ErrorKind,
        callback: impl FnOnce(Python<'_>) -> PyResult<T>,
    ) -> garzone::Result<T> {
        Python::try_attach(|py| callback(py).map_err(|raised| self.keep(py, kind, raised)))
            .unwrap_or_else(|| Err(Error::new(ErrorKind::Cancelled, "Python is shutting down")))
    }

    fn keep(&self, py: Python<'_>, kind: ErrorKind, raised: PyErr) -> Error {
        let stops = is_interrupt(py, &raised);
        let error = Error::new(if stops { ErrorKind::Cancelled } else { kind }, raised.to_string());
        let kept = self.take().filter(|first| !stops || is_interrupt(py, first)).unwrap_or(raised);
        *lock(&self.0) = Some(kept);
        error
    }

    /// The caller's token, or else a new one, which also stops when a signal handler raises.
    pub fn cancel(&self, token: Option<&Cancel>) -> garzone::Cancel {
        let calls = self.clone();
        let probe = move || calls.attach(ErrorKind::Cancelled, |py| py.check_signals()).is_err();
        token.map_or_else(garzone::Cancel::new, |token| token.0.clone()).with_probe(probe)
    }

    fn take(&self) -> Option<PyErr> {
        lock(&self.0).take()
    }

    /// Forgets the exception that was kept, and gives it if it is an interrupt.
    pub fn take_interrupt(&self, py: Python<'_>) -> Option<PyErr> {
        self.take().filter(|raised| is_interrupt(py, raised))
    }

    /// What the work came to. A callback's exception goes before anything else.
    pub fn finish<T>(&self, py: Python<'_>, result: garzone::Result<T>) -> PyResult<T> {
        match self.take() {
            Some(raised) => Err(raised),
            None => result.map_err(|error| exception(py, &error)),
        }
    }
}

/// Whether it is one that must never be lost, such as `KeyboardInterrupt` or `SystemExit`.
fn is_interrupt(py: Python<'_>, raised: &PyErr) -> bool {
    !raised.is_instance_of::<PyException>(py)
}

/// Calls a user's function, and refuses an `async def`, whose body would never run.
pub fn call<'py>(
    function: &Object<'py>,
    arguments: impl IntoPyObject<'py, Target = PyTuple>,
) -> PyResult<Object<'py>> {
    let (py, returned) = (function.py(), function.invoke(arguments)?);
    if !returned.is_none() {
        let class = returned.get_type();
        if class.is(helper!(py, "_convert", "CoroutineType")?)
            || class.is(helper!(py, "_convert", "AsyncGeneratorType")?)
        {
            helper!(py, "_convert", "refuse_async")?.invoke((&returned,))?;
        }
    }
    Ok(returned)
}
