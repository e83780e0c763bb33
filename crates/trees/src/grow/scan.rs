//! The best cut of a numeric column, from one pass over its cells in order.

use super::cut::Cuts;
use super::entropy::{quick_term, quick_terms};
use super::grower::{Grower, Node};
use super::sorted::{CLASS_SLOTS, Cell};
use crate::notes::Candidate;
use crate::tolerance::EPSILON;

/// Cells whose logarithms are taken in one batch.
const BATCH: usize = 128;

/// Each class on the two sides of a moving cut. Only the node's own classes are kept valid.
pub(super) struct Sides {
    counts: Box<[[u32; 2]; CLASS_SLOTS]>,
    weights: Box<[ClassWeights; CLASS_SLOTS]>,
    /// For each cell of a batch: the weight of its class below and above it, then of all classes.
    batch: Box<[[f64; 4]; BATCH]>,
    batch_terms: Box<[[f64; 4]; BATCH]>,
}

#[derive(Clone, Copy, Default)]
struct ClassWeights {
    below: f64,
    total: f64,
    /// The sum of x·log2(x) over the two sides.
    terms: f64,
}

impl Default for Sides {
    fn default() -> Sides {
        Sides {
            counts: Box::new([[0; 2]; CLASS_SLOTS]),
            weights: Box::new([ClassWeights::default(); CLASS_SLOTS]),
            batch: Box::new([[0.0; 4]; BATCH]),
            batch_terms: Box::new([[0.0; 4]; BATCH]),
        }
    }
}

impl Grower<'_> {
    /// While rows weigh 1, moving one across the cut changes the saving by four table entries.
    pub(super) fn scan_counts(
        &self,
        node: &Node,
        column: usize,
        cells: &[Cell],
        sides: &mut Sides,
    ) -> Candidate {
        let (counts, is_complete) = (&mut *sides.counts, cells.len() == node.members.len());
        for &(class, weight) in &node.tally.0 {
            counts[usize::from(class)] = [0, if is_complete { weight as u32 } else { 0 }];
        }
        if !is_complete {
            cells.iter().for_each(|cell| counts[cell.class()][1] += 1);
        }
        let mut cuts = Cuts::new(self, node, column, cells.len() as f64);
        let least = ((cuts.least - EPSILON) as usize).saturating_add(1);
        if cells.len() / 2 < least {
            return Candidate::unusable(column);
        }
        let steps = &self.terms.steps[..cells.len()];
        let sizes = steps.iter().rev().zip(steps).map(|(above, below)| above - below);
        let mut savings = cells.iter().zip(sizes).scan(0.0, |saving, (cell, sizes)| {
            let [below, above] = &mut counts[cell.class()];
            *above -= 1;
            *saving += steps[*below as usize] - steps[*above as usize] + sizes;
            *below += 1;
            Some(*saving)
        });
        savings.by_ref().take(least - 1).for_each(drop);
        let pairs = cells[least - 1..=cells.len() - least].windows(2);
        for ((below, pair), saving) in (least..).zip(pairs).zip(savings) {
            cuts.offer_wide([pair[0].rank(), pair[1].rank()], || below as f64, saving);
        }
        cuts.best(self, node)
    }

    /// Fractions need logarithms, which are taken in batches with vector instructions. `weights`
    /// has the weight of each of the node's rows.
    pub(super) fn scan_weights(
        &self,
        node: &Node,
        column: usize,
        cells: &[Cell],
        weights: &[f64],
        sides: &mut Sides,
    ) -> Candidate {
        let (classes, is_complete) = (&mut *sides.weights, cells.len() == node.members.len());
        for &(class, weight) in &node.tally.0 {
            let total = if is_complete { weight } else { 0.0 };
            classes[usize::from(class)] = ClassWeights { total, ..ClassWeights::default() };
        }
        if !is_complete {
            cells.iter().for_each(|cell| classes[cell.class()].total += weights[cell.row()]);
        }
        let mut known = 0.0;
        for &(class, _) in &node.tally.0 {
            let class = &mut classes[usize::from(class)];
            class.terms = quick_term(class.total);
            known += class.total;
        }
        let mut cuts = Cuts::new(self, node, column, known);
        let (whole, mut below, mut change) = (quick_term(known), 0.0, 0.0);
        for (start, highs) in
            (0..).step_by(BATCH).zip(cells.get(1..).unwrap_or_default().chunks(BATCH))
        {
            let (lows, batch) = (&cells[start..], &mut sides.batch[..highs.len()]);
            for (cell, four) in lows.iter().zip(&mut *batch) {
                let (class, weight) = (&mut classes[cell.class()], weights[cell.row()]);
                class.below += weight;
                below += weight;
                *four = [class.below, class.total - class.below, below, known - below];
            }
            quick_terms(batch.as_flattened(), sides.batch_terms.as_flattened_mut());
            let figures = batch.iter().zip(&*sides.batch_terms);
            for ((low, high), (four, terms)) in lows.iter().zip(highs).zip(figures) {
                let class_terms = terms[0] + terms[1];
                change +=
                    class_terms - std::mem::replace(&mut classes[low.class()].terms, class_terms);
                cuts.offer(
                    [low.rank(), high.rank()],
                    four[2],
                    change + (whole - terms[2] - terms[3]),
                );
            }
        }
        cuts.best(self, node)
    }
}
