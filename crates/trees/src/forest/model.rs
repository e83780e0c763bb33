//! A grown forest and its scores.

use std::ops::Range;
use std::sync::Arc;

use nominal_core::{Column, Model, Schema, Scores};
use rayon::prelude::*;
use serde::Deserialize;

use super::bins;
use super::saved::SavedForest;
use super::tree::{LANES, Mark, Tree, marks};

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

    /// The marks of `rows`, by group of lanes and then by column.
    fn mark_rows(&self, columns: &[Column], rows: Range<usize>) -> Vec<[Mark; LANES]> {
        let width = self.cuts.len();
        let mut marked = vec![[0; LANES]; rows.len().div_ceil(LANES) * width];
        for (index, (column, feature)) in columns.iter().zip(&self.schema.features).enumerate() {
            let places = marked[index..].iter_mut().step_by(width).flatten();
            match column {
                Column::Numeric(values) => {
                    for (place, &value) in places.zip(&values[rows.clone()]) {
                        *place =
                            marks(false)[usize::from(bins::of_number(value, &self.cuts[index]))];
                    }
                }
                Column::Nominal(codes) => {
                    let is_wide = bins::is_wide(feature);
                    for (place, &code) in places.zip(&codes[rows.clone()]) {
                        let bin = bins::of_category(code);
                        *place = if is_wide { bin.into() } else { marks(true)[usize::from(bin)] };
                    }
                }
            }
        }
        marked
    }

    /// Takes the trees one at a time, so that each stays in the cache for the whole block.
    fn score_block(&self, marked: &[[Mark; LANES]], scores: &mut [f64]) {
        let (width, classes) = (self.cuts.len(), self.schema.classes.len());
        // Reading fresh memory before writing it would cost a second fault for each page.
        scores.fill(0.0);
        for tree in &self.trees {
            let groups = marked.chunks_exact(width).zip(scores.chunks_mut(LANES * classes));
            for (rows, scores) in groups {
                for (outcome, scores) in tree
                    .outcomes(rows)
                    .map(|outcome| outcome as usize)
                    .into_iter()
                    .zip(scores.chunks_mut(classes))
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
        let largest = ((1 << 17) / columns.len()).max(128);
        let block = (rows / (4 * rayon::current_num_threads())).clamp(128, largest);
        let mut scores = vec![0.0; rows * classes];
        scores.par_chunks_mut(block * classes).enumerate().for_each(|(index, scores)| {
            let rows = index * block..index * block + scores.len() / classes;
            self.score_block(&self.mark_rows(columns, rows), scores);
        });
        Scores::new(classes, scores)
    }
}
