//! Upper confidence limits on an error rate, which two of the prunings compare.

use crate::tally::Tally;
use crate::tolerance::beats;

/// The z that a standard normal variable exceeds with probability `tail`, at most a half.
/// Bisection on `libm` gives the same bits on every system.
pub(crate) fn normal_deviate(tail: f64) -> f64 {
    let halve = |(low, high): (f64, f64), _| match low.midpoint(high) {
        z if libm::erfc(z / std::f64::consts::SQRT_2) / 2.0 > tail => (z, high),
        z => (low, z),
    };
    (0..60).fold((0.0, 40.0), halve).0
}

/// Wilson's upper limit for an error `rate` seen in `n` rows.
pub(crate) fn upper_limit(rate: f64, n: f64, z: f64) -> f64 {
    let spread = (rate / n - rate * rate / n + z * z / (4.0 * n * n)).max(0.0).sqrt();
    (rate + z * z / (2.0 * n) + z * spread) / (1.0 + z * z / n)
}

/// What pre-pruning compares: the upper limit of the error rate without and with a split.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    pub as_leaf: f64,
    pub as_split: f64,
    weight: f64,
}

impl Forecast {
    pub(crate) fn new<'a>(
        node: &Tally,
        branches: impl Iterator<Item = &'a Tally>,
        z: f64,
    ) -> Forecast {
        let limit = |set: &Tally| upper_limit(set.errors() / set.weight(), set.weight(), z);
        let weight = node.weight();
        let branches = branches.filter(|branch| beats(branch.weight(), 0.0));
        let as_split = branches.map(|branch| branch.weight() / weight * limit(branch)).sum();
        Forecast { as_leaf: limit(node), as_split, weight }
    }

    pub(crate) fn is_worse(self) -> bool {
        beats(self.as_split * self.weight, self.as_leaf * self.weight)
    }
}
