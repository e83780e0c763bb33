//! Python's samplers and classifiers as the library's, so that they share folds with its own.
//! `_foreign.py` has the other half of each.

use std::sync::Arc;

use nominal_core::{
    Code, Column, Error, Fitted, Learner, Model, Resampled, Sampler, Schema, Scores, Seed,
};
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pipeline::{Method, NamedLearner};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::error::{Fault, Result};
use crate::input::Input;
use crate::table::Table;

/// A method or a model for a comparison.
#[derive(FromPyObject)]
pub(crate) enum Candidate {
    /// A list of the library's names.
    Names(String),
    /// A name for one of the package's own objects, and its spelling in the library.
    Spelled(String, String),
    /// A name, and an object of `_foreign.py`.
    Object(String, Py<PyAny>),
}

impl Candidate {
    pub(crate) fn methods(self, py: Python, source: &Py<Table>) -> Result<Vec<Method>> {
        Ok(match self {
            Candidate::Names(names) => Method::list(&names)?,
            Candidate::Spelled(name, method) => vec![method.parse::<Method>()?.named(&name)],
            Candidate::Object(name, object) => {
                vec![Method::from_sampler(&name, Foreign { object, source: source.clone_ref(py) })]
            }
        })
    }

    pub(crate) fn learners(self, py: Python, source: &Py<Table>) -> Result<Vec<NamedLearner>> {
        Ok(match self {
            Candidate::Names(names) => NamedLearner::list(&names)?,
            Candidate::Spelled(name, model) => vec![model.parse::<NamedLearner>()?.named(&name)],
            Candidate::Object(name, object) => vec![NamedLearner::from_learner(
                &name,
                Foreign { object, source: source.clone_ref(py) },
            )],
        })
    }
}

struct Foreign {
    object: Py<PyAny>,
    /// The whole table, which knows the form that the user's rows had.
    source: Py<Table>,
}

impl Foreign {
    /// An exception fails this one pipeline, as an error of the library's own would. One that asks
    /// Python to exit stops them all.
    fn call<T>(
        &self,
        job: impl FnOnce(Python, &Bound<PyAny>) -> Result<T>,
    ) -> nominal_core::Result<T> {
        let runner = self.source.get().runner.get();
        runner.progress.check()?;
        Python::attach(|py| {
            job(py, self.object.bind(py)).map_err(|Fault(error)| {
                if error.is_instance_of::<PyException>(py) {
                    return Error::Unsupported(error.to_string());
                }
                runner.stop(error);
                Error::Cancelled
            })
        })
    }

    fn render(&self, py: Python, columns: &[Column]) -> Result<Py<PyAny>> {
        self.source.get().render(py, columns.to_vec())
    }
}

impl Sampler for Foreign {
    fn resample(&self, table: &nominal_core::Table, seed: Seed) -> nominal_core::Result<Resampled> {
        let own: Option<String> = self.call(|_, object| {
            Ok(object.call_method1("method", (table.class_sizes(),))?.extract()?)
        })?;
        if let Some(method) = own {
            return method.parse::<Method>()?.resample(table, seed);
        }
        let (columns, labels) = self.call(|py, object| {
            let arguments = (
                self.render(py, table.columns())?,
                PyArray1::from_slice(py, table.labels()),
                seed.0,
            );
            let (rows, labels): (Input, PyReadonlyArray1<Code>) =
                object.call_method1("resample", arguments)?.extract()?;
            let source = self.source.get();
            let columns = rows.for_model(
                py,
                source.runner.get(),
                &Shape(table.schema(), &source.reading()),
                |columns, _| Ok(columns.to_vec()),
            )?;
            Ok((columns, labels.as_array().to_vec()))
        })?;
        // Nothing says which rows are real, so all count as new. They are only ever trained on.
        let examples: Vec<_> =
            table.rows_by_class().iter().map(|rows| rows.first().copied()).collect();
        let sources =
            labels.iter().map(|&label| examples[usize::from(label)]).collect::<Option<_>>();
        let sources = sources
            .ok_or_else(|| Error::Shape("it made rows of a class that it was not given".into()))?;
        let changes = nominal_core::Changes::adding(table, columns, sources, Vec::new())?;
        Resampled::from_changes(table, nominal_core::Changes { kept: Vec::new(), ..changes })
    }
}

/// What a reader needs of a model in order to read rows for it.
struct Shape<'a>(&'a Schema, &'a nominal_core::Reading);

impl Model for Shape<'_> {
    fn schema(&self) -> &Schema {
        self.0
    }

    fn reading(&self) -> Option<&nominal_core::Reading> {
        Some(self.1)
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        even_scores(self.0, columns)
    }
}

fn even_scores(schema: &Schema, columns: &[Column]) -> Scores {
    let classes = schema.classes.len();
    Scores::new(classes, vec![1.0 / classes as f64; columns[0].rows() * classes])
}

impl Learner for Foreign {
    type Model = ForeignModel;

    fn fit(
        &self,
        table: &nominal_core::Table,
        seed: Seed,
    ) -> nominal_core::Result<Fitted<ForeignModel>> {
        let scorer = self.call(|py, object| {
            let weights = table.weights().map(|weights| PyArray1::from_slice(py, weights));
            let arguments = (
                self.render(py, table.columns())?,
                PyArray1::from_slice(py, table.labels()),
                weights,
                seed.0,
            );
            Ok(Foreign {
                object: object.call_method1("fit", arguments)?.unbind(),
                source: self.source.clone_ref(py),
            })
        })?;
        Ok(Fitted {
            model: ForeignModel { scorer, schema: table.schema().clone() },
            notices: Vec::new(),
        })
    }
}

struct ForeignModel {
    scorer: Foreign,
    schema: Arc<Schema>,
}

impl Model for ForeignModel {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Scoring cannot return an error, so an exception stops the comparison and is raised from it.
    fn score_columns(&self, columns: &[Column]) -> Scores {
        let score = |py: Python| -> Result<Scores> {
            let scores = self.scorer.object.bind(py).call1((self.scorer.render(py, columns)?,))?;
            let scores: PyReadonlyArray2<f64> = scores.extract().map_err(PyErr::from)?;
            Ok(Scores::new(self.schema.classes.len(), scores.as_array().iter().copied().collect()))
        };
        Python::attach(score).unwrap_or_else(|Fault(error)| {
            self.scorer.source.get().runner.get().stop(error);
            even_scores(&self.schema, columns)
        })
    }
}
