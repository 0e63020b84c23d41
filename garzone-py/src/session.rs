//! The twelve tools, for a caller that brings its own loop.

use std::sync::{Arc, Mutex};

use garzone::{ErrorKind, SessionOptions};
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};

use crate::calls::Calls;
use crate::catalog::Catalog;
use crate::convert::{Ids, Object, as_record, count, dumps, grant, json, record};
use crate::error::{OrRaise, after_commit};
use crate::host::{Host, Port};
use crate::state::Cancel;
use crate::sync::{Busy, lock};

/// The name, description and JSON Schema of each tool.
#[pyfunction]
pub fn tool_specs(py: Python<'_>) -> PyResult<Object<'_>> {
    record(py, "ToolSpec", garzone::tool_specs())
}

/// Tool calls on a working copy of a port's tree. The host hears nothing until `commit`.
#[pyclass(frozen, weakref, module = "garzone")]
pub struct Session {
    /// Locked only by the call that has claimed `busy`.
    session: Mutex<garzone::Session<Port>>,
    busy: Busy,
    host: Arc<Py<Host>>,
    calls: Calls,
}

impl Session {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut garzone::Session<Port>) -> garzone::Result<T> + Send,
    ) -> PyResult<T> {
        let _claim = self.busy.claim("session").or_raise(py)?;
        self.calls.finish(py, py.detach(|| work(&mut lock(&self.session))))
    }
}

fn arguments_text(arguments: Option<&Object<'_>>) -> PyResult<String> {
    match arguments {
        None => Ok("{}".into()),
        Some(text) if text.is_instance_of::<PyString>() => text.extract(),
        Some(data) => dumps(data, ErrorKind::InvalidInput, "arguments"),
    }
}

#[pymethods]
impl Session {
    #[new]
    #[pyo3(signature = (
        port, *, within=None, read_budget=None, checks=true, edit_tokens=None, instructions=None, cancel=None,
    ))]
    fn new(
        port: &Object<'_>,
        within: Option<Ids>,
        read_budget: Option<&Object<'_>>,
        checks: bool,
        edit_tokens: Option<&Object<'_>>,
        instructions: Option<String>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Self> {
        let (py, host, calls) = (port.py(), Arc::new(Host::new(port)?), Calls::default());
        let options = SessionOptions {
            within: within.map(|ids| ids.0),
            read_budget: count(read_budget, "read_budget")?.unwrap_or(SessionOptions::READ_BUDGET),
            checks,
            edit_tokens: grant(edit_tokens)?,
            instructions,
            cancel: calls.cancel(cancel),
        };
        let port = Port::new(py, &host, &calls)?;
        let session = calls.finish(py, py.detach(|| garzone::Session::open_with(port, options)))?;
        Ok(Self { session: Mutex::new(session), busy: Busy::default(), host, calls })
    }

    /// Runs one tool on a dict or JSON text. A bad call is a result, not an exception.
    #[pyo3(signature = (name, arguments=None))]
    fn call<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        arguments: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let arguments = arguments_text(arguments)?;
        record(py, "ToolResult", &self.with(py, |session| session.call(name, &arguments))?)
    }

    /// Like `call`, but keeps none of its edits.
    #[pyo3(signature = (name, arguments=None))]
    fn check<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        arguments: Option<&Object<'py>>,
    ) -> PyResult<Object<'py>> {
        let arguments = arguments_text(arguments)?;
        record(py, "ToolResult", &self.with(py, |session| session.check(name, &arguments))?)
    }

    /// The rules, the `instructions`, what the document's format can hold, and the tokens.
    fn system_message<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "Message", &self.with(py, garzone::Session::system_message)?)
    }

    /// The selection, or else the page, as text for a model.
    fn overview(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, garzone::Session::overview)
    }

    /// The catalog that values are held to.
    #[getter]
    fn catalog(&self, py: Python<'_>) -> PyResult<Catalog> {
        self.with(py, |session| Ok(Catalog(session.catalog().clone())))
    }

    /// The edits so far.
    #[getter]
    fn edits<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let edits = self.with(py, |session| Ok(json(session.edits())))?;
        as_record("Edit", self.host.get().id_form().loads(py, &edits)?)
    }

    /// The tokens that were added or changed so far.
    #[getter]
    fn token_edits<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "TokenEdit", &self.with(py, |session| Ok(session.token_edits().to_vec()))?)
    }

    /// The tools that it runs: with `edit_tokens`, also `setTokenValue`.
    fn tool_specs<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "ToolSpec", self.with(py, |session| Ok(session.tool_specs()))?)
    }

    /// The problems that the edits so far add or worsen.
    #[getter]
    fn problems<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let report = self.with(py, garzone::Session::problems)?;
        as_record("Problem", self.host.get().id_form().plain(py, &report.problems)?)
    }

    /// Sentences on what the search for those could not look at.
    #[getter]
    fn unchecked(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        Ok(self.with(py, garzone::Session::problems)?.unchecked)
    }

    /// Applies the edits as one undo step, if there are any, and starts afresh.
    #[pyo3(signature = (label="Edit"))]
    fn commit<'py>(&self, py: Python<'py>, label: &str) -> PyResult<Object<'py>> {
        let change = self.with(py, |session| session.commit(label))?;
        let made = self.host.get().id_form().plain(py, &change).and_then(|data| as_record("Change", data));
        // Converting runs Python code, which is where a Ctrl-C during the commit comes out.
        made.map_err(|raised| if change.is_empty() { raised } else { after_commit(py, raised) })
    }

    /// Drops the edits and starts afresh.
    fn discard(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |session| {
            session.discard();
            Ok(())
        })
    }

    fn __repr__(&self, py: Python<'_>) -> String {
        self.with(py, |session| Ok(format!("<Session edits={}>", session.edits().len())))
            .unwrap_or_else(|_| "<Session in use>".into())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&*self.host)
    }
}
