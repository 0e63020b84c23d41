//! A port and a provider, kept together.

use std::sync::{Arc, Mutex};

use garzone::provider::DefaultProvider;
use garzone::{ConfigChange, ErrorKind, Image, Outcome, Request, RunOptions};
use pyo3::prelude::*;
use pyo3::types::PyList;
use pyo3::{PyTraverseError, PyVisit};

use crate::calls::{Calls, call};
use crate::convert::{Ids, Object, count, grant, images_from, wrong_type};
use crate::driver::{LentDriver, provider_from};
use crate::error::{OrRaise, after_commit};
use crate::event::Event;
use crate::host::{Host, Port};
use crate::invoke::{Invoke, helper};
use crate::provider::Provider;
use crate::response::Response;
use crate::state::{Cancel, Conversation, Recording};
use crate::sync::{Busy, lock};

/// An agent for a `Document`, or for any object with a port's methods.
///
/// Unless it is given a provider, it uses the model that `GARZONE_MODEL` names when it first runs.
#[pyfunction]
#[pyo3(signature = (port, provider=None))]
pub fn configure_garzone(port: &Object<'_>, provider: Option<&Object<'_>>) -> PyResult<Agent> {
    Agent::new(port, provider)
}

/// Calls `listener` with `"port"` or `"provider"` when that is replaced. Returns a function that stops it.
#[pyfunction]
pub fn subscribe_garzone_config<'py>(agent: &Agent, listener: &Object<'py>) -> PyResult<Object<'py>> {
    if !listener.is_callable() {
        return Err(wrong_type(listener, "a listener is a function"));
    }
    helper!(listener.py(), "_listeners", "subscribe")?.invoke((&agent.listeners, listener))
}

/// Edits one host's document on request, one response at a time.
#[pyclass(frozen, weakref, module = "garzone")]
pub struct Agent {
    held: Mutex<Held>,
    listeners: Py<PyList>,
    /// Locked only by the response that has claimed `busy`.
    default_provider: Mutex<DefaultProvider>,
    busy: Busy,
}

struct Held {
    host: Py<Host>,
    provider: Option<Py<PyAny>>,
    last_response: Option<Py<Response>>,
}

/// The arguments of `run`.
struct Run<'a> {
    text: &'a str,
    images: Vec<Image>,
    options: RunOptions,
    listener: Option<&'a Py<PyAny>>,
    conversation: Option<&'a Conversation>,
    cancel: Option<&'a Cancel>,
}

impl Agent {
    fn host(&self, py: Python<'_>) -> Py<Host> {
        lock(&self.held).host.clone_ref(py)
    }

    /// The old value is dropped once the lock is free, since that may run Python code.
    fn replace<T>(&self, slot: impl FnOnce(&mut Held) -> &mut T, value: T) -> T {
        std::mem::replace(slot(&mut lock(&self.held)), value)
    }

    fn notify(&self, py: Python<'_>, change: ConfigChange) -> PyResult<()> {
        helper!(py, "_listeners", "notify")?.invoke((&self.listeners, change.as_str())).map(drop)
    }

    /// Runs the response, and tells the listener everything but `done`.
    fn respond<'a>(&self, py: Python<'_>, run: Run<'a>) -> PyResult<(Py<Response>, Option<Recording<'a>>)> {
        let _claim = self.busy.claim("agent").or_raise(py)?;
        let _history_claim =
            run.conversation.map(|it| it.busy.claim("conversation")).transpose().or_raise(py)?;
        self.replace(|held| &mut held.last_response, None);
        let (host, calls) = (Arc::new(self.host(py)), Calls::default());
        let mut port = Port::new(py, &host, &calls)?;
        let provider = self.provider(py).map(|provider| provider.into_bound(py));
        let mut default_provider = lock(&self.default_provider);
        let mut source = match &provider {
            Some(provider) => LentDriver::new(provider, &calls)?,
            None => LentDriver::Native(Box::new(&mut *default_provider)),
        };
        let mut history = run.conversation.map(|conversation| Arc::unwrap_or_clone(conversation.history()));
        let cancel = calls.cancel(run.cancel);
        let tell = |event: &garzone::Event<'_>| match run.listener {
            Some(listener) => calls.attach(ErrorKind::Port, |py| {
                call(listener.bind(py), (Event::new(py, event, host.get().id_form()),)).map(drop)
            }),
            None => Ok(()),
        };

        let ended = py.detach(|| {
            let mut request = Request::new(run.text).images(run.images).options(run.options).cancel(&cancel);
            if let Some(history) = &mut history {
                request = request.conversation(history);
            }
            let request = request.try_on_event(|event| match event {
                garzone::Event::Done(_) => Ok(()),
                event => tell(event),
            });
            garzone::respond(&mut port, source.driver(), request)
        });

        if let Some(raised) = ended.as_ref().err().and_then(|error| source.raised_as(error)) {
            return Err(calls.take_interrupt(py).unwrap_or(raised));
        }
        let response = Py::new(py, Response::new(calls.finish(py, ended)?, host.clone_ref(py)))?;
        let recording =
            run.conversation.zip(history).map(|(conversation, history)| conversation.record(history));
        self.replace(|held| &mut held.last_response, Some(response.clone_ref(py)));
        Ok((response, recording))
    }
}

