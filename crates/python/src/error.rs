//! Errors and notices as plain tuples, which `_messages.py` puts into Python's words.

use nominal_core::{Notice, Remedy};
use pyo3::prelude::*;

pyo3::create_exception!(
    evenhand._native,
    Error,
    pyo3::exceptions::PyException,
    "Its arguments are the kind of fault, the message and the remedies."
);

type Remedies = Vec<(String, &'static str, Vec<String>)>;
pub(crate) type Notices = Vec<(&'static str, String, Remedies)>;
pub(crate) type Result<T> = std::result::Result<T, Fault>;

/// An error of the libraries or of Python, on its way to Python.
pub(crate) struct Fault(pub(crate) PyErr);

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> PyErr {
        fault.0
    }
}

impl From<PyErr> for Fault {
    fn from(error: PyErr) -> Fault {
        Fault(error)
    }
}

impl From<nominal_core::Error> for Fault {
    fn from(error: nominal_core::Error) -> Fault {
        let is_parameter = matches!(error.cause(), nominal_core::Error::Parameter { .. });
        let kind = if is_parameter { "parameter" } else { "data" };
        Fault(Error::new_err((kind, error.to_string(), remedies(error.remedies()))))
    }
}

impl From<table_io::Error> for Fault {
    fn from(error: table_io::Error) -> Fault {
        if let table_io::Cause::Io(cause) = error.cause() {
            return Fault(std::io::Error::new(cause.kind(), error.to_string()).into());
        }
        Fault(Error::new_err(("data", error.to_string(), remedies(error.remedies()))))
    }
}

fn remedies(remedies: &[Remedy]) -> Remedies {
    remedies.iter().cloned().map(|remedy| (remedy.purpose, remedy.setting, remedy.values)).collect()
}

pub(crate) fn notices<'a>(notices: impl IntoIterator<Item = &'a Notice>) -> Notices {
    let plain = |notice: &Notice| (notice.kind, notice.text.clone(), remedies(&notice.remedies));
    notices.into_iter().map(plain).collect()
}
