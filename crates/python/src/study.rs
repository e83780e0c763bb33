//! Cross-validation, and its results.

use experiments::{Experiment, Protocol};
use nominal_core::Seed;
use nominal_core::split::Split;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::error::{Notices, Result, notices};
use crate::foreign::Candidate;
use crate::goal::GoalParameters;
use crate::runner::Runner;
use crate::table::Table;

/// What is compared, and how.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Design<'py> {
    methods: Vec<Candidate>,
    models: Vec<Candidate>,
    baseline: Vec<Candidate>,
    goal: GoalParameters,
    folds: Option<usize>,
    repeats: Option<usize>,
    splits: Option<Vec<[PyReadonlyArray1<'py, u32>; 2]>>,
    before_split: bool,
    seed: u64,
}

impl Design<'_> {
    fn experiment(self, py: Python, table: &Py<Table>) -> Result<Experiment> {
        let methods = |list: Vec<Candidate>| {
            list.into_iter().map(|one| one.methods(py, table)).collect::<Result<Vec<_>>>()
        };
        let models = self.models.into_iter().map(|one| one.learners(py, table));
        let mut experiment = Experiment::default()
            .methods(methods(self.methods)?.concat())
            .models(models.collect::<Result<Vec<_>>>()?.concat())
            .aim(self.goal.aim()?)
            .positive(self.goal.positive)
            .before_split(self.before_split)
            .seed(Seed(self.seed));
        if let Some(baseline) = methods(self.baseline)?.concat().pop() {
            experiment = experiment.baseline(baseline);
        }
        if let Some(splits) = self.splits {
            let rows = |rows: &PyReadonlyArray1<u32>| rows.as_array().to_vec();
            let split = |[train, test]: &[_; 2]| Split { train: rows(train), test: rows(test) };
            experiment = experiment.splits(splits.iter().map(split).collect());
        }
        let experiment = self.folds.into_iter().try_fold(experiment, Experiment::folds)?;
        Ok(self.repeats.into_iter().try_fold(experiment, Experiment::repeats)?)
    }
}

/// What was found on one table or more.
#[pyclass(frozen, module = "evenhand._native")]
pub(crate) struct Study(report::Study);

/// A pipeline's table, model and method, and three arrays with a row for each test of a row: its
/// repeat, fold, row, true class and decided class; its score for the positive class; and its score
/// for every class, if those were kept.
type Tested<'py> =
    ([String; 3], Bound<'py, PyAny>, Bound<'py, PyArray1<f64>>, Bound<'py, PyArray1<f64>>);

#[pymethods]
impl Study {
    /// Runs a comparison on one table, and returns its notices too.
    #[staticmethod]
    fn run(py: Python, name: &str, table: Py<Table>, design: Design) -> Result<(Study, Notices)> {
        let (experiment, table) = (design.experiment(py, &table)?, table.get());
        table.runner.get().run(py, || {
            let mut comparison = experiment.run(name, table.table())?;
            let said = notices(comparison.notices.iter().chain(&comparison.method_notices()));
            comparison.notices.splice(0..0, table.read_notices().iter().cloned());
            Ok((Study(report::Study::new(vec![comparison])), said))
        })
    }

    /// The study of all their tables, with ranks over them.
    #[staticmethod]
    fn joined(studies: Vec<PyRef<Study>>) -> Study {
        Study(report::Study::new(
            studies.iter().flat_map(|study| study.0.comparisons.clone()).collect(),
        ))
    }

    fn verdict(&self) -> String {
        self.0.verdict()
    }

    fn text(&self) -> String {
        self.0.text()
    }

    fn html(&self) -> String {
        report::html::page(&self.0)
    }

    fn json(&self) -> PyResult<Vec<u8>> {
        let mut json = Vec::new();
        self.0.write_json(&mut json)?;
        Ok(json)
    }

    /// A sentence for each pipeline that failed.
    fn faults(&self) -> Vec<String> {
        self.0.faults()
    }

    fn export(&self, py: Python, runner: &Runner) -> Result<Vec<(String, Vec<u8>)>> {
        runner.run(py, || {
            Ok(self.0.export().into_iter().map(|file| (file.name, file.bytes)).collect())
        })
    }

    fn tested<'py>(&self, py: Python<'py>) -> PyResult<Vec<Tested<'py>>> {
        let mut all = Vec::new();
        for table in &self.0.comparisons {
            for outcome in
                table.outcomes.iter().filter(|outcome| outcome.protocol == Protocol::InFold)
            {
                let (mut places, mut positive, mut scores) = (Vec::new(), Vec::new(), Vec::new());
                for it in table.tested_rows(outcome) {
                    places.extend([
                        it.repeat,
                        it.fold,
                        it.row,
                        it.mark.label.into(),
                        it.mark.decided.into(),
                    ]);
                    positive.push(it.mark.score);
                    scores.extend(it.scores.unwrap_or_default());
                }
                let places =
                    PyArray1::from_vec(py, places).reshape([positive.len(), 5])?.into_any();
                let names = [&table.data, &outcome.model, &outcome.method].map(String::clone);
                all.push((
                    names,
                    places,
                    PyArray1::from_vec(py, positive),
                    PyArray1::from_vec(py, scores),
                ));
            }
        }
        Ok(all)
    }
}
