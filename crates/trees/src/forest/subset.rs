//! The best subset of a narrow nominal column.
//!
//! The categories are lined up so that a good subset is a prefix. Each has a vector lane in which
//! the prefix that ends with it is summed and judged, so there is no sort and hardly a branch. Lanes
//! are plain arrays of `L`, the power of two that holds the node's last category.

#![expect(clippy::needless_range_loop, reason = "one index runs over the lanes of several arrays")]

use std::hint::select_unpredictable;

use binned::Test;
use nominal_core::vectors::ordered_bits;

use super::histogram::{Bins, Candidate, pop_lowest};
use super::node::{Best, Counts, Node, add, size};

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
        ..0x100 => best_prefix::<W, 8>(node, bins, filled),
        0x100..0x10000 => best_prefix::<W, 16>(node, bins, filled),
        _ => best_prefix::<W, 32>(node, bins, filled),
    }?;
    Some((gain, Test::narrow(column, subset)))
}

#[inline(always)]
fn best_prefix<const W: usize, const L: usize>(
    node: &Node<W>,
    bins: &mut Bins<W>,
    filled: u32,
) -> Option<(f32, u32)> {
    let bins: &mut [Counts<W>; L] = bins.first_chunk_mut().expect("a byte has more bins");
    let categories = Parts::new(node, bins);
    let line = categories.line_up(node);
    let best = match node.rules.n_log_n {
        None => categories.best_by_gini(node, &line, filled),
        Some(_) => best_in_turn(node, bins, &line, filled),
    };
    *bins = [[0; W]; L];
    let Prefix { last, size, gain } = best?;
    let mut suffix = 0;
    for lane in 0..L {
        suffix |= u32::from(line[lane] > line[last % L]) << lane;
    }
    Some((gain, filled & select_unpredictable(2 * size < node.size, !suffix, suffix)))
}

/// The categories of the line up to the one in bin `last`.
struct Prefix {
    last: usize,
    size: i32,
    gain: f32,
}

/// Judges the prefixes one by one, for an impurity that has no form in lanes.
#[inline(always)]
fn best_in_turn<const W: usize, const L: usize>(
    node: &Node<W>,
    bins: &[Counts<W>; L],
    line: &[i32; L],
    filled: u32,
) -> Option<Prefix> {
    let (mut order, mut rest) = ([0; L], u64::from(filled));
    while rest != 0 {
        let bin = pop_lowest(&mut rest) % L;
        order[line.iter().map(|&key| u32::from(key < line[bin])).sum::<u32>() as usize % L] = bin;
    }
    let (mut prefix, mut sizes, mut best) = ([0; W], [0; L], Best::NONE);
    for &bin in &order[..filled.count_ones() as usize - 1] {
        prefix = add(prefix, &bins[bin]);
        sizes[bin] = size(&prefix);
        best.offer(node, &prefix, bin);
    }
    best.get().map(|(gain, last)| Prefix { last, size: sizes[last], gain })
}

/// `L` parts of a node, one in each lane.
struct Parts<const W: usize, const L: usize> {
    sizes: [i32; L],
    /// For each slot, as in [`Node::gini_gain`].
    excess: [[f32; L]; W],
}

impl<const W: usize, const L: usize> Parts<W, L> {
    const EMPTY: Self = Parts { sizes: [0; L], excess: [[0.0; L]; W] };
    /// With two classes, one's excess mirrors the other's.
    const SLOTS: usize = if W == 2 { 1 } else { W };

    #[inline(always)]
    fn new(node: &Node<W>, bins: &[Counts<W>; L]) -> Self {
        let mut parts = Self::EMPTY;
        for lane in 0..L {
            parts.sizes[lane] = size(&bins[lane]);
        }
        for slot in 0..Self::SLOTS {
            for lane in 0..L {
                parts.excess[slot][lane] = bins[lane][slot] as f32 * node.size as f32
                    - parts.sizes[lane] as f32 * node.totals[slot] as f32;
            }
        }
        parts
    }

    /// The lane that gains most when split off, of those that leave `min_leaf` draws on each side,
    /// and its gain.
    #[inline(always)]
    fn best(&self, node: &Node<W>, min_leaf: i32) -> Option<(usize, f32)> {
        let (mut gains, mut keys) = ([0.0; L], [0; L]);
        for excess in &self.excess[..Self::SLOTS] {
            for lane in 0..L {
                gains[lane] += excess[lane] * excess[lane];
            }
        }
        for lane in 0..L {
            let (size, rest) = (self.sizes[lane], node.size - self.sizes[lane]);
            gains[lane] = gains[lane] * (W / Self::SLOTS) as f32 / (size as f32 * rest as f32);
            keys[lane] = key(gains[lane], lane) | -i32::from(size.min(rest) < min_leaf);
        }
        let best = keys.into_iter().fold(-1, i32::max);
        let lane = best as usize % L;
        (best >= 0).then_some((lane, gains[lane]))
    }

    /// A key for each lane's place in the line, with empty lanes last.
    ///
    /// With two classes, the order of one class's share holds the best subset. With more, the
    /// shares are projected onto the direction in which the most distinctive category lies.
    #[inline(always)]
    fn line_up(&self, node: &Node<W>) -> [i32; L] {
        let distinctive = if W == 2 { 0 } else { self.best(node, 1).map_or(0, |best| best.0) };
        let (mut along, mut line) = ([0.0; L], [0; L]);
        for excess in &self.excess[..Self::SLOTS] {
            let direction = if W == 2 { 1.0 } else { excess[distinctive % L] };
            for lane in 0..L {
                along[lane] += excess[lane] * direction;
            }
        }
        for lane in 0..L {
            let key = key(along[lane] / self.sizes[lane] as f32, lane);
            line[lane] = select_unpredictable(self.sizes[lane] == 0, i32::MAX, key);
        }
        line
    }

    #[inline(always)]
    fn best_by_gini(&self, node: &Node<W>, line: &[i32; L], filled: u32) -> Option<Prefix> {
        let mut prefixes = Self::EMPTY;
        // A few idle steps cost less than a loop whose end cannot be foreseen.
        let mut rest = u64::from(if L == 8 && W <= 4 { filled | 0x3e } else { filled });
        while rest != 0 {
            let bin = pop_lowest(&mut rest) % L;
            let mut is_in = [0; L];
            for lane in 0..L {
                is_in[lane] = -i32::from(line[lane] >= line[bin]);
                prefixes.sizes[lane] += is_in[lane] & self.sizes[bin];
            }
            for slot in 0..Self::SLOTS {
                let excess = self.excess[slot][bin].to_bits();
                for lane in 0..L {
                    prefixes.excess[slot][lane] += f32::from_bits(is_in[lane] as u32 & excess);
                }
            }
        }
        let (last, gain) = prefixes.best(node, node.rules.min_leaf)?;
        Some(Prefix { last, size: prefixes.sizes[last % L], gain })
    }
}

/// An integer that sorts as `value` does, and ends in the five bits of its lane's number.
#[inline(always)]
fn key(value: f32, lane: usize) -> i32 {
    ordered_bits(value) & !31 | lane as i32
}
