//! The library's errors as Python's exceptions.

use std::io;

use lifescope::{Error, ErrorKind};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(lifescope, LimitError, PyValueError, "The input passes one of Lifescope's documented limits.");
create_exception!(
    lifescope,
    UnsupportedError,
    PyValueError,
    "The input is well formed, but the chosen engine, format or search cannot handle it."
);

pub(crate) fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match (error.kind(), error.io_kind()) {
        (ErrorKind::Invalid, _) => PyValueError::new_err(message),
        (ErrorKind::Unsupported, _) => UnsupportedError::new_err(message),
        (ErrorKind::Limit, _) => LimitError::new_err(message),
        (ErrorKind::OutOfMemory, _) => PyMemoryError::new_err(message),
        // This picks `FileNotFoundError`, `PermissionError` and their kin.
        (ErrorKind::Io, Some(kind)) => io::Error::new(kind, message).into(),
        (ErrorKind::Io, None) => PyOSError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}
