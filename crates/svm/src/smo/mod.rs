//! Sequential minimal optimisation, a working set at a time.
//!
//! Each row has a coefficient between 0 and its cost, or between minus its cost and 0 in the
//! second class, and the coefficients sum to zero. A row's *residual* is its label, ±1, less its
//! decision value without the bias. At the optimum no row whose coefficient can rise has a larger
//! residual than a row whose coefficient can fall.
//!
//! A round picks the rows that break this most ([`select`]), optimises them alone on a kernel
//! matrix that fits the CPU's cache ([`block`]), and then brings every residual up to date in one
//! parallel pass ([`residuals`]). Once many rows look settled, the others are solved as a smaller
//! problem of the same kind, after which all are checked again.

mod block;
mod cache;
mod residuals;
mod select;

use crate::kernel::{Kernel, Space};
use crate::pair::{Pair, Solution, TOLERANCE};
use block::Block;
use residuals::{Updater, gains_from_shrinking, new_cache};
use select::WorkingSet;

/// A round, or a smaller problem, ends once it has cut the gap to this share.
const PROGRESS: f64 = 0.1;

/// A round also ends after this many steps for each of its rows.
const STEPS_PER_ROW: usize = 4;

/// Indexed by whether a row can move. A look-up, because a branch on that is unpredictable.
const BARRIER: [f64; 2] = [f64::INFINITY, 0.0];

/// One row's coefficient and its bounds.
#[derive(Clone, Copy)]
struct Variable {
    row: u32,
    value: f64,
    /// The bound that is not zero.
    bound: f64,
}

impl Variable {
    fn highest(&self) -> f64 {
        if self.bound > 0.0 { self.bound } else { 0.0 }
    }

    fn lowest(&self) -> f64 {
        if self.bound < 0.0 { self.bound } else { 0.0 }
    }

    fn can_rise(&self) -> bool {
        self.value < self.highest()
    }

    fn can_fall(&self) -> bool {
        self.value > self.lowest()
    }

    fn is_free(&self) -> bool {
        self.can_rise() & self.can_fall()
    }
}

/// The largest residual of a row that can rise, and the smallest of one that can fall.
#[derive(Clone, Copy)]
struct Extremes {
    top: f64,
    bottom: f64,
}

impl Extremes {
    fn gap(self) -> f64 {
        self.top - self.bottom
    }

    fn middle(self) -> f64 {
        (self.top + self.bottom) / 2.0
    }
}

/// The rows being optimised, while any others stay as they are.
struct Problem {
    variables: Vec<Variable>,
    residuals: Vec<f64>,
}

impl Problem {
    fn rows(&self) -> impl Iterator<Item = (&Variable, f64)> {
        self.variables.iter().zip(self.residuals.iter().copied())
    }

    fn part(&self, places: &[u32]) -> Problem {
        Problem {
            variables: places.iter().map(|&at| self.variables[at as usize]).collect(),
            residuals: places.iter().map(|&at| self.residuals[at as usize]).collect(),
        }
    }

    /// The residual of a row that can rise, and otherwise less than any.
    fn rising(&self, at: usize) -> f64 {
        self.residuals[at] - BARRIER[usize::from(self.variables[at].can_rise())]
    }

    /// The residual of a row that can fall, and otherwise more than any.
    fn falling(&self, at: usize) -> f64 {
        self.residuals[at] + BARRIER[usize::from(self.variables[at].can_fall())]
    }

    fn extremes(&self) -> Extremes {
        let (mut top, mut bottom) = (f64::NEG_INFINITY, f64::INFINITY);
        for at in 0..self.variables.len() {
            let (rising, falling) = (self.rising(at), self.falling(at));
            top = if rising > top { rising } else { top };
            bottom = if falling < bottom { falling } else { bottom };
        }
        Extremes { top, bottom }
    }

    /// The places of the rows that could pair in a step with one `margin` inside the extremes.
    /// While that is under half the gap, they include every free row.
    fn unsettled(&self, extremes: Extremes, margin: f64) -> Vec<u32> {
        let (top, bottom) = (extremes.top - margin, extremes.bottom + margin);
        let (mut places, mut count) = (vec![0; self.variables.len()], 0);
        for at in 0..self.variables.len() {
            places[count] = at as u32;
            count += usize::from((self.rising(at) >= bottom) | (self.falling(at) <= top));
        }
        places.truncate(count);
        places
    }

