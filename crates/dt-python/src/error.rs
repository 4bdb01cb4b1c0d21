//! The other crates' errors as Python exceptions.

use dt_io::ErrorKind;
use dt_tree::internal::in_own_names;
use pyo3::PyErrArguments;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// An exception, in a type that `?` can convert to.
#[derive(Debug)]
pub(crate) struct Error(PyErr);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<dt_core::Error> for Error {
    fn from(error: dt_core::Error) -> Self {
        Self(match error {
            dt_core::Error::Setting { name, problem } => {
                PyValueError::new_err(Fault(name, problem))
            }
            dt_core::Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
            _ => PyValueError::new_err(error.to_string()),
        })
    }
}

impl From<dt_export::Error> for Error {
    fn from(error: dt_export::Error) -> Self {
        Self(PyValueError::new_err(error.to_string()))
    }
}

impl From<dt_io::Error> for Error {
    fn from(error: dt_io::Error) -> Self {
        Self(match error.kind() {
            ErrorKind::Io(cause) => match (cause.raw_os_error(), error.path()) {
                // Python picks the subclass, such as `FileNotFoundError`, by the number.
                (Some(number), Some(path)) if cfg!(unix) => PyOSError::new_err((
                    number,
                    cause.kind().to_string(),
                    path.as_os_str().to_owned(),
                )),
                _ => std::io::Error::new(cause.kind(), error.to_string()).into(),
            },
            ErrorKind::Invalid(dt_core::Error::OutOfMemory { .. }) => {
                PyMemoryError::new_err(error.to_string())
            }
            _ => PyValueError::new_err(error.to_string()),
        })
    }
}

/// What is wrong with a setting. It is worded once Python is at hand, which has the parameters' names.
struct Fault(&'static str, String);

impl PyErrArguments for Fault {
    fn arguments(self, py: Python<'_>) -> Py<PyAny> {
        let parameter = |name: &str| {
            let found = py
                .import("dt_trees._parameters")
                .and_then(|it| it.call_method1("parameter", (name,)));
            found.map_or(name.into(), |it| it.to_string())
        };
        PyString::new(py, &in_own_names(self.0, &self.1, parameter)).into_any().unbind()
    }
}
