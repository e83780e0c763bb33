//! One column as bins, and the conditions that it offers.
//!
//! Bin 0 holds the missing cells. Each category has a bin of its own. A number's bin is one more than
//! the count of thresholds below it.

use nominal_core::Code;

use super::condition::{Condition, Test};
use super::worth::Catch;

/// A number's thresholds lie between this many steps of each kind's quantiles.
const STEPS: usize = 32;
/// A condition names at most this many categories, so that it can be read at a glance.
const MOST_NAMED: usize = 4;

pub(super) struct Binned {
    pub bins: Vec<u16>,
    /// The number of bins.
    pub width: usize,
    /// The upper limit of each bin of numbers but the last. A nominal column has none.
    pub thresholds: Option<Vec<f64>>,
}

impl Binned {
    /// The first `positives` of `values` are of positive rows.
    pub(super) fn numbers(values: &[f64], positives: usize) -> Binned {
        // A rare class often lies in a tail of the others, so each kind gives its own quantiles.
        let mut quantiles = Vec::new();
        for kind in [&values[..positives], &values[positives..]] {
            let mut known: Vec<f64> =
                kind.iter().copied().filter(|value| !value.is_nan()).collect();
            known.sort_unstable_by(f64::total_cmp);
            if let Some(last) = known.len().checked_sub(1) {
                quantiles.extend((0..=STEPS).map(|step| known[step * last / STEPS] + 0.0));
            }
        }
        quantiles.sort_unstable_by(f64::total_cmp);
        quantiles.dedup();
        let thresholds: Vec<f64> =
            quantiles.windows(2).map(|pair| roundest(pair[0], pair[1])).collect();
        let bin = |&value: &f64| match value.is_nan() {
            true => 0,
            false => 1 + thresholds.partition_point(|&threshold| threshold < value) as u16,
        };
        Binned {
            bins: values.iter().map(bin).collect(),
            width: thresholds.len() + 2,
            thresholds: Some(thresholds),
        }
    }

    /// Whether the cells of each bin satisfy `condition`.
    pub(super) fn passing(&self, condition: &Condition) -> Vec<bool> {
        let thresholds = self.thresholds.as_deref().unwrap_or_default();
        let is_at_most =
            |at: usize, limit: f64| thresholds.get(at).is_some_and(|&upper| upper <= limit);
        let known = (0..self.width - 1).map(|at| match &condition.test {
            Test::Above(threshold) => !is_at_most(at, *threshold),
            Test::AtMost(threshold) => is_at_most(at, *threshold),
            Test::Among(codes) => codes.contains(&(at as Code)),
            Test::Except(codes) => !codes.contains(&(at as Code)),
            Test::Always => true,
            Test::Never => false,
        });
        [condition.missing].into_iter().chain(known).collect()
    }

    /// Offers each condition that is worth trying on rows with this `histogram`: what it catches,
    /// whether missing cells pass, and a way to make its test.
    pub(super) fn each_condition(
        &self,
        histogram: &[Catch],
        mut offer: impl FnMut(Catch, bool, &dyn Fn() -> Test),
    ) {
        let (missing, bins) = (histogram[0], &histogram[1..]);
        let known = bins.iter().fold(Catch::default(), |sum, &bin| sum + bin);
        if missing.rows() > 0.0 && known.rows() > 0.0 {
            offer(known, false, &|| Test::Always);
            offer(missing, true, &|| Test::Never);
        }
        let mut offer = |catch: Catch, test: &dyn Fn() -> Test| {
            offer(catch, false, test);
            if missing.rows() > 0.0 {
                offer(catch + missing, true, test);
            }
        };
        let mut filled: Vec<usize> = (0..bins.len()).filter(|&at| bins[at].rows() > 0.0).collect();
        if let Some(thresholds) = &self.thresholds {
            let mut below = Catch::default();
            for pair in filled.windows(2) {
                // Across a gap, the middle threshold leaves most room on both sides.
                let threshold = thresholds[(pair[0] + pair[1] - 1) / 2];
                below += bins[pair[0]];
                offer(below, &|| Test::AtMost(threshold));
                offer(known - below, &|| Test::Above(threshold));
            }
            return;
        }
        // The categories go in order of their rates, with those of few rows drawn toward the mean.
        let (rate, typical) = (known.found / known.rows(), known.rows() / filled.len() as f64);
        let excess =
            |at: usize| (bins[at].found - rate * bins[at].rows()) / (bins[at].rows() + typical);
        filled.sort_by(|&a, &b| excess(b).total_cmp(&excess(a)));
        let codes = |places: &[usize]| {
            let mut codes: Vec<Code> = places.iter().map(|&at| at as Code).collect();
            codes.sort_unstable();
            codes
        };
        let (mut best, mut worst) = (Catch::default(), Catch::default());
        for named in 1..filled.len().min(MOST_NAMED + 1) {
            let first_worst = filled.len() - named;
            best += bins[filled[named - 1]];
            worst += bins[filled[first_worst]];
            // Of two ways to say the same, the one with fewer names is offered.
            if 2 * named <= filled.len() {
                offer(best, &|| Test::Among(codes(&filled[..named])));
            }
            if 2 * named < filled.len() {
                offer(known - worst, &|| Test::Except(codes(&filled[first_worst..])));
            }
        }
    }
}

/// The number with the fewest digits that is at least `low` and below `high`.
fn roundest(low: f64, high: f64) -> f64 {
    let middle = low.midpoint(high);
    let rounded = |digits| [middle, low].map(|x| format!("{x:.digits$e}").parse().unwrap_or(low));
    let mut candidates = [0.0].into_iter().chain((0..16).flat_map(rounded));
    candidates.find(|number| (low..high).contains(number)).unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use super::roundest;

    #[test]
    fn thresholds_are_round() {
        let ranges = [
            (0.0, 1.0),
            (3.0, 4.0),
            (1234.5, 1391.0),
            (-0.3, 7.0),
            (-0.0271, -0.0243),
            (80.0, 81.0),
        ];
        assert_eq!(
            ranges.map(|(low, high)| roundest(low, high)),
            [0.0, 3.0, 1300.0, 0.0, -0.026, 80.0]
        );
        assert_eq!(roundest(f64::MAX.next_down(), f64::MAX), f64::MAX.next_down());
    }
}
