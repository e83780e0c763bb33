//! A table made ready for growing trees: binned, ordered by class, with equal rows merged.

use binned::{MAX_CUTS, Matrix, quantile_cuts};
use nominal_core::{Code, Column, Table, gather};
use rayon::prelude::*;

use super::cuts::cuts;

/// Where a column with too many values for a cut in every gap is cut. It also names a [`Training`]
/// in its table's cache.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cutting {
    ByClass,
    ByQuantile,
}

pub(super) struct Training {
    /// Each column's cuts. A nominal column has none.
    pub cuts: Vec<Vec<f64>>,
    /// Whether the rows' classes had a say in any cut.
    pub has_cuts_by_class: bool,
    /// One row for each set of the table's rows that have the same class and bins.
    pub matrix: Matrix,
    /// Each merged row's class, ascending.
    pub labels: Vec<Code>,
    /// Each merged row's weight, as a multiple of `heaviest`, so that huge ones have a finite sum.
    pub weights: Vec<f64>,
    /// The weight of the table's heaviest row.
    pub heaviest: f64,
    /// The merged row that each of the table's rows is in.
    pub merged_into: Vec<u32>,
    pub classes: usize,
}

impl Training {
    pub(super) fn new(table: &Table, cutting: Cutting) -> Training {
        let columns = table.columns().par_iter().with_min_len((10_000 / table.rows()).max(1));
        let cuts = columns.map(|column| match (column, cutting) {
            (Column::Numeric(values), Cutting::ByClass) => cuts(values, table),
            (Column::Numeric(values), Cutting::ByQuantile) => {
                (quantile_cuts(values, MAX_CUTS), false)
            }
            (Column::Nominal(_), _) => (Vec::new(), false),
        });
        let (cuts, by_class): (Vec<Vec<f64>>, Vec<bool>) = cuts.unzip();
        let matrix = Matrix::new(table.schema(), table.columns(), &cuts, 0..table.rows());

        let heaviest = table.weights().map_or(1.0, |all| all.iter().copied().fold(0.0, f64::max));
        let are_equal = |a: &(u64, u32), b: &(u64, u32)| {
            let agree =
                |column| matrix.bin(a.1 as usize, column) == matrix.bin(b.1 as usize, column);
            a.0 == b.0 && (0..cuts.len()).all(agree)
        };
        let (mut rows, mut weights, mut merged_into) =
            (Vec::new(), Vec::new(), vec![0; table.rows()]);
        for set in by_class_and_hash(&matrix, table.labels()).chunk_by(are_equal) {
            set.iter().for_each(|&(_, row)| merged_into[row as usize] = rows.len() as u32);
            rows.push(set[0].1);
            weights.push(set.iter().map(|&(_, row)| table.weight(row as usize) / heaviest).sum());
        }
        let (matrix, labels) = (matrix.select(&rows), gather(table.labels(), &rows));
        Training {
            cuts,
            has_cuts_by_class: by_class.contains(&true),
            matrix,
            labels,
            weights,
            heaviest,
            merged_into,
            classes: table.classes(),
        }
    }
}

/// The rows, each after a key of its class and a hash of its bins, in the order of those keys.
fn by_class_and_hash(matrix: &Matrix, labels: &[Code]) -> Vec<(u64, u32)> {
    let mut hashes = vec![0u64; labels.len()];
    for column in 0..matrix.scales().len() {
        for (row, hash) in hashes.iter_mut().enumerate() {
            let mixed = hash.rotate_left(23) ^ u64::from(matrix.bin(row, column));
            *hash = mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
    }
    let keys = hashes.iter().zip(labels).map(|(hash, &label)| u64::from(label) << 48 | hash >> 16);
    let mut keyed: Vec<(u64, u32)> = keys.zip(0..).collect();
    keyed.par_sort_unstable();
    keyed
}
