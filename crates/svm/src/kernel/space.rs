//! Encoded rows, and the kernel that compares them.

use std::fmt;

use nominal_core::encoding::{Encoding, NO_COORDINATE};
use serde::{Deserialize, Serialize};

use super::stripe::{Stripe, TILE_ROWS};

/// Rows whose values against one tile stay in the first-level cache, beside the tile.
pub(crate) const BATCH: usize = 16;

/// How alike two encoded rows are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernel {
    /// exp(−γ·|a − b|²).
    #[default]
    Rbf,
    /// The dot product.
    Linear,
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Kernel::Rbf => "rbf",
            Kernel::Linear => "linear",
        })
    }
}

/// Compact rows (see [`Encoding`]), with the kernel that compares them.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub(crate) kernel: Kernel,
    pub(crate) gamma: f64,
    pub(crate) columns: usize,
    pub(crate) width: usize,
    pub(super) numeric: usize,
    cells: &'a [f32],
}

impl<'a> Space<'a> {
    pub(crate) fn new(kernel: Kernel, gamma: f64, encoding: &Encoding, cells: &'a [f32]) -> Self {
        Space {
            kernel,
            gamma,
            columns: encoding.columns(),
            width: encoding.width(),
            numeric: encoding.numeric_columns(),
            cells,
        }
    }

    pub(crate) fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    #[inline(always)]
    pub(crate) fn row(&self, row: u32) -> &'a [f32] {
        &self.cells[row as usize * self.columns..][..self.columns]
    }

    /// The length of a tile: a correction to the distances, then the columns.
    pub(crate) fn tile_length(&self) -> usize {
        1 + self.columns
    }

    /// Transposes `rows` into tiles. The last is padded with zeros.
    pub(crate) fn tiles(&self, rows: impl ExactSizeIterator<Item = u32>) -> Vec<Stripe> {
        let mut tiles = vec![Stripe::all(0.0); rows.len().div_ceil(TILE_ROWS) * self.tile_length()];
        for (at, row) in rows.enumerate() {
            let (row, lane) = (self.row(row), at % TILE_ROWS);
            let tile = &mut tiles[at / TILE_ROWS * self.tile_length()..];
            // Two categories are 2 apart, but no category at all is only 1 from each.
            let blanks = row[self.numeric..].iter().filter(|&&cell| cell == NO_COORDINATE);
            tile[0][lane] = -(blanks.count() as f32);
            tile[1..].iter_mut().zip(row).for_each(|(column, &cell)| column[lane] = cell);
        }
        tiles
    }

    /// The sum of some rows' points, each times its coefficient.
    pub(crate) fn combine(&self, terms: impl Iterator<Item = (u32, f64)>) -> Vec<f64> {
        let mut sum = vec![0.0; self.width];
        for (row, coefficient) in terms {
            let (numbers, ones) = self.row(row).split_at(self.numeric);
            sum.iter_mut().zip(numbers).for_each(|(sum, &x)| *sum += coefficient * f64::from(x));
            ones.iter().for_each(|&one| sum[one as usize] += coefficient);
        }
        sum
    }

    /// Adds to `sums` the dot product of `point` with each row of `tile`.
    #[inline(always)]
    pub(crate) fn add_dots(&self, point: &[f64], tile: &[Stripe], sums: &mut Stripe<f64>) {
        let (numbers, categories) = tile[1..].split_at(self.numeric);
        for (column, &coordinate) in numbers.iter().zip(point) {
            sums.add_scaled(coordinate, column);
        }
        for column in categories {
            for (sum, one) in sums.iter_mut().zip(column.0) {
                *sum += point.get(one as i32 as usize).unwrap_or(&0.0);
            }
        }
    }
}
