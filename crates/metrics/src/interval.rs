use serde::{Deserialize, Serialize};

use crate::significance::{LEVEL, Student};

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The figure.
    pub value: f64,
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl Interval {
    /// Wilson's interval for a `share` of so many independent `rows`.
    pub fn of_share(share: f64, rows: f64) -> Interval {
        Interval::wilson(share, rows, Student::NORMAL.critical())
    }

    pub(crate) fn wilson(value: f64, rows: f64, critical: f64) -> Interval {
        let pull = critical * critical / rows;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let reach = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let (low, high) = (centre - reach, centre + reach);
        Interval { value, low: low.clamp(0.0, value), high: high.clamp(value, 1.0) }
    }
}

/// One pipeline's figure less another's, on the same test rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The difference between the two means.
    pub mean: f64,
    /// The lower end of its 95% interval, which is not corrected for the number of tests.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The two-sided p-value.
    pub p: f64,
    /// The p-value after Holm's correction for the tests that were made with it.
    pub p_holm: f64,
    /// The folds that were tested on, over all repeats.
    pub folds: usize,
}

impl Difference {
    /// Whether it is more than chance, given the other tests that were made.
    pub fn is_clear(&self) -> bool {
        self.p_holm < LEVEL
    }

    /// Applies Holm's correction to tests that were made together.
    pub fn correct<'a>(tests: impl IntoIterator<Item = &'a mut Difference>) {
        let tests: Vec<_> = tests.into_iter().collect();
        let p_values: Vec<f64> = tests.iter().map(|test| test.p).collect();
        let corrected = crate::significance::holm(&p_values);
        tests.into_iter().zip(corrected).for_each(|(test, p)| test.p_holm = p);
    }
}
