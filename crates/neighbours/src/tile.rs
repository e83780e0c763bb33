//! Walks the k-d tree with a tile of nearby queries, so that a leaf is loaded once for them all.
//!
//! Boxes are tested with a query in each lane: `coordinates` and `limits` hold the tile that way,
//! and the queries that still need a subtree are the bits of a [`Set`]. Leaves are scanned the other
//! way round, with a place in each lane, first by the [`Sieve`] and then on the grid. What is left
//! is measured exactly, and each row that joins a query's best lowers its limit.

use std::collections::BinaryHeap;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use nominal_core::distance::Points;

use crate::grid::{Grid, pairs};
use crate::kd_tree::{KdTree, LEAF, Node};
use crate::lanes::Lanes;
use crate::leaves::{BATCH, ByteTables, Leaves};
use crate::merged::{Merged, Resident};
use crate::sieve::{Probe, Sieve};

/// The most queries in a tile: one for each bit of a [`Set`].
pub(crate) const TILE: usize = 128;
type Set = u128;

/// Everything that a search reads.
pub(crate) struct Index<'a, L: Lanes> {
    pub(crate) lanes: L,
    pub(crate) points: &'a Points<'a>,
    pub(crate) merged: &'a Merged,
    pub(crate) grid: &'a Grid,
    pub(crate) tree: &'a KdTree,
    /// The places, leaf by leaf.
    pub(crate) residents: Vec<Resident>,
    pub(crate) sieve: Option<Sieve<L>>,
    pub(crate) leaves: Leaves<L>,
    /// The rows to find for each query, which are no more than the candidates.
    pub(crate) wanted: usize,
}

struct Query {
    point: usize,
    probe: Probe,
    tables: ByteTables,
    /// The best rows so far, worst on top, by the bits of their distance: those sort as it does.
    best: BinaryHeap<(u64, u32)>,
}

struct Tile<'a, L: Lanes> {
    index: &'a Index<'a, L>,
    queries: Vec<Query>,
    /// The grid distance is |place|² + |query|² − 2·place·query. These are each query's |query|²,
    /// and its −2·query in pairs.
    norms: Vec<i32>,
    doubled: Vec<i32>,
    /// For each vector of queries, each pair of axes.
    coordinates: Vec<L::Vector>,
    /// A place whose bound reaches a query's limit is no nearer than its best rows.
    limits: Vec<L::Vector>,
    /// Scratch: the bounds of one leaf for one batch.
    bounds: Vec<L::Vector>,
    /// Scratch: the bound and the lane of each survivor of a leaf.
    queue: Vec<(i32, u8)>,
}

impl<L: Lanes> Index<'_, L> {
    /// Fills `found` with the nearest rows of each place in `queries`, which are sorted by the
    /// leaf that they fall in.
    pub(crate) fn search(&self, queries: &[(u32, u32)], found: &mut [u32]) {
        let mut tile = Tile::new(self, queries.iter().map(|&(_, place)| place));
        // A query's own leaf gives it a tight limit before any box is tested.
        let mut homes = Vec::new();
        let mut start = 0;
        for run in queries.chunk_by(|a, b| a.0 == b.0) {
            homes.push((run[0].0 as usize, first(run.len()) << start));
            start += run.len();
        }
        homes.iter().for_each(|&(leaf, residents)| tile.scan(leaf, residents));
        let middle = self.grid.of(queries[queries.len() / 2].1);
        let mut stack = vec![(self.tree.root(), first(queries.len()))];
        while let Some((node, active)) = stack.pop() {
            let active = tile.reaching(&node, active);
            if active == 0 {
                continue;
            }
            if let Some([nearer, further]) = self.tree.nearer_first(&node, middle) {
                stack.extend([(further, active), (nearer, active)]);
            } else {
                let leaf = node.leaves.start;
                let done =
                    homes.binary_search_by_key(&leaf, |home| home.0).map_or(0, |at| homes[at].1);
                tile.scan(leaf, active & !done);
            }
        }
        for (query, found) in tile.queries.into_iter().zip(found.chunks_exact_mut(self.wanted)) {
            found
                .iter_mut()
                .zip(query.best.into_sorted_vec())
                .for_each(|(row, best)| *row = best.1);
        }
    }
}

fn first(count: usize) -> Set {
    Set::MAX >> (TILE - count)
}

