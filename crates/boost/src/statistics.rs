//! Ordered target statistics (Prokhorenkova et al., 2018), which stand in for wide columns.
//!
//! Among the subsets of thousands of categories, one will always fit the noise. So a category is
//! replaced by each class's smoothed share of its rows, which trees split like any number. A training
//! row must not see its own class in that share: the rows are shuffled, and each sees only those
//! before it. A new row sees them all.

use binned::{Matrix, bin_numbers, quantile_cuts};
use nominal_core::Seed;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::loss::{class_of, outputs};
use crate::targets::Targets;

/// The bins of a statistic. More would only tell its noise apart.
pub(crate) const BINS: usize = 32;

/// A group's share is smoothed as if it had this many more rows, in the classes' overall shares.
const PRIOR_ROWS: f64 = 4.0;

/// The statistics of one set of columns, whose rows are grouped by their bins in all of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Statistic {
    pub columns: Vec<u16>,
    /// The key of each group that training saw, ascending.
    pub keys: Vec<u64>,
    /// For each output, the bin of each group, and last that of any other.
    pub bins: Vec<Vec<u8>>,
}

/// Each row's bins in `columns`, as the digits of one number.
pub(crate) fn keys(matrix: &Matrix, columns: &[u16]) -> Vec<u64> {
    let mut keys = vec![0u64; matrix.rows()];
    for column in columns.iter().map(|&column| usize::from(column)) {
        let base = matrix.scales()[column].bins() as u64;
        for (row, key) in keys.iter_mut().enumerate() {
            *key = key.wrapping_mul(base).wrapping_add(matrix.bin(row, column).into());
        }
    }
    keys
}

impl Statistic {
    /// Learns from the training rows in `matrix`, and appends their column for each output.
    pub(crate) fn fit(
        columns: Vec<u16>,
        matrix: &mut Matrix,
        targets: &Targets,
        seed: Seed,
    ) -> Self {
        let mut keys = keys(matrix, &columns);
        keys.sort_unstable();
        keys.dedup();
        let mut statistic = Statistic { columns, keys, bins: Vec::new() };
        let groups = statistic.groups(matrix, &statistic.index());
        let order = targets.shuffled(seed);
        for output in 0..outputs(targets.classes) {
            let class = class_of(output, targets.classes);
            let (of_rows, of_groups) =
                shares(&groups, statistic.keys.len(), &order, targets, class);
            let cuts = quantile_cuts(&of_rows, BINS - 2);
            let binned = |shares: Vec<f64>| {
                let mut bins = vec![0; shares.len()];
                bin_numbers(&shares, &cuts, &mut bins);
                bins
            };
            matrix.push_ordered(BINS, binned(of_rows));
            statistic.bins.push(binned(of_groups));
        }
        statistic
    }

    /// The place of each key.
    pub(crate) fn index(&self) -> FxHashMap<u64, u32> {
        self.keys.iter().copied().zip(0..).collect()
    }

    /// Appends a column for each output to `matrix`, which holds rows that it did not learn from.
    pub(crate) fn append(&self, matrix: &mut Matrix, index: &FxHashMap<u64, u32>) {
        let groups = self.groups(matrix, index);
        for bins in &self.bins {
            matrix.push_ordered(BINS, groups.iter().map(|&group| bins[group as usize]));
        }
    }

    fn groups(&self, matrix: &Matrix, index: &FxHashMap<u64, u32>) -> Vec<u32> {
        let group = |key| index.get(key).copied().unwrap_or(self.keys.len() as u32);
        keys(matrix, &self.columns).iter().map(group).collect()
    }
}

/// The share of `class` that each row sees in its group, then that of each whole group and of none.
///
/// Weights play no part, since a heavy row is no more evidence than a light one.
fn shares(
    groups: &[u32],
    count: usize,
    order: &[u32],
    targets: &Targets,
    class: u16,
) -> (Vec<f64>, Vec<f64>) {
    let hits = targets.real_rows().filter(|&row| targets.labels[row] == class).count();
    let prior = hits as f64 / targets.real_rows().count().max(1) as f64;
    let share = |[misses, hits]: [u32; 2]| {
        (f64::from(hits) + PRIOR_ROWS * prior) / (f64::from(hits + misses) + PRIOR_ROWS)
    };
    let (mut tallies, mut of_rows) = (vec![[0u32; 2]; count + 1], vec![0.0; groups.len()]);
    let place = |row: usize| (groups[row] as usize, usize::from(targets.labels[row] == class));
    for related in order.chunk_by(|&a, &b| targets.are_related(a, b)) {
        let rows = || related.iter().map(|&row| row as usize);
        for row in rows() {
            let (group, is_hit) = place(row);
            let mut tally = tallies[group];
            // A made row must not see the row that it was made from, either.
            tally[is_hit] = tally[is_hit].saturating_sub(targets.is_synthetic[row].into());
            of_rows[row] = share(tally);
        }
        for (group, is_hit) in rows().filter(|&row| !targets.is_synthetic[row]).map(place) {
            tallies[group][is_hit] += 1;
        }
    }
    (of_rows, tallies.into_iter().map(share).collect())
}
