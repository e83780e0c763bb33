//! Turns residuals into the whole numbers that a tree is grown on, and draws the tree's rows.
//!
//! Whole numbers sum alike in any order, so a tree does not depend on how its rows were divided
//! between threads. The unit is chosen afresh for each tree, as small as the sums allow.

use std::ops::{Add, Sub};

use crate::random::{fraction, hash};
use crate::settings::Settings;

/// A gradient in the high half of a word and its Hessian in the low half, so that one addition sums
/// both. A Hessian is never negative, so nothing is borrowed from the gradient.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pair(i64);

impl Pair {
    #[inline(always)]
    pub(crate) fn new(gradient: i32, hessian: i32) -> Pair {
        Pair(i64::from(gradient) << 32 | i64::from(hessian as u32))
    }

    #[inline(always)]
    pub(crate) fn gradient(self) -> i32 {
        (self.0 >> 32) as i32
    }

    #[inline(always)]
    pub(crate) fn hessian(self) -> i32 {
        self.0 as i32
    }
}

impl Add for Pair {
    type Output = Pair;
    #[inline(always)]
    fn add(self, other: Pair) -> Pair {
        Pair(self.0.wrapping_add(other.0))
    }
}

impl Sub for Pair {
    type Output = Pair;
    #[inline(always)]
    fn sub(self, other: Pair) -> Pair {
        Pair(self.0.wrapping_sub(other.0))
    }
}

/// The weighted sum of the residuals' sizes, in fixed lanes so that every CPU rounds alike.
#[inline(always)]
pub(crate) fn mass(residuals: &[f32], weights: &[f32]) -> f64 {
    let mut lanes = [0.0f32; 16];
    let mut add = |residuals: &[f32], weights: &[f32]| {
        for ((lane, residual), weight) in lanes.iter_mut().zip(residuals).zip(weights) {
            *lane += residual.abs() * weight;
        }
    };
    let (residuals, weights) = (residuals.as_chunks::<16>(), weights.as_chunks::<16>());
    residuals.0.iter().zip(weights.0).for_each(|(residuals, weights)| add(residuals, weights));
    add(residuals.1, weights.1);
    lanes.iter().map(|&lane| f64::from(lane)).sum()
}

/// How one tree's rows are drawn and rounded.
#[derive(Clone, Copy)]
pub(crate) struct Quantiser {
    /// The units in a gradient of 1.
    pub scale: f32,
    /// A row with a smaller gradient than this is kept in proportion to it, and then counts for more.
    threshold: f32,
    row_share: f32,
    salt: u32,
}

impl Quantiser {
    /// `mass` is that of all the `rows`. Thinning at most doubles it and rounding adds less than a
    /// unit for each row, so no sum passes 2³¹.
    pub(crate) fn new(mass: f64, rows: usize, settings: &Settings, salt: u32) -> Quantiser {
        let mass = mass.max(1e-3);
        let threshold = (settings.thinning * (mass / rows as f64) as f32).max(1e-30);
        let scale = (f64::from(3 << 28) / mass) as f32;
        Quantiser { scale, threshold, row_share: settings.row_share, salt }
    }

    /// Writes the pair of each row from `start` on, lists those that are drawn at the front of
    /// `drawn`, and returns their number.
    #[inline(always)]
    pub(crate) fn draw(
        self,
        start: u32,
        residuals: &[f32],
        weights: &[f32],
        pairs: &mut [Pair],
        drawn: &mut [u32],
    ) -> usize {
        let rows = pairs.iter_mut().zip(residuals).zip(weights).enumerate();
        for (at, ((pair, &residual), &weight)) in rows {
            let random = hash((start + at as u32) ^ self.salt);
            let (lot, dither) = (fraction(random), fraction(random << 20));
            let size = residual.abs() * weight;
            let raised = if size > self.threshold { size } else { self.threshold };
            let is_drawn = lot * raised < size * self.row_share;
            let units = raised * self.scale;
            let gradient = round(units.copysign(residual), dither);
            let hessian = round(units * (1.0 - residual.abs()), dither).max(0);
            *pair = if is_drawn { Pair::new(gradient, hessian) } else { Pair::default() };
        }
        let mut count = 0;
        for (row, &pair) in (start..).zip(&*pairs) {
            drawn[count] = row;
            count += usize::from(pair != Pair::default());
        }
        count
    }
}

/// Rounds up or down at random, so that the mean is right. A cast would not vectorise.
#[inline(always)]
fn round(value: f32, dither: f32) -> i32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    (f64::from(value + (dither - 0.5)) + ROUNDER).to_bits() as i32
}
