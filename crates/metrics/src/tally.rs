use nominal_core::Code;

use crate::{Aim, Goal, Metric};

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
    pub fn change(&mut self, label: Code, from: Code, to: Code) {
        self.actual[usize::from(label)] -= 1;
        self.predicted[usize::from(from)] -= 1;
        self.right[usize::from(label)] -= u32::from(label == from);
        self.add(label, to);
    }

    /// The figure over the classes that have rows, unless it is undefined or comes from scores.
    /// `goal` gives the positive class, and any costs.
    pub fn figure(&self, metric: Metric, goal: Goal) -> Option<f64> {
        let ratio = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        let total = |counts: &[u32]| counts.iter().copied().map(f64::from).sum::<f64>();
        let recalls = || {
            let classes = self.right.iter().zip(&self.actual);
            classes.filter_map(move |(&right, &actual)| ratio(right.into(), actual.into()))
        };
        let [actual, predicted, right] = [&self.actual, &self.predicted, &self.right]
            .map(|counts| f64::from(counts[usize::from(goal.positive)]));
        match metric {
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
            Metric::Cost => {
                let Aim::Cost { miss, alarm } = goal.aim else { return None };
                ratio(miss * (actual - right) + alarm * (predicted - right), total(&self.actual))
            }
            Metric::RocAuc | Metric::PrAuc => None,
        }
    }
}
