//! Taking rows down a tree.

use nominal_core::{Column, MISSING, Model, Schema, Scores};
use rayon::prelude::*;

use super::Tree;
use crate::Algorithm;

/// Rows go down together in blocks of this many, so that their memory reads overlap.
pub(super) const BLOCK: usize = 256;
/// Fewer blocks than this are not worth waking another thread for.
pub(super) const PARALLEL_BLOCKS: usize = 8;

impl Model for Tree {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let classes = self.schema.classes.len();
        let mut scores = vec![0.0; columns[0].rows() * classes];
        let blocks = scores.par_chunks_mut(BLOCK * classes).with_min_len(PARALLEL_BLOCKS);
        blocks.enumerate().for_each(|(block, scores)| {
            let first = block * BLOCK;
            let stops = self.stops(columns, first, scores.len() / classes);
            let mut stack = Vec::new();
            for ((row, stop), scores) in (first..).zip(stops).zip(scores.chunks_exact_mut(classes))
            {
                if self.nodes[stop].is_leaf() {
                    self.add_scores(stop, 1.0, scores);
                    continue;
                }
                stack.push((stop, 1.0));
                self.follow(columns, row, &mut stack, |node, fraction, is_end| {
                    if is_end {
                        self.add_scores(node, fraction, scores);
                    }
                });
            }
        });
        Scores::new(classes, scores)
    }
}

impl Tree {
    /// How far each of `count` rows from `first` gets in one piece: to a leaf, or to a test that
    /// has no node for its cell. `count` is at most [`BLOCK`].
    pub(super) fn stops(&self, columns: &[Column], first: usize, count: usize) -> [usize; BLOCK] {
        let mut stops = [0; BLOCK];
        let mut moving: [usize; BLOCK] = std::array::from_fn(|at| at);
        let mut count = if self.nodes[0].is_leaf() { 0 } else { count };
        while count > 0 {
            let mut kept = 0;
            for place in 0..count {
                let at = moving[place];
                let node = &self.nodes[stops[at]];
                if let Some(child) = self.child(node, node.test.branch(columns, first + at)) {
                    (stops[at], moving[kept]) = (child, at);
                    kept += usize::from(!self.nodes[child].is_leaf());
                }
            }
            count = kept;
        }
        stops
    }

    /// Takes `row` on from the nodes and weights on the `stack`, until that is empty. `visit` gets
    /// each node on the way, the weight that got there, and whether the node gives the answer.
    pub(crate) fn follow(
        &self,
        columns: &[Column],
        row: usize,
        stack: &mut Vec<(usize, f64)>,
        mut visit: impl FnMut(usize, f64, bool),
    ) {
        while let Some((at, weight)) = stack.pop() {
            let (node, waiting) = (&self.nodes[at], stack.len());
            match node.test.branch(columns, row) {
                MISSING if self.algorithm == Algorithm::C45 => {
                    stack
                        .extend(node.children().map(|child| (child, self.tallies[child].weight())));
                    let total: f64 = stack[waiting..].iter().map(|child| child.1).sum();
                    stack[waiting..]
                        .iter_mut()
                        .for_each(|child| child.1 = weight * (child.1 / total));
                }
                branch => stack.extend(self.child(node, branch).map(|child| (child, weight))),
            }
            visit(at, weight, stack.len() == waiting);
        }
    }
}
