//! A node's class counts, and the gain in purity from splitting it.
//!
//! Counts are arrays of `W` draws, one for each slot of [`Sample::slot`]. `W` is the power of two
//! that holds the node's classes, so the sums here compile to vector instructions and a node of two
//! classes pays for two. Every gain is the fall in impurity times the square of the node's draws,
//! which spares Gini's a division.

use super::sample::Sample;

/// The most classes that a node tells apart. Any more share these slots.
pub(super) const MAX_SLOTS: usize = 32;

/// The draws in each slot.
pub(super) type Counts<const W: usize> = [i32; W];

/// What makes a split allowed, and what makes it good.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    /// The fewest draws on either side.
    pub min_leaf: i32,
    /// *n* ln *n* for every number of draws, if impurity is entropy rather than Gini's.
    pub n_log_n: Option<&'a [f64]>,
}

impl Rules<'_> {
    /// Gini's impurity, and leaves of any size.
    pub(super) const PLAIN: Rules<'static> = Rules { min_leaf: 1, n_log_n: None };

    #[inline(always)]
    pub(super) fn are_plain(&self) -> bool {
        self.min_leaf == 1 && self.n_log_n.is_none()
    }
}

pub(super) struct Node<'a, const W: usize> {
    pub samples: &'a [Sample],
    pub rules: Rules<'a>,
    /// The draws in all slots.
    pub size: i32,
    /// The draws in each.
    pub totals: [f64; W],
}

impl<'a, const W: usize> Node<'a, W> {
    /// `running_draws` has the draws in each slot and all those before it.
    #[inline(always)]
    pub(super) fn new(samples: &'a [Sample], running_draws: &[i32], rules: Rules<'a>) -> Self {
        let last = running_draws.len() - 1;
        let (mut totals, mut size) = ([0.0; W], 0);
        for (slot, total) in totals.iter_mut().enumerate() {
            let so_far = running_draws[slot.min(last)];
            (*total, size) = (f64::from(so_far - size), so_far);
        }
        if W == MAX_SLOTS {
            for (slot, &so_far) in running_draws.iter().enumerate().skip(W) {
                totals[slot % W] += f64::from(so_far - size);
                size = so_far;
            }
        }
        Node { samples, rules, size, totals }
    }

    /// Whether a part of so many draws, which is neither empty nor all, may be split off.
    #[inline(always)]
    pub(super) fn allows(&self, part_size: i32) -> bool {
        (self.rules.min_leaf == 1) | (part_size.min(self.size - part_size) >= self.rules.min_leaf)
    }

    /// The gain from splitting off `part`, which has `part_size` draws.
    #[inline(always)]
    pub(super) fn gain(&self, part: &Counts<W>, part_size: i32) -> f64 {
        match self.rules.n_log_n {
            None => self.gini_gain(part, part_size),
            Some(n_log_n) => self.information_gain(part, part_size, n_log_n),
        }
    }

    #[inline(always)]
    pub(super) fn gini_gain(&self, part: &Counts<W>, part_size: i32) -> f64 {
        // How far the part holds more of each class than its share, times the node's size.
        let mut excess = [0.0; W];
        for slot in 0..W {
            excess[slot] = f64::from(part[slot]) * f64::from(self.size)
                - self.totals[slot] * f64::from(part_size);
        }
        let squares = if W == 2 { 2.0 * excess[0] * excess[0] } else { sum_of_squares(&excess) };
        squares / (f64::from(part_size) * f64::from(self.size - part_size))
    }

    #[inline(always)]
    fn information_gain(&self, part: &Counts<W>, part_size: i32, n_log_n: &[f64]) -> f64 {
        // The entropy of dividing `whole` draws into `part` and the rest, times `whole`.
        let entropy = |part: i32, whole: i32| {
            n_log_n[whole as usize] - n_log_n[part as usize] - n_log_n[(whole - part) as usize]
        };
        let mut gain = entropy(part_size, self.size);
        for (&part, &total) in part.iter().zip(&self.totals) {
            gain -= entropy(part, total as i32);
        }
        gain.abs() * f64::from(self.size)
    }

    /// The Gini gain that would leave no impurity.
    pub(super) fn gini_impurity(&self) -> f64 {
        f64::from(self.size) * f64::from(self.size) - sum_of_squares(&self.totals)
    }
}

#[inline(always)]
pub(super) fn add<const W: usize>(mut a: Counts<W>, b: &Counts<W>) -> Counts<W> {
    for slot in 0..W {
        a[slot] += b[slot];
    }
    a
}

#[inline(always)]
pub(super) fn size<const W: usize>(counts: &Counts<W>) -> i32 {
    counts.iter().sum()
}

/// Sums in four fixed lanes, so that every CPU rounds alike.
#[inline(always)]
fn sum_of_squares<const W: usize>(values: &[f64; W]) -> f64 {
    let mut lanes = [-0.0; 4];
    for slot in 0..W {
        lanes[slot % 4] += values[slot] * values[slot];
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

/// The best of the splits that were offered. It is a gain whose lowest bits are replaced by a tag
/// that names the split, so that keeping the best is an integer maximum, which takes no branch.
#[derive(Clone, Copy)]
pub(super) struct Best(i64);

impl Best {
    pub(super) const NONE: Best = Best(-1);
    const TAG: i64 = 0xffff;

    /// Offers the split of `part` from the rest of `node`, unless the rules forbid it.
    #[inline(always)]
    pub(super) fn offer<const W: usize>(&mut self, node: &Node<W>, part: &Counts<W>, tag: usize) {
        let part_size = size(part);
        let tagged = node.gain(part, part_size).to_bits() as i64 & !Best::TAG | tag as i64;
        self.0 = self.0.max(tagged | -i64::from(!node.allows(part_size)));
    }

    /// Its gain and its tag.
    #[inline(always)]
    pub(super) fn get(self) -> Option<(f32, usize)> {
        let gain = f64::from_bits((self.0 & !Best::TAG) as u64);
        (self.0 >= 0).then_some((gain as f32, (self.0 & Best::TAG) as usize))
    }
}
