use std::sync::Arc;

use metrics::Goal;
use nominal_core::{Code, Column, Model, Progress, Reading, Result, Schema, Scores, Table};

use crate::training::Training;
use crate::{AnyModel, Calibrator, Decision};

/// Rows are scored in blocks of about this many cells, between which the work can be cancelled.
const BLOCK_CELLS: usize = 1 << 22;
/// The same for a model that compares each row with the training rows that it holds.
const SLOW_BLOCK_CELLS: usize = 1 << 18;

/// What a [`Pipeline`](crate::Pipeline) learns, and what a model file holds: a model, perhaps a
/// calibrator, and a decision rule.
///
/// As a [`Model`] it gives scores, which the decision leaves alone. [`Classifier::predict`] gives the
/// decisions too.
#[derive(Clone, Debug)]
pub struct Classifier {
    pub(crate) method: String,
    pub(crate) learner: String,
    pub(crate) seed: u64,
    pub(crate) goal: Option<Goal>,
    pub(crate) calibrator: Option<Calibrator>,
    pub(crate) decision: Decision,
    pub(crate) reading: Option<Reading>,
    pub(crate) training: Option<Arc<Training>>,
    /// Shared, since the classifiers of several methods on one fold can differ only in the rest.
    pub(crate) model: Arc<AnyModel>,
}

/// What a [`Classifier`] says of some rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Predictions {
    /// Each row's scores, which are probabilities if the classifier is calibrated.
    pub scores: Scores,
    /// The class that is decided for each row, in the codes of the classifier's schema.
    pub classes: Vec<Code>,
}

impl Predictions {
    /// The `count` rows with the highest scores for `class`, highest first. Ties keep their order.
    pub fn top(&self, class: Code, count: usize) -> Vec<u32> {
        let mut rows: Vec<(f64, u32)> = self.scores.of_class(class).zip(0..).collect();
        let order = |a: &(f64, u32), b: &(f64, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if count < rows.len() {
            rows.select_nth_unstable_by(count, order);
            rows.truncate(count);
        }
        rows.sort_unstable_by(order);
        rows.into_iter().map(|(_, row)| row).collect()
    }
}

/// The classifier that picks a model's highest score, or flags the rows that satisfy its rules.
impl<M: Into<AnyModel>> From<M> for Classifier {
    fn from(model: M) -> Classifier {
        let classifier = Classifier {
            method: String::new(),
            learner: String::new(),
            seed: 0,
            goal: None,
            calibrator: None,
            decision: Decision::Highest,
            reading: None,
            training: None,
            model: Arc::new(model.into()),
        };
        Classifier { decision: classifier.untuned_decision(), ..classifier }
    }
}

impl Classifier {
    /// The same classifier, which keeps how the cells of its training file were understood.
    #[must_use]
    pub fn with_reading(self, reading: Reading) -> Classifier {
        Classifier { reading: Some(reading), ..self }
    }

    /// The method that it was trained with, as typed.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The model and its parameters, as typed.
    pub fn learner(&self) -> &str {
        &self.learner
    }

    /// The seed that it was trained with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The goal that it was trained for. A file of format 1 has none.
    pub fn goal(&self) -> Option<Goal> {
        self.goal
    }

    /// What it remembers of its training rows. Only [`Pipeline::fit`](nominal_core::Learner::fit)
    /// records that, and a file of format 1 has none.
    pub fn training(&self) -> Option<&Training> {
        self.training.as_deref()
    }

    /// The model, without the calibrator or the decision.
    pub fn model(&self) -> &AnyModel {
        &self.model
    }

    /// What is done to the model's scores.
    pub fn calibrator(&self) -> Option<&Calibrator> {
        self.calibrator.as_ref()
    }

    /// How a class is picked from the scores.
    pub fn decision(&self) -> &Decision {
        &self.decision
    }

    /// The class for a row to which the model itself gives `scores`, such as a leaf of a tree.
    pub fn class_for(&self, scores: &[f64]) -> Code {
        let scores = self.calibrated(Scores::new(scores.len(), scores.to_vec()));
        self.decision.decide(&scores)[0]
    }

    /// Scores and decides any table that has the model's columns, matching them by name.
    pub fn predict(&self, table: &Table) -> Result<Predictions> {
        self.predict_columns(&table.columns_as(self.schema())?, table.progress())
    }

    /// Scores and decides rows whose columns are in the order and codes of [`Model::schema`].
    pub fn predict_columns(&self, columns: &[Column], progress: &Progress) -> Result<Predictions> {
        let rows_in = |cells: usize| cells.div_ceil(columns.len());
        let block = match self.model() {
            // Each block indexes the training rows again, so it must grow with them.
            AnyModel::Knn(knn) => rows_in(SLOW_BLOCK_CELLS).max(knn.rows() / 8),
            AnyModel::Svm(_) => rows_in(SLOW_BLOCK_CELLS),
            _ => rows_in(BLOCK_CELLS),
        };
        let rows = columns[0].rows();
        progress.check()?;
        let scores = if rows <= block {
            self.score_columns(columns)
        } else {
            let (task, classes) = (progress.task("rows", rows), self.schema().classes.len());
            let mut values = Vec::with_capacity(rows * classes);
            for start in (0..rows).step_by(block) {
                let rows = start..rows.min(start + block);
                let part: Vec<_> =
                    columns.iter().map(|column| column.slice(rows.clone())).collect();
                values.extend(self.score_columns(&part).into_values());
                task.advance(rows.len())?;
            }
            Scores::new(classes, values)
        };
        Ok(Predictions { classes: self.decision.decide(&scores), scores })
    }

    /// Rules flag every row that satisfies one of them, so their cut lies just below the last.
    pub(crate) fn untuned_decision(&self) -> Decision {
        let AnyModel::Rules(list) = self.model() else { return Decision::Highest };
        let class = list.positive();
        let mut scores: Vec<f64> = self.calibrated(list.outcomes()).of_class(class).collect();
        let of_rest = scores.pop().expect("the last outcome is of the other rows");
        let lowest = scores.into_iter().fold(1.0, f64::min);
        Decision::Cut { class, above: of_rest.midpoint(lowest) }
    }

    fn calibrated(&self, scores: Scores) -> Scores {
        match &self.calibrator {
            Some(calibrator) => calibrator.apply(scores),
            None => scores,
        }
    }
}

impl Model for Classifier {
    fn schema(&self) -> &Schema {
        self.model.schema()
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        self.calibrated(self.model.score_columns(columns))
    }

    fn used_features(&self) -> Vec<bool> {
        self.model.used_features()
    }

    fn reading(&self) -> Option<&Reading> {
        self.reading.as_ref()
    }

    fn is_calibrated(&self) -> bool {
        match self.calibrator {
            Some(Calibrator::Logistic(_)) => true,
            Some(Calibrator::Factors(_)) => false,
            None => self.model.is_calibrated(),
        }
    }
}
