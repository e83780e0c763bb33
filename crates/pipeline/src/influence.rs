//! What each cell does to a model's scores, found by replacing it and scoring the row again. That
//! works for every kind of model, and takes calibration into account.

use nominal_core::{Code, Column, MISSING, Model, Progress, Result, Scores, gather};
use rayon::prelude::*;

use crate::training::{Profile, spread_rows};

/// Rows are explained in blocks of about this many cells.
const BLOCK_CELLS: usize = 1 << 16;
/// Columns are tried together, up to this many cells at once, since a model may pay much for each call.
const BATCH_CELLS: usize = 1 << 20;
/// A cell that multiplies the odds by less than about 1.05 is no reason.
const LEAST_RISE: f64 = 0.05;
/// Importance is measured on at least and at most this many rows for each column.
const ROWS_PER_COLUMN: (usize, usize) = (16, 1000);
/// The work grows with the square of the columns, so it is not done past this many cells.
const MOST_CELLS: usize = 1 << 25;

/// A cell that raised its row's score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reason {
    /// The cell's column, by its place in the model's schema.
    pub column: usize,
    /// How much higher the class's log-odds are than with typical cells in its place.
    pub rise: f64,
}

/// A row with another cell in one column, as [`Influence::cell`] gives cells.
struct Trial {
    row: u32,
    column: usize,
    cell: f64,
}

/// Explains rows of `columns`, which are in the order and codes of the model's schema.
pub(crate) struct Influence<'a> {
    pub model: &'a dyn Model,
    pub columns: &'a [Column],
    pub progress: &'a Progress,
}

