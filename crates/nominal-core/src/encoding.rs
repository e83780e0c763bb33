//! Rows as points in space, for the methods that need coordinates.
//!
//! A point has one standardised coordinate for each numeric column, then one coordinate for each
//! category of each nominal column, which is 1 where the row holds that category and 0 elsewhere.
//!
//! Most of those are zeros, so rows are encoded in a *compact* form with one cell for each
//! column: the standardised numbers, then for each nominal column the index of its coordinate
//! that is 1.
//!
//! ```
//! use nominal_core::{Table, encoding::Encoding};
//!
//! let table = Table::builder()
//!     .nominal("outlook", [Some("sunny"), None])
//!     .numeric("humidity", [70.0, 90.0])
//!     .target("play", ["yes", "no"])?;
//! let encoding = Encoding::fit(&table)?;
//! let compact = encoding.compact(table.columns());
//! assert_eq!(compact, [-1.0, 1.0, 1.0, 2.0]);
//!
//! let mut point = [0.0; 3];
//! encoding.expand(&compact[2..], &mut point);
//! assert_eq!(point, [1.0, 0.0, 1.0]);
//! # Ok::<(), nominal_core::Error>(())
//! ```

use rayon::iter::Either;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::column::columns_per_job;
use crate::text::quoted;
use crate::{Code, Column, Error, MISSING, Result, Schema, Spread, Table, limits};

/// The compact cell of a nominal column none of whose coordinates is 1: the cell is missing or its
/// category unseen, and no training row was missing there.
pub const NO_COORDINATE: f32 = -1.0;

/// Standardised numbers stop here, so that sums of their squares stay finite.
pub const LARGEST: f32 = 1e15;

/// Up to here a compact cell holds every index exactly.
const MOST_COORDINATES: usize = 1 << f32::MANTISSA_DIGITS;

/// The scales and categories of a training table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoding {
    /// One for each numeric column.
    scales: Vec<Scale>,
    /// For each nominal column, the codes that occur in it, ascending.
    categories: Vec<Vec<Code>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Scale {
    mean: f64,
    deviation: f64,
}

impl Scale {
    fn standardise(self, value: f64) -> f32 {
        if value.is_nan() || self.deviation == 0.0 {
            return 0.0;
        }
        // Halving keeps the difference of two huge values finite. Adding zero turns -0 into 0.
        let standard = (value * 0.5 - self.mean * 0.5) / self.deviation * 2.0;
        (standard as f32).clamp(-LARGEST, LARGEST) + 0.0
    }
}

impl Encoding {
    /// Learns from the rows of `table`, whatever their weights.
    pub fn fit(table: &Table) -> Result<Encoding> {
        table.check_has_rows()?;
        let columns = table.columns().par_iter().zip(&table.schema().features);
        let (scales, categories) = columns
            .with_min_len(columns_per_job(table.rows()))
            .partition_map(|(column, feature)| match column {
                Column::Numeric(values) => {
                    let Spread { mean, deviation, .. } = Spread::of(values);
                    Either::Left(Scale { mean, deviation })
                }
                Column::Nominal(codes) => {
                    Either::Right(occurring(codes, feature.categories().len()))
                }
            });
        let encoding = Encoding { scales, categories };
        Error::check_limit(encoding.width(), MOST_COORDINATES, "encoded columns")?;
        Ok(encoding)
    }

    /// Refuses `count` points with all their zeros, at `bytes` a coordinate, if they would pass
    /// [`limits::ENCODING_BYTES`] or the memory that there is. `what` names them, in the plural.
    pub fn check_expanded(
        &self,
        schema: &Schema,
        count: usize,
        what: &str,
        bytes: usize,
    ) -> Result<()> {
        let mut found = format!("a one-hot encoding of {count} {what} by {} columns", self.width());
        let nominal = schema.features.iter().filter(|feature| !feature.is_numeric());
        if let Some((widest, feature)) =
            self.nominal_widths().zip(nominal).max_by_key(|pair| pair.0)
        {
            found +=
                &format!(" ({widest} of them for the categories of {})", quoted(&feature.name));
        }
        let bytes = count.saturating_mul(self.width() * bytes);
        if bytes as u64 > limits::ENCODING_BYTES {
            return Err(Error::Limit {
                found,
                limit: format!("{} GiB", limits::ENCODING_BYTES >> 30),
            });
        }
        Error::check_memory(bytes, found)
    }

    /// The number of coordinates of a point.
    pub fn width(&self) -> usize {
        self.scales.len() + self.nominal_widths().sum::<usize>()
    }

    /// The number of coordinates that each nominal column has.
    pub fn nominal_widths(&self) -> impl Iterator<Item = usize> {
        self.categories.iter().map(Vec::len)
    }

    /// The number of cells in a compact row.
    pub fn columns(&self) -> usize {
        self.scales.len() + self.categories.len()
    }

    /// How many of those cells, at the start, are standardised numbers.
    pub fn numeric_columns(&self) -> usize {
        self.scales.len()
    }

