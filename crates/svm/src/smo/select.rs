//! Choosing the rows of the next round.

use super::block::MOST_ROWS;
use super::problem::{Extremes, Problem};
use crate::kernel::{Kernel, Space, TILE_ROWS};

/// The places of the rows that a round optimises, newest first.
pub(super) struct WorkingSet {
    places: Vec<u32>,
    capacity: usize,
    /// False for every row between calls.
    chosen: Vec<bool>,
}

impl WorkingSet {
    pub(super) fn new(space: &Space, rows: usize) -> WorkingSet {
        // A larger set needs fewer rounds. But its kernel matrix is computed on one thread, which
        // on a wide table costs more than the rounds save.
        let most = match space.kernel {
            Kernel::Rbf => (32 * MOST_ROWS / space.columns).clamp(TILE_ROWS, MOST_ROWS),
            Kernel::Linear => MOST_ROWS,
        };
        let capacity = (rows / 4).max(MOST_ROWS / 4).min(most).next_multiple_of(TILE_ROWS);
        WorkingSet { places: Vec::new(), capacity, chosen: vec![false; rows] }
    }

    /// Takes the `candidates` that most want to rise and to fall, and keeps the free rows of
    /// recent rounds beside them. Without those, successive rounds undo each other's work.
    pub(super) fn renew(
        &mut self,
        problem: &Problem,
        extremes: Extremes,
        candidates: &[u32],
    ) -> &[u32] {
        if self.chosen.len() <= self.capacity {
            self.places = (0..self.chosen.len() as u32).collect();
            return &self.places;
        }
        let mut kept = std::mem::take(&mut self.places);
        kept.retain(|&at| problem.variables[at as usize].is_free());
        let each_way = (self.capacity - kept.len().min(self.capacity / 2)) / 2;
        let rising = most_urgent(candidates, each_way, |at| problem.rising(at) - extremes.bottom);
        let falling = most_urgent(candidates, each_way, |at| extremes.top - problem.falling(at));
        for at in [rising, falling, kept].concat() {
            if self.places.len() < self.capacity && !self.chosen[at as usize] {
                self.chosen[at as usize] = true;
                self.places.push(at);
            }
        }
        self.places.iter().for_each(|&at| self.chosen[at as usize] = false);
        &self.places
    }
}

/// The places of the `count` candidates with the greatest positive urgency.
fn most_urgent(candidates: &[u32], count: usize, urgency: impl Fn(usize) -> f64) -> Vec<u32> {
    // The bits of positive numbers are in numeric order, and a tie goes to the earlier place.
    let key =
        |at: u32| i64::from((urgency(at as usize) as f32).to_bits() as i32) << 32 | i64::from(!at);
    let (mut best, mut length, mut threshold) = (vec![0; 4 * count], 0, u32::MAX.into());
    for batch in candidates.chunks(2 * count) {
        for &at in batch {
            best[length] = key(at);
            length += usize::from(best[length] > threshold);
        }
        if length > 2 * count {
            threshold = *best[..length].select_nth_unstable_by(count, |a, b| b.cmp(a)).1;
            length = count;
        }
    }
    best[..length].sort_unstable_by(|a, b| b.cmp(a));
    best[..length.min(count)].iter().map(|&key| !(key as u32)).collect()
}
