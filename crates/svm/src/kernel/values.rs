//! The innermost loop: kernel values between some rows and some tiles.
//!
//! Distances come from differences, not from dot products, which lose every digit for two close
//! rows that are far from the mean. Nominal columns are compared as codes, whatever their width.

use nominal_core::vectors::arch;
use pulp::{Simd, WithSimd};

use super::space::{Kernel, Space};
use super::stripe::{Stripe, TILE_ROWS};

/// Vectors of a tile that are worked on side by side, so that none waits for its last result.
const GROUP: usize = 4;

type Group<S> = [<S as Simd>::f32s; GROUP];

impl Space<'_> {
    /// Writes the kernel between each of `rows` and each of `tiles`, one tile after another.
    ///
    /// For the linear kernel this is −|a − b|²/2. That differs from the dot product by terms of
    /// one row alone, which cancel in every step of the solver.
    pub(crate) fn values(&self, rows: &[u32], tiles: &[Stripe], values: &mut [Stripe]) {
        if !rows.is_empty() {
            arch().dispatch(Values { space: self, rows, tiles, values });
        }
    }

    /// What [`Space::values`] gives for a row and itself.
    pub(crate) fn diagonal(&self) -> f32 {
        match self.kernel {
            Kernel::Rbf => 1.0,
            Kernel::Linear => 0.0,
        }
    }
}

/// The arguments of [`Space::values`], for each instruction set.
struct Values<'a> {
    space: &'a Space<'a>,
    rows: &'a [u32],
    tiles: &'a [Stripe],
    values: &'a mut [Stripe],
}

impl WithSimd for Values<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Values { space, rows, tiles, values } = self;
        let scale = -((space.gamma * std::f64::consts::LOG2_E) as f32).min(f32::MAX);
        let tiles = tiles.chunks_exact(space.tile_length());
        for (tile, values) in tiles.zip(values.chunks_exact_mut(rows.len())) {
            // Two rows at a time share each load from the tile.
            let ((twos, odd), (of_twos, of_odd)) = (rows.as_chunks(), values.as_chunks_mut());
            for (&rows, distances) in twos.iter().zip(of_twos) {
                squared_distances::<S, 2>(simd, space, rows, tile, distances);
            }
            if let ([row], [distances]) = (odd, of_odd) {
                squared_distances(simd, space, [*row], tile, std::array::from_mut(distances));
            }
            for values in values {
                match space.kernel {
                    Kernel::Rbf => exp2(simd, scale, values),
                    Kernel::Linear => values.iter_mut().for_each(|value| *value *= -0.5),
                }
            }
        }
    }
}

#[inline(always)]
fn groups<S: Simd>(stripe: &Stripe) -> &[Group<S>] {
    S::as_simd_f32s(&stripe.0).0.as_chunks().0
}

#[inline(always)]
fn groups_mut<S: Simd>(stripe: &mut Stripe) -> &mut [Group<S>] {
    S::as_mut_simd_f32s(&mut stripe.0).0.as_chunks_mut().0
}

#[inline(always)]
fn squared_distances<S: Simd, const ROWS: usize>(
    simd: S,
    space: &Space,
    rows: [u32; ROWS],
    tile: &[Stripe],
    distances: &mut [Stripe; ROWS],
) {
    let rows = rows.map(|row| space.row(row));
    let (numbers, categories) = tile[1..].split_at(space.numeric);
    let (zero, two) = (simd.splat_f32s(0.0), simd.splat_f32s(2.0));
    for group in 0..TILE_ROWS / S::F32_LANES / GROUP {
        let mut sums = [groups::<S>(&tile[0])[group]; ROWS];
        for (at, column) in numbers.iter().enumerate() {
            for (sums, row) in sums.iter_mut().zip(rows) {
                let number = simd.splat_f32s(row[at]);
                for (sum, cells) in sums.iter_mut().zip(groups::<S>(column)[group]) {
                    let gap = simd.sub_f32s(cells, number);
                    *sum = simd.mul_add_f32s(gap, gap, *sum);
                }
            }
        }
        for (at, column) in (space.numeric..).zip(categories) {
            for (sums, row) in sums.iter_mut().zip(rows) {
                let category = simd.splat_f32s(row[at]);
                for (sum, cells) in sums.iter_mut().zip(groups::<S>(column)[group]) {
                    let gap = simd.select_f32s(simd.equal_f32s(cells, category), zero, two);
                    *sum = simd.add_f32s(*sum, gap);
                }
            }
        }
        for (distances, sums) in distances.iter_mut().zip(sums) {
            groups_mut::<S>(distances)[group] = sums;
        }
    }
}

