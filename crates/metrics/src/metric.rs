use std::fmt;
use std::str::FromStr;

use nominal_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// A measure of a classifier. Higher is better.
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
    /// The cost of the misses and false alarms, for each row. Lower is better.
    Cost,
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
            Metric::Cost => ("cost", "cost"),
        }
    }

    /// Whether it comes from the scores rather than from decisions.
    pub fn is_from_scores(self) -> bool {
        matches!(self, Metric::RocAuc | Metric::PrAuc)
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
        Error::choose("metric", name, Metric::ALL.map(|metric| (metric.name(), metric)))
    }
}
