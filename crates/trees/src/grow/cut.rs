//! Choosing among the cuts of a numeric column.

use super::entropy::log2;
use super::grower::{Grower, Node};
use super::sorted::Scale;
use crate::notes::Candidate;
use crate::route::Test;
use crate::tolerance::{EPSILON, beats, is_nil, reaches};

/// Takes a column's cuts from low to high, and keeps the best. A cut's saving is the information
/// that it saves: its gain times the node's weight.
pub(super) struct Cuts<'a> {
    column: usize,
    scale: &'a Scale,
    known: f64,
    /// The weight that each side must reach.
    pub least: f64,
    /// How far a saving must pass the record to take over.
    margin: f64,
    candidates: usize,
    to_beat: f64,
    /// The record's two ranks, its weight below, and its saving.
    record: Option<([usize; 2], f64, f64)>,
}

impl<'a> Cuts<'a> {
    /// `known` is the node's weight with a value in `column`.
    #[inline]
    pub(super) fn new(grower: &'a Grower, node: &Node, column: usize, known: f64) -> Cuts<'a> {
        let least = match 0.1 * known / grower.table.classes() as f64 {
            least if reaches(grower.learner.min_leaf, least) => grower.learner.min_leaf,
            least if beats(least, 25.0) => 25.0,
            least => least,
        };
        let (scale, margin) = (&grower.scales[column], EPSILON * node.weight);
        Cuts { column, scale, known, least, margin, candidates: 0, to_beat: margin, record: None }
    }

    /// Weighs the cut between two `ranks`, which has weight `below` on its lower side.
    #[inline(always)]
    pub(super) fn offer(&mut self, ranks: [usize; 2], below: f64, saving: f64) {
        if reaches(below, self.least) && reaches(self.known - below, self.least) {
            self.offer_wide(ranks, || below, saving);
        }
    }

    /// The same, for a cut whose sides are known to reach [`Cuts::least`].
    #[inline(always)]
    pub(super) fn offer_wide(
        &mut self,
        ranks: [usize; 2],
        below: impl FnOnce() -> f64,
        saving: f64,
    ) {
        let is_candidate = self.scale.admits_cut(ranks);
        self.candidates += usize::from(is_candidate);
        if (saving > self.to_beat) & is_candidate {
            (self.record, self.to_beat) = (Some((ranks, below(), saving)), saving + self.margin);
        }
    }

    #[inline]
    pub(super) fn best(self, grower: &Grower, node: &Node) -> Candidate {
        let Cuts { column, known, .. } = self;
        let Some((ranks, below, saving)) = self.record else { return Candidate::unusable(column) };
        // Choosing among many cuts is itself information, which the gain must pay for.
        let gain = (saving - log2(self.candidates as f64)) / node.weight;
        if beats(2.0 * self.least, known)
            || is_nil(saving * known / node.weight)
            || reaches(0.0, gain)
        {
            return Candidate::unusable(column);
        }
        let test = Test { column, threshold: self.scale.threshold(ranks) };
        let sizes = grower.terms.of(below) + grower.terms.of(known - below);
        Candidate::new(test, gain, grower.split_information(node, known, sizes))
    }
}
