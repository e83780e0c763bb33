//! A labelled table, with what it was read from, so that new rows can be given in the same form.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_pyarrow::ToPyArrow;
use nominal_core::{Changes, Code, Column, Error, Reading, Sampler, Schema, Seed, limits};
use numpy::{PyArray1, PyReadonlyArray1};
use pipeline::Method;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use table_io::{Dataset, Role};

use crate::array::Array;
use crate::error::{Notices, Result, notices};
use crate::input::{Input, numbered, read_options};
use crate::runner::Runner;

/// The rows of one call from Python.
#[pyclass(frozen, module = "evenhand._native")]
pub(crate) struct Table {
    pub(crate) runner: Py<Runner>,
    rows: Rows,
}

enum Rows {
    Array(Array, Box<nominal_core::Table>),
    Frame(Box<Dataset>),
}

/// What Python knows of the rows beside their cells. It has coded the classes itself, since
/// scikit-learn's order and spelling of them must hold.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct About<'py> {
    target: String,
    classes: Vec<String>,
    labels: PyReadonlyArray1<'py, u32>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    groups: Option<PyReadonlyArray1<'py, u32>>,
    times: Option<PyReadonlyArray1<'py, f64>>,
    copies: String,
}

type Rowwise<'py> = Bound<'py, PyArray1<u32>>;

#[pymethods]
impl Table {
    /// A frame has its classes in its last column.
    #[new]
    fn new(
        py: Python,
        runner: Py<Runner>,
        input: Input,
        about: About,
        options: &Bound<PyDict>,
    ) -> Result<Table> {
        let About { target, classes, labels, weights, groups, times, copies } = about;
        Error::check_limit(classes.len(), limits::CLASSES, "classes")?;
        let (options, copies) = (read_options(options)?, copies.parse()?);
        let [weights, times] =
            [weights, times].map(|cells| cells.map(|cells| cells.as_array().to_vec()));
        let (groups, work) = (groups.map(|groups| groups.as_array().to_vec()), runner.get());
        let finish = |mut table: nominal_core::Table| {
            if let Some(groups) = groups {
                table = table.with_groups(groups)?;
            }
            if let Some(times) = times {
                table = table.with_times(times)?;
            }
            if let Some(weights) = weights {
                table = weighted(table, &weights)?;
            }
            Ok(table.with_copies(copies).with_progress(&work.progress))
        };
        let rows = match input {
            Input::Array(array) => {
                let columns = array.columns(py, work)?;
                let schema =
                    Arc::new(Schema { features: numbered(columns.len()), target, classes });
                let labels = labels.as_array().iter().map(|&label| label as Code).collect();
                let build = || Ok(finish(nominal_core::Table::new(schema, columns, labels)?)?);
                Rows::Array(array, Box::new(work.run(py, build)?))
            }
            Input::Arrow(batches) => work.run(py, || {
                let options = table_io::ReadOptions { target: Some(target), ..options };
                let data = Dataset::from_arrow(&batches, &options)?;
                Ok(Rows::Frame(Box::new(
                    data.map_table(|table| finish(table.with_class_names(classes)?))?,
                )))
            })?,
        };
        Ok(Table { runner, rows })
    }

    /// What there is to say of how it was read.
    #[getter]
    fn notices(&self) -> Notices {
        notices(self.read_notices())
    }

    /// Where each feature is among the input's columns.
    #[getter]
    fn positions(&self) -> Vec<usize> {
        let Rows::Frame(data) = &self.rows else {
            return (0..self.table().columns().len()).collect();
        };
        let roles = data.columns().iter().map(|column| column.role).enumerate();
        roles.filter(|(_, role)| matches!(role, Role::Feature(_))).map(|(at, _)| at).collect()
    }

    /// The rows that are kept, the sources of the new rows, and cells: of all those rows for an
    /// array, and of the new rows for a frame.
    fn resample<'py>(
        &self,
        py: Python<'py>,
        method: &str,
        seed: u64,
    ) -> Result<(Rowwise<'py>, Rowwise<'py>, Py<PyAny>, Notices)> {
        let (method, runner): (Method, _) = (method.parse()?, self.runner.get());
        let Changes { kept, made, sources, notices: said } =
            runner.run(py, || Ok(method.changes(self.table(), Seed(seed))?))?;
        let cells = match &self.rows {
            Rows::Array(array, _) => array.with_rows(py, runner, &kept, &made)?,
            Rows::Frame(_) => self.render(py, made)?,
        };
        Ok((PyArray1::from_vec(py, kept), PyArray1::from_vec(py, sources), cells, notices(&said)))
    }
}

impl Table {
    pub(crate) fn table(&self) -> &nominal_core::Table {
        match &self.rows {
            Rows::Array(_, table) => table,
            Rows::Frame(data) => data.table(),
        }
    }

    pub(crate) fn read_notices(&self) -> &[nominal_core::Notice] {
        if let Rows::Frame(data) = &self.rows { data.notices() } else { &[] }
    }

    pub(crate) fn reading(&self) -> Cow<'_, Reading> {
        match &self.rows {
            Rows::Array(..) => Cow::default(),
            Rows::Frame(data) => Cow::Borrowed(data.reading()),
        }
    }

    /// Rows with these features, as an array or a record batch with the input's columns.
    pub(crate) fn render(&self, py: Python, made: Vec<Column>) -> Result<Py<PyAny>> {
        let runner = self.runner.get();
        match &self.rows {
            Rows::Array(array, _) => array.with_rows(py, runner, &[], &made),
            Rows::Frame(data) => {
                let sources = vec![0; made[0].rows()];
                let changes = Changes { kept: Vec::new(), made, sources, notices: Vec::new() };
                let batch = runner.run(py, || Ok(data.resampled_to_arrow(&changes, false)?))?;
                Ok(batch.to_pyarrow(py)?.unbind())
            }
        }
    }
}

/// As in scikit-learn, a row of weight zero is as good as absent.
fn weighted(
    table: nominal_core::Table,
    weights: &[f64],
) -> nominal_core::Result<nominal_core::Table> {
    let rows = table.rows_where(|row| weights[row] > 0.0);
    let weights = nominal_core::gather(weights, &rows);
    if rows.len() < table.rows() { table.select(&rows) } else { table }.with_weights(weights)
}
