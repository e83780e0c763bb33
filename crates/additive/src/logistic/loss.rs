//! The log loss of a table's encoded rows, and its first two derivatives.
//!
//! Coefficients are stored output by output, and within an output term by term. Two classes have one
//! output, the log-odds of the second; more classes have one each. The tiles are dealt into a few
//! *runs* whose number depends only on the table, and the runs' sums are added in order, so the
//! threads play no part in a result.

use nominal_core::{Code, Progress, Result, Scores, Table};
use rayon::prelude::*;

use super::terms::Terms;
use super::tile::{Lanes, Partial, ROWS, Tile, total, vectorised};

/// The most runs, and so the most threads that one fit can use.
const MOST_RUNS: usize = 64;
/// A run has at least this many tiles, so that it pays for being handed to a thread.
const LEAST_RUN: usize = 32;

/// The outputs of a model of so many classes.
pub(super) fn outputs(classes: usize) -> usize {
    if classes > 2 { classes } else { classes - 1 }
}

/// Turns the outputs of the row in `lane` into each class's probability.
#[inline]
pub(super) fn probabilities(outputs: &[Lanes], lane: usize, chances: &mut [f64]) {
    chances[0] = 0.0;
    let first = chances.len() - outputs.len();
    chances[first..].iter_mut().zip(outputs).for_each(|(log, own)| *log = own.0[lane].into());
    Scores::softmax_row(chances);
}

/// One training table, ready to be fitted.
pub(super) struct Loss {
    pub(super) tiles: Vec<Tile>,
    /// Each row's class, as a position among the classes that have rows.
    labels: Vec<Code>,
    /// By tile, with zeros past the last row.
    weights: Vec<Lanes>,
    classes: usize,
    pub(super) outputs: usize,
    pub(super) terms: usize,
    pub(super) dense: usize,
    pub(super) progress: Progress,
}

/// The loss at one point, and what its second derivatives there are made from.
pub(super) struct Expansion {
    pub(super) loss: f64,
    pub(super) gradient: Vec<f64>,
    /// The probabilities of the outputs' classes, by tile and then by output.
    chances: Vec<Lanes>,
}

impl Loss {
    /// `classes` are those that have rows, ascending. The rows' weights are divided by `unit`.
    pub(super) fn new(table: &Table, terms: &Terms, classes: &[Code], unit: f64) -> Result<Loss> {
        let position = |label| classes.partition_point(|class| class < label) as Code;
        let mut weights = vec![Lanes::ZERO; table.rows().div_ceil(ROWS)];
        for row in 0..table.rows() {
            weights[row / ROWS].0[row % ROWS] = (table.weight(row) / unit) as f32;
        }
        Ok(Loss {
            tiles: terms.encode(table)?,
            labels: table.labels().iter().map(position).collect(),
            weights,
            classes: classes.len(),
            outputs: outputs(classes.len()),
            terms: terms.count(),
            dense: terms.dense(),
            progress: table.progress().clone(),
        })
    }

    pub(super) fn expand(&self, point: &[f64]) -> Result<Expansion> {
        let mut chances = vec![Lanes::ZERO; self.tiles.len() * self.outputs];
        let mut losses = vec![0.0; self.tiles.len()];
        let mut states: Vec<_> = chances.chunks_mut(self.outputs).zip(&mut losses).collect();
        let gradient = self.there_and_back(point, &mut states, |tile, (kept, loss), outputs| {
            let (weights, unseen) = (&self.weights[tile.first / ROWS], self.classes - self.outputs);
            let mut chances = vec![0.0; self.classes];
            for (lane, &label) in self.labels[tile.first..][..tile.rows].iter().enumerate() {
                let (label, weight) = (usize::from(label), f64::from(weights.0[lane]));
                probabilities(outputs, lane, &mut chances);
                **loss -= weight * libm::log(chances[label].max(f64::MIN_POSITIVE));
                for (output, &chance) in chances[unseen..].iter().enumerate() {
                    let error = chance - f64::from(output + unseen == label);
                    kept[output].0[lane] = flushed(chance);
                    outputs[output].0[lane] = flushed(weight * error);
                }
            }
            outputs.iter_mut().for_each(|errors| errors.0[tile.rows..].fill(0.0));
        })?;
        Ok(Expansion { loss: losses.iter().sum(), gradient, chances })
    }

