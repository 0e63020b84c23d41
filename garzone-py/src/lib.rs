//! The native half of the `garzone` Python package. It converts, and keeps Python's rules for threads,
//! signals and exceptions.
//!
//! Classes are frozen, so any thread may use them. No lock is held while Python code runs: what must not
//! overlap is marked [`Busy`](sync::Busy) instead, and a second use fails at once.

mod account;
mod agent;
mod calls;
mod catalog;
mod command;
mod conformance;
mod convert;
mod document;
mod driver;
mod error;
mod eval;
mod event;
mod guard;
mod host;
mod invoke;
mod lint;
mod provider;
mod response;
mod session;
mod state;
mod sync;

#[pyo3::pymodule]
mod _garzone {
    #[pymodule_export]
    use crate::{
        account::Account,
        agent::{Agent, configure_garzone, subscribe_garzone_config},
        catalog::Catalog,
        command::run_command,
        conformance::check_port,
        document::Document,
        eval::evaluate,
        event::Event,
        guard::{Verdict, check_prop, compose_token_context_message},
        lint::{LintReport, fix_css, lint_css, lint_files, lint_source},
        provider::{Provider, ScriptedDriver},
        response::Response,
        session::{Session, tool_specs},
        state::{Cancel, Conversation},
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
