//! The best subset of a narrow nominal column.
//!
//! The categories are lined up so that a good subset is a prefix. Each has a vector lane in which
//! the prefix that ends with it is summed and judged, so there is no sort and hardly a branch.

use std::array::from_fn;
use std::hint::select_unpredictable;

use wide::{f32x8, i32x8};

use super::histogram::{Bins, Candidate};
use super::node::Node;
use super::tree::Test;

/// The lighter side goes right, so categories that the node lacks follow most of its rows.
/// Empties `bins`, of which those in the set `filled` hold rows.
#[inline(always)]
pub(super) fn best_subset<const W: usize>(
    node: &Node<W>,
    column: u16,
    bins: &mut Bins<W>,
    filled: u32,
) -> Option<Candidate> {
    if filled.is_power_of_two() {
        bins[filled.trailing_zeros() as usize] = [0; W];
        return None;
    }
    let (gain, subset) = match filled {
        ..0x100 => Lanes::<W, 1>::take(node, bins).best_prefix(node, filled),
        0x100..0x10000 => Lanes::<W, 2>::take(node, bins).best_prefix(node, filled),
        _ => Lanes::<W, 4>::take(node, bins).best_prefix(node, filled),
    };
    Some((gain, Test::narrow(column, subset)))
}

/// `8 * V` parts of a node.
struct Lanes<const W: usize, const V: usize> {
    sizes: [i32x8; V],
    /// For each slot, as in [`Node::gain`].
    excess: [[f32x8; V]; W],
}

impl<const W: usize, const V: usize> Lanes<W, V> {
    const EMPTY: Self = Lanes { sizes: [i32x8::ZERO; V], excess: [[f32x8::ZERO; V]; W] };
    /// With two classes, one's excess mirrors the other's.
    const SLOTS: usize = if W == 2 { 1 } else { W };

    #[inline(always)]
    fn take(node: &Node<W>, bins: &mut Bins<W>) -> Self {
        let mut lanes = Self::EMPTY;
        for (vector, bins) in bins.as_chunks_mut::<8>().0[..V].iter_mut().enumerate() {
            let counts = |slot: usize| i32x8::new(from_fn(|lane| bins[lane][slot]));
            let sizes = (0..W).fold(i32x8::ZERO, |sizes, slot| sizes + counts(slot));
            for slot in 0..Self::SLOTS {
                lanes.excess[slot][vector] = counts(slot).round_float() * node.size as f32
                    - sizes.round_float() * node.totals[slot] as f32;
            }
            lanes.sizes[vector] = sizes;
            *bins = [[0; W]; 8];
        }
        lanes
    }

    /// The lane that gains most when split off, and its gain.
    #[inline(always)]
    fn best(&self, node: &Node<W>) -> (usize, f32) {
        let (mut gains, mut best) = ([f32x8::ZERO; V], i32x8::ZERO);
        for (vector, gains) in gains.iter_mut().enumerate() {
            for excess in &self.excess[..Self::SLOTS] {
                *gains += excess[vector] * excess[vector];
            }
            let sizes = self.sizes[vector];
            let sides = sizes.round_float() * (node.size - sizes).round_float();
            *gains = *gains * (W / Self::SLOTS) as f32 / sides;
            let is_split = sides.simd_gt(f32x8::ZERO).to_bits().cast_signed();
            best = best.max(keys(*gains, vector) & is_split);
        }
        let best = best.reduce_max() as usize % (8 * V);
        (best, float(&gains, best))
    }

    /// Each lane's place in the line, with empty lanes last.
    ///
    /// With two classes, the order of one class's share holds the best subset. With more, the
    /// shares are projected onto the direction in which the most distinctive category lies.
    #[inline(always)]
    fn line_up(&self, node: &Node<W>) -> [i32x8; V] {
        let distinctive = if W == 2 { 0 } else { self.best(node).0 };
        let mut line = [i32x8::ZERO; V];
        for (vector, line) in line.iter_mut().enumerate() {
            let mut along = f32x8::ZERO;
            for excess in &self.excess[..Self::SLOTS] {
                along += excess[vector] * if W == 2 { 1.0 } else { float(excess, distinctive) };
            }
            let sizes = self.sizes[vector];
            let keys = keys(along / sizes.round_float(), vector);
            *line = sizes.simd_eq(i32x8::ZERO).select(i32x8::splat(i32::MAX), keys);
        }
        line
    }

    #[inline(always)]
    fn best_prefix(&self, node: &Node<W>, filled: u32) -> (f32, u32) {
        let (line, mut prefixes) = (self.line_up(node), Self::EMPTY);
        // A few idle steps cost less than a loop whose end cannot be foreseen.
        let mut rest = if V == 1 && W <= 4 { filled | 0x3e } else { filled };
        while rest != 0 {
            let bin = rest.trailing_zeros() as usize % (8 * V);
            rest &= rest - 1;
            for vector in 0..V {
                let is_in = !line[vector].simd_lt(i32x8::splat(integer(&line, bin)));
                prefixes.sizes[vector] += is_in & i32x8::splat(integer(&self.sizes, bin));
                for slot in 0..Self::SLOTS {
                    let excess = f32x8::splat(float(&self.excess[slot], bin));
                    prefixes.excess[slot][vector] +=
                        f32x8::from_bits(is_in.cast_unsigned()) & excess;
                }
            }
        }
        let (end, gain) = prefixes.best(node);
        let mut suffix = 0;
        for (vector, keys) in line.iter().enumerate() {
            suffix |= keys.simd_gt(i32x8::splat(integer(&line, end))).to_bitmask() << (8 * vector);
        }
        let is_prefix_lighter = 2 * integer(&prefixes.sizes, end) < node.size;
        (gain, filled & select_unpredictable(is_prefix_lighter, !suffix, suffix))
    }
}

/// Integers that sort as `values` do, and end in the five bits of their lane's number.
#[inline(always)]
fn keys(values: f32x8, vector: usize) -> i32x8 {
    let bits = values.to_bits().cast_signed();
    let ordered = bits ^ (bits.is_negative() & i32x8::splat(i32::MAX));
    ordered & i32x8::splat(!31) | i32x8::new(from_fn(|lane| (8 * vector + lane) as i32))
}

#[inline(always)]
fn float(vectors: &[f32x8], lane: usize) -> f32 {
    vectors[lane / 8].as_array()[lane % 8]
}

#[inline(always)]
fn integer(vectors: &[i32x8], lane: usize) -> i32 {
    vectors[lane / 8].as_array()[lane % 8]
}