#[pymethods]
impl Agent {
    #[new]
    #[pyo3(signature = (port, provider=None))]
    fn new(port: &Object<'_>, provider: Option<&Object<'_>>) -> PyResult<Self> {
        let provider = provider.map(provider_from).transpose()?.map(Bound::unbind);
        Ok(Self {
            held: Mutex::new(Held { host: Host::new(port)?, provider, last_response: None }),
            listeners: PyList::empty(port.py()).unbind(),
            default_provider: Mutex::default(),
            busy: Busy::default(),
        })
    }

    /// Blocks until the response has ended, with the GIL released.
    #[pyo3(signature = (
        request, *, images=None, on_event=None, commit=true, within=None, conversation=None, cancel=None,
        max_turns=None, label=None, read_budget=None, history_budget=None, examples=None, checks=true,
        edit_tokens=None, instructions=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn run(
        &self,
        py: Python<'_>,
        request: &str,
        images: Option<&Object<'_>>,
        on_event: Option<&Object<'_>>,
        commit: bool,
        within: Option<Ids>,
        conversation: Option<&Conversation>,
        cancel: Option<&Cancel>,
        max_turns: Option<&Object<'_>>,
        label: Option<String>,
        read_budget: Option<&Object<'_>>,
        history_budget: Option<&Object<'_>>,
        examples: Option<bool>,
        checks: bool,
        edit_tokens: Option<&Object<'_>>,
        instructions: Option<String>,
    ) -> PyResult<Py<Response>> {
        if let Some(listener) = on_event.filter(|listener| !listener.is_callable()) {
            return Err(wrong_type(listener, "on_event is a function"));
        }
        let usual = RunOptions::default();
        let options = RunOptions {
            commit,
            within: within.map(|ids| ids.0),
            max_turns: count(max_turns, "max_turns")?.unwrap_or(usual.max_turns),
            read_budget: count(read_budget, "read_budget")?.unwrap_or(usual.read_budget),
            history_budget: count(history_budget, "history_budget")?.unwrap_or(usual.history_budget),
            label,
            examples,
            checks,
            edit_tokens: grant(edit_tokens)?,
            instructions,
        };
        let images = images.map(images_from).transpose()?.unwrap_or_default();
        let listener = on_event.map(Bound::as_unbound);
        let (response, recording) =
            self.respond(py, Run { text: request, images, options, listener, conversation, cancel })?;
        // The agent is free by now, so this listener may apply the response or run the next.
        let heard =
            on_event.map(|listener| call(listener, (Event::done(response.clone_ref(py)),))).transpose();
        let Err(raised) = heard.and_then(|_| py.check_signals()) else { return Ok(response) };
        if response.get().current().outcome == Outcome::Committed {
            return Err(after_commit(py, raised));
        }
        // As in `garzone::respond`: with nothing committed, this is a failure like any other, and leaves no trace.
        if let Some(recording) = recording {
            recording.take_back();
        }
        lock(&self.held).last_response.take_if(|last| last.is(&response));
        Err(raised)
    }

    /// Commits a pending response, unless something that it relies on has changed.
    fn apply(&self, py: Python<'_>, response: &Response) -> PyResult<()> {
        let _claim = self.busy.claim("agent").or_raise(py)?;
        response.apply_to(py, self.host(py))
    }

    /// Replaces the port from the next response on, and tells the listeners.
    fn set_port(&self, py: Python<'_>, port: &Object<'_>) -> PyResult<()> {
        self.replace(|held| &mut held.host, Host::new(port)?);
        self.notify(py, ConfigChange::Port)
    }

    /// Replaces the provider from the next response on, and tells the listeners.
    fn set_provider(&self, py: Python<'_>, provider: &Object<'_>) -> PyResult<()> {
        self.replace(|held| &mut held.provider, Some(provider_from(provider)?.unbind()));
        self.notify(py, ConfigChange::Provider)
    }

    /// The port.
    #[getter]
    fn port(&self, py: Python<'_>) -> Py<PyAny> {
        self.host(py).get().object.clone_ref(py)
    }

    /// The provider, or `None` if it is left to `GARZONE_MODEL`.
    #[getter]
    fn provider(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        lock(&self.held).provider.as_ref().map(|provider| provider.clone_ref(py))
    }

    /// What the latest run came to, even if an exception followed its commit; `None` after any other failure.
    #[getter]
    fn last_response(&self, py: Python<'_>) -> Option<Py<Response>> {
        lock(&self.held).last_response.as_ref().map(|response| response.clone_ref(py))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        // A user's own repr might show a key.
        let class = |object: Py<PyAny>| object.bind(py).get_type().name();
        let provider = match self.provider(py) {
            Some(provider) if provider.bind(py).is_instance_of::<Provider>() => {
                provider.bind(py).repr()?.to_string()
            }
            Some(provider) => class(provider)?.to_string(),
            None => "None".into(),
        };
        Ok(format!("<Agent port={} provider={provider}>", class(self.port(py))?))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.listeners)?;
        // What is not visited only counts as alive.
        let Ok(held) = self.held.try_lock() else { return Ok(()) };
        visit.call(&held.host)?;
        visit.call(&held.provider)?;
        visit.call(&held.last_response)
    }

    /// A provider may be a method of this very agent, a cycle with no dict in it.
    fn __clear__(&self) {
        self.replace(|held| &mut held.provider, None);
    }
}
