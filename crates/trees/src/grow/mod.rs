//! Growing a tree from the root down. Large nodes share their columns among threads, and small
//! ones go to other threads whole. Neither changes the order of any sum.

mod choose;
mod counted;
mod cut;
mod entropy;
mod grid;
mod job;
mod scan;
mod sorted;

use nominal_core::{Column, Table};
use rayon::prelude::*;

pub(crate) use self::choose::Candidate;
use self::counted::Counters;
use self::entropy::Terms;
pub(crate) use self::entropy::entropy;
use self::grid::{Grid, Slots};
use self::job::{Job, Rows};
use self::scan::Sides;
use self::sorted::Scale;
use crate::draft::Draft;
use crate::explain::Notes;
use crate::parallel::{Pool, map};
use crate::prune::Forecast;
use crate::route::{self, Division, Member};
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

/// The node whose columns are being scored.
struct Node<'a> {
    members: &'a [Member],
    tally: &'a Tally,
    weight: f64,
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
            let group_size = job.counted.len().div_ceil(rayon::current_num_threads()).max(1);
            let scan = |list| self.column_scratch.with(|scratch| scan(list, scratch));
            let count = |group| self.column_scratch.with(|scratch| count(group, scratch));
            rayon::join(
                || lists.par_iter().map(scan).collect(),
                || job.counted.par_chunks(group_size).flat_map_iter(count).collect(),
            )
        } else {
            (lists.iter().map(|list| scan(list, own)).collect(), count(&job.counted, own))
        };
        if counted.iter().any(|&(_, is_alive)| !is_alive) {
            let alive = job.counted.iter().zip(&counted).filter(|(_, scored)| scored.1);
            job.counted = alive.map(|(&slots, _)| slots).collect();
        }
        lists.retain(|(_, cells)| sorted::is_varied(cells));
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
}
