//! Checking a host's port against the contract.

use std::sync::Arc;

use pyo3::prelude::*;

use crate::calls::Calls;
use crate::convert::{Object, record};
use crate::host::{Host, Port};

/// Reads the page, tries each kind of edit, and reports what the port got wrong. Give it a test document.
#[pyfunction]
pub fn check_port<'py>(port: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, calls) = (port.py(), Calls::default());
    let mut port = Port::new(py, &Arc::new(Host::new(port)?), &calls)?;
    let checked = py.detach(|| garzone::conformance::check_port(&mut port));
    // The report tells of the port's exceptions, and some commits are meant to raise one.
    if checked.is_ok()
        && let Some(interrupt) = calls.take_interrupt(py)
    {
        return Err(interrupt);
    }
    let report = calls.finish(py, checked)?;
    let fields = record(py, "PortReport", &report)?;
    fields.set_item("summary", report.to_string())?;
    Ok(fields)
}
