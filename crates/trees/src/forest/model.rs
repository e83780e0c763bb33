//! A grown forest and its scores.

use std::sync::Arc;

use binned::{Lists, Matrix, Router, TILE, Tree};
use nominal_core::{Code, Column, Model, Schema, Scores};
use rayon::prelude::*;

/// A random forest. A row's score for a class is that class's share of its leaf, averaged over
/// the trees. A forest is checked in full when it is deserialised.
#[derive(Clone, Debug, PartialEq)]
pub struct Forest {
    pub(super) schema: Arc<Schema>,
    pub(super) cuts: Vec<Vec<f64>>,
    pub(super) importance: Vec<f64>,
    pub(super) trees: Vec<VotingTree>,
}

/// A tree whose outcomes below the number of classes are those classes. The later ones are the
/// lists of `mixed`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct VotingTree {
    pub tree: Tree,
    /// For each leaf of several classes, those classes and their draws.
    pub mixed: Lists<(Code, u32)>,
}

impl VotingTree {
    /// Divides `votes` between one row's `scores`, by each class's share of the leaf.
    #[inline(always)]
    pub(super) fn vote(&self, outcome: u32, votes: f64, scores: &mut [f64]) {
        if let Some(score) = scores.get_mut(outcome as usize) {
            return *score += votes;
        }
        let leaf = self.mixed.get(outcome as usize - scores.len());
        let total: f64 = leaf.iter().map(|&(_, draws)| f64::from(draws)).sum();
        for &(class, draws) in leaf {
            scores[usize::from(class)] += votes * f64::from(draws) / total;
        }
    }
}

impl Forest {
    /// The number of trees.
    pub fn trees(&self) -> usize {
        self.trees.len()
    }

    /// The number of splits and leaves in all the trees.
    pub fn nodes(&self) -> usize {
        self.trees.iter().map(|tree| 2 * tree.tree.splits() + 1).sum()
    }

    /// Each column's share of the fall in impurity, in the schema's order. The shares sum
    /// to 1, or are all 0 if no split gained anything.
    pub fn importance(&self) -> &[f64] {
        &self.importance
    }
}

impl Model for Forest {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn used_features(&self) -> Vec<bool> {
        let mut used = vec![false; self.cuts.len()];
        self.trees
            .iter()
            .flat_map(|tree| tree.tree.columns())
            .for_each(|column| used[column] = true);
        used
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let (rows, classes) = (columns[0].rows(), self.schema.classes.len());
        // Each block visits most nodes of a tree, so a large tree needs more rows to repay that.
        let largest = (2 * self.nodes() / self.trees.len()).clamp(1 << 15, 1 << 19);
        let blocks = rows.div_ceil(largest).max(1).next_multiple_of(rayon::current_num_threads());
        let block = rows.div_ceil(blocks).max(1).next_multiple_of(TILE);
        let mut scores = vec![0.0; rows * classes];
        scores.par_chunks_mut(block * classes).enumerate().for_each(|(index, scores)| {
            let rows = index * block..index * block + scores.len() / classes;
            let mut router = Router::default();
            let matrix = Matrix::new(&self.schema, columns, &self.cuts, rows);
            // Reading fresh memory before writing it would cost a second fault for each page.
            scores.fill(0.0);
            for tree in &self.trees {
                let outcomes = router.outcomes(&tree.tree, &matrix, 0..matrix.rows());
                for (&outcome, scores) in outcomes.iter().zip(scores.chunks_exact_mut(classes)) {
                    tree.vote(outcome, 1.0, scores);
                }
            }
            scores.iter_mut().for_each(|score| *score /= self.trees.len() as f64);
        });
        Scores::new(classes, scores)
    }
}
