//! Cuts rows that are ordered in time into consecutive periods.

use super::stratified::NO_PART;
use crate::Table;

/// The different times of the real rows, in order, each with the share of those rows that are earlier.
pub(super) fn moments(table: &Table, times: &[f64]) -> Vec<(f64, f64)> {
    let real = times.iter().enumerate().filter(|&(row, _)| !table.is_synthetic(row));
    let mut sorted: Vec<f64> = real.map(|(_, &time)| time).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let runs = sorted.chunk_by(|a, b| a == b).scan(0, |earlier, same| {
        *earlier += same.len();
        Some((same[0], (*earlier - same.len()) as f64 / sorted.len() as f64))
    });
    runs.collect()
}

/// Each row's period, and the number of periods after the first. The first holds about `first` of
/// the rows, and up to `later` more share the rest. No period is empty.
pub(super) fn cut(table: &Table, times: &[f64], first: f64, later: usize) -> (Vec<u32>, usize) {
    let moments = moments(table, times);
    let later = later.min(moments.len().saturating_sub(1));
    let (mut starts, mut earliest) = (Vec::new(), 1);
    for period in 0..later {
        let share = first + (1.0 - first) * period as f64 / later as f64;
        let wanted = moments.partition_point(|&(_, earlier)| earlier < share - 1e-9);
        // Each period that is still to come needs a time of its own.
        let start = wanted.clamp(earliest, moments.len() - (later - period));
        starts.push(moments[start].0);
        earliest = start + 1;
    }
    let periods = times.iter().enumerate().map(|(row, time)| match table.is_synthetic(row) {
        true => NO_PART,
        false => starts.partition_point(|start| start <= time) as u32,
    });
    (periods.collect(), later)
}
