//! Draws columns for a node and keeps the best of their splits.

use std::hint::select_unpredictable;

use binned::{Matrix, Scale, Test};
use nominal_core::Random;
use rand::Rng;

use super::histogram::{BATCH, Candidate, Histograms, best_cut};
use super::node::Node;
use super::subset::best_subset;
use super::wide_column::WideSearch;

pub(super) struct Search {
    mtry: usize,
    /// Every column's index, shuffled as far as the draws need.
    order: Vec<u16>,
    histograms: Histograms,
    pub wide: WideSearch,
    /// The bins that go right, when the best split is on a wide column. Its test names only the column.
    pub wide_subset: Vec<u16>,
}

/// Drawn columns that wait to be counted in one pass.
#[derive(Default)]
struct Batch<'a> {
    indices: [u16; BATCH],
    bins: [&'a [u8]; BATCH],
    length: usize,
    most_bins: usize,
}

impl Search {
    pub(super) fn new(classes: usize, mtry: usize) -> Search {
        Search {
            mtry,
            order: Vec::new(),
            histograms: Histograms::new(classes),
            wide: WideSearch::default(),
            wide_subset: Vec::new(),
        }
    }

    /// Forgets the last tree's shuffle, which depends on what this thread happened to grow.
    pub(super) fn start_tree(&mut self, columns: usize) {
        self.order.clear();
        self.order.extend(0..columns as u16);
    }

    /// The best split on `mtry` random columns, or on as many more as it takes to find one. A
    /// split on a wide column that gains less than chance is only a last resort.
    /// `constant` has a bit for each of the first 64 columns that is known not to split the node.
    #[inline(always)]
    pub(super) fn best<const W: usize>(
        &mut self,
        node: &Node<W>,
        matrix: &Matrix,
        constant: &mut u64,
        random: &mut Random,
    ) -> Option<Candidate> {
        let mut best = (f32::NEG_INFINITY, Test::default());
        // Any column that parts two samples gains as much as any other.
        let mut wanted = select_unpredictable(node.samples.len() == 2, 1, self.mtry);
        let mut drawn = 0;
        while drawn < wanted {
            let mut batch = Batch::default();
            while drawn < wanted && batch.length < BATCH {
                let index = self.draw(drawn, random);
                drawn += 1;
                let (column, scale) = (usize::from(index), matrix.scales()[usize::from(index)]);
                if let Scale::Wide(bins) = scale {
                    let gain =
                        self.wide.best_subset(node, matrix.wide(column), bins, random.next_u32());
                    if let Some(gain) = gain.filter(|&gain| gain > best.0) {
                        std::mem::swap(&mut self.wide_subset, &mut self.wide.subset);
                        best = (gain, Test::narrow(index, 0));
                    }
                    continue;
                }
                (batch.indices[batch.length], batch.bins[batch.length]) =
                    (index, matrix.bytes(column));
                batch.most_bins = batch.most_bins.max(scale.bins());
                batch.length += usize::from(*constant & bit(index) == 0);
            }
            best = self.improve(best, node, matrix, &batch, constant);
            if drawn == wanted && best.0 < 0.0 {
                wanted = self.order.len().min(wanted + 1);
            }
        }
        best.0.is_finite().then_some(best)
    }

    /// One step of a Fisher-Yates shuffle.
    #[inline(always)]
    fn draw(&mut self, drawn: usize, random: &mut Random) -> u16 {
        let undrawn = (self.order.len() - drawn) as u64;
        let pick = drawn + ((u64::from(random.next_u32()) * undrawn) >> 32) as usize;
        let index = self.order[pick];
        self.order.swap(drawn, pick);
        index
    }

    /// The best of `best` and the splits on `batch`.
    #[inline(always)]
    fn improve<const W: usize>(
        &mut self,
        mut best: Candidate,
        node: &Node<W>,
        matrix: &Matrix,
        batch: &Batch,
        constant: &mut u64,
    ) -> Candidate {
        let columns = &batch.bins[..batch.length];
        let mut filled = match batch.most_bins {
            ..=64 => self.histograms.fill::<W, 1>(node, columns),
            _ => self.histograms.fill::<W, 4>(node, columns),
        };
        for (place, &index) in batch.indices[..batch.length].iter().enumerate() {
            let (bins, filled) = (self.histograms.of(place), &mut filled[place]);
            let found = match matrix.scales()[usize::from(index)] {
                Scale::Ordered(..=64) => best_cut(node, index, bins, &mut filled[..1]),
                Scale::Ordered(_) => best_cut(node, index, bins, filled),
                _ => best_subset(node, index, bins, filled[0] as u32),
            };
            match found {
                Some(found) => best = select_unpredictable(found.0 > best.0, found, best),
                None => *constant |= bit(index),
            }
        }
        best
    }
}

#[inline(always)]
fn bit(column: u16) -> u64 {
    1u64.unbounded_shl(column.into())
}
