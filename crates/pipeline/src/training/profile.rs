//! A small summary of one column.

use nominal_core::{Code, Column, Feature, MISSING, Range, Seed, columns_per_job};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Typical cells are taken from at most this many rows.
const SAMPLE: usize = 512;
/// The most known cells that stand for a column. Each costs one scoring of a row that is explained.
const TYPICAL: usize = 5;

/// Where a column's cells lie.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// The share of its cells that are missing.
    pub missing: f64,
    /// Where its numbers lie, if it has any.
    pub range: Option<Range>,
    /// A few numbers or category codes that stand for its known cells, each with its share of them.
    pub typical: Vec<(f64, f64)>,
}

impl Profile {
    /// The profile of each of `columns`, which have rows.
    pub fn each(columns: &[Column]) -> Vec<Profile> {
        let rows = columns[0].rows();
        let sample = spread_rows(rows, SAMPLE);
        let profile = |column: &Column| {
            let (range, typical) = match column {
                Column::Numeric(values) => (Range::of(values), quantiles(values, &sample)),
                Column::Nominal(codes) => (None, commonest(codes, &sample)),
            };
            Profile { missing: column.missing() as f64 / rows.max(1) as f64, range, typical }
        };
        columns.par_iter().with_min_len(columns_per_job(rows)).map(profile).collect()
    }

    /// What a cell is replaced by to see what it does, with weights that sum to 1. NaN is a missing
    /// cell, which is left out where it is too rare to matter.
    pub(crate) fn replacements(&self) -> Vec<(f64, f64)> {
        let missing = match self.missing {
            _ if self.typical.is_empty() => 1.0,
            share if share < 0.05 => 0.0,
            share => share,
        };
        let total: f64 = self.typical.iter().map(|&(_, share)| share).sum();
        let known =
            self.typical.iter().map(|&(cell, share)| (cell, (1.0 - missing) * share / total));
        known.chain([(f64::NAN, missing)]).filter(|&(_, weight)| weight > 0.0).collect()
    }

    pub(super) fn fits(&self, feature: &Feature) -> bool {
        let is_cell = |cell: f64| {
            feature.is_numeric()
                || (cell.fract() == 0.0 && (0.0..feature.categories().len() as f64).contains(&cell))
        };
        (0.0..=1.0).contains(&self.missing)
            && self.range.is_none_or(|range| feature.is_numeric() && range.min <= range.max)
            && self.typical.len() <= 10 * TYPICAL
            && self
                .typical
                .iter()
                .all(|&(cell, share)| is_cell(cell) && share > 0.0 && share <= 1.0)
    }
}

/// At most `count` of so many `rows`, one from each stretch. Its place there is scattered, since a
/// file's rows may repeat with a period.
pub(crate) fn spread_rows(rows: usize, count: usize) -> Vec<u32> {
    let count = count.min(rows);
    let pick = |at: usize| {
        let (start, end) = (at * rows / count, (at + 1) * rows / count);
        (start + (Seed(0).derive(at).0 % (end - start) as u64) as usize) as u32
    };
    (0..count).map(pick).collect()
}

/// The middle of each fifth of the numbers, from low to high.
fn quantiles(values: &[f64], sample: &[u32]) -> Vec<(f64, f64)> {
    let mut known = nominal_core::gather(values, sample);
    known.retain(|value| !value.is_nan());
    known.sort_unstable_by(f64::total_cmp);
    let middle = |part| known.get((2 * part + 1) * known.len() / (2 * TYPICAL)).copied();
    with_shares(&(0..TYPICAL).filter_map(middle).collect::<Vec<_>>())
}

fn commonest(codes: &[Code], sample: &[u32]) -> Vec<(f64, f64)> {
    let mut known = nominal_core::gather(codes, sample);
    known.retain(|&code| code != MISSING);
    known.sort_unstable();
    let mut typical = with_shares(&known);
    typical.sort_by(|a, b| b.1.total_cmp(&a.1));
    typical.truncate(TYPICAL);
    typical
}

/// Each different value of `sorted`, with its share of them.
fn with_shares<T: Copy + PartialEq + Into<f64>>(sorted: &[T]) -> Vec<(f64, f64)> {
    sorted
        .chunk_by(T::eq)
        .map(|run| (run[0].into(), run.len() as f64 / sorted.len() as f64))
        .collect()
}
