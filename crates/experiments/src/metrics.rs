use std::fmt;
use std::str::FromStr;

use nominal_core::text::{listed, quoted};
use nominal_core::{Code, Error, Result, Table};
use serde::Serialize;

use crate::spec::{self, SpecError};

/// A measure of a classifier. Higher is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// The share of rows that are right.
    Accuracy,
    /// The mean of each class's recall.
    #[default]
    BalancedAccuracy,
    /// The geometric mean of each class's recall.
    GMean,
    /// Matthews' correlation coefficient, over all classes.
    Mcc,
    /// The share of the positive rows that are found.
    Recall,
    /// The share of the rows called positive that are.
    Precision,
    /// The harmonic mean of recall and precision.
    F1,
    /// The area under the ROC curve, for the positive class against the rest.
    RocAuc,
    /// Average precision, for the positive class against the rest.
    PrAuc,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Metric; 9] = {
        use Metric::*;
        [Accuracy, BalancedAccuracy, GMean, Mcc, Recall, Precision, F1, RocAuc, PrAuc]
    };

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        self.names().0
    }

    /// Its name in a sentence.
    pub fn in_words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Metric::Accuracy => ("accuracy", "accuracy"),
            Metric::BalancedAccuracy => ("balanced_accuracy", "balanced accuracy"),
            Metric::GMean => ("g_mean", "G-mean"),
            Metric::Mcc => ("mcc", "MCC"),
            Metric::Recall => ("recall", "recall"),
            Metric::Precision => ("precision", "precision"),
            Metric::F1 => ("f1", "F1"),
            Metric::RocAuc => ("roc_auc", "ROC AUC"),
            Metric::PrAuc => ("pr_auc", "PR AUC"),
        }
    }

    /// Whether it comes from the ranking of scores rather than from predictions.
    pub(crate) fn is_area(self) -> bool {
        matches!(self, Metric::RocAuc | Metric::PrAuc)
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Metric {
    type Err = SpecError;

    fn from_str(name: &str) -> Result<Metric, SpecError> {
        spec::choose("metric", name, Metric::ALL.map(|metric| (metric.name(), metric)))
    }
}

/// A metric and the class that it treats as positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// The metric.
    pub metric: Metric,
    /// The positive class.
    pub positive: Code,
}

impl Goal {
    /// The positive class is the one named, or else the rarest among the real rows.
    pub fn new(metric: Metric, positive: Option<&str>, table: &Table) -> Result<Goal> {
        let table = table.real();
        let Some(name) = positive else {
            return Ok(Goal { metric, positive: table.rarest_class() });
        };
        let classes = (0..).zip(&table.schema().classes).zip(table.class_sizes());
        let classes: Vec<(Code, &String)> =
            classes.filter(|&(_, size)| size > 0).map(|(class, _)| class).collect();
        match classes.iter().find(|(_, class)| *class == name) {
            Some(&(positive, _)) => Ok(Goal { metric, positive }),
            None => Err(Error::Parameter {
                name: "--positive",
                value: quoted(name),
                expected: format!(
                    "one of {}",
                    listed(classes.iter().map(|(_, name)| name.as_str()))
                ),
            }),
        }
    }

    /// Factors do not change the ranking of two classes, so an area gives way to balanced accuracy.
    pub(crate) fn for_threshold(self) -> Goal {
        if self.metric.is_area() { Goal { metric: Metric::BalancedAccuracy, ..self } } else { self }
    }
}

/// The margins and the diagonal of a confusion matrix, which is all that the metrics need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    actual: Vec<u32>,
    predicted: Vec<u32>,
    right: Vec<u32>,
}

impl Tally {
    /// No rows yet.
    pub fn new(classes: usize) -> Tally {
        Tally { actual: vec![0; classes], predicted: vec![0; classes], right: vec![0; classes] }
    }

    /// Counts a row.
    pub fn add(&mut self, label: Code, predicted: Code) {
        self.actual[usize::from(label)] += 1;
        self.predicted[usize::from(predicted)] += 1;
        self.right[usize::from(label)] += u32::from(label == predicted);
    }

    /// Changes the prediction of a row that was counted.
    pub(crate) fn change(&mut self, label: Code, from: Code, to: Code) {
        self.actual[usize::from(label)] -= 1;
        self.predicted[usize::from(from)] -= 1;
        self.right[usize::from(label)] -= u32::from(label == from);
        self.add(label, to);
    }

    /// The figure over the classes that have rows, unless it is undefined or an area.
    pub fn figure(&self, goal: Goal) -> Option<f64> {
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let total = |counts: &[u32]| counts.iter().copied().map(f64::from).sum::<f64>();
        let recalls = || {
            let classes = self.right.iter().zip(&self.actual);
            classes.filter_map(move |(&right, &actual)| ratio(right.into(), actual.into()))
        };
        let [actual, predicted, right] = [&self.actual, &self.predicted, &self.right]
            .map(|counts| f64::from(counts[usize::from(goal.positive)]));
        match goal.metric {
            Metric::Accuracy => ratio(total(&self.right), total(&self.actual)),
            Metric::BalancedAccuracy => ratio(recalls().sum(), recalls().count() as f64),
            Metric::GMean => {
                ratio(recalls().map(libm::log).sum(), recalls().count() as f64).map(libm::exp)
            }
            Metric::Mcc => {
                let rows = total(&self.actual);
                let dot = |a: &[u32], b: &[u32]| {
                    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum::<f64>()
                };
                let [of_truth, of_guess] =
                    [&self.actual, &self.predicted].map(|counts| rows * rows - dot(counts, counts));
                let covariance = total(&self.right) * rows - dot(&self.actual, &self.predicted);
                // One prediction for every row says nothing about them, which is the limit of 0/0 here.
                (of_truth > 0.0)
                    .then(|| ratio(covariance, (of_truth * of_guess).sqrt()).unwrap_or(0.0))
            }
            Metric::Recall => ratio(right, actual),
            Metric::Precision => ratio(right, predicted),
            Metric::F1 => ratio(2.0 * right, actual + predicted),
            Metric::RocAuc | Metric::PrAuc => None,
        }
    }
}
