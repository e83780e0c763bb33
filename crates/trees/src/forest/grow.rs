//! Grows one tree after another in the same scratch space.

use binned::{Link, Matrix, Parent, with_members};
use nominal_core::vectors::vectorized;
use nominal_core::{Code, Progress, Random, Result, Seed, gather};

use super::bootstrap::Bootstrap;
use super::model::VotingTree;
use super::node::{Node, Rules};
use super::sample::{PackedDraws, Sample, partition, renumber_slots};
use super::search::Search;
use super::training::Training;

/// Gains are summed in these units, so that the order of the trees cannot change the sum.
const GAIN_UNITS: f64 = (1 << 20) as f64;

/// The bytes of bins that mostly stay in a core's own cache.
const CACHE: usize = 1 << 22;

/// What all the trees of a forest share.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub training: &'a Training,
    pub bootstrap: &'a Bootstrap,
    pub rules: Rules<'a>,
    pub mtry: usize,
    pub max_depth: u32,
    pub progress: &'a Progress,
}

pub(super) struct Grower<'a> {
    plan: Plan<'a>,
    search: Search,
    /// How often the bootstrap drew each row. All zero between trees.
    draws: Vec<u32>,
    /// A split moves its samples from one of these to the same places in the other.
    samples: [Vec<Sample>; 2],
    running_draws: Vec<i32>,
    pending: Vec<Pending>,
    grown: VotingTree,
    gains: Vec<u64>,
}

/// A node that has yet to be grown. Its samples are at an even depth in the first buffer, and at an
/// odd one in the second.
#[derive(Clone, Copy, Default)]
struct Pending {
    parent: Parent,
    start: u32,
    end: u32,
    depth: u32,
    /// Which of the first 64 columns are known to have no split here.
    constant: u64,
    draws: PackedDraws,
}

/// The rows that samples point into.
#[derive(Clone, Copy)]
struct Rows<'a> {
    matrix: &'a Matrix,
    labels: &'a [Code],
}

