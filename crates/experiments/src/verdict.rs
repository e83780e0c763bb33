//! What to use on one table.

/// Which method to use with one model.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The model, as typed.
    pub model: String,
    /// Of the methods that clearly beat the baseline and are fit to be recommended, the one that
    /// gains most.
    pub winner: Option<String>,
    /// The others of those, from the largest gain down.
    pub also_better: Vec<String>,
    /// The methods that clearly beat the baseline, but fall short of the goal's constraint, or do
    /// not clearly beat flagging everyone or no one.
    pub passed_over: Vec<String>,
    /// What to train: the winner, or else the baseline, unless another method has a better
    /// [`Standing`](crate::Standing). There is none if each method misses the goal, or scores no
    /// better than flagging everyone or no one.
    pub pick: Option<Pick>,
}

/// A pipeline to train.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The model, as typed.
    pub model: String,
    /// The method that was measured.
    pub method: String,
    /// The same with `calibrate`, if resampling or weights keep its scores from being probabilities.
    pub calibrated: Option<String>,
    /// Whether [`Pick::calibrated`] decides as well, and so can be trained in its place.
    pub calibrates: bool,
}

impl Pick {
    /// The method to train.
    pub fn method_to_train(&self) -> &str {
        self.calibrated.as_deref().filter(|_| self.calibrates).unwrap_or(&self.method)
    }
}

/// The overall choice among all models.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The pipeline. It clearly beats flagging everyone or no one.
    pub pick: Pick,
    /// The model and method of each other such pipeline that is not clearly worse, from the best down.
    pub as_good: Vec<(String, String)>,
}
