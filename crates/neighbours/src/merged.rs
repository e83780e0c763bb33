//! Rows that coincide are searched, and searched for, once.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use nominal_core::distance::Points;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

/// The distinct places among some points. Places with candidates are numbered first.
pub(crate) struct Merged {
    /// A point at each place.
    pub(crate) point_of_place: Vec<u32>,
    pub(crate) place_of_point: Vec<u32>,
    /// The candidate rows of place `p` are `rows[starts[p]..starts[p + 1]]`, in order.
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl Merged {
    /// The first of the `count` points are `candidates`, which must be in order.
    pub(crate) fn new(points: &Points, count: usize, candidates: &[u32]) -> Merged {
        let bytes = |point: u32| -> [&[u8]; 2] {
            let (profiles, numbers) =
                (points.profiles(point as usize), points.numbers(point as usize));
            [bytemuck::cast_slice(profiles), bytemuck::cast_slice(numbers)]
        };
        // Each point's hash is worked out in parallel, and then gives way to its place.
        let hashes = (0..count as u32).into_par_iter().with_min_len(4096);
        let mut place_of_point: Vec<u32> =
            hashes.map(|point| FxBuildHasher.hash_one(bytes(point)) as u32).collect();
        let spread = |hash: u32| FxBuildHasher.hash_one(hash);
        let mut places: HashTable<(u32, u32)> = HashTable::with_capacity(count.min(1 << 19));
        let mut point_of_place = Vec::new();
        for (point, slot) in (0..).zip(&mut place_of_point) {
            let is_same = |&(hash, place): &(u32, u32)| {
                hash == *slot && bytes(point_of_place[place as usize]) == bytes(point)
            };
            let entry = places
                .entry(spread(*slot), is_same, |entry| spread(entry.0))
                .or_insert_with(|| {
                    point_of_place.push(point);
                    (*slot, point_of_place.len() as u32 - 1)
                });
            *slot = entry.get().1;
        }

        let occupied = &place_of_point[..candidates.len()];
        let mut starts = vec![0; occupied.iter().max().map_or(0, |&last| last as usize + 1) + 1];
        occupied.iter().for_each(|&place| starts[place as usize] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut rows = vec![0; candidates.len()];
        for (&place, &row) in occupied.iter().zip(candidates).rev() {
            starts[place as usize] -= 1;
            rows[starts[place as usize] as usize] = row;
        }
        Merged { point_of_place, place_of_point, starts, rows }
    }

    /// The number of places that have candidates.
    pub(crate) fn occupied(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn resident(&self, place: u32) -> Resident {
        let (start, end) = (self.starts[place as usize], self.starts[place as usize + 1]);
        let point = self.point_of_place[place as usize];
        Resident { point, first_row: self.rows[start as usize], other_rows: start + 1..end }
    }

    /// The candidate rows at a place, in order.
    #[inline]
    pub(crate) fn rows(&self, resident: &Resident) -> impl Iterator<Item = u32> {
        let others = resident.other_rows.clone().map(|at| self.rows[at as usize]);
        std::iter::once(resident.first_row).chain(others)
    }
}

/// What ranking a place needs, in one cache line where [`Merged`] would take three.
pub(crate) struct Resident {
    pub(crate) point: u32,
    first_row: u32,
    other_rows: Range<u32>,
}
