//! A model behind an HTTP API.

use std::collections::BTreeMap;

use garzone::{ErrorKind, ProviderOptions};
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::convert::{Object, count, read, short_repr};
use crate::driver::one_turn;
use crate::error::OrRaise;
use crate::state::Cancel;

/// A model named `provider/model`. Any number of threads may use one.
#[pyclass(frozen, module = "garzone")]
pub struct Provider(pub garzone::Provider);

#[pymethods]
impl Provider {
    #[new]
    #[pyo3(signature = (
        model=None, *, api_key=None, base_url=None, headers=None, format=None, max_output_tokens=None,
        extra_body=None, connect_timeout=None, idle_timeout=None, turn_timeout=None, max_retries=None,
        root_certificate=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        py: Python<'_>,
        model: Option<String>,
        api_key: Option<String>,
        base_url: Option<String>,
        headers: Option<&Bound<'_, PyMapping>>,
        format: Option<&Object<'_>>,
        max_output_tokens: Option<&Object<'_>>,
        extra_body: Option<&Object<'_>>,
        connect_timeout: Option<f64>,
        idle_timeout: Option<f64>,
        turn_timeout: Option<f64>,
        max_retries: Option<&Object<'_>>,
        root_certificate: Option<String>,
    ) -> PyResult<Self> {
        let headers =
            headers.map(|headers| headers.items()?.extract::<Vec<(String, String)>>()).transpose()?;
        let extra_body = extra_body.map(|body| read(body, ErrorKind::Config, "extra_body")).transpose()?;
        let options = ProviderOptions {
            model,
            api_key,
            base_url,
            headers: BTreeMap::from_iter(headers.unwrap_or_default()),
            format: format.map(|format| read(format, ErrorKind::Config, "format")).transpose()?,
            max_output_tokens: count(max_output_tokens, "max_output_tokens")?,
            extra_body: extra_body.unwrap_or_default(),
            connect_timeout,
            idle_timeout,
            turn_timeout,
            max_retries: count(max_retries, "max_retries")?,
            root_certificate,
        };
        garzone::Provider::with_options(&options).map(Self).or_raise(py)
    }

    /// The model, as `provider/model`.
    #[getter]
    fn model(&self) -> &str {
        self.0.model()
    }

    /// `agent-grade`, `basic` or `weak` if `garzone eval` has measured it, else `unmeasured`.
    #[getter]
    fn quality(&self) -> &'static str {
        self.0.quality().as_str()
    }

    /// Blocks for one turn of the model. It runs no tool.
    #[pyo3(signature = (messages, tools=None, *, on_text=None, cancel=None))]
    fn turn<'py>(
        &self,
        messages: &Object<'py>,
        tools: Option<&Object<'py>>,
        on_text: Option<Py<PyAny>>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Object<'py>> {
        one_turn(&self.0, messages, tools, on_text, cancel)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Provider({})", short_repr(py, self.model())?))
    }
}
