//! From the machines' decision values to a score for each class.

use nominal_core::{Code, Scores};
use rayon::prelude::*;

/// Up to here a two-class score is exactly the logistic of the decision value.
const LOGISTIC_RANGE: f64 = 16.0;

/// The votes that the summed decision values share out. Less than one, so they only break ties.
const TIE_BREAK: f64 = 0.5;

/// A vote between classes. A row's tally holds each class's votes and summed decision values.
pub(crate) struct Ballot<'a> {
    pub(crate) classes: usize,
    /// The classes that had training rows. The others score zero.
    pub(crate) running: &'a [Code],
}

impl Ballot<'_> {
    pub(crate) fn tally_length(&self) -> usize {
        2 * self.classes
    }

    /// Adds one machine's decision between two classes to a row's tally.
    #[inline]
    pub(crate) fn count(tally: &mut [f64], classes: [Code; 2], decision: f64) {
        let (tally, [first, second]) = (tally.as_chunks_mut::<2>().0, classes.map(usize::from));
        tally[if decision >= 0.0 { first } else { second }][0] += 1.0;
        tally[first][1] += decision;
        tally[second][1] -= decision;
    }

    pub(crate) fn scores(&self, tallies: &[f64]) -> Scores {
        let mut scores = vec![0.0; tallies.len() / 2];
        let rows = scores.par_chunks_mut(self.classes).zip(tallies.par_chunks(self.tally_length()));
        rows.with_min_len(2048).for_each(|(scores, tally)| self.score(tally.as_chunks().0, scores));
        Scores::new(self.classes, scores)
    }

    fn score(&self, tally: &[[f64; 2]], scores: &mut [f64]) {
        let running = || self.running.iter().map(|&class| usize::from(class));
        let count = self.running.len() as f64;
        // A softmax of the sums, scaled so that for two classes it is the logistic.
        for class in running() {
            scores[class] = libm::exp(tame(2.0 * tally[class][1] / count) / 2.0);
        }
        let total: f64 = scores.iter().sum();
        let votes = count * (count - 1.0) / 2.0 + TIE_BREAK;
        for class in running() {
            scores[class] /= total;
            if self.running.len() > 2 {
                scores[class] = (tally[class][0] + TIE_BREAK * scores[class]) / votes;
            }
        }
    }
}

/// Grows only as a logarithm outside the logistic range. The logistic itself rounds to 1 past 37,
/// which would tie all the rows that lie further out.
fn tame(decision: f64) -> f64 {
    let excess = decision.abs() - LOGISTIC_RANGE;
    if excess > 0.0 { (LOGISTIC_RANGE + libm::log1p(excess)).copysign(decision) } else { decision }
}