/// Writes the members of `set` to the start of `list`, and returns their number.
#[inline(always)]
fn list_members(set: Set, list: &mut [u8; TILE]) -> usize {
    let mut count = 0;
    for (start, mut half) in [(0, set as u64), (64, (set >> 64) as u64)] {
        while half != 0 {
            list[count] = start + half.trailing_zeros() as u8;
            (count, half) = (count + 1, half & (half - 1));
        }
    }
    count
}

impl<'a, L: Lanes> Tile<'a, L> {
    fn new(index: &'a Index<'a, L>, places: impl ExactSizeIterator<Item = u32>) -> Self {
        let (grid, vectors) = (index.grid, places.len().div_ceil(L::WIDTH));
        let mut coordinates = vec![L::Vector::zeroed(); vectors * grid.width / 2];
        let cells: &mut [i32] = cast_slice_mut(&mut coordinates);
        let (mut norms, mut doubled) = (Vec::new(), Vec::new());
        let queries = places.enumerate().map(|(at, place)| {
            let start = at / L::WIDTH * L::WIDTH * grid.width / 2 + at % L::WIDTH;
            let own = cells[start..].iter_mut().step_by(L::WIDTH);
            own.zip(pairs(grid.of(place))).for_each(|(cell, pair)| *cell = pair);
            let scanned = &grid.of(place)[..2 * grid.scanned_pairs];
            norms.push(scanned.iter().map(|&c| i32::from(c) * i32::from(c)).sum());
            let double = |pair: &[i16; 2]| bytemuck::cast::<_, i32>(pair.map(|c| -2 * c));
            doubled.extend(scanned.as_chunks::<2>().0.iter().map(double));
            Query {
                point: index.merged.point_of_place[place as usize] as usize,
                probe: index
                    .sieve
                    .as_ref()
                    .map(|sieve| sieve.probe(grid.of(place)))
                    .unwrap_or_default(),
                tables: ByteTables::default(),
                best: BinaryHeap::with_capacity(index.wanted),
            }
        });
        let queries = queries.collect();
        let limits = vec![index.lanes.splat(i32::MAX); vectors];
        let bounds = vec![L::Vector::zeroed(); BATCH * Leaves::<L>::VECTORS];
        Tile { index, queries, norms, doubled, coordinates, limits, bounds, queue: Vec::new() }
    }

    /// Those of `active` whose limit reaches into the box of `node`.
    fn reaching(&self, node: &Node, active: Set) -> Set {
        let lanes = self.index.lanes;
        let (low, high) = self.index.tree.corners(node);
        lanes.vectorize(
            #[inline(always)]
            || {
                // Each turn takes the lowest bits of `rest`, and feeds its answer in at the top.
                let (mut reaching, mut rest) = (0, active);
                let vectors = self.coordinates.chunks_exact(low.len() / 2).zip(&self.limits);
                for (coordinates, &limits) in vectors {
                    let is_idle = rest & first(L::WIDTH) == 0;
                    (reaching, rest) = (reaching >> L::WIDTH, rest >> L::WIDTH);
                    if is_idle {
                        continue;
                    }
                    let mut sum = L::Vector::zeroed();
                    for ((&queries, low), high) in
                        coordinates.iter().zip(pairs(low)).zip(pairs(high))
                    {
                        let gap = lanes.outside(queries, lanes.splat(low), lanes.splat(high));
                        sum = lanes.add_dot(sum, gap, gap);
                    }
                    reaching |= Set::from(lanes.less(sum, limits)) << (TILE - L::WIDTH);
                }
                (reaching >> (TILE - self.limits.len() * L::WIDTH)) & active
            },
        )
    }

    #[inline(always)]
    fn limit(&self, query: usize) -> i32 {
        cast_slice(&self.limits)[query]
    }

