//! The rows of a node that is waiting to be split, and how they pass to its children.

use std::sync::Arc;

use super::grid::Slots;
use super::grower::Grower;
use super::sorted::Cell;
use crate::draft::Draft;
use crate::parallel::map;
use crate::route::{self, Division, Member, deal, merge, with_share};
use crate::tally::Tally;
use crate::tolerance::is_nil;

#[derive(Default)]
pub(super) struct Rows {
    pub members: Vec<Member>,
    /// Each column outside the grid that may still split, with its known cells from low to high.
    pub lists: Vec<(usize, Vec<Cell>)>,
}

/// A node that is waiting to be split.
pub(super) struct Job {
    pub own: Rows,
    /// The rows that it shares with its siblings, and its share. They are copied only when its
    /// turn comes, since a test may have thousands of branches.
    pub missing: Option<(Arc<Rows>, f64)>,
    /// The grid's columns that may still split.
    pub counted: Arc<[Slots]>,
    pub is_weighted: bool,
    /// The tests above it.
    pub depth: usize,
}

impl Job {
    /// How much work its next split is.
    pub(super) fn cells(&self) -> usize {
        let shared = self.missing.as_ref().map_or(0, |(rows, _)| rows.members.len());
        (self.own.members.len() + shared) * (self.own.lists.len() + self.counted.len())
    }

    /// Adds its share of the missing rows to its own.
    pub(super) fn take_share(&mut self) {
        let Some((missing, share)) = self.missing.take() else { return };
        let own = &mut self.own;
        own.members = with_share(std::mem::take(&mut own.members), &missing.members, share);
        for ((_, cells), (_, shared)) in own.lists.iter_mut().zip(&missing.lists) {
            *cells = merge(cells, shared.iter().copied(), |cell| cell.rank());
        }
        self.is_weighted = true;
    }
}

impl Grower<'_> {
    /// The children that have weight, and a job for each that may split.
    pub(super) fn branch_out(
        &self,
        job: Job,
        division: Division,
        outcomes: Vec<(f64, Tally)>,
        is_large: bool,
        part_of: &mut Vec<u16>,
    ) -> (Vec<Draft>, Vec<Option<Job>>) {
        let depth = job.depth + 1;
        let branches: Vec<_> = division.parts.iter().map(|part| part.branch).collect();
        let rows = |part: route::Part| Rows { members: part.members, lists: Vec::new() };
        let mut parts: Vec<Rows> = division.parts.into_iter().map(rows).collect();
        let has_missing = !division.missing.members.is_empty();
        parts.extend(has_missing.then(|| rows(division.missing)));
        if !job.own.lists.is_empty()
            && outcomes.iter().any(|(_, tally)| self.may_split(tally, depth))
        {
            self.deal_lists(job.own.lists, &mut parts, is_large, part_of);
        }
        let missing = parts.pop_if(|_| has_missing).map(Arc::new);
        let child = |((own, branch), (share, tally)): ((Rows, _), (f64, Tally))| {
            let job = self.may_split(&tally, depth).then(|| Job {
                own,
                missing: missing.clone().filter(|_| share > 0.0).map(|rows| (rows, share)),
                counted: job.counted.clone(),
                is_weighted: job.is_weighted,
                depth,
            });
            (Draft::leaf(branch, tally), job)
        };
        let children = parts.into_iter().zip(branches).zip(outcomes).map(child);
        children.filter(|(child, _)| !is_nil(child.tally.weight())).unzip()
    }

    fn deal_lists(
        &self,
        lists: Vec<(usize, Vec<Cell>)>,
        parts: &mut [Rows],
        is_large: bool,
        part_of: &mut Vec<u16>,
    ) {
        let sizes: Vec<usize> = parts.iter().map(|part| part.members.len()).collect();
        part_of.resize(self.table.rows(), 0);
        for (number, part) in parts.iter_mut().enumerate() {
            part.members.iter().for_each(|member| part_of[member.row as usize] = number as u16);
            part.lists.reserve_exact(lists.len());
        }
        let part_of = &part_of[..];
        let dealt = map(lists, is_large, |(column, cells)| {
            (column, deal(cells, &sizes, move |cell| part_of[cell.row()]))
        });
        for (column, lists) in dealt {
            parts.iter_mut().zip(lists).for_each(|(part, cells)| part.lists.push((column, cells)));
        }
    }
}
