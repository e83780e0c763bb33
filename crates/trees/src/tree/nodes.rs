//! How a finished tree is stored.

use std::ops::Range;
use std::sync::Arc;

use nominal_core::{Code, MISSING, Schema, Scores, Table};
use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::parameters::Algorithm;
use crate::route::Test;
use crate::tally::Tally;

/// Picks a leaf's class from its scores, for the methods that show a tree. Where they are given
/// `None`, a leaf has the class with its highest score.
pub type Decide<'a> = &'a dyn Fn(&[f64]) -> Code;

/// A decision tree from [`TreeLearner`](crate::TreeLearner). It can be saved with serde, and is
/// checked when loaded.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub(super) algorithm: Algorithm,
    pub(super) schema: Arc<Schema>,
    /// The columns, in order, whose tests have a branch for missing cells. Only ID3 has any.
    pub(super) missing_branches: Vec<usize>,
    /// Level by level from the root. A branch that had no rows has no node.
    pub(super) nodes: Vec<Node>,
    /// Each node's class weights, apart from `nodes` so that a walk reads less memory.
    pub(super) tallies: Vec<Tally>,
    pub(super) real_rows: Vec<RealRows>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Node {
    /// Unused in a leaf.
    pub test: Test,
    pub children: Range<u32>,
    /// The branch of its parent's test that leads here.
    pub branch: Code,
}

impl Node {
    pub(super) fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    pub(super) fn children(&self) -> Range<usize> {
        self.children.start as usize..self.children.end as usize
    }
}

/// Where a rule ends: a leaf's node, or a test's node and a branch that had no training rows.
pub(super) type End = (u32, Option<Code>);

/// A rule's end, a class, and how many real rows of the class end there. They are kept in order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RealRows(pub u32, pub Option<Code>, pub Code, pub u32);

impl RealRows {
    pub(super) fn key(&self) -> (End, Code) {
        ((self.0, self.1), self.2)
    }
}

impl Tree {
    /// The nodes keep the order of [`Draft::breadth_first`]. No real rows are counted yet.
    pub(crate) fn new(root: &Draft, algorithm: Algorithm, table: &Table) -> Tree {
        let node = |(draft, children): (&Draft, Range<usize>)| {
            let test = if draft.is_leaf() { Test::default() } else { draft.test };
            let children = children.start as u32..children.end as u32;
            (Node { test, children, branch: draft.branch }, draft.tally.clone())
        };
        let (nodes, tallies) = root.breadth_first().into_iter().map(node).unzip();
        let columns = table.columns();
        let has_branch = |&at: &usize| algorithm == Algorithm::Id3 && columns[at].missing() > 0;
        let missing_branches = (0..columns.len()).filter(has_branch).collect();
        let schema = table.schema().clone();
        Tree { algorithm, schema, missing_branches, nodes, tallies, real_rows: Vec::new() }
    }

    /// The way it was grown.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The number of leaves. As in Weka, a branch that had no training rows counts as one.
    pub fn leaves(&self) -> usize {
        self.size() - self.nodes.iter().filter(|node| !node.is_leaf()).count()
    }

    /// The number of tests and leaves.
    pub fn size(&self) -> usize {
        let inner = self.nodes.iter().filter(|node| !node.is_leaf());
        1 + inner.map(|node| self.width(node.test.column)).sum::<usize>()
    }

    /// How many branches a test on `column` has.
    pub(super) fn width(&self, column: usize) -> usize {
        match &self.schema.features[column] {
            feature if feature.is_numeric() => 2,
            feature => feature.categories().len() + usize::from(self.has_missing_branch(column)),
        }
    }

    pub(super) fn has_missing_branch(&self, column: usize) -> bool {
        self.missing_branches.binary_search(&column).is_ok()
    }

    /// Whether a test on `column` has this branch, with or without rows.
    pub(super) fn has_branch(&self, column: usize, branch: Code) -> bool {
        let has_missing = self.has_missing_branch(column);
        match branch {
            MISSING => has_missing,
            _ => usize::from(branch) < self.width(column) - usize::from(has_missing),
        }
    }

    /// The node at the end of one branch of `node`, unless that had no rows.
    #[inline]
    pub(super) fn child(&self, node: &Node, branch: Code) -> Option<usize> {
        let children = &self.nodes[node.children()];
        let at = match children.get(usize::from(branch)) {
            Some(child) if child.branch == branch => usize::from(branch),
            _ => children.binary_search_by_key(&branch, |child| child.branch).ok()?,
        };
        Some(node.children.start as usize + at)
    }

    /// Adds `fraction` of the class proportions at `node` to `scores`.
    #[inline]
    pub(super) fn add_scores(&self, node: usize, fraction: f64, scores: &mut [f64]) {
        let total = self.tallies[node].weight();
        for &(class, weight) in &self.tallies[node].0 {
            scores[usize::from(class)] += fraction * (weight / total);
        }
    }

    /// The real rows that end at `end`, and how many of them have `class`.
    pub(super) fn real_counts(&self, end: End, class: Code) -> (u64, u64) {
        let first = self.real_rows.partition_point(|rows| rows.key().0 < end);
        let here = self.real_rows[first..].iter().take_while(|rows| rows.key().0 == end);
        let count = |rows: &RealRows| u64::from(rows.3);
        (here.clone().map(count).sum(), here.filter(|rows| rows.2 == class).map(count).sum())
    }

    /// The class predicted for a row that ends at `node`.
    pub(crate) fn class_at(&self, node: usize, decide: Option<Decide>) -> Code {
        let mut scores = vec![0.0; self.schema.classes.len()];
        self.add_scores(node, 1.0, &mut scores);
        decide.unwrap_or(&Scores::best)(&scores)
    }
}
