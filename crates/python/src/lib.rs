//! The extension module `evenhand._native`. It converts arguments and results, and holds no
//! algorithm. The classes that users see are in `python/evenhand`, and `_native.pyi` has the types.

mod array;
mod error;
mod foreign;
mod goal;
mod input;
mod model;
mod runner;
mod study;
mod table;

use pipeline::{Method, NamedLearner};
use pyo3::prelude::*;

/// Runs the `evenhand` command, and returns its exit status.
#[pyfunction]
fn command(py: Python, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| evenhand::main(arguments))
}

/// The keys of each method and each model, with their defaults.
#[pyfunction]
fn keys() -> Vec<(&'static str, Vec<(&'static str, &'static str)>)> {
    let entries = Method::help().into_iter().chain(NamedLearner::help());
    entries.map(|help| (help.name, help.keys)).collect()
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        command, error::Error, keys, model::Model, runner::Runner, study::Study, table::Table,
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
