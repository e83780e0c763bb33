use nominal_core::Code;

use crate::significance::mean;
use crate::{Aim, Goal, Mark, Metric};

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

    /// Counts each of `marks`.
    pub fn of(marks: &[Mark], classes: usize) -> Tally {
        let mut tally = Tally::new(classes);
        marks.iter().for_each(|mark| tally.add(mark.label, mark.decided));
        tally
    }

    /// Counts a row.
    pub fn add(&mut self, label: Code, predicted: Code) {
        self.shift(label, predicted, 1);
    }

    /// Changes the prediction of a row that was counted.
    pub fn change(&mut self, label: Code, from: Code, to: Code) {
        self.shift(label, from, -1);
        self.add(label, to);
    }

    /// Counts `rows` more rows of one kind, or fewer if it is negative.
    pub(crate) fn shift(&mut self, label: Code, predicted: Code, rows: i32) {
        let shift = |count: &mut u32| *count = count.wrapping_add_signed(rows);
        shift(&mut self.actual[usize::from(label)]);
        shift(&mut self.predicted[usize::from(predicted)]);
        if label == predicted {
            shift(&mut self.right[usize::from(label)]);
        }
    }

    /// The rows of each class.
    pub(crate) fn sizes(&self) -> &[u32] {
        &self.actual
    }

    /// For a metric that is a plain share of some rows, the part and the whole.
    pub(crate) fn share(&self, metric: Metric, positive: Code) -> Option<(f64, f64)> {
        let [actual, predicted, right] = self.of_class(positive);
        match metric {
            Metric::Accuracy => Some((total(&self.right), total(&self.actual))),
            Metric::Recall => Some((right, actual)),
            Metric::Precision => Some((right, predicted)),
            Metric::Specificity => {
                let others = total(&self.actual) - actual;
                Some((others - (predicted - right), others))
            }
            _ => None,
        }
    }

    /// The rows that are of a class, those that are called so, and those that are both.
    fn of_class(&self, class: Code) -> [f64; 3] {
        [&self.actual, &self.predicted, &self.right].map(|counts| counts[usize::from(class)].into())
    }

    fn f1(&self, class: Code) -> Option<f64> {
        let [actual, predicted, right] = self.of_class(class);
        ratio(2.0 * right, actual + predicted)
    }

    /// The figure over the classes that have rows, unless it is undefined or comes from scores.
    /// `goal` gives the positive class, and any costs.
    pub fn value_of(&self, metric: Metric, goal: Goal) -> Option<f64> {
        let recalls = || {
            let classes = self.right.iter().zip(&self.actual);
            classes.filter_map(move |(&right, &actual)| ratio(right.into(), actual.into()))
        };
        match metric {
            Metric::Accuracy | Metric::Recall | Metric::Precision | Metric::Specificity => {
                self.share(metric, goal.positive).and_then(|(part, whole)| ratio(part, whole))
            }
            Metric::BalancedAccuracy => mean(recalls()),
            Metric::GMean => mean(recalls().map(libm::log)).map(libm::exp),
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
            Metric::F1 => self.f1(goal.positive),
            Metric::MacroF1 => mean((0..self.actual.len() as Code).filter_map(|at| self.f1(at))),
            Metric::Cost => {
                let Aim::Cost { miss, alarm } = goal.aim else { return None };
                let [actual, predicted, right] = self.of_class(goal.positive);
                ratio(miss * (actual - right) + alarm * (predicted - right), total(&self.actual))
            }
            Metric::RocAuc | Metric::PrAuc | Metric::LogLoss | Metric::Brier => None,
        }
    }
}

fn total(counts: &[u32]) -> f64 {
    counts.iter().copied().map(f64::from).sum()
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
