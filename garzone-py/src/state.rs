//! What a caller keeps across or beside a response: a conversation, and a way to cancel.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;

use crate::convert::{Object, argument, plain, record};
use crate::error::OrRaise;
use crate::sync::{Busy, lock};

/// A token that stops the work it was given to. Any thread may use it, and it is never reset.
#[pyclass(frozen, module = "garzone")]
pub struct Cancel(pub garzone::Cancel);

#[pymethods]
impl Cancel {
    #[new]
    fn new() -> Self {
        Self(garzone::Cancel::new())
    }

    /// Asks the work to stop.
    fn cancel(&self) {
        self.0.cancel();
    }

    /// Whether `cancel` was called.
    #[getter]
    fn cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    fn __repr__(&self) -> &'static str {
        if self.cancelled() { "<Cancel cancelled>" } else { "<Cancel>" }
    }
}

/// Earlier requests and replies. It holds no system message and no key.
#[pyclass(frozen, module = "garzone")]
#[derive(Default)]
pub struct Conversation {
    history: Mutex<History>,
    pub busy: Busy,
}

type History = Arc<garzone::Conversation>;

/// What one response did to a conversation.
pub struct Recording<'a> {
    conversation: &'a Conversation,
    before: History,
    after: History,
}

impl Recording<'_> {
    /// Takes the response out again, unless the conversation has moved on from it.
    pub fn take_back(self) {
        let mut history = lock(&self.conversation.history);
        if Arc::ptr_eq(&history, &self.after) {
            *history = self.before;
        }
    }
}

impl Conversation {
    fn of(history: garzone::Conversation) -> Self {
        Self { history: Mutex::new(Arc::new(history)), busy: Busy::default() }
    }

    pub fn history(&self) -> History {
        Arc::clone(&lock(&self.history))
    }

    pub fn record(&self, history: garzone::Conversation) -> Recording<'_> {
        let after = Arc::new(history);
        let before = std::mem::replace(&mut *lock(&self.history), Arc::clone(&after));
        Recording { conversation: self, before, after }
    }
}

#[pymethods]
impl Conversation {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Reads what `to_json` wrote.
    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        garzone::Conversation::from_json(text).map(Self::of).or_raise(py)
    }

    /// Reads what `to_dict` gave.
    #[staticmethod]
    fn from_dict(data: &Object<'_>) -> PyResult<Self> {
        argument(data, "the conversation").map(Self::of)
    }

    /// Versioned JSON text, for storing.
    fn to_json(&self) -> String {
        self.history().to_json()
    }

    /// The same as dicts and lists.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &*self.history())
    }

    /// The messages, oldest first.
    #[getter]
    fn messages<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "Message", self.history().messages())
    }

    /// Has the next request tell the model that its last edits are gone.
    fn mark_undone(&self, py: Python<'_>) -> PyResult<()> {
        let _claim = self.busy.claim("conversation").or_raise(py)?;
        Arc::make_mut(&mut lock(&self.history)).mark_undone();
        Ok(())
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.history() == other.history()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.to_json(),)))
    }

    fn __repr__(&self) -> String {
        format!("<Conversation messages={}>", self.history().messages().len())
    }
}
