//! What a row becomes before it is multiplied by the coefficients.

use std::ops::Range;

use nominal_core::encoding::{Encoding, NO_COORDINATE};
use nominal_core::{Column, Result, Schema, Seed, Table};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::landmarks::{LANDMARKS, Landmarks};
use super::tile::{Lanes, ROWS, Tile};

/// How the log-odds may depend on a row's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// A straight line in each numeric column, and an amount for each category.
    #[default]
    Linear,
    /// The same, plus a smooth curve in each numeric column and an amount for its missing cells.
    Smooth,
    /// A smooth surface in all the columns together, made from a row's nearness to 128 points.
    Kernel,
}

/// A row's first term is a 1, for the intercept. Then come either the kernel terms, or the
/// standardised numbers, the terms of any curves, and a 0 or 1 for each category. All but the
/// categories are *dense*.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Terms {
    encoding: Encoding,
    basis: Basis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Basis {
    /// One curve for each numeric column, or none in a model of straight lines.
    Curves(Vec<Curve>),
    Landmarks(Landmarks),
}

impl Terms {
    pub(super) fn fit(table: &Table, shape: Shape, seed: Seed) -> Result<Terms> {
        let encoding = Encoding::fit(table)?;
        let basis = match shape {
            Shape::Linear => Basis::Curves(Vec::new()),
            Shape::Smooth => {
                Basis::Curves(numeric(table.columns()).into_par_iter().map(Curve::fit).collect())
            }
            Shape::Kernel => Basis::Landmarks(Landmarks::draw(table, &encoding, seed)),
        };
        Ok(Terms { encoding, basis })
    }

    pub(super) fn dense(&self) -> usize {
        1 + match &self.basis {
            Basis::Curves(curves) => {
                self.encoding.numeric_columns() + curves.iter().map(Curve::terms).sum::<usize>()
            }
            Basis::Landmarks(_) => LANDMARKS,
        }
    }

    /// The number of one-hot terms that each nominal column has.
    pub(super) fn one_hot(&self) -> Vec<usize> {
        match self.basis {
            Basis::Curves(_) => self.encoding.nominal_widths().collect(),
            Basis::Landmarks(_) => Vec::new(),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.dense() + self.one_hot().iter().sum::<usize>()
    }

    /// The rows to encode in one go: whole tiles, and enough to pay for looking up every category.
    pub(super) fn batch(&self) -> usize {
        (self.encoding.width() / self.encoding.columns()).max(8 * ROWS).next_multiple_of(ROWS)
    }

    /// The tiles of all the rows of a table in the training table's schema.
    pub(super) fn encode(&self, table: &Table) -> Result<Vec<Tile>> {
        let (rows, batch) = (table.rows(), self.batch());
        let batches = (0..rows).into_par_iter().step_by(batch).map(|start| {
            table.progress().check()?;
            Ok(self.tiles(table.columns(), start..rows.min(start + batch)))
        });
        Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The tiles of a run of rows.
    pub(super) fn tiles(&self, columns: &[Column], rows: Range<usize>) -> Vec<Tile> {
        let columns: Vec<_> = columns.iter().map(|column| column.slice(rows.clone())).collect();
        let (compact, values) = (self.encoding.compact(&columns), numeric(&columns));
        let (stride, dense_terms) = (self.encoding.columns(), self.dense());
        let tile = |(at, cells): (usize, &[f32])| {
            let (start, count) = (at * ROWS, cells.len() / stride);
            let (dense, ones) = (Vec::with_capacity(dense_terms), Vec::new());
            let mut tile = Tile { first: rows.start + start, rows: count, dense, ones };
            tile.dense.push(Lanes(std::array::from_fn(|lane| (lane < count).into())));
            match &self.basis {
                Basis::Curves(curves) => {
                    self.add_linear(cells, &mut tile);
                    for (curve, values) in curves.iter().zip(&values) {
                        curve.encode(&values[start..start + count], &mut tile.dense);
                    }
                }
                Basis::Landmarks(landmarks) => {
                    landmarks.encode(&self.encoding, cells, &mut tile.dense)
                }
            }
            tile
        };
        compact.chunks(ROWS * stride).enumerate().map(tile).collect()
    }

    /// Adds the numbers and categories of compact rows to a tile that has only its intercept.
    fn add_linear(&self, cells: &[f32], tile: &mut Tile) {
        let (stride, numbers) = (self.encoding.columns(), self.encoding.numeric_columns());
        tile.dense.resize(1 + numbers, Lanes::ZERO);
        tile.ones.reserve_exact(tile.rows * (stride - numbers));
        for (lane, row) in cells.chunks_exact(stride).enumerate() {
            tile.dense[1..].iter_mut().zip(row).for_each(|(term, &cell)| term.0[lane] = cell);
            tile.ones.extend(row[numbers..].iter().map(|&one| match one {
                NO_COORDINATE => u32::MAX,
                _ => one as u32 - numbers as u32,
            }));
        }
    }

    /// Whether these could have been learned from a table of `schema`.
    pub(super) fn fit_schema(&self, schema: &Schema) -> bool {
        self.encoding.fits(schema)
            && match &self.basis {
                Basis::Curves(curves) => {
                    [0, self.encoding.numeric_columns()].contains(&curves.len())
                        && curves.iter().all(Curve::is_sound)
                }
                Basis::Landmarks(landmarks) => landmarks.fit(&self.encoding),
            }
    }
}

fn numeric(columns: &[Column]) -> Vec<&[f64]> {
    let values = columns.iter().filter_map(|column| match column {
        Column::Numeric(values) => Some(&values[..]),
        Column::Nominal(_) => None,
    });
    values.collect()
}
