use nominal_core::{Error, Result, Scores};
use serde::{Deserialize, Serialize};

use crate::pooling::Pooling;

/// What is done to a model's scores before anything else sees them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Calibrator {
    /// Logistic regression on the logarithms of the scores, which makes them probabilities.
    Logistic(Pooling),
    /// Each class's score is multiplied by its factor, and the scores are made to sum to 1. This is
    /// what `threshold` means in a file of format 1.
    Factors(Vec<f64>),
}

impl Calibrator {
    /// The scores after calibration.
    pub fn apply(&self, scores: Scores) -> Scores {
        match self {
            Calibrator::Logistic(pooling) => pooling.apply(&[&scores]),
            Calibrator::Factors(factors) => scores.rescaled(factors),
        }
    }

    pub(crate) fn check(&self, classes: usize) -> Result<()> {
        match self {
            Calibrator::Logistic(pooling) => pooling.check(1, classes),
            Calibrator::Factors(factors) => check_factors(factors, classes),
        }
    }
}

pub(crate) fn check_factors(factors: &[f64], classes: usize) -> Result<()> {
    if factors.len() == classes && factors.iter().all(|factor| (1e-100..=1e100).contains(factor)) {
        return Ok(());
    }
    Err(Error::Shape("it needs one positive factor for each class".into()))
}
