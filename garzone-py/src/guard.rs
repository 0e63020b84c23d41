//! The guard and the composer, for use without a model.

use garzone::guard::{CheckedValue, Input};
use garzone::{Clarification, Scalar};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};

use crate::catalog::{Catalog, catalog_or_seed};
use crate::convert::{Object, argument, plain, record, short_repr};

/// Checks one value against a catalog, by default the seed catalog.
#[pyfunction]
#[pyo3(signature = (key, value, catalog=None))]
pub fn check_prop(key: &str, value: &Object<'_>, catalog: Option<&Object<'_>>) -> PyResult<Verdict> {
    let json;
    let input = if let Ok(text) = value.cast::<PyString>() {
        Input::Text(text.to_str()?)
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Input::Bool(flag.is_true())
    } else if (value.is_instance_of::<PyInt>() || value.is_instance_of::<PyFloat>())
        && let Ok(number) = value.extract()
    {
        Input::Number(number)
    } else {
        json = argument(value, key)?;
        Input::Json(&json)
    };
    Ok(Verdict(match catalog.map(|catalog| catalog.cast::<Catalog>()) {
        Some(Ok(catalog)) => garzone::check_prop(key, input, &catalog.get().0),
        _ => garzone::check_prop(key, input, &catalog_or_seed(catalog)?),
    }))
}

/// The system message that tells a model about a catalog: `{"role": "system", "content": ...}`.
#[pyfunction]
#[pyo3(signature = (catalog=None, *, for_code=false))]
pub fn compose_token_context_message<'py>(
    py: Python<'py>,
    catalog: Option<&Object<'py>>,
    for_code: bool,
) -> PyResult<Object<'py>> {
    let compose = if for_code {
        garzone::compose_token_context_message_for_code
    } else {
        garzone::compose_token_context_message
    };
    record(py, "Message", &compose(&catalog_or_seed(catalog)?))
}

/// The guard's answer. It is true if the value may be written.
#[pyclass(frozen, eq, module = "garzone")]
#[derive(PartialEq)]
pub struct Verdict(garzone::Verdict);

impl Verdict {
    fn asked(&self) -> Option<&Clarification> {
        self.0.clarification()
    }
}

#[pymethods]
impl Verdict {
    /// Whether the value may be written.
    #[getter]
    fn ok(&self) -> bool {
        self.0.is_ok()
    }

    /// `ok` or `needs-clarification`.
    #[getter]
    fn status(&self) -> &'static str {
        if self.ok() { "ok" } else { "needs-clarification" }
    }

    /// What to store, if the value passed.
    #[getter]
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let convert = |stored: &CheckedValue| match stored {
            CheckedValue::Scalar(Scalar::Text(text)) => Ok(PyString::new(py, text).into_any()),
            other => plain(py, other),
        };
        self.0.value().map(convert).transpose()
    }

    /// Why it did not, such as `raw-colour`.
    #[getter]
    fn reason(&self) -> Option<&str> {
        Some(self.asked()?.reason.as_str())
    }

    /// What to ask the user.
    #[getter]
    fn question(&self) -> Option<&str> {
        Some(&self.asked()?.question)
    }

    /// The rule that was broken.
    #[getter]
    fn detail(&self) -> Option<&str> {
        Some(&self.asked()?.detail)
    }

    /// Ids of tokens that the prop takes, nearest first.
    #[getter]
    fn candidates(&self) -> &[String] {
        self.asked().map_or(&[], |asked| &asked.candidates)
    }

    /// The refusal in the form that a response holds.
    #[getter]
    fn clarification<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "Clarification", &self.asked())
    }

    /// Its JSON as a dict.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &self.0)
    }

    /// Reads what `to_dict` gave.
    #[staticmethod]
    fn from_dict(data: &Object<'_>) -> PyResult<Self> {
        argument(data, "the verdict").map(Self)
    }

    fn __bool__(&self) -> bool {
        self.ok()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (Object<'py>,))> {
        Ok((py.get_type::<Self>().getattr("from_dict")?, (self.to_dict(py)?,)))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(match self.asked() {
            Some(asked) => {
                format!("<Verdict {} question={}>", asked.reason, short_repr(py, &asked.question)?)
            }
            None => format!("<Verdict ok value={}>", self.value(py)?.into_pyobject(py)?.repr()?),
        })
    }
}
