//! Optimising a working set, two coefficients at a time.
//!
//! The second of the two is chosen by the gain in the objective (Fan, Chen and Lin, 2005). The
//! residuals here are single-precision copies that only steer the steps: the true ones are
//! updated afterwards from the coefficients.
//!
//! The set's kernel matrix is stored row by row, each padded to whole tiles. Beside it lie three
//! arrays of the same length: the residuals, and for each direction a barrier that is zero where a
//! row can move and infinite where it cannot. A search is then one pass over flat slices.

use nominal_core::vectors::{ordered_bits, vectorized};

use super::problem::{Extremes, Problem, Variable};
use crate::kernel::{Space, Stripe, TILE_ROWS};

/// The most rows in a working set. A search keeps a row's place in the low bits of its key.
pub(super) const MOST_ROWS: usize = 1024;
pub(super) const MOST_BYTES: usize = MOST_ROWS * MOST_ROWS * size_of::<f32>();
const PLACE_BITS: i32 = MOST_ROWS as i32 - 1;

/// Stands in for the curvature between two equal rows, which is zero.
const FLATTEST: f32 = 1e-12;

/// The kernel matrix of the latest working set, each of its rows computed on first use.
#[derive(Default)]
pub(super) struct Block {
    rows: Vec<u32>,
    tiles: Vec<Stripe>,
    matrix: Vec<[f32; TILE_ROWS]>,
    known: Vec<bool>,
    /// A new row on its way into the matrix, which the searches read as one flat slice.
    latest: Vec<Stripe>,
}

impl Block {
    /// Steps until the gap is under `goal`, at most `limit` times. Returns the number of steps,
    /// counting at least one. The residuals of `part` are left stale.
    pub(super) fn optimise(
        &mut self,
        space: &Space,
        part: &mut Problem,
        extremes: Extremes,
        goal: f64,
        limit: usize,
    ) -> usize {
        self.load(space, &part.variables);
        let mut search = Search::new(part, extremes.middle());
        vectorized(
            #[inline(always)]
            || self.run(space, &mut part.variables, &mut search, goal as f32, limit),
        )
    }

    fn load(&mut self, space: &Space, variables: &[Variable]) {
        let rows = variables.iter().map(|variable| variable.row);
        if !rows.clone().eq(self.rows.iter().copied()) {
            self.rows = rows.clone().collect();
            self.tiles = space.tiles(rows);
            let length = self.rows.len() * self.stride();
            self.matrix.resize(length.max(self.matrix.len()), [0.0; TILE_ROWS]);
            self.latest.resize(self.stride(), Stripe::all(0.0));
            self.known = vec![false; self.rows.len()];
        }
    }

    fn stride(&self) -> usize {
        self.rows.len().div_ceil(TILE_ROWS)
    }

    #[inline(always)]
    fn compute_row(&mut self, space: &Space, at: usize) {
        if !std::mem::replace(&mut self.known[at], true) {
            let start = at * self.stride();
            space.values(&[self.rows[at]], &self.tiles, &mut self.latest);
            self.matrix[start..].iter_mut().zip(&self.latest).for_each(|(to, from)| *to = from.0);
        }
    }

    #[inline(always)]
    fn row(&self, at: usize) -> &[f32] {
        self.matrix[at * self.stride()..][..self.stride()].as_flattened()
    }

    #[inline(always)]
    fn run(
        &mut self,
        space: &Space,
        variables: &mut [Variable],
        search: &mut Search,
        goal: f32,
        limit: usize,
    ) -> usize {
        let diagonal = space.diagonal();
        // A step of zero moves nothing, whatever rows it is given, and finds the first riser.
        let mut up = search.step(0.0, self.row(0), self.row(0));
        for steps in 0..limit {
            let Some(riser) = variables.get(up).copied().filter(Variable::can_rise) else {
                return steps.max(1);
            };
            self.compute_row(space, up);
            let (down, gap) = search.best_partner(up, self.row(up), diagonal);
            let Some(faller) = variables.get(down).copied().filter(|_| gap >= goal) else {
                return steps.max(1);
            };
            self.compute_row(space, down);
            let curvature = 2.0 * (diagonal - self.row(up)[down]).max(FLATTEST);
            let ideal = f64::from((search.residuals[up] - search.residuals[down]) / curvature);
            let (headroom, legroom) =
                (riser.highest() - riser.value, faller.value - faller.lowest());
            let step = ideal.min(headroom).min(legroom);
            // A coefficient that reaches its bound must equal it exactly.
            variables[up].value =
                if step < headroom { riser.value + step } else { riser.highest() };
            variables[down].value =
                if step < legroom { faller.value - step } else { faller.lowest() };
            search.mark(up, &variables[up]);
            search.mark(down, &variables[down]);
            up = search.step(step as f32, self.row(up), self.row(down));
        }
        limit
    }
}

/// What a step scans, padded to whole tiles. Each search is the maximum of integer keys, which
/// vectorises and does not depend on the order of the stripe.
struct Search {
    /// Centred on zero, where `f32` is finest.
    residuals: Vec<f32>,
    /// Zero for a row that can rise, and otherwise infinite.
    rise_barriers: Vec<f32>,
    /// The same for falling.
    fall_barriers: Vec<f32>,
}

impl Search {
    fn new(part: &Problem, centre: f64) -> Search {
        let length = part.variables.len().next_multiple_of(TILE_ROWS);
        let mut search = Search {
            residuals: vec![0.0; length],
            rise_barriers: vec![f32::INFINITY; length],
            fall_barriers: vec![f32::INFINITY; length],
        };
        for (at, (variable, residual)) in part.rows().enumerate() {
            search.residuals[at] = (residual - centre) as f32;
            search.mark(at, variable);
        }
        search
    }

    #[inline(always)]
    fn mark(&mut self, at: usize, variable: &Variable) {
        self.rise_barriers[at] = if variable.can_rise() { 0.0 } else { f32::INFINITY };
        self.fall_barriers[at] = if variable.can_fall() { 0.0 } else { f32::INFINITY };
    }

    /// Applies a step between two rows with these kernel values, and finds the row that can rise
    /// with the largest residual.
    #[inline(always)]
    fn step(&mut self, step: f32, up: &[f32], down: &[f32]) -> usize {
        let mut best = i32::MIN;
        let rows = self.residuals.iter_mut().zip(&self.rise_barriers).zip(up.iter().zip(down));
        for (at, ((residual, barrier), (up, down))) in rows.enumerate() {
            *residual = (down - up).mul_add(step, *residual);
            best = best.max(ordered_bits(*residual - barrier) & !PLACE_BITS | at as i32);
        }
        (best & PLACE_BITS) as usize
    }

    /// The row that gains most by falling as `up` rises, and the widest gap to any that can fall.
    #[inline(always)]
    fn best_partner(&self, up: usize, values: &[f32], diagonal: f32) -> (usize, f32) {
        let top = self.residuals[up];
        // Only positive numbers matter here, and their bits are in numeric order.
        let (mut best, mut widest) = (0, 0);
        let rows = self.residuals.iter().zip(&self.fall_barriers).zip(values);
        for (at, ((residual, barrier), value)) in rows.enumerate() {
            let (gap, curvature) = (top - residual - barrier, diagonal - value);
            let gain = gap * gap.abs() / if curvature > FLATTEST { curvature } else { FLATTEST };
            best = best.max(gain.to_bits() as i32 & !PLACE_BITS | at as i32);
            widest = widest.max(gap.to_bits() as i32);
        }
        ((best & PLACE_BITS) as usize, f32::from_bits(widest as u32))
    }
}
