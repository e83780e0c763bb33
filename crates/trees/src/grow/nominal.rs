//! The gain of the nominal columns at a node.
//!
//! A node's rows come one class at a time, so one counter for each category serves every class.

use nominal_core::{Code, Column, Table};
use rayon::prelude::*;

use super::choose::Candidate;
use super::entropy::entropy_from;
use super::{Grower, Node, PARALLEL_CELLS};
use crate::Algorithm;
use crate::route::{Member, Test, by_class};
use crate::tolerance::{is_nil, reaches};

/// Where one nominal column is stored and counted.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub column: u32,
    /// Its place in a row of the [`Grid`].
    place: u32,
    /// Its counters: one for each category, then one for missing cells.
    first: u32,
    categories: u32,
}

/// The nominal cells row by row, so that a deep node reads one cache line for a row, not one for
/// each cell. A missing cell has the code after the last category.
pub(super) struct Grid {
    codes: Vec<Code>,
    pub columns: Vec<Slots>,
    counters: usize,
}

impl Grid {
    pub(super) fn new(table: &Table) -> Grid {
        let (mut columns, mut sources, mut counters) = (Vec::new(), Vec::new(), 0);
        for (column, (cells, feature)) in
            (0..).zip(table.columns().iter().zip(&table.schema().features))
        {
            if let Column::Nominal(codes) = cells {
                let (place, categories) = (sources.len() as u32, feature.categories().len() as u32);
                columns.push(Slots { column, place, first: counters, categories });
                sources.push((codes, categories as Code));
                counters += categories + 1;
            }
        }
        const BLOCK: usize = 256;
        let width = sources.len().max(1);
        let mut codes = vec![0; table.rows() * sources.len()];
        let blocks = codes.par_chunks_mut(BLOCK * width).enumerate();
        blocks.with_min_len(PARALLEL_CELLS / (BLOCK * width) + 1).for_each(|(number, block)| {
            for (place, &(source, missing)) in sources.iter().enumerate() {
                let rows = block.chunks_exact_mut(width).zip(&source[number * BLOCK..]);
                rows.for_each(|(row, &code)| row[place] = code.min(missing));
            }
        });
        Grid { codes, columns, counters: counters as usize }
    }

    #[inline]
    fn row(&self, member: &Member) -> &[Code] {
        &self.codes[member.row as usize * self.columns.len()..][..self.columns.len()]
    }

    #[inline]
    fn code(&self, member: &Member, slots: &Slots) -> usize {
        usize::from(self.row(member)[slots.place as usize])
    }
}

/// Every counter is back at zero between uses.
#[derive(Default)]
pub(super) struct Counters {
    /// The weight of the current class in each category.
    class: Vec<f64>,
    branches: Vec<Branch>,
    present: Vec<Branch>,
    codes: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Branch {
    weight: f64,
    /// The sum of x·log2(x) over its classes.
    terms: f64,
}

impl Grower<'_> {
    pub(super) fn score_nominal(
        &self,
        node: &Node,
        columns: &[Slots],
        counters: &mut Counters,
    ) -> Vec<Candidate> {
        counters.class.resize(self.grid.counters, 0.0);
        counters.branches.resize(self.grid.counters, Branch::default());
        let mut known_terms = vec![0.0; columns.len()];
        for (members, &(_, weight)) in by_class(node.members).zip(&node.tally.0) {
            let class = &mut counters.class[..];
            for member in members {
                let (row, weight) = (self.grid.row(member), member.weight);
                for slots in columns {
                    class[slots.first as usize + usize::from(row[slots.place as usize])] += weight;
                }
            }
            let term = self.terms.of(weight);
            for (slots, known_terms) in columns.iter().zip(&mut known_terms) {
                let missing = counters.class[(slots.first + slots.categories) as usize];
                *known_terms += if missing == 0.0 { term } else { self.terms.of(weight - missing) };
                self.close_class(members, slots, counters);
            }
        }
        let score = |(slots, known_terms): (&Slots, f64)| {
            let branches = self.take_branches(node.members, slots, counters);
            let wide = branches.iter().filter(|branch| reaches(branch.weight, self.min_leaf));
            let test = Test { column: slots.column as usize, threshold: 0.0 };
            match self.algorithm {
                _ if wide.count() < 2 => Candidate::unusable(test.column),
                Algorithm::Id3 => self.id3_candidate(node, test, branches),
                Algorithm::C45 => self.c45_candidate(node, test, branches, known_terms),
            }
        };
        columns.iter().zip(known_terms).map(score).collect()
    }

    /// Moves one class's weights into the branches.
    #[inline]
    fn close_class(&self, members: &[Member], slots: &Slots, counters: &mut Counters) {
        let range = slots.first as usize..(slots.first + slots.categories + 1) as usize;
        let (class, branches) = (&mut counters.class[range.clone()], &mut counters.branches[range]);
        let mut close = |code: usize| {
            let weight = std::mem::take(&mut class[code]);
            branches[code].weight += weight;
            branches[code].terms += self.terms.of(weight);
        };
        if members.len() > slots.categories as usize {
            (0..=slots.categories as usize).for_each(close);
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
        let missing = slots.categories as usize;
        let branches = &mut branches[slots.first as usize..][..=missing];
        if self.algorithm == Algorithm::C45 {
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
