//! The smooth terms of one numeric column: low polynomials in the cell's rank, which no outlier can
//! bend, and a term for a missing cell.

use serde::{Deserialize, Serialize};

use super::tile::Lanes;

/// Ranks are exact at this many quantiles, and follow straight lines between them.
const KNOTS: usize = 33;
/// The quantiles come from at most about this many evenly spaced rows.
const SAMPLE: usize = 8192;
/// The size of each Legendre polynomial. Under one penalty, a smaller term is held closer to zero,
/// so a wiggle needs more evidence than a trend.
const SIZES: [f32; 5] = [1.0, 1.0, 0.7, 0.5, 0.35];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Curve {
    /// Values, ascending, each with its rank from −1 to 1. Tied cells share their middle rank.
    knots: Vec<(f64, f32)>,
    /// Whether some training cell was missing.
    has_gaps: bool,
}

impl Curve {
    pub(super) fn fit(values: &[f64]) -> Curve {
        let known = || values.iter().copied().filter(|value| !value.is_nan());
        let count = known().count();
        let mut sorted: Vec<f64> = known().step_by(count.div_ceil(SAMPLE).max(1)).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let quantile = |knot| sorted.get(knot * sorted.len().saturating_sub(1) / (KNOTS - 1));
        let ranked = |&value: &f64| {
            let below = sorted.partition_point(|&other| other < value);
            let up_to = sorted.partition_point(|&other| other <= value);
            (value, (below + up_to) as f32 / sorted.len() as f32 - 1.0)
        };
        let mut knots: Vec<_> = (0..KNOTS).filter_map(quantile).map(ranked).collect();
        knots.dedup();
        Curve { knots, has_gaps: count < values.len() }
    }

    /// A straight line already passes through any two values.
    fn degree(&self) -> usize {
        if self.knots.len() > 2 { SIZES.len().min(self.knots.len() - 1) } else { 0 }
    }

    pub(super) fn terms(&self) -> usize {
        self.degree() + usize::from(self.has_gaps)
    }

    /// Appends the terms of one tile's `values`.
    pub(super) fn encode(&self, values: &[f64], terms: &mut Vec<Lanes>) {
        let lanes = |cell: &dyn Fn(f64) -> f32| {
            let mut lanes = Lanes::ZERO;
            lanes.0.iter_mut().zip(values).for_each(|(lane, &value)| *lane = cell(value));
            lanes
        };
        if self.has_gaps {
            terms.push(lanes(&|value| value.is_nan().into()));
        }
        if self.degree() == 0 {
            return;
        }
        let ranks = lanes(&|value| if value.is_nan() { 0.0 } else { self.rank(value) });
        let (mut lower, mut own) = (lanes(&|value| (!value.is_nan()).into()), ranks);
        for (degree, size) in (1u8..).map(f32::from).zip(&SIZES[..self.degree()]) {
            terms.push(Lanes(own.0.map(|value| value * size)));
            // Bonnet's recursion.
            let higher = std::array::from_fn(|lane| {
                let rise = (2.0 * degree + 1.0) * ranks.0[lane] * own.0[lane];
                (rise - degree * lower.0[lane]) / (degree + 1.0)
            });
            (lower, own) = (own, Lanes(higher));
        }
    }

    fn rank(&self, value: f64) -> f32 {
        let next = self.knots.partition_point(|knot| knot.0 < value).clamp(1, self.knots.len() - 1);
        let ((from, low), (to, high)) = (self.knots[next - 1], self.knots[next]);
        // Halving keeps the difference of two huge values finite.
        let share = (value * 0.5 - from * 0.5) / (to * 0.5 - from * 0.5).max(f64::MIN_POSITIVE);
        low + (high - low) * share.clamp(0.0, 1.0) as f32
    }

    pub(super) fn is_sound(&self) -> bool {
        self.knots.is_sorted_by(|a, b| a.0 < b.0)
            && self.knots.iter().all(|knot| knot.1.abs() <= 1.0)
    }
}
