//! Growing a tree from the root down. Large nodes share their columns among threads, and small
//! ones go to other threads whole. Neither changes the order of any sum.

mod choose;
mod counted;
mod cut;
mod entropy;
mod grid;
mod pool;
mod scan;
mod sorted;

use std::sync::Arc;

use nominal_core::{Column, Table};
use rayon::prelude::*;

pub(crate) use self::choose::Candidate;
use self::counted::Counters;
use self::entropy::Terms;
pub(crate) use self::entropy::entropy;
use self::grid::{Grid, Slots};
use self::pool::Pool;
use self::scan::Sides;
use self::sorted::{Cell, Scale};
use crate::draft::Draft;
use crate::explain::Notes;
use crate::prune::Forecast;
use crate::route::{self, Division, Member, deal, merge, with_share};
use crate::tally::Tally;
use crate::tolerance::{beats, is_nil};
use crate::{Algorithm, Pruning, TreeLearner};

/// Less work than this, in cells, is not worth waking another thread for.
const PARALLEL_CELLS: usize = 30_000;

/// Grows the whole tree. With `explain`, each node keeps its [`Notes`].
pub(crate) fn grow(learner: &TreeLearner, table: &Table, explain: bool) -> Draft {
    let members = route::members(table);
    let mut root = Draft::leaf(0, route::tally(&members));
    let is_large = table.rows() * table.columns().len() >= PARALLEL_CELLS;
    let sort = |column: &Column| match column {
        Column::Numeric(values) => Scale::new(values, table.labels()),
        Column::Nominal(_) => Default::default(),
    };
    let (scales, mut lists): (Vec<_>, Vec<_>) =
        map(table.columns().iter().collect(), is_large, sort).into_iter().unzip();
    let grower = Grower {
        table,
        algorithm: learner.algorithm,
        min_leaf: learner.min_leaf,
        pruning: learner.pruning,
        explain,
        grid: Grid::new(table, &scales, &mut lists),
        scales,
        terms: Terms::up_to(table.rows()),
        is_many_valued: choose::many_valued(table, root.tally.weight()),
        column_scratch: Pool::default(),
        scratch: Pool::default(),
    };
    let lists = lists.into_iter().enumerate().filter(|(_, cells)| !cells.is_empty()).collect();
    let job = Job {
        own: Rows { members, lists },
        missing: None,
        counted: grower.grid.columns.as_slice().into(),
        is_weighted: table.weights().is_some(),
    };
    let stack = grower.may_split(&root.tally).then_some((&mut root, job)).into_iter().collect();
    if is_large {
        rayon::scope(|scope| {
            grower.scratch.with(|scratch| grower.run(Some(scope), stack, scratch))
        });
    } else {
        grower.run(None, stack, &mut Scratch::default());
    }
    root
}

struct Grower<'a> {
    table: &'a Table,
    algorithm: Algorithm,
    min_leaf: f64,
    pruning: Pruning,
    explain: bool,
    /// One for each column, and empty for a nominal one.
    scales: Vec<Scale>,
    grid: Grid,
    terms: Terms,
    is_many_valued: Vec<bool>,
    scratch: Pool<Scratch>,
    /// For the threads that help with a large node's columns.
    column_scratch: Pool<ColumnScratch>,
}

#[derive(Default)]
struct Scratch {
    columns: ColumnScratch,
    /// What the sorted lists look up about a node's rows, by row number.
    weights: Vec<f64>,
    parts: Vec<u16>,
}

#[derive(Default)]
struct ColumnScratch {
    counters: Counters,
    sides: Sides,
}

#[derive(Default)]
struct Rows {
    members: Vec<Member>,
    /// Each column outside the grid that may still split, with its known cells from low to high.
    lists: Vec<(usize, Vec<Cell>)>,
}

