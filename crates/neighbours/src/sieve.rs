//! A first, rough test in bytes, which rules out most leaves at half the cost of the grid's scan.
//!
//! Each scanned axis of the grid is coarsened to the whole numbers from −[`REACH`] to [`REACH`]. A
//! leaf is cut into strips of places. A strip is stored as rows of one 16-bit word for each: first each place's own term of
//! the distance, and then, for each pair of axes, the place's two coordinates as bytes.
//!
//! The instruction that multiplies bytes wants one side unsigned, so a query q is stored as
//! `REACH` − q. Half the squared distance to a place p is then
//! (|p|²/2 − `REACH`·Σp) + |q|²/2 + p·(`REACH` − q). The sum is taken modulo 2¹⁶. That can only
//! make a far place look near, and the grid's scan then discards it.

use bytemuck::{Zeroable, cast, cast_slice_mut};
use rayon::prelude::*;

use crate::grid::Grid;
use crate::kd_tree::{KdTree, LEAF};
use crate::lanes::Lanes;

/// The largest for which two products, 2 · 90 · 180, still fit an `i16`.
const REACH: i32 = 90;
/// The vectors that hold a word for each place of a strip. The sums of two queries fill 8 registers.
const VECTORS: usize = 4;
/// A coarse step in fixed point.
const ONE: i32 = 1 << 16;
/// With fewer pairs of axes the boxes rule out enough. With more, rounding blurs every distance.
const USEFUL_PAIRS: std::ops::RangeInclusive<usize> = 4..=24;
/// Building it costs as much as scanning every leaf for about this many queries.
const FEWEST_QUERIES: usize = 256;

pub(crate) struct Sieve<L: Lanes> {
    lanes: L,
    scale: Scale,
    words: Vec<[L::Vector; VECTORS]>,
    /// The furthest that rounding has moved a place, in coarse steps.
    slack: f32,
}

/// From the grid's coordinates to coarse ones.
struct Scale {
    centres: Vec<i32>,
    /// The furthest from its centre that a coordinate is taken to lie.
    furthest: i32,
    /// Coarse steps in one step of the grid, times [`ONE`].
    factor: i32,
}

/// One query, as the sieve reads it.
#[derive(Default)]
pub(crate) struct Probe {
    /// For each pair of axes, its two bytes twice over.
    pairs: Vec<i32>,
    term: u16,
    /// How far rounding may have moved the query and a place apart, in coarse steps.
    slack: f32,
    /// No place is wanted whose sum is above this. It is `None` while the sieve would not pay.
    limit: Option<u16>,
}

impl Scale {
    fn new(low: &[i16], high: &[i16]) -> Scale {
        let ends = low.iter().zip(high).map(|(&low, &high)| (i32::from(low), i32::from(high)));
        let furthest = ends.clone().map(|(low, high)| high - low).max().unwrap_or(0) / 2 + 1;
        let factor = REACH * ONE / furthest;
        Scale { centres: ends.map(|(low, high)| (low + high) / 2).collect(), furthest, factor }
    }

    /// Writes the coarse coordinates, and returns how far rounding moved the point, at most.
    /// Clamping moves no place, and only brings a query closer to each of them.
    #[inline(always)]
    fn coarsen(&self, coordinates: &[i16], coarse: &mut [i32]) -> f32 {
        let mut moved = 0;
        for ((coarse, &fine), centre) in coarse.iter_mut().zip(coordinates).zip(&self.centres) {
            let exact =
                (i32::from(fine) - centre).max(-self.furthest).min(self.furthest) * self.factor;
            *coarse = (exact + ONE / 2).div_euclid(ONE);
            // In 256ths of a step, rounded up.
            let gap = (exact - *coarse * ONE).abs() / (ONE / 256) + 1;
            moved += gap * gap;
        }
        (moved as f32).sqrt() / 256.0
    }
}

impl<L: Lanes> Sieve<L> {
    /// The places in a strip.
    const STRIP: usize = VECTORS * 2 * L::WIDTH;

