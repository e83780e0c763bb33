//! A table made ready for growing trees: binned, ordered by class, with equal rows merged.

use nominal_core::{Code, Column, Feature, Table};
use rayon::prelude::*;

use super::bins;
use super::bootstrap::Bootstrap;

/// Names a [`Training`] in its table's cache.
#[derive(PartialEq)]
pub(super) struct Key;

pub(super) struct Training {
    /// Each column's cuts. A nominal column has none.
    pub cuts: Vec<Vec<f64>>,
    pub columns: Vec<Binned>,
    /// Each row's class, ascending.
    pub labels: Vec<Code>,
    pub classes: usize,
    pub bootstrap: Bootstrap,
}

/// The bin of each row in one column.
pub(super) enum Binned {
    /// A numeric column, and the number of its bins.
    Ordered(Vec<u8>, usize),
    /// A nominal column with few categories, and the number of its bins.
    Narrow(Vec<u8>, usize),
    /// A nominal column with many categories, and the number of its bins.
    Wide(Vec<u16>, usize),
}

impl Training {
    pub(super) fn new(table: &Table) -> Training {
        let columns_per_job = (10_000 / table.rows()).max(1);
        let columns = table.columns().par_iter().zip(&table.schema().features);
        let (mut columns, cuts): (Vec<_>, Vec<_>) = columns
            .with_min_len(columns_per_job)
            .map(|(column, feature)| Binned::new(column, feature, table))
            .unzip();
        let (rows, weights) = distinct_rows(&columns, table);
        columns.par_iter_mut().with_min_len(columns_per_job).for_each(|column| match column {
            Binned::Ordered(bins, _) | Binned::Narrow(bins, _) => *bins = select(bins, &rows),
            Binned::Wide(bins, _) => *bins = select(bins, &rows),
        });
        let labels = select(table.labels(), &rows);
        let bootstrap = Bootstrap::new(weights, table.rows());
        Training { cuts, columns, labels, classes: table.classes(), bootstrap }
    }
}

impl Binned {
    fn new(column: &Column, feature: &Feature, table: &Table) -> (Binned, Vec<f64>) {
        match column {
            Column::Numeric(values) => {
                let cuts = bins::cuts(values, table);
                let bins = values.iter().map(|&value| bins::of_number(value, &cuts));
                (Binned::Ordered(bins.collect(), cuts.len() + 2), cuts)
            }
            Column::Nominal(codes) => {
                let bins = codes.iter().map(|&code| bins::of_category(code));
                let count = feature.categories().len() + 1;
                let binned = if bins::is_wide(feature) {
                    Binned::Wide(bins.collect(), count)
                } else {
                    Binned::Narrow(bins.map(|bin| bin as u8).collect(), count)
                };
                (binned, Vec::new())
            }
        }
    }

    #[inline]
    fn bin(&self, row: usize) -> u16 {
        match self {
            Binned::Ordered(bins, _) | Binned::Narrow(bins, _) => bins[row].into(),
            Binned::Wide(bins, _) => bins[row],
        }
    }
}

fn select<T: Copy>(cells: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| cells[row as usize]).collect()
}

/// One row for each set that no split could part, in class order, and the weight of each set.
fn distinct_rows(columns: &[Binned], table: &Table) -> (Vec<u32>, Vec<f64>) {
    let mut hashes = vec![0u64; table.rows()];
    for column in columns {
        for (row, hash) in hashes.iter_mut().enumerate() {
            let mixed = hash.rotate_left(23) ^ u64::from(column.bin(row));
            *hash = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
    let keys = hashes.iter().zip(table.labels());
    let keys = keys.map(|(hash, &label)| u64::from(label) << 48 | hash >> 16);
    let mut keyed: Vec<(u64, u32)> = keys.zip(0..).collect();
    keyed.par_sort_unstable();

    // Scaling keeps the sum of huge weights finite.
    let heaviest = table.weights().map_or(1.0, |all| all.iter().copied().fold(0.0, f64::max));
    let are_equal = |a: &(u64, u32), b: &(u64, u32)| {
        a.0 == b.0 && columns.iter().all(|bins| bins.bin(a.1 as usize) == bins.bin(b.1 as usize))
    };
    let weight = |&(_, row): &(u64, u32)| table.weight(row as usize) / heaviest;
    keyed.chunk_by(are_equal).map(|set| (set[0].1, set.iter().map(weight).sum::<f64>())).unzip()
}
