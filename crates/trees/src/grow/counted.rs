//! The best test on each column of the grid, from counts of its values.
//!
//! A node's rows come one class at a time, so one counter for each value serves every class.

use super::cut::Cuts;
use super::entropy::entropy_from;
use super::grid::Slots;
use super::grower::{Grower, Node};
use crate::notes::Candidate;
use crate::parameters::Algorithm;
use crate::route::{Member, Test, by_class};
use crate::tolerance::{is_nil, reaches};

/// Every counter is back at zero between uses.
#[derive(Default)]
pub(super) struct Counters {
    /// The weight of the current class at each value.
    class: Vec<f64>,
    branches: Vec<Branch>,
    present: Vec<Branch>,
    codes: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Branch {
    weight: f64,
    /// The sum of x·log2(x) over its classes. At a numeric value, the sum covers the classes on
    /// both sides of a cut just above it.
    terms: f64,
}

impl Grower<'_> {
    /// Also says whether each column could still split a node below this one.
    pub(super) fn score_counted(
        &self,
        node: &Node,
        columns: &[Slots],
        counters: &mut Counters,
    ) -> Vec<(Candidate, bool)> {
        if columns.is_empty() {
            return Vec::new();
        }
        counters.class.resize(self.grid.counters, 0.0);
        counters.branches.resize(self.grid.counters, Branch::default());
        let mut known_terms = vec![0.0; columns.len()];
        for (members, &(_, weight)) in by_class(node.members).zip(&node.tally.0) {
            self.grid.count(members, columns, &mut counters.class);
            let term = self.terms.of(weight);
            for (slots, known_terms) in columns.iter().zip(&mut known_terms) {
                let missing = counters.class[slots.first as usize + usize::from(slots.values)];
                let term = if missing == 0.0 { term } else { self.terms.of(weight - missing) };
                *known_terms += term;
                if slots.is_numeric {
                    self.close_numeric_class(weight - missing, term, slots, counters);
                } else {
                    self.close_class(members, slots, counters);
                }
            }
        }
        let score = |(slots, known_terms): (&Slots, f64)| {
            if slots.is_numeric {
                return self.best_cut(node, slots, known_terms, counters);
            }
            let branches = self.take_branches(node.members, slots, counters);
            let wide =
                branches.iter().filter(|branch| reaches(branch.weight, self.learner.min_leaf));
            let test = Test { column: slots.column as usize, threshold: 0.0 };
            match self.learner.algorithm {
                _ if wide.count() < 2 => (Candidate::unusable(test.column), false),
                Algorithm::Id3 => (self.id3_candidate(node, test, branches), true),
                Algorithm::C45 => (self.c45_candidate(node, test, branches, known_terms), true),
            }
        };
        columns.iter().zip(known_terms).map(score).collect()
    }

    /// Adds one class to every cut. It has `known` weight, whose x·log2(x) is `terms`.
    #[inline]
    fn close_numeric_class(
        &self,
        known: f64,
        mut terms: f64,
        slots: &Slots,
        counters: &mut Counters,
    ) {
        let range = slots.first as usize..slots.first as usize + usize::from(slots.values);
        counters.class[range.end] = 0.0;
        let mut below = 0.0;
        for (weight, branch) in
            counters.class[range.clone()].iter_mut().zip(&mut counters.branches[range])
        {
            if *weight > 0.0 {
                below += *weight;
                branch.weight += std::mem::take(weight);
                terms = self.terms.of(below) + self.terms.of(known - below);
            }
            branch.terms += terms;
        }
    }

    fn best_cut(
        &self,
        node: &Node,
        slots: &Slots,
        known_terms: f64,
        counters: &mut Counters,
    ) -> (Candidate, bool) {
        let values = &mut counters.branches[slots.first as usize..][..usize::from(slots.values)];
        let known: f64 = values.iter().map(|value| value.weight).sum();
        let whole = self.terms.of(known) - known_terms;
        let mut cuts = Cuts::new(self, node, slots.column as usize, known);
        let mut present = values.iter().enumerate().filter(|(_, value)| value.weight > 0.0);
        let (mut below, mut is_varied) = (0.0, false);
        if let Some(mut low) = present.next() {
            for high in present {
                below += low.1.weight;
                let sizes = self.terms.of(below) + self.terms.of(known - below);
                cuts.offer([low.0, high.0], below, whole - (sizes - low.1.terms));
                (low, is_varied) = (high, true);
            }
        }
        values.fill(Branch::default());
        (cuts.best(self, node), is_varied)
    }

    /// Moves one class's weights into the branches.
    #[inline]
    fn close_class(&self, members: &[Member], slots: &Slots, counters: &mut Counters) {
        let range = slots.first as usize..slots.first as usize + usize::from(slots.values) + 1;
        let (class, branches) = (&mut counters.class[range.clone()], &mut counters.branches[range]);
        let mut close = |code: usize| {
            let weight = std::mem::take(&mut class[code]);
            branches[code].weight += weight;
            branches[code].terms += self.terms.of(weight);
        };
        if members.len() > usize::from(slots.values) {
            (0..=usize::from(slots.values)).for_each(close);
        } else {
            members.iter().for_each(|member| close(self.grid.code(member, slots)));
        }
    }

    /// The branches that have rows, in order. Only in ID3 do missing cells make one.
    fn take_branches<'c>(
        &self,
        members: &[Member],
        slots: &Slots,
        counters: &'c mut Counters,
    ) -> &'c [Branch] {
        let Counters { branches, present, codes, .. } = counters;
        let missing = usize::from(slots.values);
        let branches = &mut branches[slots.first as usize..][..=missing];
        if self.learner.algorithm == Algorithm::C45 {
            branches[missing] = Branch::default();
        }
        present.clear();
        let has_rows = |branch: &Branch| branch.weight > 0.0;
        if missing <= 8 * members.len() {
            present.extend(branches.iter_mut().map(std::mem::take).filter(has_rows));
        } else {
            codes.clear();
            codes.extend(members.iter().map(|member| self.grid.code(member, slots)));
            codes.sort_unstable();
            let taken = codes.iter().map(|&code| std::mem::take(&mut branches[code]));
            present.extend(taken.filter(has_rows));
        }
        present
    }

    fn id3_candidate(&self, node: &Node, test: Test, branches: &[Branch]) -> Candidate {
        let terms = node.tally.0.iter().map(|&(_, weight)| self.terms.of(weight)).sum();
        let gain = branches.iter().fold(entropy_from(node.weight, terms), |gain, branch| {
            gain - branch.weight / node.weight * entropy_from(branch.weight, branch.terms)
        });
        let sizes = branches.iter().map(|branch| self.terms.of(branch.weight)).sum();
        Candidate::new(test, gain, self.split_information(node, node.weight, sizes))
    }

    fn c45_candidate(
        &self,
        node: &Node,
        test: Test,
        branches: &[Branch],
        known_terms: f64,
    ) -> Candidate {
        let (mut known, mut sizes, mut terms) = (0.0, 0.0, 0.0);
        for branch in branches {
            known += branch.weight;
            sizes += self.terms.of(branch.weight);
            terms += branch.terms;
        }
        let saving = (self.terms.of(known) - known_terms) - (sizes - terms);
        let gain = if is_nil(saving * known / node.weight) { 0.0 } else { saving / node.weight };
        Candidate::new(test, gain, self.split_information(node, known, sizes))
    }
}
