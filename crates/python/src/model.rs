//! A trained classifier.

use std::path::PathBuf;
use std::sync::Arc;

use metrics::Goal;
use nominal_core::{Code, Learner, Model as _, Seed, Table as Rows};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pipeline::{Classifier, Pipeline, Predictions};
use pyo3::prelude::*;
use report::model::{Checkup, Shown};

use crate::error::{Notices, Result, notices};
use crate::goal::GoalParameters;
use crate::input::Input;
use crate::runner::Runner;
use crate::table::Table;

/// A classifier, as the model file holds it.
#[pyclass(frozen, module = "evenhand._native")]
pub(crate) struct Model(Classifier);

/// The text, the JSON and the page of `evaluate`.
type Reports = (String, Vec<u8>, String);
type Predicted<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray1<Code>>, Notices);

#[pymethods]
impl Model {
    /// From the bytes of a model file, which is also how it is unpickled.
    #[new]
    fn new(py: Python, file: &[u8]) -> Result<Model> {
        Ok(Model(py.detach(|| Classifier::load(file))?))
    }

    fn __getnewargs__(&self, py: Python) -> PyResult<(Vec<u8>,)> {
        let mut file = Vec::new();
        py.detach(|| self.0.save(&mut file))?;
        Ok((file,))
    }

    #[staticmethod]
    fn train(
        py: Python,
        table: &Table,
        model: &str,
        method: &str,
        goal: GoalParameters,
        seed: u64,
    ) -> Result<(Model, Notices)> {
        let (rows, reading) = (table.table(), table.reading().into_owned());
        let goal = Goal::new(goal.aim()?, goal.positive.as_deref(), rows)?;
        let pipeline = Pipeline { method: &method.parse()?, learner: &model.parse()?, goal };
        let fitted = table.runner.get().run(py, || Ok(pipeline.fit(rows, Seed(seed))?))?;
        Ok((Model(fitted.model.with_reading(reading)), notices(&fitted.notices)))
    }

    #[staticmethod]
    fn load(py: Python, runner: &Runner, path: PathBuf) -> Result<Model> {
        runner.run(py, || Ok(Model(Classifier::load(&table_io::read_file(&path)?)?)))
    }

    fn save(&self, py: Python, runner: &Runner, path: PathBuf) -> Result<()> {
        runner.run(py, || Ok(table_io::write_file(Some(&path), |out| self.0.save(out))?))
    }

    #[getter]
    fn features(&self) -> Vec<&str> {
        self.0.schema().features.iter().map(|feature| &*feature.name).collect()
    }

    #[getter]
    fn classes(&self) -> &[String] {
        &self.0.schema().classes
    }

    /// Whether an array of numbers can be scored as it is, without being read as a frame.
    #[getter]
    fn takes_numbers(&self) -> bool {
        let is_plain = self.0.reading().is_none_or(|reading| reading.missing.is_empty());
        is_plain && self.0.schema().features.iter().all(|feature| feature.is_numeric())
    }

    /// The model, the method and the seed that it was trained with.
    #[getter]
    fn recipe(&self) -> (&str, &str, u64) {
        (self.0.learner(), self.0.method(), self.0.seed())
    }

    #[getter]
    fn goal(&self) -> Option<GoalParameters> {
        self.0.goal().map(|goal| GoalParameters::of(goal, self.0.schema()))
    }

    /// The scores, and the codes of the classes that are decided.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        runner: &Runner,
        input: Input,
    ) -> Result<Predicted<'py>> {
        let (Predictions { scores, classes }, said) =
            input.for_model(py, runner, &self.0, |columns, read| {
                let said = notices(read.iter().chain(&self.0.drift(columns)));
                Ok((self.0.predict_columns(columns, &runner.progress)?, said))
            })?;
        let shape = [scores.rows(), scores.classes()];
        let scores = PyArray1::from_vec(py, scores.into_values()).reshape(shape)?;
        Ok((scores, PyArray1::from_vec(py, classes), said))
    }

    /// A column of texts for each of the `count` reasons, with a text for each row.
    fn reasons(
        &self,
        py: Python,
        runner: &Runner,
        input: Input,
        count: usize,
    ) -> Result<Vec<Vec<String>>> {
        let (model, progress) = (&self.0, &runner.progress);
        input.for_model(py, runner, model, |columns, _| {
            let class = model.positive(&model.predict_columns(columns, progress)?.scores);
            let rows: Vec<u32> = (0..columns[0].rows() as u32).collect();
            let found = model.reasons(columns, &rows, class, count, progress)?;
            Ok(report::model::reasons(model, columns, &rows, &found, count))
        })
    }

    /// `labels` are the model's codes.
    fn evaluate(
        &self,
        py: Python,
        runner: &Runner,
        input: Input,
        labels: PyReadonlyArray1<Code>,
    ) -> Result<(Reports, Notices)> {
        let (classifier, labels) = (&self.0, labels.as_array().to_vec());
        input.for_model(py, runner, classifier, |columns, read| {
            let schema = Arc::new(classifier.schema().clone());
            let table =
                Rows::new(schema, columns.to_vec(), labels)?.with_progress(&runner.progress);
            let assessment = &classifier.evaluate(&table, None, None)?;
            let importance = classifier.importance(&table, assessment.goal.positive)?;
            let checkup =
                Checkup { classifier, assessment, data: "X", version: env!("CARGO_PKG_VERSION") };
            let mut json = Vec::new();
            checkup.write_json(&mut json).map_err(PyErr::from)?;
            let said = notices(read.iter().chain(&assessment.notices));
            Ok(((checkup.text(), json, checkup.page(importance.as_deref())), said))
        })
    }

    fn show(&self, form: Option<&str>) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        Shown::new(&self.0, form.map(str::parse).transpose()?)?
            .write(&mut text)
            .map_err(PyErr::from)?;
        Ok(text)
    }
}
