//! The figures that growth weighs at a node.

use crate::error_limit::Forecast;
use crate::route::Test;

/// The best test on one column.
#[derive(Clone, Copy, Default)]
pub(crate) struct Candidate {
    pub test: Test,
    pub is_usable: bool,
    pub gain: f64,
    pub split_information: f64,
}

impl Candidate {
    pub(crate) fn new(test: Test, gain: f64, split_information: f64) -> Candidate {
        Candidate { test, is_usable: true, gain, split_information }
    }

    pub(crate) fn unusable(column: usize) -> Candidate {
        Candidate { test: Test { column, threshold: 0.0 }, ..Candidate::default() }
    }

    pub(crate) fn gains_enough(&self, average: f64) -> bool {
        self.gain >= average - 1e-3
    }

    pub(crate) fn ratio(&self) -> f64 {
        if self.split_information == 0.0 { 0.0 } else { self.gain / self.split_information }
    }
}

/// What growth weighed at one node.
#[derive(Default)]
pub(crate) struct Notes {
    pub candidates: Vec<Candidate>,
    /// C4.5's average gain.
    pub average: Option<f64>,
    pub chosen: Option<Test>,
    pub forecast: Option<Forecast>,
}
