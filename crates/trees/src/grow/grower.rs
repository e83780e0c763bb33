//! What every node of one tree looks up.

use nominal_core::Table;

use super::entropy::Terms;
use super::grid::Grid;
use super::sorted::Scale;
use crate::parameters::TreeLearner;
use crate::route::Member;
use crate::tally::Tally;
use crate::tolerance::{beats, is_nil};

pub(super) struct Grower<'a> {
    pub table: &'a Table,
    pub learner: TreeLearner,
    /// One for each column, and empty for a nominal one.
    pub scales: Vec<Scale>,
    pub grid: Grid,
    pub terms: Terms,
    pub is_many_valued: Vec<bool>,
}

/// The node whose columns are being scored.
pub(super) struct Node<'a> {
    pub members: &'a [Member],
    pub tally: &'a Tally,
    pub weight: f64,
}

impl Grower<'_> {
    /// `depth` is the number of tests above the node.
    pub(super) fn may_split(&self, tally: &Tally, depth: usize) -> bool {
        depth < self.learner.max_depth
            && !beats(2.0 * self.learner.min_leaf, tally.weight())
            && !is_nil(tally.errors())
    }

    /// The entropy of the branch sizes, with the missing rows as one more branch. `sizes` is the
    /// sum of x·log2(x) over the branches' known weights.
    pub(super) fn split_information(&self, node: &Node, known: f64, sizes: f64) -> f64 {
        let bits = self.terms.of(node.weight) - sizes - self.terms.of(node.weight - known);
        if is_nil(bits) { 0.0 } else { bits / node.weight }
    }
}
