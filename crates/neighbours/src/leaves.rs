//! The leaves of the k-d tree laid out for vector instructions, and the two scans over one leaf.
//!
//! Each place of a leaf has one lane. `norms` holds an `i32` for each. `coordinates` cuts the leaf
//! into strips of two vectors, and gives each strip its pairs of axes in turn, a pair of `i16` in a
//! lane. `codes` gives each leaf its planes in turn, with a byte in a lane. A column that is looked
//! up has a plane for every 16 of its profiles, since a byte shuffle reads a table of 16, and a
//! place has its code in one of them and [`ELSEWHERE`] in the others.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use nominal_core::distance::Points;
use rayon::prelude::*;

use crate::grid::{Grid, pairs};
use crate::kd_tree::LEAF;
use crate::lanes::Lanes;

/// Queries scanned at once, so that each load of a leaf serves them all.
pub(crate) const BATCH: usize = 4;
/// Planes summed in bytes before the sums are widened. More would lose too much to rounding.
const PLANES_IN_A_BYTE: usize = 48;
/// The code that a byte shuffle turns into zero.
const ELSEWHERE: u8 = 128;

pub(crate) struct Leaves<L: Lanes> {
    lanes: L,
    /// Each place's squared length over the scanned axes.
    norms: Vec<L::Vector>,
    /// For each strip of two vectors of places, each pair of axes.
    coordinates: Vec<L::Vector>,
    /// For each leaf and plane, a byte for each place.
    codes: Vec<L::Vector>,
    pairs: usize,
    planes: usize,
}

/// One query's δ² to each profile, in bytes of `unit` squared steps, rounded down.
#[derive(Default)]
pub(crate) struct ByteTables {
    planes: Vec<[u8; 16]>,
    unit: i32,
    /// The limit that the unit was chosen for.
    pub(crate) made_for: i32,
}

impl ByteTables {
    pub(crate) fn fill(&mut self, grid: &Grid, profiles: &[u16], planes: usize, limit: i32) {
        // With several bytes, each should saturate only somewhat above its share of the limit.
        let steps = 250.0 * (0.6 * planes.div_ceil(PLANES_IN_A_BYTE) as f32).max(1.0);
        self.unit = (limit as f32 / steps) as i32 + 1;
        self.made_for = limit;
        self.planes.resize(planes, [0; 16]);
        let inverse = 1.0 / self.unit as f32;
        let mut bytes = self.planes.as_flattened_mut();
        for lookup in &grid.lookups {
            let row = usize::from(profiles[lookup.column]) * lookup.profiles;
            let (own, rest) = bytes.split_at_mut(lookup.profiles.next_multiple_of(16));
            for (byte, square) in own.iter_mut().zip(&lookup.squares[row..][..lookup.profiles]) {
                *byte = (square * inverse) as u8;
            }
            bytes = rest;
        }
    }
}

impl<L: Lanes> Leaves<L> {
    /// The vectors that hold an `i32` for each place of a leaf.
    pub(crate) const VECTORS: usize = LEAF / L::WIDTH;

    pub(crate) fn new(
        lanes: L,
        grid: &Grid,
        order: &[u32],
        points: &Points,
        point_of_place: &[u32],
    ) -> Self {
        let zeroed = |per_leaf| vec![L::Vector::zeroed(); order.len().div_ceil(LEAF) * per_leaf];
        let (strip, scanned) = (2 * L::WIDTH, |place| &grid.of(place)[..2 * grid.scanned_pairs]);

        let mut norms = zeroed(Self::VECTORS);
        let cells = cast_slice_mut::<_, i32>(&mut norms).par_iter_mut().zip(order);
        cells.with_min_len(4096).for_each(|(norm, &place)| {
            *norm = scanned(place).iter().map(|&c| i32::from(c) * i32::from(c)).sum();
        });

        let mut coordinates = zeroed(Self::VECTORS * grid.scanned_pairs);
        let strips =
            cast_slice_mut(&mut coordinates).par_chunks_mut(strip * grid.scanned_pairs.max(1));
        strips.zip(order.par_chunks(strip)).with_min_len(256).for_each(|(cells, places)| {
            for (lane, &place) in places.iter().enumerate() {
                pairs(scanned(place))
                    .enumerate()
                    .for_each(|(at, pair)| cells[at * strip + lane] = pair);
            }
        });

        let planes: usize = grid.lookups.iter().map(|lookup| lookup.profiles.div_ceil(16)).sum();
        let mut codes = zeroed(Self::VECTORS / 4 * planes);
        let leaves = cast_slice_mut(&mut codes).par_chunks_mut(LEAF * planes.max(1));
        leaves.zip(order.par_chunks(LEAF)).with_min_len(32).for_each(|(cells, places)| {
            cells.fill(ELSEWHERE);
            for (lane, &place) in places.iter().enumerate() {
                let profiles = points.profiles(point_of_place[place as usize] as usize);
                let mut plane = 0;
                for lookup in &grid.lookups {
                    let profile = usize::from(profiles[lookup.column]);
                    cells[(plane + profile / 16) * LEAF + lane] = (profile % 16) as u8;
                    plane += lookup.profiles.div_ceil(16);
                }
            }
        });
        Leaves { lanes, norms, coordinates, codes, pairs: grid.scanned_pairs, planes }
    }

