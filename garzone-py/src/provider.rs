//! The library's own drivers: a model behind an HTTP API, and a script.

use std::collections::BTreeMap;

use garzone::{Driver, ErrorKind, Message, ProviderOptions, ToolSpec, TurnRequest};
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::calls::{Calls, call};
use crate::convert::{Object, argument, count, read, record, short_repr};
use crate::error::OrRaise;
use crate::invoke::{Invoke, helper};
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
        root_certificate=None, proxy=None, images=None, effort=None,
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
        proxy: Option<String>,
        images: Option<bool>,
        effort: Option<&Object<'_>>,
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
            proxy,
            images,
            effort: effort.map(|effort| read(effort, ErrorKind::Config, "effort")).transpose()?,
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

    /// Whether messages may have images.
    #[getter]
    fn takes_images(&self) -> bool {
        self.0.endpoint().takes_images()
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

/// A driver that plays a list of turns in order, for testing a host without a model.
#[pyclass(frozen, module = "garzone")]
pub struct ScriptedDriver(pub garzone::ScriptedDriver);

#[pymethods]
impl ScriptedDriver {
    #[new]
    fn new(turns: &Object<'_>) -> PyResult<Self> {
        let py = turns.py();
        let turns = helper!(py, "_convert", "script_in")?.invoke((turns,))?;
        Ok(Self(garzone::ScriptedDriver::new(argument::<Vec<_>>(&turns, "the script")?)))
    }

    /// From a JSON array of turns.
    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        garzone::ScriptedDriver::from_json(text).map(Self).or_raise(py)
    }

    /// The messages of each request so far.
    #[getter]
    fn requests<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "Message", &self.0.requests())
    }

    /// Plays the next turn.
    #[pyo3(signature = (messages, tools=None, *, on_text=None, cancel=None))]
    fn turn<'py>(
        &self,
        messages: &Object<'py>,
        tools: Option<&Object<'py>>,
        on_text: Option<Py<PyAny>>,
        cancel: Option<&Cancel>,
    ) -> PyResult<Object<'py>> {
        one_turn(self.0.clone(), messages, tools, on_text, cancel)
    }

    fn __repr__(&self) -> String {
        format!("<ScriptedDriver requests={}>", self.0.requests().len())
    }
}

/// One turn of a native driver, asked for from Python.
fn one_turn<'py>(
    mut driver: impl Driver + Send,
    messages: &Object<'py>,
    tools: Option<&Object<'py>>,
    on_text: Option<Py<PyAny>>,
    cancel: Option<&Cancel>,
) -> PyResult<Object<'py>> {
    let py = messages.py();
    let messages: Vec<Message> =
        argument(&helper!(py, "_convert", "messages_in")?.invoke((messages,))?, "messages")?;
    let tools: Vec<ToolSpec> = argument(&helper!(py, "_convert", "tools_in")?.invoke((tools,))?, "tools")?;
    let calls = Calls::default();
    let cancel = calls.cancel(cancel);
    let mut hear = |text: &str| match &on_text {
        Some(listener) => calls.attach(ErrorKind::Port, |py| call(listener.bind(py), (text,)).map(drop)),
        None => Ok(()),
    };
    let turn = py.detach(|| {
        driver.turn(TurnRequest { messages: &messages, tools: &tools, cancel: &cancel }, &mut hear)
    });
    record(py, "Turn", &calls.finish(py, turn)?)
}