    /// The matrix of second derivatives at `here`, times `direction`.
    pub(super) fn hessian_times(&self, here: &Expansion, direction: &[f64]) -> Result<Vec<f64>> {
        let mut states: Vec<_> = here.chances.chunks(self.outputs).zip(&self.weights).collect();
        self.there_and_back(
            direction,
            &mut states,
            #[inline(always)]
            |_, (chances, weights), changes| {
                let mut mean = Lanes::ZERO;
                for (change, chances) in changes.iter().zip(*chances) {
                    mean.add_scaled(1.0, &change.times(chances));
                }
                for (change, chances) in changes.iter_mut().zip(*chances) {
                    change.add_scaled(-1.0, &mean);
                    *change = change.times(chances).times(weights);
                }
            },
        )
    }

    /// The second derivative of each row's loss in one output, for one tile.
    pub(super) fn curvature(&self, here: &Expansion, tile: usize, output: usize) -> Lanes {
        let chances = here.chances[tile * self.outputs + output];
        Lanes(chances.0.map(|chance| chance * (1.0 - chance))).times(&self.weights[tile])
    }

    /// Multiplies each tile by `coefficients`, lets `change` rewrite the outputs, and multiplies them
    /// by the transposed tile while it is still in the cache. Each tile has one of `states`.
    fn there_and_back<S: Send>(
        &self,
        coefficients: &[f64],
        states: &mut [S],
        change: impl Fn(&Tile, &mut S, &mut [Lanes]) + Sync,
    ) -> Result<Vec<f64>> {
        let coefficients: Vec<f32> = coefficients.iter().map(|&value| flushed(value)).collect();
        // Each run keeps a sum for every term, so it must have at least as many rows.
        let run = self.tiles.len().div_ceil(MOST_RUNS).max(LEAST_RUN).max(self.terms / ROWS);
        let runs = self.tiles.par_chunks(run).zip(states.par_chunks_mut(run));
        let runs = runs.map(|(tiles, states)| {
            let mut sums = vec![0.0; coefficients.len()];
            let mut dense = vec![Partial::default(); self.outputs * self.dense];
            let mut outputs = vec![Lanes::ZERO; self.outputs];
            for (tile, state) in tiles.iter().zip(states) {
                self.progress.check()?;
                vectorised(
                    #[inline(always)]
                    || {
                        for (output, own) in outputs.iter_mut().zip(coefficients.chunks(self.terms))
                        {
                            *output = tile.product(own);
                        }
                        change(tile, state, &mut outputs);
                        let sums = dense.chunks_mut(self.dense).zip(sums.chunks_mut(self.terms));
                        for (output, (dense, sums)) in outputs.iter().zip(sums) {
                            tile.add_transposed(output, dense, &mut sums[self.dense..]);
                        }
                    },
                );
            }
            for (sums, dense) in sums.chunks_mut(self.terms).zip(dense.chunks(self.dense)) {
                sums.iter_mut().zip(dense).for_each(|(sum, partial)| *sum = total(partial));
            }
            Ok(sums)
        });
        let sums = runs.collect::<Result<Vec<_>>>()?.into_iter().reduce(|mut sums, more| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
            sums
        });
        Ok(sums.expect("a table has rows"))
    }
}

/// Values this small count for nothing, and their subnormal products are slow on many CPUs.
fn flushed(value: f64) -> f32 {
    if value.abs() < 1e-18 { 0.0 } else { value as f32 }
}