    pub(crate) fn planes(&self) -> usize {
        self.planes
    }

    #[inline(always)]
    pub(crate) fn norms(&self, leaf: usize) -> &[L::Vector] {
        &self.norms[leaf * Self::VECTORS..][..Self::VECTORS]
    }

    /// Sets `bounds` to the norms plus the looked-up part of the distance. Returns false, and may
    /// leave them unset, if that part alone puts every place at or past `limit`.
    #[inline(always)]
    pub(crate) fn look_up(
        &self,
        leaf: usize,
        tables: &ByteTables,
        limit: i32,
        bounds: &mut [L::Vector],
    ) -> bool {
        let vectors = Self::VECTORS / 4;
        let codes = &self.codes[leaf * vectors * self.planes..][..vectors * self.planes];
        let bounds: &mut [i32] = &mut cast_slice_mut(bounds)[..LEAF];
        let blocks =
            tables.planes.chunks(PLANES_IN_A_BYTE).zip(codes.chunks(vectors * PLANES_IN_A_BYTE));
        for (block, (planes, codes)) in blocks.enumerate() {
            // Four vectors hold a byte for each place at the narrowest width.
            let mut sums = [L::Vector::zeroed(); 4];
            for (&table, codes) in planes.iter().zip(codes.chunks_exact(vectors)) {
                for at in 0..vectors {
                    sums[at] = self.lanes.add_lookup(sums[at], table, codes[at]);
                }
            }
            let sums: &[u8] = &cast_slice(&sums)[..LEAF];
            if i32::from(sums.iter().copied().fold(u8::MAX, u8::min)) * tables.unit >= limit {
                return false;
            }
            if block == 0 {
                bounds.copy_from_slice(cast_slice(self.norms(leaf)));
            }
            for (bound, &sum) in bounds.iter_mut().zip(sums) {
                *bound += i32::from(sum) * tables.unit;
            }
        }
        true
    }

    /// Adds each query's dot product with each place to that query's part of `bounds`, or to the
    /// norms where nothing is looked up.
    #[inline(always)]
    pub(crate) fn add_dots(&self, leaf: usize, queries: [&[i32]; BATCH], bounds: &mut [L::Vector]) {
        let lanes = self.lanes;
        let coordinates = &self.coordinates[leaf * Self::VECTORS * self.pairs..];
        let (norms, bounds) = (self.norms(leaf), &mut bounds[..BATCH * Self::VECTORS]);
        let mut queries = queries;
        for query in &mut queries {
            *query = &query[..self.pairs];
        }
        let is_looked_up = self.planes > 0;
        for (strip, &norms) in norms.as_chunks::<2>().0.iter().enumerate() {
            let mut sums = [norms; BATCH];
            if is_looked_up {
                for (query, sums) in sums.iter_mut().enumerate() {
                    sums.copy_from_slice(&bounds[query * Self::VECTORS + 2 * strip..][..2]);
                }
            }
            let places = &coordinates[strip * 2 * self.pairs..].as_chunks::<2>().0[..self.pairs];
            for (pair, places) in places.iter().enumerate() {
                for (sums, query) in sums.iter_mut().zip(queries) {
                    let query = lanes.splat(query[pair]);
                    sums[0] = lanes.add_dot(sums[0], places[0], query);
                    sums[1] = lanes.add_dot(sums[1], places[1], query);
                }
            }
            for (query, sums) in sums.iter().enumerate() {
                bounds[query * Self::VECTORS + 2 * strip..][..2].copy_from_slice(sums);
            }
        }
    }
}
