use std::fmt;
use std::str::FromStr;

use nominal_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// A measure of a classifier. Higher is better, unless it [is a loss](Metric::is_loss).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// The share of the other rows that are not called positive.
    Specificity,
    /// The mean F1 of the classes that have rows or are predicted.
    MacroF1,
    /// The mean of −ln of the true class's score, which is first clipped to [0.0001, 0.9999].
    LogLoss,
    /// The mean squared error of the scores: of one class's if there are two, or else summed over all.
    Brier,
    /// The cost of the misses and false alarms, for each row.
    Cost,
}

impl Metric {
    /// Every metric but [`Metric::Cost`], which needs an aim that gives the costs.
    pub const ALL: [Metric; 13] = [
        Metric::Accuracy,
        Metric::BalancedAccuracy,
        Metric::GMean,
        Metric::Mcc,
        Metric::Recall,
        Metric::Precision,
        Metric::F1,
        Metric::RocAuc,
        Metric::PrAuc,
        Metric::Specificity,
        Metric::MacroF1,
        Metric::LogLoss,
        Metric::Brier,
    ];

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
            Metric::Specificity => ("specificity", "specificity"),
            Metric::MacroF1 => ("macro_f1", "macro F1"),
            Metric::LogLoss => ("log_loss", "log loss"),
            Metric::Brier => ("brier", "Brier score"),
            Metric::Cost => ("cost", "cost"),
        }
    }

    /// Whether it comes from the scores rather than from decisions.
    pub fn is_from_scores(self) -> bool {
        matches!(self, Metric::RocAuc | Metric::PrAuc | Metric::LogLoss | Metric::Brier)
    }

    /// Whether lower is better.
    pub fn is_loss(self) -> bool {
        matches!(self, Metric::LogLoss | Metric::Brier | Metric::Cost)
    }

    /// A figure, or a change in one, signed so that higher is better.
    pub fn merit(self, figure: f64) -> f64 {
        if self.is_loss() { -figure } else { figure }
    }

    /// The least and the most that a figure can be.
    pub(crate) fn range(self) -> (f64, f64) {
        match self {
            Metric::Mcc => (-1.0, 1.0),
            Metric::Brier => (0.0, 2.0),
            Metric::LogLoss | Metric::Cost => (0.0, f64::INFINITY),
            _ => (0.0, 1.0),
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(name: &str) -> Result<Metric> {
        let metrics = Metric::ALL.into_iter().chain([Metric::Cost]);
        Error::choose("metric", name, metrics.map(|metric| (metric.name(), metric)))
    }
}
