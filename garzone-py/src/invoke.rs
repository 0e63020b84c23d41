//! Running Python code from Rust, on a thread that the interpreter may end meanwhile.
//!
//! At exit, Python before 3.14 ends a daemon thread with `pthread_exit`, wherever it next wants the GIL.
//! Unwinding through Rust would then release objects without the GIL, and crash. So the thread is held at
//! the first Rust frame until the process is gone, as Python 3.14 holds it by itself.

use std::hint::black_box;
use std::{mem, ptr, thread};

use pyo3::BoundObject;
use pyo3::ffi::{PyObject, PyObject_Call};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// An attribute of one of the package's Python modules, which is imported on first use.
macro_rules! helper {
    ($py:expr, $module:literal, $name:literal) => {{
        static FOUND: pyo3::sync::PyOnceLock<pyo3::Py<pyo3::PyAny>> = pyo3::sync::PyOnceLock::new();
        FOUND.import($py, concat!("garzone.", $module), $name)
    }};
}
pub(crate) use helper;

type Call = unsafe extern "C" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> *mut PyObject;
type UnwindingCall =
    unsafe extern "C-unwind" fn(*mut PyObject, *mut PyObject, *mut PyObject) -> *mut PyObject;

struct HoldThread;

impl Drop for HoldThread {
    fn drop(&mut self) {
        loop {
            thread::park();
        }
    }
}

pub trait Invoke<'py> {
    /// In place of `call1`.
    fn invoke(&self, arguments: impl IntoPyObject<'py, Target = PyTuple>) -> PyResult<Bound<'py, PyAny>>;
}

impl<'py> Invoke<'py> for Bound<'py, PyAny> {
    fn invoke(&self, arguments: impl IntoPyObject<'py, Target = PyTuple>) -> PyResult<Self> {
        let arguments = arguments.into_pyobject(self.py()).map_err(Into::into)?;
        // SAFETY: the two ABIs differ only in whether the callee may unwind, and this one may. `black_box`
        // keeps the compiler from seeing the declaration that says otherwise.
        let call = unsafe { mem::transmute::<Call, UnwindingCall>(black_box(PyObject_Call)) };
        let hold = HoldThread;
        // SAFETY: the thread is attached, both objects are alive, and the second is a tuple.
        let returned = unsafe { call(self.as_ptr(), arguments.as_ptr(), ptr::null_mut()) };
        mem::forget(hold);
        // SAFETY: `PyObject_Call` gives a new reference, or null with an exception set.
        unsafe { Bound::from_owned_ptr_or_err(self.py(), returned) }
    }
}
