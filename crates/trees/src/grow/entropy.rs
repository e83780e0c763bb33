//! x·log2(x), which every entropy is made of.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use nominal_core::vectors::vectorized;

use crate::tally::Tally;
use crate::tolerance::EPSILON;

/// In the form that Weka uses, because ID3 breaks ties on the last bit.
pub(crate) fn log2(x: f64) -> f64 {
    libm::log(x) / LN_2
}

fn x_log_x(x: f64) -> f64 {
    if x < EPSILON { 0.0 } else { x * log2(x) }
}

/// The entropy in bits of a set with this `weight`, whose classes' x·log2(x) add up to `terms`.
pub(crate) fn entropy_from(weight: f64, terms: f64) -> f64 {
    if weight < EPSILON { 0.0 } else { -terms / weight + log2(weight) }
}

pub(crate) fn entropy(tally: &Tally) -> f64 {
    entropy_from(tally.weight(), tally.0.iter().map(|&(_, weight)| x_log_x(weight)).sum())
}

/// x·log2(x), from a table for whole numbers.
pub(crate) struct Terms {
    whole: Vec<f64>,
    /// What the term gains when x goes up by one.
    pub steps: Vec<f64>,
}

impl Terms {
    pub(crate) fn up_to(rows: usize) -> Terms {
        let whole: Vec<f64> = (0..=rows).map(|x| x_log_x(x as f64)).collect();
        Terms { steps: whole.windows(2).map(|pair| pair[1] - pair[0]).collect(), whole }
    }

    #[inline]
    pub(crate) fn of(&self, x: f64) -> f64 {
        match self.whole.get(x as u32 as usize) {
            Some(&term) if f64::from(x as u32) == x => term,
            _ => x_log_x(x),
        }
    }
}

/// x·log2(x) to about twelve digits. It has no jumps or calls, so a loop over it is vectorised.
#[inline(always)]
pub(crate) fn quick_term(x: f64) -> f64 {
    const MANTISSA: u64 = (1 << 52) - 1;
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    let x = if x < EPSILON { 1.0 } else { x };
    // x = 2^exponent · m with m between √½ and √2, and ln m = 2·artanh((m − 1)/(m + 1)).
    let bits = x.to_bits() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f64::from_bits(TWO_TO_52.to_bits() | bits >> 52) - (TWO_TO_52 + 1023.0);
    let m = f64::from_bits((bits & MANTISSA) + FRAC_1_SQRT_2.to_bits());
    let s = (m - 1.0) / (m + 1.0);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let pair = |odd: f64| 2.0 / LN_2 / odd + 2.0 / LN_2 / (odd + 2.0) * s2;
    let series = ((2.0 / LN_2 / 13.0 * s4 + pair(9.0)) * s4 + pair(5.0)) * s4 + pair(1.0);
    x * (exponent + s * series)
}

/// [`quick_term`] of each of `xs`, with the widest vectors that the processor has. Every width
/// gives the same bits.
pub(crate) fn quick_terms(xs: &[f64], terms: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            for (term, &x) in terms.iter_mut().zip(xs) {
                *term = quick_term(x);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_terms_agree_with_the_logarithm() {
        for x in (0..4000).map(|step| 1e-7 * 1.01f64.powi(step)).chain([0.0, -1e-9, 1.0]) {
            let error = quick_term(x) - x_log_x(x);
            assert!(error.abs() < 1e-12 * x.max(1.0), "{x}: {error}");
        }
    }
}
