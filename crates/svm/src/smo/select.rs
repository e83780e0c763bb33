//! Choosing the rows of the next round.

use super::Problem;
use crate::kernel::LANES;

/// The places of the rows that a round optimises, newest first.
pub(super) struct WorkingSet {
    places: Vec<u32>,
    capacity: usize,
    /// False for every row between calls.
    chosen: Vec<bool>,
}

impl WorkingSet {
    pub(super) fn new(rows: usize) -> WorkingSet {
        let capacity = (rows / 8).clamp(128, 512).next_multiple_of(LANES);
        WorkingSet { places: Vec::new(), capacity, chosen: vec![false; rows] }
    }

    /// Takes the `candidates` that most want to rise and to fall, and keeps the free rows of
    /// recent rounds beside them. Without those, successive rounds undo each other's work.
    pub(super) fn renew(&mut self, problem: &Problem, candidates: &[u32]) -> &[u32] {
        if self.chosen.len() <= self.capacity {
            self.places = (0..self.chosen.len() as u32).collect();
            return &self.places;
        }
        let mut kept = std::mem::take(&mut self.places);
        kept.retain(|&at| problem.variables[at as usize].is_free());
        let each_way = (self.capacity - kept.len().min((self.capacity as f64 * 0.5) as usize)) / 2;
        let rising = most_urgent(problem, candidates, each_way, true);
        let falling = most_urgent(problem, candidates, each_way, false);
        for at in rising.chain(falling).chain(kept) {
            if self.places.len() < self.capacity && !self.chosen[at as usize] {
                self.chosen[at as usize] = true;
                self.places.push(at);
            }
        }
        self.places.iter().for_each(|&at| self.chosen[at as usize] = false);
        &self.places
    }
}

/// The `count` candidates that can rise with the largest residuals, or fall with the smallest.
fn most_urgent(
    problem: &Problem,
    candidates: &[u32],
    count: usize,
    rising: bool,
) -> impl Iterator<Item = u32> + use<> {
    let sign = if rising { -1.0 } else { 1.0 };
    let keep_best = |best: &mut Vec<(f64, u32)>| {
        let order = |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let worst = best.select_nth_unstable_by(count - 1, order).1.0;
        best.truncate(count);
        worst
    };
    let (mut best, mut threshold) = (Vec::with_capacity(3 * count), f64::INFINITY);
    for &at in candidates {
        let (variable, key) =
            (&problem.variables[at as usize], sign * problem.residuals[at as usize]);
        if (key < threshold) & if rising { variable.can_rise() } else { variable.can_fall() } {
            best.push((key, at));
            if best.len() == 3 * count {
                threshold = keep_best(&mut best);
            }
        }
    }
    if best.len() > count {
        keep_best(&mut best);
    }
    // The order that selection leaves may differ between versions of Rust.
    best.sort_unstable_by_key(|&(_, at)| at);
    best.into_iter().map(|(_, at)| at)
}
