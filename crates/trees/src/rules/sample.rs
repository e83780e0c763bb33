//! The rows that the search looks at, with each cell replaced by the number of its bin.

use nominal_core::{Code, Column, Seed, Table, gather, slot};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::binned::Binned;
use super::worth::Catch;

/// More rows of one kind than this cannot change a few short rules by much.
const MOST_ROWS: usize = 20_000;

pub(super) struct Sample {
    /// Each row's weight, scaled so that both kinds weigh what they do in the real table.
    pub catches: Vec<Catch>,
    pub columns: Vec<Binned>,
    /// How many real positive rows it stands on.
    pub positives: usize,
}

impl Sample {
    /// `all` is what the two kinds of row should weigh.
    pub(super) fn new(table: &Table, positive: Code, all: Catch, seed: Seed) -> Sample {
        let kinds = [true, false].map(|kind| {
            let mut rows = table.rows_where(|row| (table.labels()[row] == positive) == kind);
            if rows.len() > MOST_ROWS {
                rows = rows.partial_shuffle(&mut seed.random(), MOST_ROWS).0.to_vec();
                rows.sort_unstable();
            }
            rows
        });
        let shares = |rows: &[u32]| {
            let total: f64 = rows.iter().map(|&row| table.weight(row as usize)).sum();
            rows.iter().map(|&row| table.weight(row as usize) / total).collect::<Vec<_>>()
        };
        let found = shares(&kinds[0])
            .into_iter()
            .map(|share| Catch { found: share * all.found, alarms: 0.0 });
        let alarms = shares(&kinds[1])
            .into_iter()
            .map(|share| Catch { found: 0.0, alarms: share * all.alarms });
        let rows = kinds.concat();
        let columns = table.columns().par_iter().zip(&table.schema().features);
        let columns = columns.map(|(column, feature)| match column {
            Column::Nominal(codes) => Binned {
                bins: rows.iter().map(|&row| slot(codes[row as usize]) as u16).collect(),
                width: feature.categories().len() + 1,
                thresholds: None,
            },
            Column::Numeric(values) => Binned::numbers(&gather(values, &rows), kinds[0].len()),
        });
        let positives = kinds[0].iter().filter(|&&row| !table.is_synthetic(row as usize)).count();
        Sample { catches: found.chain(alarms).collect(), columns: columns.collect(), positives }
    }
}
