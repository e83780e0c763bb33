//! Values for a tile of rows.
//!
//! Each row has its own lane. Lanes never mix and a fused multiply-add rounds once on every CPU,
//! so all instruction sets give the same bits.

use std::ops::{Deref, DerefMut};

/// The rows in a tile.
pub(crate) const TILE_ROWS: usize = 64;

/// One value for each row of a tile, aligned so that no load straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Stripe<T = f32>(pub(crate) [T; TILE_ROWS]);

impl<T: Copy> Stripe<T> {
    pub(crate) fn all(value: T) -> Self {
        Stripe([value; TILE_ROWS])
    }
}

impl Stripe<f64> {
    /// Adds `factor` times `values`. Large coefficients nearly cancel, hence the `f64`.
    #[inline(always)]
    pub(crate) fn add_scaled(&mut self, factor: f64, values: &[f32; TILE_ROWS]) {
        for lane in 0..TILE_ROWS {
            self[lane] = f64::from(values[lane]).mul_add(factor, self[lane]);
        }
    }
}

impl<T> Deref for Stripe<T> {
    type Target = [T; TILE_ROWS];

    fn deref(&self) -> &[T; TILE_ROWS] {
        &self.0
    }
}

impl<T> DerefMut for Stripe<T> {
    fn deref_mut(&mut self) -> &mut [T; TILE_ROWS] {
        &mut self.0
    }
}