    /// Returns `None` where it would not pay.
    pub(crate) fn new(lanes: L, grid: &Grid, tree: &KdTree, queries: usize) -> Option<Self> {
        let pairs = grid.scanned_pairs;
        let pays = USEFUL_PAIRS.contains(&pairs) && grid.lookups.is_empty();
        if !pays || queries < FEWEST_QUERIES || tree.root().leaves.len() < 16 {
            return None;
        }
        let (low, high) = tree.corners(&tree.root());
        let scale = Scale::new(&low[..2 * pairs], &high[..2 * pairs]);

        let mut words = vec![
            [L::Vector::zeroed(); VECTORS];
            tree.root().leaves.len() * LEAF / Self::STRIP * (1 + pairs)
        ];
        let strips = cast_slice_mut::<_, u16>(words.as_flattened_mut())
            .par_chunks_mut((1 + pairs) * Self::STRIP);
        let slacks = strips.zip(tree.order.par_chunks(Self::STRIP)).map(|(words, places)| {
            lanes.vectorize(
                #[inline(always)]
                || {
                    let (mut coarse, mut slack) = (vec![0; 2 * pairs], 0.0f32);
                    for (lane, &place) in places.iter().enumerate() {
                        slack = slack.max(scale.coarsen(grid.of(place), &mut coarse));
                        words[lane] = (squared_length(&coarse) / 2
                            - REACH * coarse.iter().sum::<i32>())
                            as u16;
                        for (pair, &[a, b]) in coarse.as_chunks().0.iter().enumerate() {
                            words[(1 + pair) * Self::STRIP + lane] = cast([a as i8, b as i8]);
                        }
                    }
                    slack
                },
            )
        });
        let slack = slacks.reduce(|| 0.0, f32::max);
        Some(Sieve { lanes, scale, words, slack })
    }

    pub(crate) fn probe(&self, coordinates: &[i16]) -> Probe {
        let mut coarse = vec![0; self.scale.centres.len()];
        // The hundredth covers the errors of single precision.
        let slack = self.slack + self.scale.coarsen(coordinates, &mut coarse) + 0.01;
        let pairs =
            coarse.as_chunks::<2>().0.iter().map(|pair| cast([pair.map(|c| (REACH - c) as u8); 2]));
        // A place's term is rounded down and this one up, so that their sum is never negative.
        let term = ((squared_length(&coarse) + 1) / 2) as u16;
        Probe { pairs: pairs.collect(), term, slack, limit: None }
    }

    /// Tells `probe` that only places below `limit` on the grid are still wanted.
    pub(crate) fn tighten(&self, probe: &mut Probe, limit: i32) {
        let radius = (limit as f32).sqrt() * self.scale.factor as f32 / ONE as f32;
        let half_square = (radius + probe.slack) * (radius + probe.slack) / 2.0 + 1.0;
        // The slack lets more places through, the more axes there are.
        let is_sharp = 2.0 * radius > probe.slack * probe.pairs.len() as f32;
        probe.limit = u16::try_from(half_square as u32).ok().filter(|_| is_sharp);
    }

    /// For each probe, whether a place of `leaf` may be wanted. Two probes share each load.
    #[inline(always)]
    pub(crate) fn lets_through(&self, leaf: usize, probes: [&Probe; 2]) -> [bool; 2] {
        if probes[0].limit.is_none() && probes[1].limit.is_none() {
            return [true; 2];
        }
        let (lanes, pairs, strips) = (self.lanes, probes[0].pairs.len(), LEAF / Self::STRIP);
        let words = &self.words[leaf * strips * (1 + pairs)..];
        let mut least = [lanes.splat(-1); 2];
        for strip in 0..strips {
            let (&terms, places) =
                words[strip * (1 + pairs)..][..1 + pairs].split_first().expect("it has terms");
            let mut sums = [terms; 2];
            for ((places, &first), &second) in
                places.iter().zip(&probes[0].pairs).zip(&probes[1].pairs)
            {
                for (sums, query) in sums.iter_mut().zip([lanes.splat(first), lanes.splat(second)])
                {
                    for at in 0..VECTORS {
                        sums[at] = lanes.add_byte_dot(sums[at], query, places[at]);
                    }
                }
            }
            for ((least, sums), probe) in least.iter_mut().zip(sums).zip(probes) {
                for sums in sums {
                    *least = lanes.least_word(*least, sums, lanes.splat(cast([probe.term; 2])));
                }
            }
        }
        let limit = |probe: &Probe| probe.limit.unwrap_or(u16::MAX);
        [
            lanes.any_word_at_most(least[0], limit(probes[0])),
            lanes.any_word_at_most(least[1], limit(probes[1])),
        ]
    }
}

#[inline(always)]
fn squared_length(coordinates: &[i32]) -> i32 {
    coordinates.iter().map(|c| c * c).sum()
}