    /// Offers the places of `leaf` to the `active` queries.
    fn scan(&mut self, leaf: usize, active: Set) {
        let Index { lanes, sieve, leaves, grid, points, .. } = self.index;
        lanes.vectorize(
            #[inline(always)]
            || {
                let mut list = [0; TILE];
                let mut count = list_members(active, &mut list);
                if let Some(sieve) = sieve {
                    // A pass of its own, since a branch on each answer would be unpredictable.
                    let all = std::mem::take(&mut count);
                    for next in (0..all).step_by(2) {
                        let [a, b] = [list[next], list[(next + 1).min(all - 1)]];
                        let probe = |at: u8| &self.queries[usize::from(at)].probe;
                        let passes = sieve.lets_through(leaf, [probe(a), probe(b)]);
                        list[count] = a;
                        count += usize::from(passes[0]);
                        list[count] = b;
                        count += usize::from(passes[1] & (a != b));
                    }
                }
                let (mut batch, mut size) = ([0; BATCH], 0);
                for at in list[..count].iter().map(|&at| usize::from(at)) {
                    if leaves.planes() > 0 {
                        // Before the first rows are in, the limit is far above any distance.
                        let (limit, query) = (self.limit(at), &mut self.queries[at]);
                        let useful = limit.min(1 << 28);
                        if query.tables.made_for == 0 || useful < query.tables.made_for / 3 * 2 {
                            query.tables.fill(
                                grid,
                                points.profiles(query.point),
                                leaves.planes(),
                                useful,
                            );
                        }
                        let bounds = &mut self.bounds[size * Leaves::<L>::VECTORS..];
                        if !leaves.look_up(leaf, &query.tables, limit, bounds) {
                            continue;
                        }
                    }
                    batch[size] = at;
                    size += 1;
                    if size == BATCH {
                        self.scan_batch(leaf, &batch, BATCH);
                        size = 0;
                    }
                }
                if size > 0 {
                    self.scan_batch(leaf, &batch, size);
                }
            },
        );
    }

    /// Only the first `size` queries of the batch count. The others are worked on and ignored.
    #[inline(always)]
    fn scan_batch(&mut self, leaf: usize, batch: &[usize; BATCH], size: usize) {
        let (lanes, vectors) = (self.index.lanes, Leaves::<L>::VECTORS);
        let doubled = |slot: usize| &self.doubled[batch[slot] * self.index.grid.scanned_pairs..];
        self.index.leaves.add_dots(
            leaf,
            [doubled(0), doubled(1), doubled(2), doubled(3)],
            &mut self.bounds,
        );
        for (slot, &at) in batch[..size].iter().enumerate() {
            let limit = self.limit(at) - self.norms[at];
            let bounds = &self.bounds[slot * vectors..][..vectors];
            if cast_slice(bounds).iter().copied().fold(i32::MAX, i32::min) < limit {
                let mut survivors = 0;
                for (vector, &bounds) in bounds.iter().enumerate() {
                    survivors |=
                        Set::from(lanes.less(bounds, lanes.splat(limit))) << (vector * L::WIDTH);
                }
                self.rank(at, leaf, slot, survivors);
            }
        }
    }

    /// Measures the `survivors` of a leaf exactly, and keeps the nearest rows.
    #[inline(never)]
    fn rank(&mut self, at: usize, leaf: usize, slot: usize, survivors: Set) {
        let Index { points, merged, grid, wanted, .. } = *self.index;
        let bounds: &[i32] = &cast_slice(&self.bounds)[slot * LEAF..][..LEAF];
        let places = &self.index.residents[leaf * LEAF..];
        let query = &mut self.queries[at];
        let limit: &mut i32 = &mut cast_slice_mut(&mut self.limits)[at];
        // Taking the likeliest places first tightens the limit soonest.
        let mut lanes = [0; LEAF];
        let count = list_members(survivors & first(places.len().min(LEAF)), &mut lanes);
        let entry = |&lane: &u8| (bounds[usize::from(lane)] + self.norms[at], lane);
        self.queue.clear();
        self.queue.extend(lanes[..count].iter().map(entry));
        if self.queue.len() > 2 * wanted {
            self.queue.select_nth_unstable_by_key(wanted, |entry| entry.0);
        }
        for &(bound, lane) in &self.queue {
            if bound >= *limit {
                continue;
            }
            let resident = &places[usize::from(lane)];
            let distance = points.squared_distance(query.point, resident.point as usize).to_bits();
            for row in merged.rows(resident) {
                if query.best.len() < wanted {
                    query.best.push((distance, row));
                } else if let Some(mut worst) =
                    query.best.peek_mut().filter(|worst| (distance, row) < **worst)
                {
                    *worst = (distance, row);
                } else {
                    break;
                }
            }
            if let Some(worst) = query.best.peek().filter(|_| query.best.len() == wanted) {
                *limit = grid.limit(f64::from_bits(worst.0));
            }
        }
        if let Some(sieve) = &self.index.sieve {
            sieve.tighten(&mut query.probe, *limit);
        }
    }
}