impl<'a> Grower<'a> {
    pub(super) fn new(plan: Plan<'a>) -> Grower<'a> {
        let training = plan.training;
        Grower {
            plan,
            search: Search::new(training.classes, plan.mtry),
            draws: vec![0; training.labels.len()],
            samples: Default::default(),
            running_draws: vec![0; training.classes.max(4)],
            pending: Vec::new(),
            grown: VotingTree::default(),
            gains: vec![0; training.cuts.len()],
        }
    }

    /// Each column's gain over all the trees that were grown.
    pub(super) fn into_gains(self) -> Vec<u64> {
        self.gains
    }

    pub(super) fn grow(&mut self, seed: Seed) -> Result<VotingTree> {
        let (training, random) = (self.plan.training, &mut seed.random());
        self.grown.tree.clear();
        self.grown.mixed.clear();
        self.search.start_tree(training.cuts.len());
        let end = self.draw_samples(random) as u32;
        let rows = Rows { matrix: &training.matrix, labels: &training.labels };
        self.add_node(Pending { end, ..Pending::default() }, rows);
        self.grow_subtrees(0, rows, random)?;
        Ok(self.grown.clone())
    }

    /// Grows the pending nodes in full, until only `keep` are left.
    ///
    /// The rows of a deep node are scattered over a large table, and each cell that it read would
    /// miss the cache. So a node with a small share of `rows` gets a copy of its own, unless it would
    /// read too few of the columns to repay that.
    fn grow_subtrees(&mut self, keep: usize, rows: Rows, random: &mut Random) -> Result<()> {
        let (count, columns) = (rows.labels.len(), self.gains.len());
        let is_worth_copying = count * columns > CACHE && columns <= 8 * self.plan.mtry;
        loop {
            self.split_pending(keep, if is_worth_copying { count / 16 } else { 0 }, rows, random)?;
            let Some(&small) = self.pending[keep..].last() else { return Ok(()) };
            let own = self.renumber_rows(small);
            let (matrix, labels) = (&rows.matrix.select(&own), &gather(rows.labels, &own));
            self.grow_subtrees(self.pending.len() - 1, Rows { matrix, labels }, random)?;
        }
    }

    fn draw_samples(&mut self, random: &mut Random) -> usize {
        self.plan.bootstrap.draw(random, &mut self.draws);
        let [samples, spare] = &mut self.samples;
        samples.resize(self.draws.len(), Sample::default());
        let mut end = 0;
        for ((row, draws), &slot) in (0..).zip(&mut self.draws).zip(&self.plan.training.labels) {
            let mut draws = std::mem::take(draws);
            // A count too large for one sample takes several.
            while draws > u16::MAX.into() {
                samples.push(Sample::default());
                samples[end] = Sample::new(row, u16::MAX, slot.into());
                (end, draws) = (end + 1, draws - u32::from(u16::MAX));
            }
            samples[end] = Sample::new(row, draws as u16, slot.into());
            end += usize::from(draws > 0);
        }
        spare.resize(samples.len(), Sample::default());
        end
    }

    /// Numbers the rows of `node` from 0, and returns the numbers that they had.
    fn renumber_rows(&mut self, node: Pending) -> Vec<u32> {
        let samples =
            &mut self.samples[node.depth as usize % 2][node.start as usize..node.end as usize];
        let renumbered = samples.iter_mut().enumerate().map(|(row, sample)| {
            std::mem::replace(sample, Sample::new(row, sample.draws() as u16, sample.slot())).row()
                as u32
        });
        renumbered.collect()
    }

    /// Splits pending nodes until only `keep` are left, or the next has fewer than `fewest` samples.
    fn split_pending(
        &mut self,
        keep: usize,
        fewest: usize,
        rows: Rows,
        random: &mut Random,
    ) -> Result<()> {
        vectorized(
            #[inline(always)]
            || {
                while self.pending.len() > keep
                    && let Some(node) =
                        self.pending.pop_if(|node| (node.end - node.start) as usize >= fewest)
                {
                    self.plan.progress.check()?;
                    self.split_node(node, rows, random);
                }
                Ok(())
            },
        )
    }

    /// Makes `node` a leaf, and queues it to be split unless it is pure. That is as hard to predict
    /// as a coin, so it takes no branch.
    #[inline(always)]
    fn add_node(&mut self, node: Pending, rows: Rows) {
        let samples = &self.samples[node.depth as usize % 2];
        let (first, last) = (samples[node.start as usize], samples[node.end as usize - 1]);
        self.grown.tree.attach(node.parent, Link::leaf(rows.labels[first.row()].into()));
        self.pending.push(node);
        self.pending.truncate(self.pending.len() - usize::from(first.slot() == last.slot()));
    }

    #[inline(always)]
    fn split_node(&mut self, mut node: Pending, rows: Rows, random: &mut Random) {
        let (Plan { rules, max_depth, training, .. }, matrix) = (self.plan, rows.matrix);
        let range = node.start as usize..node.end as usize;
        let [first, second] = &mut self.samples;
        let (mut samples, mut spare) = (&mut first[range.clone()], &mut second[range]);
        if node.depth % 2 == 1 {
            std::mem::swap(&mut samples, &mut spare);
        }
        let slots = node.draws.unpack(&mut self.running_draws).unwrap_or_else(|| {
            let slots = renumber_slots(samples, &mut self.running_draws);
            node.draws = PackedDraws::new(&self.running_draws[..slots]);
            slots
        });
        let (running, constant) = (&self.running_draws[..slots], &mut node.constant);
        let (search, size) = (&mut self.search, running[slots - 1]);
        let best = match slots {
            _ if node.depth == max_depth || size < 2 * rules.min_leaf => None,
            ..=2 => search.best(&Node::<2>::new(samples, running, rules), matrix, constant, random),
            3..=4 => {
                search.best(&Node::<4>::new(samples, running, rules), matrix, constant, random)
            }
            5..=8 => {
                search.best(&Node::<8>::new(samples, running, rules), matrix, constant, random)
            }
            9..=16 => {
                search.best(&Node::<16>::new(samples, running, rules), matrix, constant, random)
            }
            _ => search.best(&Node::<32>::new(samples, running, rules), matrix, constant, random),
        };
        let Some((gain, mut test)) = best else {
            let draws = |run: &[Sample]| run.iter().map(|sample| sample.draws() as u32).sum();
            let runs = samples.chunk_by(|a, b| a.slot() == b.slot());
            let leaf =
                self.grown.mixed.push(runs.map(|run| (rows.labels[run[0].row()], draws(run))));
            return self.grown.tree.attach(node.parent, Link::leaf(training.classes as u32 + leaf));
        };
        let column = test.column();
        self.gains[column] += (f64::from(gain.max(0.0)) * GAIN_UNITS / f64::from(size)) as u64;

        let (lefts, draws) = if matrix.scales()[column].is_wide() {
            let (subset, bins) = (&mut search.wide_subset, matrix.wide(column));
            subset.sort_unstable();
            test = self.grown.tree.wide_test(column as u16, subset.iter().copied());
            with_members(
                &mut search.wide.flags,
                subset,
                matrix.scales()[column].bins(),
                |is_member| {
                    partition(samples, spare, node.draws, |row| is_member[usize::from(bins[row])])
                },
            )
        } else {
            let bins = matrix.bytes(column);
            partition(samples, spare, node.draws, move |row| test.goes_right(bins[row]))
        };
        let [left, right] = self.grown.tree.add_split(node.parent, test);
        let (middle, depth) = (node.start + lefts as u32, node.depth + 1);
        self.add_node(
            Pending { parent: right, start: middle, depth, draws: draws[1], ..node },
            rows,
        );
        self.add_node(Pending { parent: left, end: middle, depth, draws: draws[0], ..node }, rows);
    }
}
