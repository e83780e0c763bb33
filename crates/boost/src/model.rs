//! A boosted model and its scores.

use std::sync::Arc;

use binned::{Matrix, Router, Sweep, TILE, Tree};
use nominal_core::{Column, Model, Schema, Scores};
use rayon::prelude::*;

use crate::loss::{starting_margins, write_scores};
use crate::statistics::Statistic;

/// Gradient-boosted trees. The model is checked in full when it is deserialised.
#[derive(Clone, Debug, PartialEq)]
pub struct Boost {
    pub(crate) schema: Arc<Schema>,
    pub(crate) cuts: Vec<Vec<f64>>,
    pub(crate) statistics: Vec<Statistic>,
    pub(crate) importance: Vec<f64>,
    /// Each output's margin before any tree.
    pub(crate) base: Vec<f32>,
    /// By round, and then by output.
    pub(crate) trees: Vec<ValuedTree>,
}

/// A tree, and what each of its outcomes adds to a margin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ValuedTree {
    pub tree: Tree,
    pub values: Vec<f32>,
}

/// Whole rounds of trees, made ready for scoring.
pub(crate) struct Rounds<'t> {
    trees: Vec<(&'t ValuedTree, Option<Sweep>)>,
    outputs: usize,
}

impl<'t> Rounds<'t> {
    pub(crate) fn new(trees: &'t [ValuedTree], outputs: usize) -> Rounds<'t> {
        let trees = trees.iter().map(|tree| (tree, Sweep::new(&tree.tree, &tree.values))).collect();
        Rounds { trees, outputs }
    }

    /// Adds every tree to the `margins` of a block of rows that begins at `start`.
    pub(crate) fn add_to(&self, matrix: &Matrix, start: usize, margins: &mut [f32]) {
        let (rows, mut router) = (margins.len() / self.outputs, Router::default());
        for round in self.trees.chunks(self.outputs) {
            for ((ValuedTree { tree, values }, sweep), margins) in
                round.iter().zip(margins.chunks_mut(rows.max(1)))
            {
                if let Some(sweep) = sweep {
                    sweep.add(matrix, start, margins);
                } else {
                    let outcomes = router.outcomes(tree, matrix, start..start + rows);
                    margins
                        .iter_mut()
                        .zip(outcomes)
                        .for_each(|(sum, &at)| *sum += values[at as usize]);
                }
            }
        }
    }
}

impl Boost {
    /// The number of rounds. Each adds one tree, or one for each class if there are more than two.
    pub fn rounds(&self) -> usize {
        self.trees.len() / self.base.len()
    }

    /// Each column's share of the fall in training loss, in the schema's order. The shares sum to 1,
    /// or are all 0 if no tree has a split.
    pub fn importance(&self) -> &[f64] {
        &self.importance
    }
}

impl Model for Boost {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn used_features(&self) -> Vec<bool> {
        let mut used = vec![false; self.cuts.len()];
        for column in self.trees.iter().flat_map(|tree| tree.tree.columns()) {
            let Some(statistic) = column.checked_sub(used.len()) else {
                used[column] = true;
                continue;
            };
            let read = &self.statistics[statistic / self.base.len()].columns;
            read.iter().for_each(|&column| used[usize::from(column)] = true);
        }
        used
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let (rows, classes) = (columns[0].rows(), self.schema.classes.len());
        let rounds = Rounds::new(&self.trees, self.base.len());
        let indices: Vec<_> = self.statistics.iter().map(Statistic::index).collect();
        // A block's bins stay in the first cache while every tree has its turn.
        let block = (32_768 / columns.len()).clamp(2 * TILE, 8 * TILE).next_multiple_of(TILE);
        let mut scores = vec![0.0; rows * classes];
        scores.par_chunks_mut(block * classes).enumerate().for_each(|(index, scores)| {
            let rows = index * block..index * block + scores.len() / classes;
            let mut margins = starting_margins(&self.base, rows.len());
            let mut matrix = Matrix::new(&self.schema, columns, &self.cuts, rows);
            for (statistic, index) in self.statistics.iter().zip(&indices) {
                statistic.append(&mut matrix, index);
            }
            rounds.add_to(&matrix, 0, &mut margins);
            write_scores(&margins, classes, scores);
        });
        Scores::new(classes, scores)
    }
}
