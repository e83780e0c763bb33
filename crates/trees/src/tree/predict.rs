//! Taking rows down a tree.

use std::sync::OnceLock;

use nominal_core::{Column, MISSING, Model, Schema, Scores};
use rayon::prelude::*;

use super::nodes::Tree;
use crate::parameters::Algorithm;

/// Rows go down together in blocks of this many, so that their memory reads overlap.
pub(super) const BLOCK: usize = 256;
/// Fewer blocks than this are not worth waking another thread for.
pub(super) const PARALLEL_BLOCKS: usize = 8;

/// Where a row goes from a node.
pub(crate) enum Step {
    /// Nowhere: the node's class proportions are the answer.
    Stop,
    To(usize),
    /// Down every branch, by their shares, because the tested cell is missing.
    Divide,
}

/// What a test does with a missing cell. Its leaves give every row the same scores, so they are
/// summed once: a test may have thousands.
struct Mix {
    leaves: Vec<(usize, f64)>,
    /// The children that are not leaves, with their shares.
    tests: Vec<(usize, f64)>,
}

impl Model for Tree {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn used_features(&self) -> Vec<bool> {
        let mut used = vec![false; self.schema.features.len()];
        let tests = self.nodes.iter().filter(|node| !node.is_leaf());
        tests.for_each(|node| used[node.test.column] = true);
        used
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let classes = self.schema.classes.len();
        let mut scores = vec![0.0; columns[0].rows() * classes];
        let mut mixes = Vec::new();
        if self.algorithm == Algorithm::C45 {
            mixes.resize_with(self.nodes.len(), OnceLock::new);
        }
        let blocks = scores.par_chunks_mut(BLOCK * classes).with_min_len(PARALLEL_BLOCKS);
        blocks.enumerate().for_each(|(block, scores)| {
            // Reading fresh memory before writing it would cost two page faults instead of one.
            scores.fill(0.0);
            let first = block * BLOCK;
            let stops = self.stops(columns, first, scores.len() / classes);
            let mut stack = Vec::new();
            for ((row, stop), scores) in (first..).zip(stops).zip(scores.chunks_exact_mut(classes))
            {
                stack.push((stop, 1.0));
                while let Some((node, fraction)) = stack.pop() {
                    match self.step(node, columns, row) {
                        Step::Stop => self.add_scores(node, fraction, scores),
                        Step::To(child) => stack.push((child, fraction)),
                        Step::Divide => {
                            let Mix { leaves, tests } =
                                &**mixes[node].get_or_init(|| self.mix(node));
                            leaves
                                .iter()
                                .for_each(|&(class, score)| scores[class] += fraction * score);
                            stack.extend(
                                tests.iter().map(|&(child, share)| (child, fraction * share)),
                            );
                        }
                    }
                }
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

    #[inline]
    pub(crate) fn step(&self, node: usize, columns: &[Column], row: usize) -> Step {
        let node = &self.nodes[node];
        if node.is_leaf() {
            return Step::Stop;
        }
        match node.test.branch(columns, row) {
            MISSING if self.algorithm == Algorithm::C45 => Step::Divide,
            branch => self.child(node, branch).map_or(Step::Stop, Step::To),
        }
    }

    /// The children of `node`, each with its share of their weight.
    pub(crate) fn shares(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let weights =
            self.nodes[node].children().map(|child| (child, self.tallies[child].weight()));
        let total: f64 = weights.clone().map(|(_, weight)| weight).sum();
        weights.map(move |(child, weight)| (child, weight / total))
    }

    fn mix(&self, node: usize) -> Box<Mix> {
        let (mut scores, mut tests) = (vec![0.0; self.schema.classes.len()], Vec::new());
        for (child, share) in self.shares(node) {
            if self.nodes[child].is_leaf() {
                self.add_scores(child, share, &mut scores);
            } else {
                tests.push((child, share));
            }
        }
        let leaves = scores.into_iter().enumerate().filter(|&(_, score)| score > 0.0).collect();
        Box::new(Mix { leaves, tests })
    }
}
