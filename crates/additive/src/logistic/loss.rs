//! The log loss of a table's encoded rows, and its first two derivatives.
//!
//! Coefficients are stored output by output, and within an output term by term. Two classes have one
//! output, the log-odds of the second; more classes have one each. The tiles are dealt into a few
//! *runs* whose number depends only on the table, and the runs' sums are added in order, so the
//! threads play no part in a result.

use nominal_core::vectors::vectorized;
use nominal_core::{Code, Progress, Result, Table};
use rayon::prelude::*;

use super::softmax::{flushed, turn_into_errors};
use super::terms::Terms;
use super::tile::{Lanes, Partial, ROWS, Tile, total};

/// The most runs, and so the most threads that one fit can use.
const MOST_RUNS: usize = 64;
/// A run has at least this many tiles, so that it pays for being handed to a thread.
const LEAST_RUN: usize = 32;

/// The outputs of a model of so many classes.
pub(super) fn outputs(classes: usize) -> usize {
    if classes > 2 { classes } else { classes - 1 }
}

/// One training table, ready to be fitted.
pub(super) struct Loss {
    pub(super) tiles: Vec<Tile>,
    /// By tile, each row's class, as a position among the classes that have rows.
    labels: Vec<[Code; ROWS]>,
    /// By tile, with zeros past the last row.
    weights: Vec<Lanes>,
    pub(super) outputs: usize,
    pub(super) terms: usize,
    pub(super) dense: usize,
    /// The number of one-hot terms that each nominal column has.
    pub(super) one_hot: Vec<usize>,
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
        let mut labels = vec![[0; ROWS]; weights.len()];
        for (row, label) in table.labels().iter().enumerate() {
            weights[row / ROWS].0[row % ROWS] = (table.weight(row) / unit) as f32;
            labels[row / ROWS][row % ROWS] = position(label);
        }
        Ok(Loss {
            tiles: terms.encode(table)?,
            labels,
            weights,
            outputs: outputs(classes.len()),
            terms: terms.count(),
            dense: terms.dense(),
            one_hot: terms.one_hot(),
            progress: table.progress().clone(),
        })
    }

    pub(super) fn expand(&self, point: &[f64]) -> Result<Expansion> {
        let mut chances = vec![Lanes::ZERO; self.tiles.len() * self.outputs];
        let mut losses = vec![0.0; self.tiles.len()];
        let mut states: Vec<_> = chances.chunks_mut(self.outputs).zip(&mut losses).collect();
        let gradient = self.there_and_back(
            point,
            &mut states,
            #[inline(always)]
            |tile, (chances, loss), outputs| {
                let at = tile.first / ROWS;
                **loss = turn_into_errors(outputs, chances, &self.labels[at], &self.weights[at]);
            },
        )?;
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

    /// For each output, each term's sum over the rows, weighted by their curvature. For a term that is
    /// 0 or 1, that is its second derivative.
    pub(super) fn curvature_sums(&self, here: &Expansion) -> Result<Vec<f64>> {
        self.there_and_back(&[], &mut vec![(); self.tiles.len()], |tile, (), outputs| {
            for (output, own) in outputs.iter_mut().enumerate() {
                *own = self.curvature(here, tile.first / ROWS, output);
            }
        })
    }

    /// Multiplies each tile by any `coefficients`, lets `change` rewrite the outputs, and multiplies them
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
            let mut sums = vec![0.0; self.outputs * self.terms];
            let mut dense = vec![Partial::default(); self.outputs * self.dense];
            let mut outputs = vec![Lanes::ZERO; self.outputs];
            for (tile, state) in tiles.iter().zip(states) {
                self.progress.check()?;
                vectorized(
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
