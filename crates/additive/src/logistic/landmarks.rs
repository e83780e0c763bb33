//! Kernel terms, by Nyström's method: a row is described by how near it is to each of some fixed
//! points. That lets a logistic regression bend in many columns at once, and smoothly, where trees
//! can only make steps.

use std::sync::OnceLock;

use nominal_core::encoding::Encoding;
use nominal_core::vectors::vectorized;
use nominal_core::{Column, Seed, Table};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::algebra::{cholesky, rows};
use super::tile::{Lanes, ROWS};

/// The landmarks fill one tile.
pub(super) const LANDMARKS: usize = ROWS;
/// Standardised numbers stop here, so that one far cell does not hide a row's other cells.
const REACH: f32 = 4.0;
/// The kernel between two rows at the mean squared distance is (1 + this)⁻⁴.
const FALL: f32 = 0.15;
/// The length of a row's terms. It puts the best `c` in about the range of the other shapes'.
const LENGTH: f32 = 4.0;
/// Added to the kernel of a landmark with itself, since some nearly coincide.
const RIDGE: f64 = 1e-4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Landmarks {
    /// Compact rows of the [`Encoding`], one after another.
    cells: Vec<f32>,
    #[serde(skip)]
    kernel: OnceLock<Kernel>,
}

impl PartialEq for Landmarks {
    fn eq(&self, other: &Landmarks) -> bool {
        self.cells == other.cells
    }
}

/// What follows from the landmarks.
#[derive(Clone, Debug)]
struct Kernel {
    /// What a squared distance is multiplied by.
    scale: f32,
    /// The Cholesky factor of the kernel between the landmarks. Dividing by it makes the plain
    /// penalty on coefficients the kernel's own measure of roughness.
    factor: Vec<f64>,
}

impl Landmarks {
    /// The classes take turns, so that a rare one is drawn in as much detail as any. Each cell comes
    /// from one of a few rows of the class, so that the model does not keep training rows whole.
    pub(super) fn draw(table: &Table, encoding: &Encoding, seed: Seed) -> Landmarks {
        let (random, mut classes) = (&mut seed.random(), table.rows_by_class());
        classes.retain(|rows| !rows.is_empty());
        let parents =
            classes.iter().cycle().take(LANDMARKS).map(|rows| {
                std::array::from_fn(|_| *rows.choose(random).expect("the class has rows"))
            });
        let parents: Vec<[u32; 3]> = parents.collect();
        let mixed = |column: &Column| {
            let rows = parents.iter().map(|rows| rows[random.random_range(0..rows.len())]);
            column.select(&rows.collect::<Vec<_>>())
        };
        let columns: Vec<Column> = table.columns().iter().map(mixed).collect();
        Landmarks { cells: encoding.compact(&columns), kernel: OnceLock::new() }
    }

    pub(super) fn fit(&self, encoding: &Encoding) -> bool {
        self.cells.len() == LANDMARKS * encoding.columns()
            && self.cells.iter().all(|cell| cell.is_finite())
    }

    /// Appends the terms of one tile's compact rows.
    pub(super) fn encode(&self, encoding: &Encoding, cells: &[f32], terms: &mut Vec<Lanes>) {
        let Kernel { scale, factor } = self.kernel.get_or_init(|| self.kernel(encoding));
        let (squares, first) = (self.squared_distances(encoding, cells), terms.len());
        vectorized(
            #[inline(always)]
            || {
                for ((landmark, factor), squares) in rows(factor).zip(&squares) {
                    let mut term = Lanes::ZERO;
                    term.add_scaled(LENGTH, &nearness(*scale, squares));
                    for (&share, earlier) in factor.iter().zip(&terms[first..]) {
                        term.add_scaled(-share as f32, earlier);
                    }
                    terms.push(Lanes::ZERO);
                    terms[first + landmark].add_scaled(1.0 / factor[landmark] as f32, &term);
                }
            },
        );
    }

    fn kernel(&self, encoding: &Encoding) -> Kernel {
        let squares = self.squared_distances(encoding, &self.cells);
        let total: f32 = squares.iter().flat_map(|squares| squares.0).sum();
        let scale = FALL / (total / (LANDMARKS * LANDMARKS) as f32).max(1e-3);
        let lower = squares.iter().enumerate();
        let lower = lower.flat_map(|(row, own)| nearness(scale, own).0.into_iter().take(row + 1));
        Kernel { scale, factor: cholesky(lower.map(f64::from).collect(), RIDGE) }
    }

    /// For each landmark, its squared distance in the encoding from each of a tile's compact rows.
    fn squared_distances(&self, encoding: &Encoding, cells: &[f32]) -> Vec<Lanes> {
        let (stride, numbers) = (encoding.columns(), encoding.numeric_columns());
        let within_reach = |cell: f32| cell.clamp(-REACH, REACH);
        let mut columns = vec![Lanes::ZERO; stride];
        for (lane, row) in cells.chunks_exact(stride).enumerate() {
            for (at, (column, &cell)) in columns.iter_mut().zip(row).enumerate() {
                column.0[lane] = if at < numbers { within_reach(cell) } else { cell };
            }
        }
        let mut squares = vec![Lanes::ZERO; LANDMARKS];
        vectorized(
            #[inline(always)]
            || {
                for (squares, landmark) in squares.iter_mut().zip(self.cells.chunks(stride)) {
                    let mut sums = Lanes::ZERO;
                    for (column, &own) in columns[..numbers].iter().zip(landmark) {
                        let own = within_reach(own);
                        for lane in 0..ROWS {
                            let gap = column.0[lane] - own;
                            sums.0[lane] = gap.mul_add(gap, sums.0[lane]);
                        }
                    }
                    for (column, &own) in columns[numbers..].iter().zip(&landmark[numbers..]) {
                        for lane in 0..ROWS {
                            sums.0[lane] += if column.0[lane] == own { 0.0 } else { 2.0 };
                        }
                    }
                    *squares = sums;
                }
            },
        );
        squares
    }
}

/// The rational quadratic kernel, which is close to a Gaussian but needs no `exp`.
#[inline(always)]
fn nearness(scale: f32, squares: &Lanes) -> Lanes {
    let mut root = Lanes::ZERO;
    for lane in 0..ROWS {
        root.0[lane] = 1.0 / squares.0[lane].mul_add(scale, 1.0);
    }
    let square = root.times(&root);
    square.times(&square)
}
