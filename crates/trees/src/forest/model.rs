//! A grown forest and its scores.

use std::ops::Range;
use std::sync::Arc;

use nominal_core::{Column, Model, Schema, Scores};
use rayon::prelude::*;
use serde::Deserialize;

use super::bins;
use super::saved::SavedForest;
use super::tree::Tree;

/// Rows that descend a tree together.
const LANES: usize = 8;

/// A random forest. A row's score for a class is that class's share of its leaf, averaged over
/// the trees. A forest is checked in full when it is deserialised.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "SavedForest")]
pub struct Forest {
    pub(super) schema: Arc<Schema>,
    pub(super) cuts: Vec<Vec<f64>>,
    pub(super) importance: Vec<f64>,
    pub(super) trees: Vec<Tree>,
}

impl Forest {
    /// The number of trees.
    pub fn trees(&self) -> usize {
        self.trees.len()
    }

    /// The number of splits and leaves in all the trees.
    pub fn nodes(&self) -> usize {
        self.trees.iter().map(|tree| 2 * tree.splits.len() + 1).sum()
    }

    /// Each column's share of the fall in Gini impurity, in the schema's order. The shares sum
    /// to 1, or are all 0 if no split gained anything.
    pub fn importance(&self) -> &[f64] {
        &self.importance
    }

    /// The bins of `rows`, one row after another, padded to a whole number of lanes.
    fn bin_rows(&self, columns: &[Column], rows: Range<usize>) -> Vec<u16> {
        let width = self.cuts.len();
        let mut binned = vec![0; rows.len().next_multiple_of(LANES) * width];
        for (index, (column, cuts)) in columns.iter().zip(&self.cuts).enumerate() {
            let places = binned[index..].iter_mut().step_by(width);
            match column {
                Column::Numeric(values) => places
                    .zip(&values[rows.clone()])
                    .for_each(|(bin, &value)| *bin = bins::of_number(value, cuts).into()),
                Column::Nominal(codes) => places
                    .zip(&codes[rows.clone()])
                    .for_each(|(bin, &code)| *bin = bins::of_category(code)),
            }
        }
        binned
    }

    /// Takes the trees one at a time, so that each stays in the cache for the whole block.
    fn score_block(&self, binned: &[u16], scores: &mut [f64]) {
        let (width, classes) = (self.cuts.len(), self.schema.classes.len());
        for tree in &self.trees {
            let groups = binned.chunks_exact(LANES * width).zip(scores.chunks_mut(LANES * classes));
            for (rows, scores) in groups {
                let rows: [_; LANES] = std::array::from_fn(|lane| &rows[lane * width..][..width]);
                for (outcome, scores) in
                    tree.outcomes(rows).into_iter().zip(scores.chunks_mut(classes))
                {
                    if let Some(score) = scores.get_mut(outcome) {
                        *score += 1.0;
                        continue;
                    }
                    let leaf = tree.mixed.get(outcome - classes);
                    let total: f64 = leaf.iter().map(|&(_, count)| f64::from(count)).sum();
                    for &(class, count) in leaf {
                        scores[usize::from(class)] += f64::from(count) / total;
                    }
                }
            }
        }
        scores.iter_mut().for_each(|score| *score /= self.trees.len() as f64);
    }
}

impl Model for Forest {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let (rows, classes) = (columns[0].rows(), self.schema.classes.len());
        let largest = ((1 << 18) / columns.len()).max(128);
        let block = (rows / (4 * rayon::current_num_threads())).clamp(128, largest);
        let mut scores = vec![0.0; rows * classes];
        scores.par_chunks_mut(block * classes).enumerate().for_each(|(index, scores)| {
            let rows = index * block..index * block + scores.len() / classes;
            self.score_block(&self.bin_rows(columns, rows), scores);
        });
        Scores::new(classes, scores)
    }
}
