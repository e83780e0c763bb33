//! Growing a tree from the root down. Large nodes share their columns among threads, and small
//! ones go to other threads whole. Neither changes the order of any sum.

mod choose;
mod counted;
mod cut;
mod entropy;
mod grid;
mod grower;
mod job;
mod scan;
mod sorted;

use nominal_core::{Column, Result, Table, Task};
use rayon::prelude::*;

use self::counted::Counters;
use self::entropy::Terms;
pub(crate) use self::entropy::entropy;
use self::grid::{Grid, Slots};
use self::grower::{Grower, Node};
use self::job::{Job, Rows};
use self::scan::Sides;
use self::sorted::Scale;
use crate::draft::Draft;
use crate::error_limit::Forecast;
use crate::notes::{Candidate, Notes};
use crate::parallel::{PARALLEL_CELLS, Pool, map};
use crate::parameters::{Algorithm, Pruning, TreeLearner};
use crate::route::{self, Division};
use crate::tally::Tally;

/// Grows the whole tree. With `explain`, each node keeps its [`Notes`].
pub(crate) fn grow(learner: &TreeLearner, table: &Table, explain: bool) -> Result<Draft> {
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
        learner: *learner,
        grid: Grid::new(table, &scales, &mut lists),
        scales,
        terms: Terms::up_to(table.rows()),
        is_many_valued: choose::many_valued(table, root.tally.weight()),
    };
    let lists = lists.into_iter().enumerate().filter(|(_, cells)| !cells.is_empty()).collect();
    let job = Job {
        own: Rows { members, lists },
        missing: None,
        depth: 0,
        counted: grower.grid.columns.as_slice().into(),
        is_weighted: table.weights().is_some(),
    };
    let growth = Growth {
        grower,
        explain,
        task: table.progress().task("rows", table.rows()),
        rows_per_weight: table.rows() as f64 / root.tally.weight(),
        scratch: Pool::default(),
        column_scratch: Pool::default(),
    };
    let stack =
        growth.grower.may_split(&root.tally, 0).then_some((&mut root, job)).into_iter().collect();
    if is_large {
        rayon::scope(|scope| {
            growth.scratch.with(|scratch| growth.run(Some(scope), stack, scratch))
        });
    } else {
        growth.run(None, stack, &mut Scratch::default());
    }
    table.progress().check().map(|()| root)
}

/// What the threads that grow one tree share.
struct Growth<'a> {
    grower: Grower<'a>,
    explain: bool,
    /// Counts the rows that have reached their leaves.
    task: Task<'a>,
    rows_per_weight: f64,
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

impl Growth<'_> {
    /// Follows the heaviest branch, and hands the others to other threads in batches. If the
    /// work is cancelled, it leaves the tree unfinished.
    fn run<'s>(
        &'s self,
        scope: Option<&rayon::Scope<'s>>,
        mut stack: Vec<(&'s mut Draft, Job)>,
        scratch: &mut Scratch,
    ) {
        let (mut batch, mut cells) = (Vec::new(), 0);
        let mut settled = 0.0;
        while let Some((node, job)) = stack.pop() {
            let jobs = self.split(node, job, scratch);
            let waiting = node.children.iter().zip(&jobs).filter(|(_, job)| job.is_some());
            let waiting: f64 = waiting.map(|(child, _)| child.tally.weight()).sum();
            settled += (node.tally.weight() - waiting) * self.rows_per_weight;
            // Counting takes a lock, so it is not done for each small leaf.
            let going_on = match settled >= 256.0 {
                true => self.task.advance(std::mem::take(&mut settled) as usize),
                false => self.grower.table.progress().check(),
            };
            if going_on.is_err() {
                return;
            }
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

    /// Gives `node` a test and children if it should have them, and returns each child's job.
    fn split(&self, node: &mut Draft, mut job: Job, scratch: &mut Scratch) -> Vec<Option<Job>> {
        // Smaller nodes are many, and keep the threads busy without being divided.
        let is_large = job.cells() >= 2 * PARALLEL_CELLS
            && job.own.members.len() * 2 * rayon::current_num_threads() >= self.grower.table.rows();
        job.take_share();
        let mut notes = Notes {
            candidates: self.score(&node.tally, &mut job, is_large, scratch),
            ..Notes::default()
        };
        notes.chosen = match self.grower.learner.algorithm {
            Algorithm::Id3 => choose::by_gain(&notes.candidates),
            Algorithm::C45 => {
                notes.average =
                    choose::average_gain(&notes.candidates, &self.grower.is_many_valued);
                notes.average.and_then(|average| choose::by_ratio(&notes.candidates, average))
            }
        };
        let mut jobs = Vec::new();
        if let Some(test) = notes.chosen {
            let members = std::mem::take(&mut job.own.members);
            let division =
                Division::new(self.grower.table, self.grower.learner.algorithm, test, members);
            let outcomes = division.outcomes();
            if let Pruning::Pre { z } = self.grower.learner.pruning {
                notes.forecast = Some(Forecast::new(&node.tally, outcomes.iter().map(|o| &o.1), z));
            }
            if !notes.forecast.is_some_and(Forecast::is_worse) {
                node.test = test;
                (node.children, jobs) =
                    self.grower.branch_out(job, division, outcomes, is_large, &mut scratch.parts);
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
            weights.resize(self.grower.table.rows(), 0.0);
            members.iter().for_each(|member| weights[member.row as usize] = member.weight);
        }
        let count = |group: &[Slots], scratch: &mut ColumnScratch| {
            self.grower.score_counted(&node, group, &mut scratch.counters)
        };
        let scan = |(column, cells): &(_, Vec<_>), scratch: &mut ColumnScratch| match job
            .is_weighted
        {
            true => self.grower.scan_weights(&node, *column, cells, weights, &mut scratch.sides),
            false => self.grower.scan_counts(&node, *column, cells, &mut scratch.sides),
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
}