/// Replaces each value by 2 to the power of `scale` times it, a product that is not positive.
/// The result stops at 2⁻⁶⁴, well short of the slow subnormal numbers.
#[inline(always)]
fn exp2<S: Simd>(simd: S, scale: f32, values: &mut Stripe) {
    // Adding this rounds to a whole number, and leaves that in the low bits as a biased exponent.
    const ROUNDER: f32 = ((3 << 22) + 127) as f32;
    // Fitted to 2^x on [-½, ½], highest degree first.
    const POLYNOMIAL: [f32; 7] = [
        1.5370705e-4,
        1.3399848e-3,
        9.618374e-3,
        0.05550329,
        0.24022648,
        std::f32::consts::LN_2,
        1.0,
    ];
    let (scale, floor) = (simd.splat_f32s(scale), simd.splat_f32s(-64.0));
    let (rounder, shift) = (simd.splat_f32s(ROUNDER), simd.splat_u32s(23));
    for group in groups_mut::<S>(values) {
        let (mut wholes, mut fractions) = (*group, *group);
        for at in 0..GROUP {
            let power = simd.max_f32s(simd.mul_f32s(group[at], scale), floor);
            wholes[at] = simd.add_f32s(power, rounder);
            fractions[at] = simd.sub_f32s(power, simd.sub_f32s(wholes[at], rounder));
        }
        let mut sums = [simd.splat_f32s(POLYNOMIAL[0]); GROUP];
        for &coefficient in &POLYNOMIAL[1..] {
            for at in 0..GROUP {
                sums[at] = simd.mul_add_f32s(sums[at], fractions[at], simd.splat_f32s(coefficient));
            }
        }
        for at in 0..GROUP {
            let exponent = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(wholes[at]), shift);
            group[at] = simd.mul_f32s(sums[at], simd.transmute_f32s_u32s(exponent));
        }
    }
}

#[cfg(test)]
mod tests {
    use nominal_core::{Result, encoding::Encoding};
    use table_io::read_table;

    use super::*;

    /// Emulates the widths of NEON and AVX-512, which this CPU may lack.
    #[test]
    fn every_vector_width_gives_the_same_bits() -> Result<()> {
        let table = read_table("../../datasets/labor.csv").unwrap();
        let encoding = Encoding::fit(&table)?;
        let cells = encoding.compact(table.columns());
        let space = &Space::new(Kernel::Rbf, 0.1, &encoding, &cells);
        let (rows, tiles) = (&[3, 1, 4], &space.tiles(0..57));
        let [mut native, mut four, mut sixteen] = [[Stripe::all(0.0); 3]; 3];
        space.values(rows, tiles, &mut native);
        Values { space, rows, tiles, values: &mut four }.with_simd(pulp::Scalar128b);
        Values { space, rows, tiles, values: &mut sixteen }.with_simd(pulp::Scalar512b);
        assert_eq!(native[0][3], 1.0);
        assert_eq!(four.map(|stripe| stripe.0), native.map(|stripe| stripe.0));
        assert_eq!(sixteen.map(|stripe| stripe.0), native.map(|stripe| stripe.0));
        Ok(())
    }

    #[test]
    fn exp2_is_as_close_as_single_precision_allows() {
        let of = |power: f32| {
            let mut values = Stripe::all(power);
            exp2(pulp::Scalar, 1.0, &mut values);
            f64::from(values[0])
        };
        assert_eq!(of(0.0), 1.0);
        assert_eq!(of(f32::NEG_INFINITY), of(-64.0));
        for power in (0..64_000).map(|step| step as f32 * -1e-3) {
            let error = of(power) / libm::exp2(power.into()) - 1.0;
            assert!(error.abs() < f32::EPSILON.into(), "2^{power} is off by {error}");
        }
    }
}
