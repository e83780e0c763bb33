//! Rows that coincide are searched, and searched for, once.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

use nominal_core::distance::Points;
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
        let mut places = HashMap::with_capacity_and_hasher(count, FxBuildHasher);
        let mut point_of_place = Vec::new();
        let place = |point| {
            *places.entry(Place { points, point }).or_insert_with(|| {
                point_of_place.push(point);
                point_of_place.len() as u32 - 1
            })
        };
        let place_of_point: Vec<u32> = (0..count as u32).map(place).collect();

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

    pub(crate) fn rows(&self, place: usize) -> &[u32] {
        &self.rows[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}

struct Place<'a> {
    points: &'a Points<'a>,
    point: u32,
}

impl Place<'_> {
    fn bytes(&self) -> [&[u8]; 2] {
        let point = self.point as usize;
        let (profiles, numbers) = (self.points.profiles(point), self.points.numbers(point));
        [bytemuck::cast_slice(profiles), bytemuck::cast_slice(numbers)]
    }
}

impl Hash for Place<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes().iter().for_each(|bytes| state.write(bytes));
    }
}

impl PartialEq for Place<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.bytes() == other.bytes()
    }
}

impl Eq for Place<'_> {}
