//! The best split of one column, from its histogram.
//!
//! Every way to split a column is a vector lane that holds the sums of its left side. The lanes are
//! judged together. Each one's merit carries its index in the low bits, so the best is an integer
//! maximum, and the same at any vector width.

use binned::{NARROW_BINS, Scale, Test};
use nominal_core::vectors::ordered_bits;

use crate::gradients::Pair;
use crate::histogram::{REACH, Slot};
use crate::random::{fraction, hash};

const LANES: usize = 16;

/// What the best subset gains by chance for each further category, when none differs from the rest.
const CHANCE_GAIN: f32 = std::f32::consts::FRAC_2_PI;

/// A way to split a node.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub test: Test,
    /// The sums of the rows that go left.
    pub left: Pair,
    /// Its gain with noise added, by which splits compete.
    pub merit: f32,
}

/// The second-order estimate of the loss, for sums in one tree's units.
#[derive(Clone, Copy)]
pub(crate) struct Objective {
    /// The gradient that one unit stands for.
    pub unit: f32,
    pub l2: f32,
    pub min_hessian: f32,
    pub noise: f32,
}

impl Objective {
    #[inline(always)]
    pub(crate) fn hessian(&self, sums: Pair) -> f32 {
        sums.hessian() as f32 * self.unit
    }

    /// The Newton step: the change in margin that lowers the loss of these rows most.
    #[inline(always)]
    pub(crate) fn step(&self, sums: Pair) -> f32 {
        -(sums.gradient() as f32 * self.unit) / (self.hessian(sums) + self.l2)
    }

    /// Twice the fall in loss from splitting `left` off `total`.
    #[inline(always)]
    pub(crate) fn gain(&self, left: Pair, total: Pair) -> f32 {
        let fall = |sums: Pair| -(sums.gradient() as f32 * self.unit) * self.step(sums);
        fall(left) + fall(total - left) - fall(total)
    }
}

/// Searches the columns of one node.
pub(crate) struct Search {
    objective: Objective,
    total: Pair,
    /// The left side of each split of the current column.
    lefts: [Pair; REACH + LANES],
}

impl Search {
    #[inline(always)]
    pub(crate) fn new(objective: Objective, total: Pair) -> Search {
        Search { objective, total, lefts: [Pair::default(); REACH + LANES] }
    }

    #[inline(always)]
    pub(crate) fn best(&mut self, slot: &Slot, bins: &[Pair], salt: u32) -> Option<Candidate> {
        match slot.scale {
            Scale::Ordered(_) => self.best_cut(slot.column, bins, salt),
            _ => self.best_subset(slot.column, bins, salt),
        }
    }

    #[inline(always)]
    fn best_cut(&mut self, column: u16, bins: &[Pair], salt: u32) -> Option<Candidate> {
        let (missing, cuts) = (bins[0], bins.len() - 1);
        let mut sum = Pair::default();
        for (left, &bin) in self.lefts.iter_mut().zip(&bins[..cuts]) {
            sum = sum + bin;
            *left = sum;
        }
        let candidate = |(cut, left, merit), missing_goes_right| Candidate {
            test: Test::ordered(column, cut as u8, missing_goes_right),
            left,
            merit,
        };
        let with_missing = self.best_left(cuts, Pair::default(), salt);
        if missing == Pair::default() {
            // Missing cells that turn up later follow the heavier side.
            let best = with_missing?;
            return Some(candidate(best, best.1.hessian() < (self.total - best.1).hessian()));
        }
        let without = self.best_left(cuts, missing, salt).map(|best| candidate(best, true));
        better(with_missing.map(|best| candidate(best, false)), without)
    }

    /// Lines the categories up by their steps. The best subset is then a prefix of that line, and
    /// each category's lane sums the prefix that ends with it, so there is no sort.
    #[inline(always)]
    fn best_subset(&mut self, column: u16, bins: &[Pair], salt: u32) -> Option<Candidate> {
        let mut places = [i32::MAX; NARROW_BINS];
        let mut filled = 0u32;

        for (bin, (place, &sums)) in places.iter_mut().zip(bins).enumerate() {
            *place = ordered_bits(self.objective.step(sums)) & !31 | bin as i32;
            filled |= u32::from(sums != Pair::default()) << bin;
        }
        let (mut gradients, mut hessians) = ([0; NARROW_BINS], [0; NARROW_BINS]);
        for (&sums, &place) in bins.iter().zip(&places) {
            for lane in 0..NARROW_BINS {
                let is_in = -i32::from(place <= places[lane]);
                gradients[lane] += sums.gradient() & is_in;
                hessians[lane] += sums.hessian() & is_in;
            }
        }
        for lane in 0..NARROW_BINS {
            self.lefts[lane] = Pair::new(gradients[lane], hessians[lane]);
        }
        let (last, mut left, merit) = self.best_left(bins.len(), Pair::default(), salt)?;
        let after = |set, bin: usize| set | u32::from(places[bin] > places[last]) << bin;
        let mut right = (0..NARROW_BINS).fold(0, after);
        // The lighter side goes right, so categories that the node lacks follow the heavier one.
        if left.hessian() < (self.total - left).hessian() {
            (left, right) = (self.total - left, !right);
        }

        let merit = merit - CHANCE_GAIN * (filled.count_ones() as f32 - 2.0);
        Some(Candidate { test: Test::narrow(column, right & filled), left, merit })
    }

    /// The best of the first `count` left sides, each less `moved`: its index, sums and merit.
    #[inline(always)]
    fn best_left(&mut self, count: usize, moved: Pair, salt: u32) -> Option<(usize, Pair, f32)> {
        let (objective, total) = (self.objective, self.total);
        // An empty left side is never allowed, so these fill the last vector.
        self.lefts[count..][..LANES].fill(moved);
        let mut best = [0; LANES];
        let vectors = &self.lefts.as_chunks::<LANES>().0[..count.div_ceil(LANES)];
        for (vector, lefts) in vectors.iter().enumerate() {
            for lane in 0..LANES {
                let (index, left) = ((vector * LANES + lane) as u32, lefts[lane] - moved);
                let gain = objective.gain(left, total);
                let merit = gain + objective.noise * fraction(hash(salt.wrapping_add(index)));
                let is_allowed = (gain > 0.0)
                    & (objective.hessian(left) >= objective.min_hessian)
                    & (objective.hessian(total - left) >= objective.min_hessian);
                let key = if is_allowed { merit.to_bits() & !255 | index } else { 0 };
                best[lane] = best[lane].max(key);
            }
        }
        let best = best.into_iter().fold(0, u32::max);
        let index = best as usize % 256;
        (best > 255).then(|| (index, self.lefts[index] - moved, f32::from_bits(best & !255)))
    }
}

/// The one with more merit, or the first on a tie.
#[inline(always)]
pub(crate) fn better(first: Option<Candidate>, second: Option<Candidate>) -> Option<Candidate> {
    match (first, second) {
        (Some(a), Some(b)) if b.merit > a.merit => second,
        _ => first.or(second),
    }
}
