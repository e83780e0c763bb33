use crate::Metric;
use crate::influence::Influence;
use crate::significance::{mean, mean_and_deviation};

/// One pipeline's figure for one metric, with what is needed to say how sure it is.
#[derive(Clone, Debug)]
pub struct Estimate {
    pub(crate) metric: Metric,
    /// For each repeat, unless the figure is undefined in it. At least one is defined.
    pub(crate) repeats: Vec<Option<Influence>>,
    /// For a plain share, the rows that it is a share of.
    pub(crate) whole: Option<f64>,
    pub(crate) case_rows: f64,
    /// The independent cases of the scarcer kind, positive or not.
    pub(crate) scarce_cases: f64,
}

impl Estimate {
    /// The mean over the repeats in which the figure is defined.
    pub fn value(&self) -> f64 {
        self.mean(|repeat| repeat.value)
    }

    /// The sample standard deviation over those repeats. It shows only how much the deal of the
    /// folds matters.
    pub fn deviation(&self) -> Option<f64> {
        let values: Vec<f64> = self.repeats.iter().flatten().map(|repeat| repeat.value).collect();
        mean_and_deviation(&values).1
    }

    fn mean(&self, figure: impl Fn(&Influence) -> f64) -> f64 {
        mean(self.repeats.iter().flatten().map(figure)).expect("a repeat is defined")
    }

    /// The value and the pooled figure. Average precision runs high in a small fold, so an interval
    /// surrounds both.
    pub(crate) fn centres(&self) -> [f64; 2] {
        [self.value(), self.mean(|repeat| repeat.pooled)]
    }

    pub(crate) fn room(&self) -> [f64; 2] {
        [0, 1].map(|side| self.mean(|repeat| repeat.room[side]))
    }
}
