//! What Garzone's own server keeps for one user.

use pyo3::prelude::*;

use crate::calls::Calls;
use crate::convert::{Object, record, unsigned};
use crate::error::OrRaise;
use crate::provider::Provider;
use crate::state::Conversation;

/// One user's conversations, provider keys and usage on a `garzone serve`. Any thread may use it.
#[pyclass(frozen, module = "garzone")]
pub struct Account(garzone::Account);

impl Account {
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        ask: impl FnOnce(garzone::Account) -> garzone::Result<T> + Send,
    ) -> PyResult<T> {
        let calls = Calls::default();
        let account = self.0.with_cancel(&calls.cancel(None));
        calls.finish(py, py.detach(|| ask(account)))
    }
}

fn revision_in(value: &Object<'_>) -> PyResult<u64> {
    unsigned(value, "revision")
}

#[pymethods]
impl Account {
    #[new]
    fn new(py: Python<'_>, base_url: &str, token: &str) -> PyResult<Self> {
        garzone::Account::new(base_url, token).map(Self).or_raise(py)
    }

    /// The user of a `proxy` provider, with its address, token and options.
    #[staticmethod]
    fn of(py: Python<'_>, provider: &Provider) -> PyResult<Self> {
        garzone::Account::of(&provider.0).map(Self).or_raise(py)
    }

    /// The project's conversations, the last saved first.
    fn list<'py>(&self, py: Python<'py>, project: &str) -> PyResult<Object<'py>> {
        record(py, "ConversationInfo", &self.ask(py, |account| account.list(project))?)
    }

    /// One conversation with its revision, or `None`.
    fn load<'py>(&self, py: Python<'py>, project: &str, id: &str) -> PyResult<Object<'py>> {
        record(py, "SavedConversation", &self.ask(py, |account| account.load(project, id))?)
    }

    /// Saves over `revision`, which is 0 for a new conversation. Any other on the server is a conflict.
    #[pyo3(signature = (project, id, conversation, revision=0, title=None))]
    fn save<'py>(
        &self,
        py: Python<'py>,
        project: &str,
        id: &str,
        conversation: &Conversation,
        #[pyo3(from_py_with = revision_in)] revision: u64,
        title: Option<&str>,
    ) -> PyResult<Object<'py>> {
        let saved =
            self.ask(py, |account| account.save(project, id, &conversation.history(), revision, title))?;
        record(py, "ConversationInfo", &saved)
    }

    /// Deletes a conversation, and says whether there was one.
    fn delete(&self, py: Python<'_>, project: &str, id: &str) -> PyResult<bool> {
        self.ask(py, |account| account.delete(project, id))
    }

    /// The providers for which the user has set a key.
    fn keys<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "KeyInfo", &self.ask(py, |account| account.keys())?)
    }

    /// Stores the user's own key for a provider.
    fn set_key<'py>(&self, py: Python<'py>, provider: &str, key: &str) -> PyResult<Object<'py>> {
        record(py, "KeyInfo", &self.ask(py, |account| account.set_key(provider, key))?)
    }

    /// Deletes the user's key for a provider, and says whether there was one.
    fn delete_key(&self, py: Python<'_>, provider: &str) -> PyResult<bool> {
        self.ask(py, |account| account.delete_key(provider))
    }

    /// Today's use of the operator's pool, its limits, and when they reset.
    fn usage<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "DailyUsage", &self.ask(py, |account| account.usage())?)
    }

    fn __repr__(&self) -> &'static str {
        "<Account>"
    }
}
