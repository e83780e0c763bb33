//! A tree while it is grown and pruned. Each node owns its children, so threads can share it out.

use std::ops::Range;

use nominal_core::Code;

use crate::notes::Notes;
use crate::route::Test;
use crate::tally::Tally;
use crate::tolerance::reaches;

#[derive(Default)]
pub(crate) struct Draft {
    /// The branch of its parent's test that leads here.
    pub branch: Code,
    pub tally: Tally,
    /// Unused in a leaf.
    pub test: Test,
    /// The branches that have rows, in order.
    pub children: Vec<Draft>,
    /// For pessimistic pruning: the part of `tally` from rows with no tested cell missing.
    pub complete: Tally,
    /// For pessimistic pruning: the estimated errors of the leaves under this node.
    pub estimate: f64,
    pub needs_pruning: bool,
    /// For the explanation: what to call this node, and what was weighed here.
    pub number: usize,
    pub notes: Option<Box<Notes>>,
}

impl Draft {
    pub(crate) fn leaf(branch: Code, tally: Tally) -> Draft {
        let mut leaf = Draft::default();
        (leaf.branch, leaf.tally) = (branch, tally);
        leaf
    }

    pub(crate) fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    /// Whether pessimistic pruning has been here, and found only complete rows.
    pub(crate) fn is_settled(&self) -> bool {
        self.complete == self.tally
    }

    /// Which child has the most weight: the last of them on a tie, as in Weka.
    pub(crate) fn heaviest(&self) -> usize {
        let weights = self.children.iter().map(|child| child.tally.weight()).enumerate();
        weights.fold((0, 0.0), |best, next| if reaches(next.1, best.1) { next } else { best }).0
    }

    /// Every node, level by level, with the places of its children in that order.
    pub(crate) fn breadth_first(&self) -> Vec<(&Draft, Range<usize>)> {
        let mut order = vec![(self, 0..0)];
        let mut at = 0;
        while let Some(&(node, _)) = order.get(at) {
            order[at].1 = order.len()..order.len() + node.children.len();
            order.extend(node.children.iter().map(|child| (child, 0..0)));
            at += 1;
        }
        order
    }

    /// From the root down, makes a leaf of each inner node for which `is_cut` holds. That gets the
    /// node and its place in the order of [`Draft::breadth_first`].
    pub(crate) fn cut(&mut self, mut is_cut: impl FnMut(&Draft, usize) -> bool) {
        let places: Vec<_> = self.breadth_first().into_iter().map(|(_, places)| places).collect();
        let mut stack = vec![(self, 0)];
        while let Some((node, place)) = stack.pop() {
            if !node.is_leaf() && is_cut(node, place) {
                node.children.clear();
            }
            stack.extend(node.children.iter_mut().zip(places[place].clone()).rev());
        }
    }
}

/// The default would recurse once for each level.
impl Drop for Draft {
    fn drop(&mut self) {
        let mut rest = std::mem::take(&mut self.children);
        while let Some(mut node) = rest.pop() {
            rest.append(&mut node.children);
        }
    }
}
