//! Kernel values, for a tile of rows at a time.
//!
//! The loops are plain Rust over arrays with one lane for each row, which the compiler vectorises
//! for each instruction set that [`vectorised`] offers. Lanes never mix and `mul_add` rounds once
//! on every CPU, so all of them give the same bits.

use std::fmt;

use nominal_core::encoding::{Encoding, NO_COORDINATE};
use serde::{Deserialize, Serialize};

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

/// The rows in a tile.
pub(crate) const LANES: usize = 64;

/// One value for each row of a tile.
pub(crate) type Lanes<T = f32> = [T; LANES];

/// Runs `job`, an `#[inline(always)]` closure, with the widest vectors that this CPU has.
#[inline(always)]
pub(crate) fn vectorised<T>(job: impl FnOnce() -> T) -> T {
    #[cfg(test)]
    if tests::PORTABLE.get() {
        return job();
    }
    pulp::Arch::new().dispatch(job)
}

/// Compact rows (see [`Encoding`]), with the kernel that compares them.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub(crate) kernel: Kernel,
    pub(crate) gamma: f64,
    pub(crate) columns: usize,
    pub(crate) width: usize,
    numeric: usize,
    /// Turns a squared distance into a power of two.
    exponent_scale: f32,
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
            exponent_scale: -((gamma * std::f64::consts::LOG2_E) as f32).min(f32::MAX),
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
    pub(crate) fn tiles(&self, rows: impl ExactSizeIterator<Item = u32>) -> Vec<Lanes> {
        let mut tiles = vec![[0.0; LANES]; rows.len().div_ceil(LANES) * self.tile_length()];
        for (at, row) in rows.enumerate() {
            let (row, lane) = (self.row(row), at % LANES);
            let tile = &mut tiles[at / LANES * self.tile_length()..];
            // Two categories are 2 apart, but no category at all is only 1 from each.
            let blanks = row[self.numeric..].iter().filter(|&&cell| cell == NO_COORDINATE);
            tile[0][lane] = -(blanks.count() as f32);
            tile[1..].iter_mut().zip(row).for_each(|(column, &cell)| column[lane] = cell);
        }
        tiles
    }

    /// The kernel between `row` and each row of `tile`.
    ///
    /// For the linear kernel this is −|a − b|²/2. That differs from the dot product by terms of
    /// one row alone, which cancel in every step of the solver, and it loses fewer digits.
    #[inline(always)]
    pub(crate) fn values(&self, row: u32, tile: &[Lanes]) -> Lanes {
        let (numbers, categories) = self.row(row).split_at(self.numeric);
        let mut values = tile[0];
        for (column, &number) in tile[1..].iter().zip(numbers) {
            for lane in 0..LANES {
                let gap = column[lane] - number;
                values[lane] = gap.mul_add(gap, values[lane]);
            }
        }
        for (column, &category) in tile[1 + self.numeric..].iter().zip(categories) {
            for lane in 0..LANES {
                values[lane] += if column[lane] == category { 0.0 } else { 2.0 };
            }
        }
        match self.kernel {
            Kernel::Rbf => {
                for value in &mut values {
                    *value = exp2(*value * self.exponent_scale);
                }
            }
            Kernel::Linear => {
                for value in &mut values {
                    *value *= -0.5;
                }
            }
        }
        values
    }

    /// What [`Space::values`] gives for a row and itself.
    pub(crate) fn diagonal(&self) -> f32 {
        match self.kernel {
            Kernel::Rbf => 1.0,
            Kernel::Linear => 0.0,
        }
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
    pub(crate) fn add_dots(&self, point: &[f64], tile: &[Lanes], sums: &mut Lanes<f64>) {
        let (numbers, categories) = tile[1..].split_at(self.numeric);
        for (column, &coordinate) in numbers.iter().zip(point) {
            add_scaled(coordinate, column, sums);
        }
        for column in categories {
            for (sum, &one) in sums.iter_mut().zip(column) {
                *sum += point.get(one as i32 as usize).unwrap_or(&0.0);
            }
        }
    }
}

/// Adds `factor` times `values` to `sums`. Large coefficients nearly cancel, hence the `f64`.
#[inline(always)]
pub(crate) fn add_scaled(factor: f64, values: &Lanes, sums: &mut Lanes<f64>) {
    for lane in 0..LANES {
        sums[lane] = f64::from(values[lane]).mul_add(factor, sums[lane]);
    }
}

/// 2 to a `power` that is not positive. It stops at 2⁻⁶⁴, well short of the slow subnormals.
#[inline(always)]
fn exp2(power: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    // Fitted to 2^x on [-½, ½], highest degree first.
    const POLYNOMIAL: [f32; 7] = [
        0.00015370705,
        0.0013399848,
        0.009618374,
        0.05550329,
        0.24022648,
        std::f32::consts::LN_2,
        1.0,
    ];
    let power = if power > -64.0 { power } else { -64.0 };
    let rounded = power + ROUNDER;
    let fraction = power - (rounded - ROUNDER);
    let mut value = POLYNOMIAL[0];
    for coefficient in &POLYNOMIAL[1..] {
        value = value.mul_add(fraction, *coefficient);
    }
    f32::from_bits(value.to_bits().wrapping_add(rounded.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use nominal_core::{Learner, Model, Result, Seed, io::read_table};

    use super::*;
    use crate::SvmLearner;

    thread_local!(pub(super) static PORTABLE: Cell<bool> = const { Cell::new(false) });

    #[test]
    fn exp2_is_as_close_as_single_precision_allows() {
        assert_eq!(exp2(0.0), 1.0);
        assert_eq!(exp2(f32::NEG_INFINITY), exp2(-64.0));
        for power in (0..640_000).map(|step| step as f32 * -1e-4) {
            let error = f64::from(exp2(power)) / libm::exp2(power.into()) - 1.0;
            assert!(error.abs() < f32::EPSILON.into(), "2^{power} is off by {error}");
        }
    }

    #[test]
    fn portable_and_vector_code_give_the_same_bits() -> Result<()> {
        let table = read_table("../../datasets/credit-g.csv")?;
        for kernel in [Kernel::Rbf, Kernel::Linear] {
            let run = |portable| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
                let pool = pool.start_handler(move |_| PORTABLE.set(portable)).build().unwrap();
                pool.install(|| {
                    let svm = SvmLearner::default().kernel(kernel).fit(&table, Seed(1))?.model;
                    svm.scores(&table).map(|scores| (scores, svm))
                })
            };
            assert_eq!(run(true)?, run(false)?);
        }
        Ok(())
    }
}
