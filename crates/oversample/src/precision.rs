/// The range and the decimals of a numeric column, which synthetic numbers keep to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    min: f64,
    max: f64,
    decimals: usize,
    /// 10 to the power of `decimals`, which is exact up to 22 of them.
    power: f64,
}

impl Precision {
    /// Measures the known cells of a column.
    pub fn of(values: &[f64]) -> Precision {
        let mut precision = Precision { min: f64::MAX, max: f64::MIN, decimals: 0, power: 1.0 };
        for &value in values.iter().filter(|value| !value.is_nan()) {
            if value < precision.min {
                precision.min = value;
            }
            if value > precision.max {
                precision.max = value;
            }
            while precision.round(value) != value {
                precision.decimals += 1;
                precision.power *= 10.0;
            }
        }
        precision
    }

    /// One unit of the last decimal.
    pub fn step(&self) -> f64 {
        1.0 / self.power
    }

    /// The nearest number to `value` that is in the range and has no more decimals.
    #[inline]
    pub fn snap(&self, value: f64) -> f64 {
        // Adding zero turns -0 into 0.
        self.round(value).max(self.min).min(self.max) + 0.0
    }

    #[inline]
    fn round(&self, value: f64) -> f64 {
        let scaled = value * self.power;
        if scaled.abs() < 1e15 && self.decimals <= 22 {
            (scaled + 0.5f64.copysign(scaled)) as i64 as f64 / self.power
        } else if value == 0.0 || scaled.abs() > 1.1e16 && self.decimals <= 300 {
            // No float needs more than 17 digits, so none of them lies past the last decimal.
            value
        } else {
            format!("{value:.0$}", self.decimals).parse().unwrap_or(value)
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
        }
    }
}
