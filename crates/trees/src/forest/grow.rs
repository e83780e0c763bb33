//! Grows one tree after another in the same scratch space.

use std::hint::select_unpredictable;

use nominal_core::{Random, Seed};
use rand::Rng;

use super::histogram::{Candidate, Histogram};
use super::node::{Node, Sample, number_slots};
use super::training::{Binned, Training};
use super::tree::{LEAF, Parent, Test, Tree};
use super::wide::WideSearch;

/// Gains are summed in these units, so that the order of the trees cannot change the sum.
const GAIN_UNITS: f64 = (1 << 20) as f64;

pub(super) struct Grower<'a> {
    search: Search<'a>,
    /// How often the bootstrap drew each row. All zero between trees.
    draws: Vec<u32>,
    /// A split moves its samples from one of these to the same places in the other.
    samples: [Vec<Sample>; 2],
    slot_ends: Vec<i32>,
    pending: Vec<Pending>,
    tree: Tree,
    gains: Vec<u64>,
}

/// A node that has yet to be grown.
#[derive(Clone, Copy)]
struct Pending {
    parent: Parent,
    start: u32,
    end: u32,
    buffer: u8,
    /// Which of the first 64 columns are known to have a single bin here.
    constant: u64,
}

impl<'a> Grower<'a> {
    pub(super) fn new(training: &'a Training, mtry: usize) -> Grower<'a> {
        let search = Search {
            training,
            mtry,
            columns: Vec::new(),
            histogram: Histogram::new(training.classes),
            wide: WideSearch::default(),
            wide_subset: Vec::new(),
        };
        Grower {
            search,
            draws: vec![0; training.labels.len()],
            samples: Default::default(),
            slot_ends: vec![0; training.classes],
            pending: Vec::new(),
            tree: Tree::default(),
            gains: vec![0; training.columns.len()],
        }
    }

    /// Each column's Gini gain over all the trees that were grown.
    pub(super) fn into_gains(self) -> Vec<u64> {
        self.gains
    }

    pub(super) fn grow(&mut self, seed: Seed) -> Tree {
        struct Job<'a, 'b>(&'a mut Grower<'b>, Seed);
        impl pulp::WithSimd for Job<'_, '_> {
            type Output = ();
            #[inline(always)]
            fn with_simd<S: pulp::Simd>(self, _: S) {
                self.0.grow_in_place(&mut self.1.random());
            }
        }
        pulp::Arch::new().dispatch(Job(self, seed));
        self.tree.clone()
    }

    #[inline(always)]
    fn grow_in_place(&mut self, random: &mut Random) {
        self.tree.splits.clear();
        self.tree.sets.clear();
        self.tree.mixed.clear();
        self.search.columns.clear();
        self.search.columns.extend(0..self.gains.len() as u16);
        let end = self.draw_samples(random) as u32;
        self.pending.push(Pending { parent: None, start: 0, end, buffer: 0, constant: 0 });
        while let Some(node) = self.pending.pop() {
            self.grow_node(node, random);
        }
    }

    #[inline(always)]
    fn draw_samples(&mut self, random: &mut Random) -> usize {
        let training = self.search.training;
        training.bootstrap.draw(random, &mut self.draws);
        let [samples, spare] = &mut self.samples;
        samples.resize(self.draws.len(), Sample::default());
        let mut end = 0;
        for ((row, draws), &slot) in (0..).zip(&mut self.draws).zip(&training.labels) {
            let mut draws = std::mem::take(draws);
            // A count too large for one sample takes several.
            while draws > u16::MAX.into() {
                samples.push(Sample::default());
                samples[end] = Sample { row, count: u16::MAX, slot };
                (end, draws) = (end + 1, draws - u32::from(u16::MAX));
            }
            samples[end] = Sample { row, count: draws as u16, slot };
            end += usize::from(draws > 0);
        }
        spare.resize(samples.len(), Sample::default());
        end
    }

    #[inline(always)]
    fn grow_node(&mut self, mut node: Pending, random: &mut Random) {
        let training = self.search.training;
        let range = node.start as usize..node.end as usize;
        let [first, second] = &mut self.samples;
        let (from, to) = select_unpredictable(node.buffer == 0, (0, 1), (1, 0));
        let mut buffers = [&mut first[range.clone()], &mut second[range]];
        let (samples, spare) =
            (std::mem::take(&mut buffers[from]), std::mem::take(&mut buffers[to]));
        let class = |sample: &Sample| training.labels[sample.row as usize];
        if samples[0].slot == samples[samples.len() - 1].slot {
            return self.tree.attach(node.parent, LEAF + u32::from(class(&samples[0])));
        }

        let slots = number_slots(samples, &mut self.slot_ends);
        let (ends, constant) = (&self.slot_ends[..slots], &mut node.constant);
        let best = match slots {
            ..=2 => self.search.best(&Node::<2>::new(samples, ends), constant, random),
            3..=4 => self.search.best(&Node::<4>::new(samples, ends), constant, random),
            5..=8 => self.search.best(&Node::<8>::new(samples, ends), constant, random),
            9..=16 => self.search.best(&Node::<16>::new(samples, ends), constant, random),
            _ => self.search.best(&Node::<32>::new(samples, ends), constant, random),
        };
        let Some((gain, mut test)) = best else {
            let draws = |run: &[Sample]| run.iter().map(|sample| u32::from(sample.count)).sum();
            let runs = samples.chunk_by(|a, b| a.slot == b.slot);
            let leaf = self.tree.mixed.push(runs.map(|run| (class(&run[0]), draws(run))));
            return self.tree.attach(node.parent, LEAF + training.classes as u32 + leaf);
        };
        self.gains[usize::from(test.column)] +=
            (gain.max(0.0) * GAIN_UNITS / f64::from(ends[slots - 1])) as u64;

        let lefts = match &training.columns[usize::from(test.column)] {
            Binned::Ordered(bins, _) | Binned::Narrow(bins) => {
                partition(samples, spare, |row| test.goes_right(bins[row]))
            }
            Binned::Wide(bins, _) => {
                let subset = &mut self.search.wide_subset;
                subset.sort_unstable();
                test.subset = self.tree.sets.push(subset.iter().copied());
                partition(samples, spare, |row| subset.binary_search(&bins[row]).is_ok())
            }
        };
        let [left, right] = self.tree.add_split(node.parent, test);
        let (middle, buffer) = (node.start + lefts as u32, to as u8);
        self.pending.push(Pending { parent: right, start: middle, buffer, ..node });
        self.pending.push(Pending { parent: left, end: middle, buffer, ..node });
    }
}

/// Fills `to` from both ends, which keeps each class together, and returns the left side's length.
#[inline(always)]
fn partition(from: &[Sample], to: &mut [Sample], goes_right: impl Fn(usize) -> bool) -> usize {
    let mut lefts = 0;
    for (sample, unplaced) in from.iter().zip((0..from.len()).rev()) {
        let is_right = goes_right(sample.row as usize);
        to[lefts + select_unpredictable(is_right, unplaced, 0)] = *sample;
        lefts += usize::from(!is_right);
    }
    lefts
}

/// Draws columns for a node and keeps the best of their splits.
struct Search<'a> {
    training: &'a Training,
    mtry: usize,
    /// Every column's index, shuffled as far as the draws need.
    columns: Vec<u16>,
    histogram: Histogram,
    wide: WideSearch,
    /// The bins that go right, when the best split is on a wide column.
    wide_subset: Vec<u16>,
}