    /// The compact rows of `columns`, one after another. A missing number stands at the mean, and
    /// a category that no training row held counts as missing.
    ///
    /// # Panics
    ///
    /// May panic if the columns are not of the training table's types.
    pub fn compact(&self, columns: &[Column]) -> Vec<f32> {
        let (mut numeric, mut nominal) = (Vec::new(), Vec::new());
        for column in columns {
            match column {
                Column::Numeric(values) => numeric.push(values),
                Column::Nominal(codes) => nominal.push(codes),
            }
        }
        const BLOCK: usize = 256;
        let (stride, coordinates) = (self.columns(), self.coordinates());
        let mut cells = vec![0.0; columns.first().map_or(0, Column::rows) * stride];
        let blocks = cells.par_chunks_mut(BLOCK * stride).enumerate();
        blocks.with_min_len(256_usize.div_ceil(stride)).for_each(|(block, cells)| {
            for (at, (values, scale)) in numeric.iter().zip(&self.scales).enumerate() {
                for (row, &value) in cells.chunks_exact_mut(stride).zip(&values[block * BLOCK..]) {
                    row[at] = scale.standardise(value);
                }
            }
            for (at, (codes, coordinates)) in nominal.iter().zip(&coordinates).enumerate() {
                for (row, &code) in cells.chunks_exact_mut(stride).zip(&codes[block * BLOCK..]) {
                    row[numeric.len() + at] =
                        coordinates[usize::from(code).min(coordinates.len() - 1)];
                }
            }
        });
        cells
    }

    /// For each nominal column, the compact cell of each code. The last serves all higher codes.
    fn coordinates(&self) -> Vec<Vec<f32>> {
        let mut next = self.scales.len();
        let of_column = |seen: &Vec<Code>| {
            let first = next;
            next += seen.len();
            let (known, missing) = match seen.strip_suffix(&[MISSING]) {
                Some(known) => (known, (next - 1) as f32),
                None => (&seen[..], NO_COORDINATE),
            };
            let mut cells = vec![missing; known.last().map_or(1, |&top| usize::from(top) + 2)];
            (first..).zip(known).for_each(|(at, &code)| cells[usize::from(code)] = at as f32);
            cells
        };
        self.categories.iter().map(of_column).collect()
    }

    /// Writes one compact row into `point`, which holds at least [`Encoding::width`] zeros.
    pub fn expand<T: From<f32>>(&self, compact: &[f32], point: &mut [T]) {
        let (numbers, ones) = compact[..self.columns()].split_at(self.scales.len());
        point.iter_mut().zip(numbers).for_each(|(cell, &number)| *cell = number.into());
        for &one in ones.iter().filter(|&&one| one != NO_COORDINATE) {
            point[one as usize] = 1.0.into();
        }
    }

    /// Whether this could have been learned from a table of `schema`. Ask after loading one.
    pub fn fits(&self, schema: &Schema) -> bool {
        let nominal: Vec<_> = schema.features.iter().filter(|f| !f.is_numeric()).collect();
        let sound = |s: &Scale| s.mean.is_finite() && (0.0..=f64::MAX).contains(&s.deviation);
        self.columns() == schema.features.len()
            && self.categories.len() == nominal.len()
            && self.width() <= MOST_COORDINATES
            && self.scales.iter().all(sound)
            && self.categories.iter().zip(nominal).all(|(seen, feature)| {
                let named =
                    |&code| code == MISSING || usize::from(code) < feature.categories().len();
                !seen.is_empty() && seen.is_sorted_by(|a, b| a < b) && seen.iter().all(named)
            })
    }
}

/// The codes that occur in a column of so many `categories`, ascending.
fn occurring(codes: &[Code], categories: usize) -> Vec<Code> {
    let mut occurs = vec![false; categories + 1];
    codes.iter().for_each(|&code| occurs[usize::from(code).min(categories)] = true);
    let all = (0..categories as Code).chain([MISSING]);
    all.zip(occurs).filter_map(|(code, occurs)| occurs.then_some(code)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_training_rows_decide_the_coordinates() -> Result<()> {
        let table = Table::builder()
            .nominal("gappy", [Some("b"), None, Some("a"), Some("c")])
            .numeric("x", [1.0, 5.0, f64::NAN, 1e300])
            .nominal("full", [Some("a"), Some("c"), Some("b"), None])
            .numeric("constant", [2.0, 2.0, 9.0, 2.0])
            .target("class", ["p"; 4])?;
        let encoding = Encoding::fit(&table.select(&[0, 1]))?;
        assert_eq!(encoding.width(), 6);
        assert!(encoding.fits(table.schema()));
        let expected = [
            [-1.0, 0.0, 2.0, 4.0],
            [1.0, 0.0, 3.0, 5.0],
            [0.0, 0.0, 3.0, NO_COORDINATE],
            [LARGEST, 0.0, 3.0, NO_COORDINATE],
        ];
        assert_eq!(encoding.compact(table.columns()), expected.as_flattened());
        let mut point = [0.0; 6];
        encoding.expand(&expected[2], &mut point);
        assert_eq!(point, [0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
        Ok(())
    }

    #[test]
    fn the_largest_numbers_standardise_like_any_others() -> Result<()> {
        let cells = |top: f64| {
            let table =
                Table::builder().numeric("x", [top, top, -top]).target("class", ["p"; 3])?;
            Ok::<_, Error>(Encoding::fit(&table)?.compact(table.columns()))
        };
        assert_eq!(cells(f64::MAX)?, cells(1.0)?);
        Ok(())
    }

    #[test]
    fn whole_points_past_the_limit_are_refused_with_the_widest_column() -> Result<()> {
        let names: Vec<String> = (0..24_000).map(|row| row.to_string()).collect();
        let table = Table::builder()
            .nominal("postcode", names.iter().map(String::as_str))
            .target("class", names.iter().map(|_| "p"))?;
        let encoding = Encoding::fit(&table)?;
        let check = |rows| encoding.check_expanded(table.schema(), rows, "rows", 8);
        let message = check(24_000).unwrap_err().to_string();
        assert!(message.contains("postcode") && message.contains("4 GiB"), "{message}");
        check(100)
    }
}
