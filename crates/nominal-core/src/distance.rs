//! The distance between rows that every sampler uses: √(Σ δ²) over the columns.
//!
//! In a nominal column δ is the value difference metric ([`Vdm`]). In a numeric one it is
//! |a − b| / 4σ (Wilson and Martinez, 1997), with a missing cell at the mean.
//!
//! ```
//! use nominal_core::{Table, distance::Distance};
//!
//! let table = Table::builder()
//!     .nominal("colour", ["red", "red", "blue", "blue"])
//!     .target("class", ["a", "a", "a", "b"])?;
//! let metric = Distance::default().learn(&table);
//! assert_eq!(metric.points(&table, &[0, 3]).squared_distance(0, 1), 1.0);
//! # Ok::<(), nominal_core::Error>(())
//! ```

use std::sync::Arc;

use rayon::prelude::*;

pub use crate::vdm::Vdm;
use crate::{Code, Column, Error, Result, Spread, Table};

/// The parameters of the distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    q: f64,
    scale: bool,
}

impl Default for Distance {
    fn default() -> Distance {
        Distance { q: 1.0, scale: true }
    }
}

impl Distance {
    /// Sets the exponent of the value difference metric. The default is 1.
    pub fn q(self, q: f64) -> Result<Distance> {
        Ok(Distance {
            q: Error::check("q", q, q > 0.0 && q <= 10.0, "above 0 and at most 10")?,
            ..self
        })
    }

    /// Sets whether numeric differences are divided by 4σ, as they are by default.
    pub fn scale(self, scale: bool) -> Distance {
        Distance { scale, ..self }
    }

    /// Learns the class counts and scales of `table`. Row weights play no part.
    pub fn learn(self, table: &Table) -> Arc<LearnedDistance> {
        table.cached(self, || {
            let classes = table.rows_by_class();
            let columns = table.columns().par_iter().zip(&table.schema().features);
            let columns = columns.map(|(column, feature)| match column {
                Column::Nominal(codes) => Measure::Nominal(Vdm::learn(
                    codes,
                    feature.categories().len(),
                    &classes,
                    self.q,
                )),
                Column::Numeric(values) => {
                    let Spread { mean, deviation, .. } = Spread::of(values);
                    let is_scaled = self.scale && deviation > 0.0;
                    let divisor = if is_scaled { (4.0 * deviation).min(f64::MAX) } else { 1.0 };
                    Measure::Numeric { mean, divisor }
                }
            });
            LearnedDistance { measures: columns.collect() }
        })
    }
}

/// How one column measures δ.
#[derive(Clone, Debug)]
pub enum Measure {
    /// By the class proportions of its categories.
    Nominal(Vdm),
    /// As |a − b| / `divisor`.
    Numeric {
        /// Where a missing cell stands.
        mean: f64,
        /// 4σ, or 1 for an unscaled or constant column.
        divisor: f64,
    },
}

/// The distance on one table.
#[derive(Clone, Debug)]
pub struct LearnedDistance {
    measures: Vec<Measure>,
}

impl LearnedDistance {
    /// Each column's measure.
    pub fn measures(&self) -> &[Measure] {
        &self.measures
    }

    /// Copies `rows` of the table that this metric was learned from into a form that is quick to
    /// measure.
    pub fn points(&self, table: &Table, rows: &[u32]) -> Points<'_> {
        let (mut nominal, mut numeric, mut divisors) = (Vec::new(), Vec::new(), Vec::new());
        for pair in table.columns().iter().zip(&self.measures) {
            match pair {
                (Column::Nominal(codes), Measure::Nominal(vdm)) => nominal.push((codes, vdm)),
                (Column::Numeric(cells), &Measure::Numeric { mean, divisor }) => {
                    numeric.push((cells, mean));
                    divisors.push(divisor);
                }
                _ => panic!("the metric was learned from another table"),
            }
        }
        Points {
            measures: &self.measures,
            profiles: transposed(&nominal, rows, |(codes, vdm), row| vdm.profile(codes[row])),
            // Adding zero turns -0 into 0, so that equal points have equal bits.
            numbers: transposed(&numeric, rows, |&(cells, mean), row| {
                if cells[row].is_nan() { mean } else { cells[row] + 0.0 }
            }),
            nominal: nominal.len(),
            divisors,
        }
    }
}

fn transposed<C: Sync, T: Copy + Default + Send>(
    columns: &[C],
    rows: &[u32],
    cell: impl Fn(&C, usize) -> T + Sync,
) -> Vec<T> {
    const BLOCK: usize = 128;
    let width = columns.len().max(1);
    let mut cells = vec![T::default(); rows.len() * columns.len()];
    let blocks = cells.par_chunks_mut(BLOCK * width).zip(rows.par_chunks(BLOCK));
    blocks.with_min_len(16).for_each(|(block, rows)| {
        for (at, column) in columns.iter().enumerate() {
            for (point, &row) in block.chunks_exact_mut(width).zip(rows) {
                point[at] = cell(column, row as usize);
            }
        }
    });
    cells
}

/// Some rows of a table, stored row by row and numbered from 0.
#[derive(Clone, Debug)]
pub struct Points<'m> {
    measures: &'m [Measure],
    profiles: Vec<Code>,
    numbers: Vec<f64>,
    nominal: usize,
    /// One for each numeric column.
    divisors: Vec<f64>,
}

impl<'m> Points<'m> {
    /// Each column's measure.
    pub fn measures(&self) -> &'m [Measure] {
        self.measures
    }

    /// A point's [`Vdm`] profile in each nominal column.
    #[inline]
    pub fn profiles(&self, point: usize) -> &[Code] {
        &self.profiles[point * self.nominal..][..self.nominal]
    }

    /// A point's value in each numeric column, with missing cells at the mean.
    #[inline]
    pub fn numbers(&self, point: usize) -> &[f64] {
        &self.numbers[point * self.divisors.len()..][..self.divisors.len()]
    }

    /// Σ δ², summed in column order so that it is the same to the last bit wherever it is used.
    #[inline]
    pub fn squared_distance(&self, a: usize, b: usize) -> f64 {
        let square = |a: f64, b: f64, divisor: f64| ((a - b) / divisor) * ((a - b) / divisor);
        let (ours, theirs, divisors) = (self.numbers(a), self.numbers(b), &self.divisors);
        // Dividing is what takes the time, so a table of numbers has it done in vector lanes.
        let (mut sum, mut done) = (0.0, 0);
        if self.nominal == 0 {
            let runs = ours.as_chunks::<4>().0.iter().zip(theirs.as_chunks::<4>().0);
            for ((a, b), divisors) in runs.zip(divisors.as_chunks::<4>().0) {
                let squares = [0, 1, 2, 3].map(|at| square(a[at], b[at], divisors[at]));
                (sum, done) = (squares.iter().fold(sum, |sum, square| sum + square), done + 4);
            }
        }
        let mut profiles = self.profiles(a).iter().zip(self.profiles(b));
        let mut numbers = ours[done..].iter().zip(&theirs[done..]);
        let squares = self.measures[done..].iter().map(|measure| match *measure {
            Measure::Nominal(ref vdm) => profiles.next().map_or(0.0, |(&a, &b)| vdm.squared(a, b)),
            Measure::Numeric { divisor, .. } => {
                numbers.next().map_or(0.0, |(&a, &b)| square(a, b, divisor))
            }
        });
        squares.fold(sum, |sum, square| sum + square)
    }
}
