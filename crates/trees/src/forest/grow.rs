//! Grows one tree after another in the same scratch space.

use nominal_core::{Random, Seed};

use super::node::{Node, Packed, Sample, number_slots, partition};
use super::search::Search;
use super::training::{Binned, Training};
use super::tree::{LEAF, Parent, Tree, marks};

/// Gains are summed in these units, so that the order of the trees cannot change the sum.
const GAIN_UNITS: f64 = (1 << 20) as f64;

pub(super) struct Grower<'a> {
    training: &'a Training,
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
#[derive(Clone, Copy, Default)]
struct Pending {
    parent: Parent,
    start: u32,
    end: u32,
    buffer: u8,
    /// Which of the first 64 columns are known to have a single bin here.
    constant: u64,
    draws: Packed,
}

impl<'a> Grower<'a> {
    pub(super) fn new(training: &'a Training, mtry: usize) -> Grower<'a> {
        Grower {
            training,
            search: Search::new(training, mtry),
            draws: vec![0; training.labels.len()],
            samples: Default::default(),
            slot_ends: vec![0; training.classes.max(4)],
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
        self.search.start_tree();
        let end = self.draw_samples(random) as u32;
        self.add_node(Pending { end, ..Pending::default() });
        while let Some(node) = self.pending.pop() {
            self.split_node(node, random);
        }
    }

    #[inline(always)]
    fn draw_samples(&mut self, random: &mut Random) -> usize {
        let training = self.training;
        training.bootstrap.draw(random, &mut self.draws);
        let [samples, spare] = &mut self.samples;
        samples.resize(self.draws.len(), Sample::default());
        let mut end = 0;
        for ((row, draws), &slot) in (0..).zip(&mut self.draws).zip(&training.labels) {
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

    /// Makes `node` a leaf, and queues it to be split unless it is pure. That is as hard to predict
    /// as a coin, so it takes no branch.
    #[inline(always)]
    fn add_node(&mut self, node: Pending) {
        let samples = &self.samples[usize::from(node.buffer % 2)];
        let (first, last) = (samples[node.start as usize], samples[node.end as usize - 1]);
        self.tree.attach(node.parent, LEAF + u32::from(self.training.labels[first.row()]));
        self.pending.push(node);
        self.pending.truncate(self.pending.len() - usize::from(first.slot() == last.slot()));
    }

    #[inline(always)]
    fn split_node(&mut self, mut node: Pending, random: &mut Random) {
        let training = self.training;
        let range = node.start as usize..node.end as usize;
        let [first, second] = &mut self.samples;
        let (mut samples, mut spare) = (&mut first[range.clone()], &mut second[range]);
        if node.buffer == 1 {
            std::mem::swap(&mut samples, &mut spare);
        }
        let slots = node.draws.unpack(&mut self.slot_ends).unwrap_or_else(|| {
            let slots = number_slots(samples, &mut self.slot_ends);
            node.draws = Packed::new(&self.slot_ends[..slots]);
            slots
        });
        let (ends, constant) = (&self.slot_ends[..slots], &mut node.constant);
        let best = match slots {
            ..=2 => self.search.best(&Node::<2>::new(samples, ends), constant, random),
            3..=4 => self.search.best(&Node::<4>::new(samples, ends), constant, random),
            5..=8 => self.search.best(&Node::<8>::new(samples, ends), constant, random),
            9..=16 => self.search.best(&Node::<16>::new(samples, ends), constant, random),
            _ => self.search.best(&Node::<32>::new(samples, ends), constant, random),
        };
        let Some((gain, mut test)) = best else {
            let draws = |run: &[Sample]| run.iter().map(|sample| sample.count() as u32).sum();
            let runs = samples.chunk_by(|a, b| a.slot() == b.slot());
            let leaf =
                self.tree.mixed.push(runs.map(|run| (training.labels[run[0].row()], draws(run))));
            return self.tree.attach(node.parent, LEAF + training.classes as u32 + leaf);
        };
        self.gains[usize::from(test.column)] +=
            (f64::from(gain.max(0.0)) * GAIN_UNITS / f64::from(ends[slots - 1])) as u64;

        let (lefts, draws) = match &training.columns[usize::from(test.column)] {
            column @ (Binned::Ordered(bins, _) | Binned::Narrow(bins, _)) => {
                let marks = marks(matches!(column, Binned::Narrow(..)));
                let bins = bins.as_slice();
                partition(samples, spare, node.draws, move |row| {
                    test.goes_right(marks[usize::from(bins[row])])
                })
            }
            Binned::Wide(bins, _) => {
                let subset = &mut self.search.wide_subset;
                subset.sort_unstable();
                test.mask = self.tree.sets.push(subset.iter().copied());
                partition(samples, spare, node.draws, |row| {
                    subset.binary_search(&bins[row]).is_ok()
                })
            }
        };
        let [left, right] = self.tree.add_split(node.parent, test);
        let (middle, buffer) = (node.start + lefts as u32, 1 - node.buffer);
        self.add_node(Pending { parent: right, start: middle, buffer, draws: draws[1], ..node });
        self.add_node(Pending { parent: left, end: middle, buffer, draws: draws[0], ..node });
    }
}
