//! Where the known cells of a numeric column lie.

use serde::{Deserialize, Serialize};

use crate::vectors::vectorized;

/// The two ends of a column's known numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    /// The smallest.
    pub min: f64,
    /// The largest.
    pub max: f64,
}

impl Range {
    /// The range of `values`, unless all are NaN.
    pub fn of(values: &[f64]) -> Option<Range> {
        let min = fold(values, f64::MAX, |min, value| if value < min { value } else { min });
        let max = fold(values, f64::MIN, |max, value| if value > max { value } else { max });
        let (min, max) =
            (min.into_iter().fold(f64::MAX, f64::min), max.into_iter().fold(f64::MIN, f64::max));
        (min <= max).then_some(Range { min, max })
    }
}

/// The range, mean and deviation of a column's known numbers. All four figures are zero if none is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    /// The smallest value.
    pub min: f64,
    /// The largest value.
    pub max: f64,
    /// The mean.
    pub mean: f64,
    /// The population standard deviation: exactly zero for a constant column.
    pub deviation: f64,
}

impl Spread {
    /// Measures `values`, skipping NaN.
    pub fn of(values: &[f64]) -> Spread {
        let Some(Range { min, max }) = Range::of(values) else { return Spread::default() };
        if min == max {
            return Spread { min, max, mean: min, deviation: 0.0 };
        }
        // Scaling by a power of two loses nothing, and keeps the squares of huge or tiny values finite.
        let exponent = libm::ilogb(min.abs().max(max.abs())).clamp(-1000, 1000);
        let (down, up) = (libm::scalbn(1.0, -exponent), libm::scalbn(1.0, exponent));
        let count = fold(values, 0.0, |count, _| count + 1.0).iter().sum::<f64>();
        let mean = fold(values, 0.0, |sum, value| sum + value * down).iter().sum::<f64>() / count;
        let squares =
            fold(values, 0.0, |sum, value| sum + (value * down - mean) * (value * down - mean));
        Spread {
            min,
            max,
            mean: mean * up,
            deviation: (squares.iter().sum::<f64>() / count).sqrt() * up,
        }
    }
}

/// Folds the known values into eight results that do not wait for each other, so that it vectorises.
#[inline]
fn fold(values: &[f64], start: f64, step: impl Fn(f64, f64) -> f64) -> [f64; 8] {
    let (whole, rest) = values.as_chunks::<8>();
    let mut last = [f64::NAN; 8];
    last[..rest.len()].copy_from_slice(rest);
    vectorized(
        #[inline(always)]
        move || {
            let mut results = [start; 8];
            for values in [whole, &[last]] {
                for values in values {
                    for (result, &value) in results.iter_mut().zip(values) {
                        *result = if value.is_nan() { *result } else { step(*result, value) };
                    }
                }
            }
            results
        },
    )
}
