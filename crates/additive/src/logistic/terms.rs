//! What a row becomes before it is multiplied by the coefficients.

use std::ops::Range;

use nominal_core::encoding::{Encoding, NO_COORDINATE};
use nominal_core::{Column, Result, Schema, Table};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::tile::{Lanes, ROWS, Tile};

/// A row's terms are, in order: a 1 for the intercept, the standardised numbers, the terms of any
/// curves, and a 0 or 1 for each category. All but the last kind are *dense*.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Terms {
    encoding: Encoding,
    /// One for each numeric column, or none in a model of straight lines.
    curves: Vec<Curve>,
}

impl Terms {
    pub(super) fn fit(table: &Table, is_smooth: bool) -> Result<Terms> {
        let curved = if is_smooth { numeric(table.columns()) } else { Vec::new() };
        let curves = curved.into_par_iter().map(Curve::fit).collect();
        Ok(Terms { encoding: Encoding::fit(table)?, curves })
    }

    pub(super) fn dense(&self) -> usize {
        1 + self.encoding.numeric_columns() + self.curves.iter().map(Curve::terms).sum::<usize>()
    }

    pub(super) fn count(&self) -> usize {
        self.dense() + self.encoding.width() - self.encoding.numeric_columns()
    }

    pub(super) fn is_smooth(&self) -> bool {
        !self.curves.is_empty()
    }

    /// The rows to encode in one go: whole tiles, and enough to pay for looking up every category.
    pub(super) fn batch(&self) -> usize {
        (self.encoding.width() / self.encoding.columns()).max(8 * ROWS).next_multiple_of(ROWS)
    }

    /// The tiles of all the rows.
    pub(super) fn encode(&self, columns: &[Column]) -> Vec<Tile> {
        let (rows, batch) = (columns[0].rows(), self.batch());
        let starts = (0..rows).into_par_iter().step_by(batch);
        starts.flat_map_iter(|start| self.tiles(columns, start..rows.min(start + batch))).collect()
    }

    /// The tiles of a run of rows.
    pub(super) fn tiles(&self, columns: &[Column], rows: Range<usize>) -> Vec<Tile> {
        let columns: Vec<_> = columns.iter().map(|column| column.slice(rows.clone())).collect();
        let (compact, values) = (self.encoding.compact(&columns), numeric(&columns));
        let (stride, numbers) = (self.encoding.columns(), values.len());
        let dense_terms = self.dense();
        let tile = |(at, cells): (usize, &[f32])| {
            let (start, count) = (at * ROWS, cells.len() / stride);
            let mut dense = Vec::with_capacity(dense_terms);
            dense.resize(1 + numbers, Lanes::ZERO);
            let mut ones = Vec::with_capacity(count * (stride - numbers));
            for (lane, row) in cells.chunks_exact(stride).enumerate() {
                dense[0].0[lane] = 1.0;
                dense[1..].iter_mut().zip(row).for_each(|(term, &cell)| term.0[lane] = cell);
                ones.extend(row[numbers..].iter().map(|&one| match one {
                    NO_COORDINATE => u32::MAX,
                    _ => one as u32 - numbers as u32,
                }));
            }
            for (curve, values) in self.curves.iter().zip(&values) {
                curve.encode(&values[start..start + count], &mut dense);
            }
            Tile { first: rows.start + start, rows: count, dense, ones }
        };
        compact.chunks(ROWS * stride).enumerate().map(tile).collect()
    }

    /// Whether these could have been learned from a table of `schema`.
    pub(super) fn fit_schema(&self, schema: &Schema) -> bool {
        self.encoding.fits(schema)
            && [0, self.encoding.numeric_columns()].contains(&self.curves.len())
            && self.curves.iter().all(Curve::is_sound)
    }
}

fn numeric(columns: &[Column]) -> Vec<&[f64]> {
    let values = columns.iter().filter_map(|column| match column {
        Column::Numeric(values) => Some(&values[..]),
        Column::Nominal(_) => None,
    });
    values.collect()
}
