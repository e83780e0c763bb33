//! C4.5's comparisons, which treat figures within a millionth as equal. Weka's trees depend on them.

pub(crate) const EPSILON: f64 = 1e-6;

/// Whether `a` is clearly more than `b`.
#[inline]
pub(crate) fn beats(a: f64, b: f64) -> bool {
    a - b > EPSILON
}

/// Whether `a` is at least `b`, or nearly.
#[inline]
pub(crate) fn reaches(a: f64, b: f64) -> bool {
    b - a < EPSILON
}

/// Whether `x` is zero, or nearly.
#[inline]
pub(crate) fn is_nil(x: f64) -> bool {
    x.abs() < EPSILON
}
