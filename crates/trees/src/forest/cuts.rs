//! The values at which a forest may split a numeric column.

use binned::{MAX_CUTS, cut_between, sort_key};
use nominal_core::{Code, Table};

/// A known value and its row's class.
type Cell = (f64, Code);

/// The ascending values at which a column of `table` may be split.
///
/// With few distinct values, that is every gap. Otherwise half the cuts are quantiles under which
/// every class weighs the same, and the rest go where the classes part best between two quantiles.
/// So a handful of rare rows at one end of the column get a cut of their own.
///
/// Also returns whether the classes had a say.
pub(super) fn cuts(values: &[f64], table: &Table) -> (Vec<f64>, bool) {
    let cells = values.iter().copied().zip(table.labels().iter().copied());
    let mut cells: Vec<Cell> = cells.filter(|cell| !cell.0.is_nan()).collect();
    cells.sort_unstable_by_key(|cell| sort_key(cell.0));

    let mut places: Vec<usize> = gaps(&cells).take(MAX_CUTS + 1).collect();
    let is_by_class = places.len() > MAX_CUTS;
    if is_by_class {
        let ends = quantiles(&cells, table.classes());
        let mut start = 0;
        places.clear();
        for end in ends {
            places.extend(best_gap(&cells[start..end], table.classes()).map(|gap| start + gap));
            places.extend((end < cells.len()).then_some(end));
            start = end;
        }
    }
    let cuts = places.into_iter().map(|place| cut_between(cells[place - 1].0, cells[place].0));
    (cuts.collect(), is_by_class)
}

/// The places whose value is above the one before.
fn gaps(cells: &[Cell]) -> impl Iterator<Item = usize> {
    (1..cells.len()).filter(|&place| cells[place - 1].0 < cells[place].0)
}

fn class_sizes(cells: &[Cell], classes: usize) -> Vec<u64> {
    let mut sizes = vec![0; classes];
    cells.iter().for_each(|cell| sizes[usize::from(cell.1)] += 1);
    sizes
}

/// The ends of at most `MAX_CUTS / 2` runs of about equal mass.
fn quantiles(cells: &[Cell], classes: usize) -> Vec<usize> {
    // Whole masses sum alike in any order, and equal values come in no fixed order.
    let sizes = class_sizes(cells, classes);
    let masses: Vec<u64> = sizes.iter().map(|&size| (1 << 40) / size.max(1)).collect();
    let mut remaining: u64 = sizes.iter().zip(&masses).map(|(size, mass)| size * mass).sum();
    let (mut ends, mut run, mut start) = (Vec::new(), 0, 0);
    for gap in gaps(cells) {
        run += cells[start..gap].iter().map(|cell| masses[usize::from(cell.1)]).sum::<u64>();
        start = gap;
        if run * (MAX_CUTS / 2 - ends.len()) as u64 >= remaining {
            ends.push(gap);
            remaining -= std::mem::take(&mut run);
        }
    }
    ends.push(cells.len());
    ends
}

/// The gap with the largest Gini gain, or the middle one if all cells have one class.
fn best_gap(cells: &[Cell], classes: usize) -> Option<usize> {
    let (mut left, mut right) = (vec![0; classes], class_sizes(cells, classes));
    if right.contains(&(cells.len() as u64)) {
        return gaps(cells).min_by_key(|gap| gap.abs_diff(cells.len() / 2));
    }
    let (mut left_squares, mut right_squares) = (0, right.iter().map(|n| n * n).sum::<u64>());
    let (mut best, mut record, mut start) = (None, 0.0, 0);
    for gap in gaps(cells) {
        for class in cells[start..gap].iter().map(|cell| usize::from(cell.1)) {
            left_squares += 2 * left[class] + 1;
            right_squares -= 2 * right[class] - 1;
            left[class] += 1;
            right[class] -= 1;
        }
        start = gap;
        let purity =
            left_squares as f64 / gap as f64 + right_squares as f64 / (cells.len() - gap) as f64;
        if purity > record {
            (best, record) = (Some(gap), purity);
        }
    }
    best
}
