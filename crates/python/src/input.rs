//! The rows that Python hands over, and the options for reading them.

use arrow_array::RecordBatch;
use arrow_pyarrow::FromPyArrow;
use nominal_core::text::quoted;
use nominal_core::{Case, Column, Decimal, Error, Feature, Features, Kind, Model, Notice};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use table_io::{ReadOptions, Unlabelled};

use crate::array::Array;
use crate::error::Result;
use crate::runner::Runner;

/// An array of numbers, whose columns are all features, or a frame, which is read as a file is.
#[derive(FromPyObject)]
pub(crate) enum Input {
    Array(Array),
    Arrow(#[pyo3(from_py_with = batches)] Vec<RecordBatch>),
}

fn batches(table: &Bound<PyAny>) -> PyResult<Vec<RecordBatch>> {
    Ok(arrow_pyarrow::Table::from_pyarrow_bound(table)?.into_inner().0)
}

/// The features of an array, under scikit-learn's names for them.
pub(crate) fn numbered(count: usize) -> Vec<Feature> {
    (0..count).map(|at| Feature { name: format!("x{at}"), kind: Kind::Numeric }).collect()
}

impl Input {
    /// Calls `job` with these rows in the order and codes of `model`. An array's columns are taken
    /// by position.
    pub(crate) fn for_model<T: Send>(
        &self,
        py: Python,
        runner: &Runner,
        model: &dyn Model,
        job: impl FnOnce(&[Column], &[Notice]) -> Result<T> + Send,
    ) -> Result<T> {
        match self {
            Input::Array(array) => {
                let (columns, schema) = (array.columns(py, runner)?, model.schema());
                runner.run(py, || {
                    job(&Features::new(schema.features.clone(), columns)?.columns_as(schema)?, &[])
                })
            }
            Input::Arrow(batches) => runner.run(py, || {
                let rows = Unlabelled::from_arrow(batches, model, &ReadOptions::default())?;
                job(rows.columns(), rows.notices())
            }),
        }
    }
}

pub(crate) fn read_options(given: &Bound<PyDict>) -> Result<ReadOptions> {
    let mut options = ReadOptions::default();
    for (name, value) in given {
        let list = || value.extract().or_else(|_| Ok::<_, PyErr>(vec![value.extract()?]));
        let word = || value.extract::<String>();
        match &*name.extract::<String>()? {
            "nominal" => options.nominal = list()?,
            "numeric" => options.numeric = list()?,
            "ignore" => options.ignore = list()?,
            "missing" => options.missing = list()?,
            "group" => options.group = Some(word()?),
            "time" => options.time = Some(word()?),
            "case" => options.case = Some(Error::choose("case", &word()?, Case::NAMES)?),
            "decimal" => {
                options.decimal = Some(Error::choose("decimal mark", &word()?, Decimal::NAMES)?)
            }
            other => {
                let expected = "missing, numeric, ignore, case or decimal";
                Error::check("a key of reading", quoted(other), false, expected)?;
            }
        }
    }
    Ok(options)
}
