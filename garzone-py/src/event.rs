//! What a listener hears. Most events are never looked into, so their fields are made on demand.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::convert::{IdForm, Object, as_record, json};
use crate::invoke::{Invoke, helper};
use crate::response::Response;

/// One step of a response. Its `type` says which attributes it has.
#[pyclass(frozen, module = "garzone")]
pub struct Event {
    type_name: &'static str,
    body: Body,
}

enum Body {
    Text(Py<PyString>),
    Json(String, IdForm),
    Done(Py<Response>),
}

impl Event {
    pub fn new(py: Python<'_>, event: &garzone::Event<'_>, ids: IdForm) -> Self {
        let body = match event {
            garzone::Event::TextDelta { text } => Body::Text(PyString::new(py, text).unbind()),
            other => Body::Json(json(other), ids),
        };
        Self { type_name: event.type_name(), body }
    }

    pub fn done(response: Py<Response>) -> Self {
        Self { type_name: "done", body: Body::Done(response) }
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        as_record("EventFields", self.to_dict(py)?)
    }
}

#[pymethods]
impl Event {
    /// `text-delta`, `retry`, `tool-call`, `tool-result`, `edit`, `token-edit`, `needs-clarification`, `turn-end`,
    /// `done` or `error`.
    #[getter]
    fn r#type<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        match self.body {
            Body::Text(_) => intern!(py, "text-delta").clone(),
            _ => PyString::new(py, self.type_name),
        }
    }

    /// The piece of a `text-delta`, or the whole reply of `done`; else `None`.
    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        match &self.body {
            Body::Text(text) => Some(text.bind(py).clone()),
            Body::Done(response) => Some(response.get().text(py)),
            Body::Json(..) => None,
        }
    }

    /// On `done`, the response that `run` is about to return; else `None`.
    #[getter]
    fn response(&self) -> Option<&Py<Response>> {
        if let Body::Done(response) = &self.body { Some(response) } else { None }
    }

    /// Its JSON as a dict.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let fields = PyDict::new(py);
        fields.set_item("type", self.type_name)?;
        match &self.body {
            Body::Text(text) => fields.set_item("text", text)?,
            Body::Json(json, ids) => return ids.loads(py, json),
            Body::Done(response) => fields.update(response.get().to_dict(py)?.cast()?)?,
        }
        Ok(fields.into_any())
    }

    fn __getattr__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
        helper!(py, "_records", "field_of_event")?.invoke((self.to_dict(py)?, name))
    }

    fn __getitem__<'py>(&self, py: Python<'py>, key: &str) -> PyResult<Object<'py>> {
        self.to_dict(py)?.get_item(key)
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.to_dict(py)?.eq(other.to_dict(py)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.fields(py)?.call_method0("__reduce__")
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        match &self.body {
            Body::Done(response) => Ok(format!("<Event done {}>", response.get().summary(py)?)),
            _ => self.fields(py)?.repr()?.extract(),
        }
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.response())
    }
}
