//! The parameters of ID3 and C4.5.

use nominal_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::error_limit::normal_deviate;

/// The way a tree is grown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    /// Information gain on nominal columns. A missing cell is a category of its own.
    Id3,
    /// Gain ratio on any columns. A row with a missing cell is divided among the branches.
    C45,
}

/// How a tree is pruned. Each kind works with ID3 and with C4.5.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pruning {
    /// The tree stays as grown. For C4.5 this is J48's `-U`.
    None,
    /// C4.5's own pruning, by an upper confidence limit on each leaf's training errors.
    Pessimistic {
        /// Above 0 and at most 0.5. Less prunes more; C4.5's default is 0.25.
        confidence: f64,
    },
    /// A subtree becomes a leaf when that makes no more errors on held-out rows.
    ReducedError {
        /// The share of the real rows to hold out, between 0 and 1.
        holdout: f64,
        /// Whether the leaf must make fewer errors.
        strict: bool,
    },
    /// A node is not split when that would raise the upper confidence limit of its error rate.
    Pre {
        /// The limit's distance in standard deviations, from 0 to 100.
        z: f64,
    },
}

impl Pruning {
    /// Pre-pruning at a one-sided confidence `level`: 0.95 gives z = 1.645.
    pub fn pre_at_level(level: f64) -> Result<Pruning> {
        Error::check("level", level, (0.5..1.0).contains(&level), "at least 0.5 and below 1")?;
        Ok(Pruning::Pre { z: normal_deviate(1.0 - level) })
    }

    fn checked(self) -> Result<Pruning> {
        match self {
            Pruning::None => Ok(0.0),
            Pruning::Pessimistic { confidence: c } => {
                Error::check("confidence", c, c > 0.0 && c <= 0.5, "above 0 and at most 0.5")
            }
            Pruning::ReducedError { holdout: h, .. } => {
                Error::check("holdout", h, h > 0.0 && h < 1.0, "above 0 and below 1")
            }
            Pruning::Pre { z } => Error::check("z", z, (0.0..=100.0).contains(&z), "from 0 to 100"),
        }?;
        Ok(self)
    }
}

/// Learns one decision tree, by ID3 or by C4.5.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TreeLearner {
    pub(crate) algorithm: Algorithm,
    pub(crate) pruning: Pruning,
    pub(crate) min_leaf: f64,
    pub(crate) max_depth: usize,
    pub(crate) raising: bool,
}

impl TreeLearner {
    /// ID3, with no pruning and no minimum weight.
    pub fn id3() -> TreeLearner {
        TreeLearner {
            algorithm: Algorithm::Id3,
            pruning: Pruning::None,
            min_leaf: 0.0,
            max_depth: usize::MAX,
            raising: true,
        }
    }

    /// C4.5 with the defaults of Weka's J48: pessimistic pruning at confidence 0.25, with subtree
    /// raising, and a minimum weight of 2.
    pub fn c45() -> TreeLearner {
        let pruning = Pruning::Pessimistic { confidence: 0.25 };
        TreeLearner { algorithm: Algorithm::C45, pruning, min_leaf: 2.0, ..TreeLearner::id3() }
    }

    /// Sets how the tree is pruned.
    pub fn pruning(self, pruning: Pruning) -> Result<TreeLearner> {
        Ok(TreeLearner { pruning: pruning.checked()?, ..self })
    }

    /// Sets the weight that at least two branches of every test must have.
    pub fn min_leaf(self, weight: f64) -> Result<TreeLearner> {
        let is_allowed = weight.is_finite() && weight >= 0.0;
        Ok(TreeLearner {
            min_leaf: Error::check("min-leaf", weight, is_allowed, "0 or more")?,
            ..self
        })
    }

    /// Sets the most tests on the way from the root to a leaf. By default there is no limit.
    pub fn max_depth(self, tests: usize) -> Result<TreeLearner> {
        Ok(TreeLearner {
            max_depth: Error::check("max-depth", tests, tests > 0, "1 or more")?,
            ..self
        })
    }

    /// Sets whether pessimistic pruning may replace a node by its heaviest branch.
    #[must_use]
    pub fn raising(self, raising: bool) -> TreeLearner {
        TreeLearner { raising, ..self }
    }
}