/// A node that is waiting to be split.
struct Job {
    own: Rows,
    /// The rows that it shares with its siblings, and its share. They are copied only when its
    /// turn comes, since a test may have thousands of branches.
    missing: Option<(Arc<Rows>, f64)>,
    /// The grid's columns that may still split.
    counted: Arc<[Slots]>,
    is_weighted: bool,
}

/// The node whose columns are being scored.
struct Node<'a> {
    members: &'a [Member],
    tally: &'a Tally,
    weight: f64,
}

impl Job {
    fn cells(&self) -> usize {
        let shared = self.missing.as_ref().map_or(0, |(rows, _)| rows.members.len());
        (self.own.members.len() + shared) * (self.own.lists.len() + self.counted.len())
    }

    fn take_share(&mut self) {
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
    /// Follows the heaviest branch, and hands the others to other threads in batches.
    fn run<'s>(
        &'s self,
        scope: Option<&rayon::Scope<'s>>,
        mut stack: Vec<(&'s mut Draft, Job)>,
        scratch: &mut Scratch,
    ) {
        let (mut batch, mut cells) = (Vec::new(), 0);
        while let Some((node, job)) = stack.pop() {
            let jobs = self.split(node, job, scratch);
            let heaviest = node.heaviest();
            for (at, (child, job)) in node.children.iter_mut().zip(jobs).enumerate() {
                let Some(job) = job else { continue };
                if at == heaviest {
                    stack.push((child, job));
                    continue;
                }
                cells += job.cells();
                batch.push((child, job));
                if let Some(scope) = scope.filter(|_| cells >= PARALLEL_CELLS / 2) {
                    let batch = std::mem::take(&mut batch);
                    scope.spawn(move |scope| {
                        self.scratch.with(|scratch| self.run(Some(scope), batch, scratch))
                    });
                    cells = 0;
                }
            }
            if stack.is_empty() {
                (stack, cells) = (std::mem::take(&mut batch), 0);
            }
        }
    }

    fn may_split(&self, tally: &Tally) -> bool {
        !beats(2.0 * self.min_leaf, tally.weight()) && !is_nil(tally.errors())
    }

    /// Gives `node` a test and children if it should have them, and returns each child's job.
    fn split(&self, node: &mut Draft, mut job: Job, scratch: &mut Scratch) -> Vec<Option<Job>> {
        // Smaller nodes are many, and keep the threads busy without being divided.
        let is_large = job.cells() >= 2 * PARALLEL_CELLS
            && job.own.members.len() * 2 * rayon::current_num_threads() >= self.table.rows();
        job.take_share();
        let mut notes = Notes {
            candidates: self.score(&node.tally, &mut job, is_large, scratch),
            ..Notes::default()
        };
        notes.chosen = match self.algorithm {
            Algorithm::Id3 => choose::by_gain(&notes.candidates),
            Algorithm::C45 => {
                notes.average = choose::average_gain(&notes.candidates, &self.is_many_valued);
                notes.average.and_then(|average| choose::by_ratio(&notes.candidates, average))
            }
        };
        let mut jobs = Vec::new();
        if let Some(test) = notes.chosen {
            let members = std::mem::take(&mut job.own.members);
            let division = Division::new(self.table, self.algorithm, test, members);
            let outcomes = division.outcomes();
            if let Pruning::Pre { z } = self.pruning {
                notes.forecast = Some(Forecast::new(&node.tally, outcomes.iter().map(|o| &o.1), z));
            }
            if !notes.forecast.is_some_and(Forecast::is_worse) {
                node.test = test;
                (node.children, jobs) = self.branch_out(job, division, outcomes, is_large, scratch);
            }
        }
        node.notes = self.explain.then(|| Box::new(notes));
        jobs
    }

    /// Each column's best test, in column order. Drops the columns that can never split again.
    fn score(
        &self,
        tally: &Tally,
        job: &mut Job,
        is_large: bool,
        scratch: &mut Scratch,
    ) -> Vec<Candidate> {
        let Rows { members, lists } = &mut job.own;
        let node = Node { members, tally, weight: tally.weight() };
        let Scratch { columns: own, weights, .. } = scratch;
        if job.is_weighted && !lists.is_empty() {
            weights.resize(self.table.rows(), 0.0);
            members.iter().for_each(|member| weights[member.row as usize] = member.weight);
        }
        let count = |group: &[Slots], scratch: &mut ColumnScratch| {
            self.score_counted(&node, group, &mut scratch.counters)
        };
        let scan =
            |(column, cells): &(_, Vec<_>), scratch: &mut ColumnScratch| match job.is_weighted {
                true => self.scan_weights(&node, *column, cells, weights, &mut scratch.sides),
                false => self.scan_counts(&node, *column, cells, &mut scratch.sides),
            };
        let (mut candidates, counted): (Vec<_>, Vec<_>) = if is_large {
            let groups = job
                .counted
                .par_chunks(job.counted.len().div_ceil(rayon::current_num_threads()).max(1));
            let pool = &self.column_scratch;
            rayon::join(
                || lists.par_iter().map(|list| pool.with(|scratch| scan(list, scratch))).collect(),
                || {
                    groups
                        .flat_map_iter(|group| pool.with(|scratch| count(group, scratch)))
                        .collect()
                },
            )
        } else {
            (lists.iter().map(|list| scan(list, own)).collect(), count(&job.counted, own))
        };
        if counted.iter().any(|&(_, is_alive)| !is_alive) {
            let alive = job.counted.iter().zip(&counted).filter(|(_, scored)| scored.1);
            job.counted = alive.map(|(&slots, _)| slots).collect();
        }
        lists
            .retain(|(_, cells)| cells.first().map(|c| c.rank()) != cells.last().map(|c| c.rank()));
        candidates.extend(counted.into_iter().map(|(candidate, _)| candidate));
        candidates.sort_by_key(|candidate| candidate.test.column);
        candidates
    }

    /// The entropy of the branch sizes, with the missing rows as one more branch. `sizes` is the
    /// sum of x·log2(x) over the branches' known weights.
    fn split_information(&self, node: &Node, known: f64, sizes: f64) -> f64 {
        let bits = self.terms.of(node.weight) - sizes - self.terms.of(node.weight - known);
        if is_nil(bits) { 0.0 } else { bits / node.weight }
    }

    /// The children that have weight, and a job for each that may split.
    fn branch_out(
        &self,
        job: Job,
        division: Division,
        outcomes: Vec<(f64, Tally)>,
        is_large: bool,
        scratch: &mut Scratch,
    ) -> (Vec<Draft>, Vec<Option<Job>>) {
        let branches: Vec<_> = division.parts.iter().map(|part| part.branch).collect();
        let rows = |part: route::Part| Rows { members: part.members, lists: Vec::new() };
        let mut parts: Vec<Rows> = division.parts.into_iter().map(rows).collect();
        let has_missing = !division.missing.members.is_empty();
        parts.extend(has_missing.then(|| rows(division.missing)));
        if !job.own.lists.is_empty() && outcomes.iter().any(|(_, tally)| self.may_split(tally)) {
            self.deal_lists(job.own.lists, &mut parts, is_large, &mut scratch.parts);
        }
        let missing = parts.pop_if(|_| has_missing).map(Arc::new);
        let child = |((own, branch), (share, tally)): ((Rows, _), (f64, Tally))| {
            let job = self.may_split(&tally).then(|| Job {
                own,
                missing: missing.clone().filter(|_| share > 0.0).map(|rows| (rows, share)),
                counted: job.counted.clone(),
                is_weighted: job.is_weighted,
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

/// Maps `items` in order, on several threads if the job `is_large`.
pub(crate) fn map<T: Send, R: Send>(
    items: Vec<T>,
    is_large: bool,
    job: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    if is_large {
        items.into_par_iter().with_max_len(1).map(job).collect()
    } else {
        items.into_iter().map(job).collect()
    }
}