    /// Takes the values of `part`, which came from `places`, and lists what changed.
    fn absorb(&mut self, part: &[Variable], places: &[u32]) -> Vec<Change> {
        let changes = places.iter().zip(part).filter_map(|(&place, &new)| {
            let old = std::mem::replace(&mut self.variables[place as usize], new);
            let change = Change { place, row: new.row, by: new.value - old.value };
            (change.by != 0.0).then_some(change)
        });
        changes.collect()
    }

    /// The mean residual of the free rows, which lie on the margin.
    fn bias(&self) -> f64 {
        let free = self.rows().filter(|(variable, _)| variable.is_free());
        let (count, sum) =
            free.fold((0.0, 0.0), |(n, sum), (_, residual)| (n + 1.0, sum + residual));
        if count > 0.0 { sum / count } else { self.extremes().middle() }
    }
}

/// A move of one coefficient that the residuals do not yet reflect.
#[derive(Clone, Copy)]
struct Change {
    place: u32,
    row: u32,
    by: f64,
}

struct Solver<'a> {
    space: &'a Space<'a>,
    block: Block,
    cache: Vec<f32>,
    steps_left: usize,
}

impl Solver<'_> {
    /// Optimises until the gap is under `tolerance`, or the steps run out.
    fn optimise(&mut self, problem: &mut Problem, tolerance: f64) {
        let size = problem.variables.len();
        let mut updater = Updater::new(self.space, &problem.variables, &self.cache);
        let mut working = WorkingSet::new(self.space, size);
        // Catching up the settled rows is cheap with the linear kernel, so it sets more aside.
        let boldness = if self.space.kernel == Kernel::Linear { 0.45 } else { 0.25 };
        loop {
            let extremes = problem.extremes();
            if extremes.gap() < tolerance || self.steps_left == 0 {
                return;
            }
            let unsettled = problem.unsettled(extremes, boldness * extremes.gap());
            let changes = if gains_from_shrinking(self.space, size, unsettled.len()) {
                let mut part = problem.part(&unsettled);
                let goal = tolerance.max(PROGRESS * extremes.gap());
                self.optimise(&mut part, goal);
                updater.forget_cache();
                problem.absorb(&part.variables, &unsettled)
            } else {
                let places = working.renew(problem, extremes, &unsettled);
                let mut part = problem.part(places);
                // A little under the tolerance, since the block's own residuals are rounded.
                let goal = (0.9 * tolerance).max(PROGRESS * extremes.gap());
                let limit = self.steps_left.min(STEPS_PER_ROW * places.len());
                self.steps_left -=
                    self.block.optimise(self.space, &mut part, extremes, goal, limit);
                problem.absorb(&part.variables, places)
            };
            if changes.is_empty() {
                // Rounding swallowed every step, and would do the same until the cap.
                self.steps_left = 0;
            }
            updater.apply(&changes, &mut problem.residuals, &mut self.cache);
        }
    }
}

/// Solves one pair of classes in at most `steps`, each of which moves two coefficients.
pub(crate) fn solve(space: &Space, pair: Pair, cache_bytes: usize, steps: usize) -> Solution {
    let labelled = pair.into_iter().zip([1.0, -1.0]).flat_map(|(members, label)| {
        members
            .iter()
            .map(move |m| (Variable { row: m.row, value: 0.0, bound: label * m.cost }, label))
    });
    let (variables, residuals) = labelled.unzip();
    let mut problem = Problem { variables, residuals };
    let cache_bytes = cache_bytes.saturating_sub(block::MOST_BYTES);
    let cache = new_cache(space, problem.variables.len(), cache_bytes);
    Solver { space, block: Block::default(), cache, steps_left: steps }
        .optimise(&mut problem, TOLERANCE);
    let used = problem.variables.iter().filter(|variable| variable.value != 0.0);
    Solution {
        terms: used.map(|variable| (variable.row, variable.value)).collect(),
        bias: problem.bias(),
        converged: problem.extremes().gap() < TOLERANCE,
    }
}
