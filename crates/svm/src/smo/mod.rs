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
mod problem;
mod residuals;
mod select;

use nominal_core::{Progress, Result};

use crate::kernel::{Kernel, Space};
use crate::pair::{Pair, Solution, TOLERANCE};
use block::Block;
use problem::{Problem, Variable};
use residuals::{Updater, gains_from_shrinking, new_cache};
use select::WorkingSet;

/// A round, or a smaller problem, ends once it has cut the gap to this share.
const NARROWING: f64 = 0.1;

/// A round also ends after this many steps for each of its rows.
const STEPS_PER_ROW: usize = 4;

struct Solver<'a> {
    space: &'a Space<'a>,
    block: Block,
    cache: Vec<f32>,
    steps_left: usize,
    progress: &'a Progress,
}

impl Solver<'_> {
    /// Optimises until the gap is under `tolerance`, or the steps run out. `report` hears the gap
    /// before each round.
    fn optimise(
        &mut self,
        problem: &mut Problem,
        tolerance: f64,
        report: &mut dyn FnMut(f64),
    ) -> Result<()> {
        let size = problem.variables.len();
        let mut updater = Updater::new(self.space, &problem.variables, &self.cache, self.progress);
        let mut working = WorkingSet::new(self.space, size);
        // Catching up the settled rows is cheap with the linear kernel, so it sets more aside.
        let boldness = if self.space.kernel == Kernel::Linear { 0.45 } else { 0.25 };
        loop {
            let extremes = problem.extremes();
            if extremes.gap() < tolerance || self.steps_left == 0 {
                return Ok(());
            }
            report(extremes.gap());
            let unsettled = problem.unsettled(extremes, boldness * extremes.gap());
            let changes = if gains_from_shrinking(self.space, size, unsettled.len()) {
                let mut part = problem.part(&unsettled);
                let goal = tolerance.max(NARROWING * extremes.gap());
                self.optimise(&mut part, goal, &mut |_| ())?;
                updater.forget_cache();
                problem.absorb(&part.variables, &unsettled)
            } else {
                let places = working.renew(problem, extremes, &unsettled);
                let mut part = problem.part(places);
                // A little under the tolerance, since the block's own residuals are rounded.
                let goal = (0.9 * tolerance).max(NARROWING * extremes.gap());
                let limit = self.steps_left.min(STEPS_PER_ROW * places.len());
                self.steps_left -=
                    self.block.optimise(self.space, &mut part, extremes, goal, limit);
                problem.absorb(&part.variables, places)
            };
            if changes.is_empty() {
                // Rounding swallowed every step, and would do the same until the cap.
                self.steps_left = 0;
            }
            updater.apply(&changes, &mut problem.residuals, &mut self.cache)?;
        }
    }
}

/// What one pair of classes may spend.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) cache_bytes: usize,
    /// Each step moves two coefficients.
    pub(crate) steps: usize,
}

/// Solves one pair of classes. `report` hears what share of the way the gap has come, which is
/// counted in its digits and need not always rise.
pub(crate) fn solve(
    space: &Space,
    pair: Pair,
    budget: Budget,
    progress: &Progress,
    mut report: impl FnMut(f64),
) -> Result<Solution> {
    let labelled = pair.into_iter().zip([1.0, -1.0]).flat_map(|(members, label)| {
        members
            .iter()
            .map(move |m| (Variable { row: m.row, value: 0.0, bound: label * m.cost }, label))
    });
    let (variables, residuals) = labelled.unzip();
    let mut problem = Problem { variables, residuals };
    let cache_bytes = budget.cache_bytes.saturating_sub(block::MOST_BYTES);
    let cache = new_cache(space, problem.variables.len(), cache_bytes);
    let first_gap = problem.extremes().gap();
    let mut report =
        |gap: f64| report(libm::log(gap / first_gap) / libm::log(TOLERANCE / first_gap));
    Solver { space, block: Block::default(), cache, steps_left: budget.steps, progress }.optimise(
        &mut problem,
        TOLERANCE,
        &mut report,
    )?;
    let used = problem.variables.iter().filter(|variable| variable.value != 0.0);
    Ok(Solution {
        terms: used.map(|variable| (variable.row, variable.value)).collect(),
        bias: problem.bias(),
        converged: problem.extremes().gap() < TOLERANCE,
    })
}
