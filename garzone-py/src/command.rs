//! The `garzone` command.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs a command line as the whole of this process, and gives its exit status.
#[pyfunction]
pub fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| garzone::cli::main(args))
}