impl Search<'_> {
    #[inline(always)]
    fn best<const W: usize>(
        &mut self,
        node: &Node<W>,
        constant: &mut u64,
        random: &mut Random,
    ) -> Option<Candidate> {
        let mut best = (f64::NEG_INFINITY, Test::default());
        for drawn in 0..self.columns.len() {
            if drawn >= self.mtry && best.0.is_finite() {
                break;
            }
            let undrawn = (self.columns.len() - drawn) as u64;
            let pick = drawn + ((u64::from(random.next_u32()) * undrawn) >> 32) as usize;
            self.columns.swap(drawn, pick);
            let index = self.columns[drawn];
            let bit = 1u64.unbounded_shl(index.into());
            if *constant & bit != 0 {
                continue;
            }
            let found = match &self.training.columns[usize::from(index)] {
                Binned::Ordered(bins, ..=64) => self.histogram.best_cut::<W, 1>(node, index, bins),
                Binned::Ordered(bins, _) => self.histogram.best_cut::<W, 4>(node, index, bins),
                Binned::Narrow(bins) => self.histogram.best_subset(node, index, bins),
                Binned::Wide(bins, count) => {
                    let gain = self.wide.best_subset(node, bins, *count, random.next_u32());
                    if gain.is_some_and(|gain| gain > best.0) {
                        std::mem::swap(&mut self.wide_subset, &mut self.wide.subset);
                    }
                    gain.map(|gain| (gain, Test::wide(index, 0)))
                }
            };
            match found {
                Some(found) => best = select_unpredictable(found.0 > best.0, found, best),
                None => *constant |= bit,
            }
        }
        best.0.is_finite().then_some(best)
    }
}