impl Influence<'_> {
    /// For each of `rows`, the `count` cells at most that raise the score of `class` most.
    pub(crate) fn reasons(
        &self,
        profiles: &[Profile],
        rows: &[u32],
        class: Code,
        count: usize,
    ) -> Result<Vec<Vec<Reason>>> {
        let used: Vec<_> =
            self.used().into_iter().map(|at| (at, profiles[at].replacements())).collect();
        let task = self.progress.task("rows", rows.len());
        let mut reasons = Vec::with_capacity(rows.len());
        for rows in rows.chunks(BLOCK_CELLS.div_ceil(self.columns.len())) {
            let block = self.select(rows);
            let own: Vec<_> =
                self.model.score_columns(&block).iter().map(|row| sides(row, class)).collect();
            let influence = Influence { columns: &block, ..*self };
            let trials =
                used.iter().map(|(_, typical)| typical.len()).max().unwrap_or(0) * rows.len();
            let batches = used.par_chunks(self.columns_per_batch(trials));
            let rises = batches.map(|batch| influence.rises(batch, &own, class));
            let rises = rises.collect::<Result<Vec<_>>>()?.concat();
            reasons.extend((0..rows.len()).map(|row| {
                let cells = used
                    .iter()
                    .zip(rises.chunks(rows.len()))
                    .map(|(&(column, _), rises)| Reason { column, rise: rises[row] });
                let mut cells: Vec<Reason> = cells.filter(|cell| cell.rise > LEAST_RISE).collect();
                cells.sort_by(|a, b| b.rise.total_cmp(&a.rise));
                cells[..count.min(cells.len())].to_vec()
            }));
            task.advance(rows.len())?;
        }
        Ok(reasons)
    }

    /// For each column of `batch` and then each row, the row's `own` log-odds less those of its mean
    /// score with the column's typical cells.
    fn rises(
        &self,
        batch: &[(usize, Vec<(f64, f64)>)],
        own: &[[f64; 2]],
        class: Code,
    ) -> Result<Vec<f64>> {
        let (mut trials, mut places) = (Vec::new(), Vec::new());
        let mut means = vec![[0.0; 2]; batch.len() * own.len()];
        let mut add = |place: usize, sides: [f64; 2], weight: f64| {
            means[place] = [0, 1].map(|side| means[place][side] + weight * sides[side]);
        };
        for (at, &(column, ref typical)) in batch.iter().enumerate() {
            for (row, &sides) in own.iter().enumerate() {
                let (place, own_cell) = (at * own.len() + row, self.cell(column, row));
                for &(cell, weight) in typical {
                    if cell == own_cell || (cell.is_nan() && own_cell.is_nan()) {
                        add(place, sides, weight);
                    } else {
                        trials.push(Trial { row: row as u32, column, cell });
                        places.push((place, weight));
                    }
                }
            }
        }
        for ((place, weight), scores) in places.into_iter().zip(self.scores(&trials)?.iter()) {
            add(place, sides(scores, class), weight);
        }
        let log_odds = |[ours, theirs]: [f64; 2]| libm::log((ours + 1e-100) / (theirs + 1e-100));
        Ok(own
            .iter()
            .cycle()
            .zip(means)
            .map(|(&own, mean)| log_odds(own) - log_odds(mean))
            .collect())
    }

    /// Each column's share in how far scores move when a cell is swapped for another row's, measured
    /// with about `budget` scorings of a row. Half of those rows are of the positive class.
    pub(crate) fn importance(
        &self,
        labels: &[Code],
        positive: Code,
        budget: usize,
    ) -> Result<Option<Vec<f64>>> {
        let (used, (fewest, most)) = (self.used(), ROWS_PER_COLUMN);
        if used.len() * self.columns.len() * fewest > MOST_CELLS {
            return Ok(None);
        }
        let count = (budget / used.len().max(1)).clamp(fewest, most);
        let sample = |kind| {
            let rows = (0..).zip(labels).filter(|&(_, &label)| (label == positive) == kind);
            let rows: Vec<u32> = rows.map(|(row, _)| row).collect();
            gather(&rows, &spread_rows(rows.len(), count / 2))
        };
        let block = self.select(&[sample(true), sample(false)].concat());
        let (own, influence) =
            (self.model.score_columns(&block), Influence { columns: &block, ..*self });

        // Backwards, so that in a sorted file a row does not get its neighbour's cell.
        let mut donors = spread_rows(labels.len(), own.rows());
        donors.reverse();
        let movements = |batch: &[usize]| {
            let trials = batch.iter().flat_map(|&column| {
                let cells = donors.iter().map(move |&donor| self.cell(column, donor as usize));
                (0..).zip(cells).map(move |(row, cell)| Trial { row, column, cell })
            });
            let scores = influence.scores(&trials.collect::<Vec<_>>())?;
            let mut scores = scores.iter().flatten();
            let mut movement =
                || own.iter().flatten().zip(&mut scores).map(|(old, new)| (new - old).abs()).sum();
            Ok(batch.iter().map(|_| movement()).collect())
        };
        let batches = used.par_chunks(self.columns_per_batch(own.rows()));
        let movements = batches.map(movements).collect::<Result<Vec<Vec<f64>>>>()?.concat();
        let total = movements.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let mut shares = vec![0.0; self.columns.len()];
        used.into_iter().zip(movements).for_each(|(column, moved)| shares[column] = moved / total);
        Ok(Some(shares))
    }

    fn used(&self) -> Vec<usize> {
        let columns = self.model.used_features().into_iter().enumerate();
        columns.filter_map(|(column, is_used)| is_used.then_some(column)).collect()
    }

    fn select(&self, rows: &[u32]) -> Vec<Column> {
        self.columns.iter().map(|column| column.select(rows)).collect()
    }

    /// A cell as its number or its code, or NaN if it is missing.
    fn cell(&self, column: usize, row: usize) -> f64 {
        match &self.columns[column] {
            Column::Numeric(values) => values[row],
            Column::Nominal(codes) if codes[row] == MISSING => f64::NAN,
            Column::Nominal(codes) => codes[row].into(),
        }
    }

    /// How many columns to try at once, if each takes so many `trials`.
    fn columns_per_batch(&self, trials: usize) -> usize {
        let cells = trials * (self.columns.len() + self.model.schema().classes.len());
        (BATCH_CELLS / cells.max(1)).max(1)
    }

    fn scores(&self, trials: &[Trial]) -> Result<Scores> {
        self.progress.check()?;
        if trials.is_empty() {
            return Ok(Scores::new(self.model.schema().classes.len(), Vec::new()));
        }
        let mut changed = self.select(&Vec::from_iter(trials.iter().map(|trial| trial.row)));
        for (row, &Trial { column, cell, .. }) in trials.iter().enumerate() {
            match &mut changed[column] {
                Column::Numeric(values) => values[row] = cell,
                Column::Nominal(codes) => {
                    codes[row] = if cell.is_nan() { MISSING } else { cell as Code }
                }
            }
        }
        Ok(self.model.score_columns(&changed))
    }
}

/// The score of `class`, and that of the others. Both are summed, since one less a score near 1 would
/// lose its digits.
fn sides(scores: &[f64], class: Code) -> [f64; 2] {
    let (before, rest) = scores.split_at(class.into());
    [rest[0], before.iter().chain(&rest[1..]).sum()]
}
