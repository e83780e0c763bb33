use std::iter::repeat_n;

use neighbours::Neighbours;
use nominal_core::{Code, Column, MISSING, Notice, slot};

use crate::maker::copied_notice;
use crate::{Maker, Plan};

/// Makes a row of the values that some voters agree on.
///
/// A nominal column takes their most frequent value, missing included, and on a tie the value of
/// the nearest voter among those tied. A numeric column takes their lower median, or is missing
/// if most of them are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vote {
    /// The row and its neighbours in its own class vote, as in SMOTE-N.
    OwnClass,
    /// Its neighbours in the whole table vote, without the row, as in ADASYN-kNN.
    WholeTable,
}

impl Maker for Vote {
    fn make(&self, plan: &Plan, notices: &mut Vec<Notice>) -> Vec<Column> {
        let ballots = match self {
            Vote::OwnClass => Ballots::own_class(plan, &plan.own_class_neighbours(notices)),
            Vote::WholeTable => Ballots::whole_table(plan, notices),
        };
        plan.each_column(|_, column, _| match column {
            Column::Nominal(codes) => Column::Nominal(ballots.modes(codes)),
            Column::Numeric(values) => Column::Numeric(ballots.medians(values)),
        })
    }

    fn uses_own_class(&self) -> bool {
        *self == Vote::OwnClass
    }
}

/// For each real row that seeds any, its voters, nearest first, and the rows that it seeds.
#[derive(Default)]
pub(crate) struct Ballots {
    voters: Vec<u32>,
    sizes_and_counts: Vec<(usize, usize)>,
    new_rows: usize,
}

impl Ballots {
    pub(crate) fn own_class(plan: &Plan, neighbours: &Neighbours) -> Ballots {
        let mut ballots = Ballots::default();
        for ((row, neighbours), &count) in plan.rows.iter().zip(neighbours.iter()).zip(&plan.counts)
        {
            ballots.add(&[*row], neighbours, count);
        }
        ballots
    }

    fn whole_table(plan: &Plan, notices: &mut Vec<Notice>) -> Ballots {
        let lonely = plan.growing_classes().filter(|&(_, size)| size == 1);
        notices.extend(lonely.map(|(class, _)| copied_notice(class)));
        let (sizes, neighbours) = (plan.table.class_sizes(), plan.table_neighbours());
        let mut ballots = Ballots::default();
        for ((&row, neighbours), &count) in
            plan.rows.iter().zip(neighbours.iter()).zip(&plan.counts)
        {
            match sizes[usize::from(plan.table.labels()[row as usize])] {
                1 => ballots.add(&[row], &[], count),
                _ => ballots.add(&[], neighbours, count),
            }
        }
        ballots
    }

    fn add(&mut self, own: &[u32], neighbours: &[u32], count: usize) {
        // A cancelled search leaves a vote without voters.
        if count > 0 && own.len() + neighbours.len() > 0 {
            self.voters.extend(own.iter().chain(neighbours));
            self.sizes_and_counts.push((own.len() + neighbours.len(), count));
            self.new_rows += count;
        }
    }

    /// Holds each vote once, however many rows come of it.
    fn hold<T: Copy>(&self, cells: &[T], mut winner: impl FnMut(&mut [T]) -> T) -> Vec<T> {
        let (mut made, mut votes) = (Vec::with_capacity(self.new_rows), Vec::new());
        let mut voters = self.voters.iter();
        for &(size, count) in &self.sizes_and_counts {
            votes.clear();
            votes.extend(voters.by_ref().take(size).map(|&row| cells[row as usize]));
            made.extend(repeat_n(winner(&mut votes), count));
        }
        made
    }

    pub(crate) fn modes(&self, codes: &[Code]) -> Vec<Code> {
        let mut tally = vec![0u32; codes.iter().copied().map(slot).max().unwrap_or(0) + 1];
        self.hold(codes, |votes| {
            votes.iter().for_each(|&code| tally[slot(code)] += 1);
            let (mut winner, mut most) = (MISSING, 0);
            for code in votes {
                let count = std::mem::take(&mut tally[slot(*code)]);
                if count > most {
                    (winner, most) = (*code, count);
                }
            }
            winner
        })
    }

    fn medians(&self, values: &[f64]) -> Vec<f64> {
        self.hold(values, |votes| {
            let known = votes.iter().filter(|value| !value.is_nan()).count();
            if 2 * known < votes.len() {
                return f64::NAN;
            }
            let missing_last = |a: &f64, b: &f64| a.is_nan().cmp(&b.is_nan()).then(a.total_cmp(b));
            *votes.select_nth_unstable_by((known - 1) / 2, missing_last).1
        })
    }
}
