use nominal_core::vectors::vectorized;

/// The range and the decimals of a numeric column, which synthetic numbers keep to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    min: f64,
    max: f64,
    decimals: usize,
    /// 10 to the power of `decimals`, as near as a float comes.
    power: f64,
}

/// Up to here, ten to the power of the decimals is exact.
const EXACT_DECIMALS: usize = 22;
/// From this many units of the last decimal, floats lie a unit or more apart and need no rounding.
const COARSE: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
/// Cells that are measured side by side.
const LANES: usize = 16;

impl Precision {
    /// Measures the known cells of a column.
    pub fn of(values: &[f64]) -> Precision {
        let mut precision = Precision { min: f64::MAX, max: f64::MIN, decimals: 0, power: 1.0 };
        let (mut lows, mut highs) = ([f64::MAX; LANES], [f64::MIN; LANES]);
        let (whole, rest) = values.as_chunks::<LANES>();
        let mut last = [f64::NAN; LANES];
        last[..rest.len()].copy_from_slice(rest);
        vectorized(
            #[inline(always)]
            || {
                for values in whole.iter().chain([&last]) {
                    let mut all_fit = true;
                    for (lane, &value) in values.iter().enumerate() {
                        lows[lane] = if value < lows[lane] { value } else { lows[lane] };
                        highs[lane] = if value > highs[lane] { value } else { highs[lane] };
                        all_fit &= precision.surely_fits(value);
                    }
                    if !all_fit {
                        values.iter().for_each(|&value| precision.widen_for(value));
                    }
                }
            },
        );
        precision.min = lows.into_iter().fold(f64::MAX, f64::min);
        precision.max = highs.into_iter().fold(f64::MIN, f64::max);
        precision
    }

    /// One unit of the last decimal.
    pub fn step(&self) -> f64 {
        1.0 / self.power
    }

    /// The nearest number to `value` that is in the range and has no more decimals.
    #[inline]
    pub fn snap(&self, value: f64) -> f64 {
        let is_exact = self.decimals <= EXACT_DECIMALS;
        self.clamp(if is_exact { self.round_quickly(value) } else { self.round_as_text(value) })
    }

    /// Snaps each of `values`. A missing one stays missing.
    pub fn snap_all(&self, values: &mut [f64]) {
        if self.decimals > EXACT_DECIMALS {
            return values.iter_mut().for_each(|value| *value = self.snap(*value));
        }
        let precision = *self;
        vectorized(
            #[inline(always)]
            move || {
                for value in values {
                    *value = precision.clamp(precision.round_quickly(*value));
                }
            },
        );
    }

    #[inline(always)]
    fn clamp(&self, value: f64) -> f64 {
        let value = if value < self.min { self.min } else { value };
        // Adding zero turns -0 into 0.
        (if value > self.max { self.max } else { value }) + 0.0
    }

    /// Needs an exact power. At 16 digits it may miss the nearest such number by one unit.
    #[inline(always)]
    fn round_quickly(&self, value: f64) -> f64 {
        let units = value * self.power;
        let rounded = (units + 0.5f64.copysign(units)).trunc() / self.power;
        if units.abs() < COARSE { rounded } else { value }
    }

    fn round_as_text(&self, value: f64) -> f64 {
        if self.is_coarse(value) {
            return value;
        }
        format!("{value:.0$}", self.decimals).parse().unwrap_or(value)
    }

    /// Whether `value` is missing, or too large to have a digit past the last decimal.
    #[inline(always)]
    fn is_coarse(&self, value: f64) -> bool {
        // The margin covers the error of an inexact power, which overflows past 308 decimals.
        let is_large = ((value * self.power).abs() > 1.01 * COARSE) & self.power.is_finite();
        is_large | value.is_nan() | (value == 0.0)
    }

    /// False for a value with more decimals, and for a few others.
    #[inline(always)]
    fn surely_fits(&self, value: f64) -> bool {
        let is_exact = self.decimals <= EXACT_DECIMALS;
        self.is_coarse(value) | (is_exact & (self.round_quickly(value) == value))
    }

    #[cold]
    fn widen_for(&mut self, value: f64) {
        while !self.surely_fits(value) && self.round_as_text(value) != value {
            self.decimals += 1;
            self.power *= 10.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Precision;

    #[test]
    fn numbers_keep_to_the_range_and_the_decimals() {
        let cases: [(&[f64], f64, f64); 7] = [
            (&[1.0, f64::NAN, 9.0], 2.5001, 3.0),
            (&[-1.5, 0.25], -0.126, -0.13),
            (&[-1.5, 0.25], 7.0, 0.25),
            (&[0.1 + 0.2, 0.0], 0.000_123_456_789_012_345_67, 0.000_123_456_789_012_35),
            (&[1e-30, 5e-30], 2.4e-30, 2e-30),
            (&[5e-324, 1.0], 0.5, 0.5),
            (&[1e300, 0.001], 0.123_45, 0.123),
        ];
        for (column, value, expected) in cases {
            assert_eq!(Precision::of(column).snap(value), expected, "{column:?}");
            let mut values = [value, f64::NAN].repeat(20);
            Precision::of(&column.repeat(9)).snap_all(&mut values);
            assert!(values.chunks(2).all(|pair| pair[0] == expected && pair[1].is_nan()));
        }
    }
}
