//! The other crates' errors as Python exceptions.

use dt_io::ErrorKind;
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};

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
                PyValueError::new_err(format!("{} {problem}", parameter(name)))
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

/// What the estimators call a learner's setting.
fn parameter(setting: &str) -> &str {
    match setting {
        "alpha" => "ccp_alpha",
        "increasing" | "decreasing" => "monotonic_cst",
        "l2" => "l2_regularization",
        "max_leaves" => "max_leaf_nodes",
        "rounds" => "max_iter",
        "sample_fraction" => "subsample",
        "sample_rows" => "max_samples",
        "trees" => "n_estimators",
        same => same,
    }
}
