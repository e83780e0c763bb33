//! Bringing every residual up to date after some coefficients move. Most of the time goes here.

use rayon::prelude::*;

use super::cache::{Slots, Source};
use super::{Change, Variable};
use crate::kernel::{Kernel, LANES, Lanes, Space, add_scaled, vectorised};

/// Cells that a thread must have to compare before it is worth waking.
const CELLS_PER_JOB: usize = 1 << 20;

/// The rows of a problem as tiles, with the kernel values that are kept for each tile.
pub(super) struct Updater<'a> {
    space: &'a Space<'a>,
    tiles: Vec<Lanes>,
    /// By tile, then by slot, so that each thread has its own part of every kept row.
    kept: Vec<Vec<Lanes>>,
    slots: Slots,
    cache_bytes: usize,
}

impl<'a> Updater<'a> {
    pub(super) fn new(space: &'a Space<'a>, variables: &[Variable], cache_bytes: usize) -> Self {
        let tiles = space.tiles(variables.iter().map(|variable| variable.row));
        let count = variables.len().div_ceil(LANES);
        let worthwhile = space.columns >= 24;
        let capacity = if worthwhile { cache_bytes / (count * size_of::<Lanes>()) } else { 0 };
        let slots = Slots::new(variables.len(), capacity.min(variables.len()));
        Updater { space, tiles, kept: vec![Vec::new(); count], slots, cache_bytes }
    }

    /// The part of the cache that a smaller problem may use. Empties a cache that is over half full.
    pub(super) fn spare_bytes(&mut self) -> usize {
        let held = self.slots.used() * self.kept.len() * size_of::<Lanes>();
        if held <= self.cache_bytes / 2 {
            return self.cache_bytes - held;
        }
        self.kept.fill(Vec::new());
        self.slots = Slots::new(self.kept.len() * LANES, self.slots.capacity());
        self.cache_bytes
    }

    /// Each residual takes the changes in order, so neither threads nor the cache alter a bit.
    pub(super) fn apply(&mut self, changes: &[Change], residuals: &mut [f64]) {
        let space = self.space;
        match space.kernel {
            Kernel::Linear => {
                let shift = space.combine(changes.iter().map(|change| (change.row, -change.by)));
                self.for_each_tile(
                    residuals,
                    4,
                    #[inline(always)]
                    |tile, _, sums| space.add_dots(&shift, tile, sums),
                );
            }
            Kernel::Rbf => {
                let sources = self.slots.plan(changes);
                let (used, capacity) = (self.slots.used(), self.slots.capacity());
                self.for_each_tile(
                    residuals,
                    changes.len(),
                    #[inline(always)]
                    |tile, kept, sums| {
                        // Reserved once, since growing would copy. Untouched pages cost nothing.
                        if kept.len() < used {
                            kept.reserve_exact(capacity - kept.len());
                            kept.resize(used, [0.0; LANES]);
                        }
                        for (change, &source) in changes.iter().zip(&sources) {
                            if let Source::Read(slot) = source {
                                add_scaled(-change.by, &kept[slot], sums);
                                continue;
                            }
                            let values = space.values(change.row, tile);
                            add_scaled(-change.by, &values, sums);
                            if let Source::Fill(slot) = source {
                                kept[slot] = values;
                            }
                        }
                    },
                );
            }
        }
    }

    /// Runs `update`, which costs about `passes` over a tile, on each tile and its residuals.
    fn for_each_tile(
        &mut self,
        residuals: &mut [f64],
        passes: usize,
        update: impl Fn(&[Lanes], &mut Vec<Lanes>, &mut Lanes<f64>) + Sync,
    ) {
        let cells = passes.max(1) * LANES * (self.space.columns + 8);
        let tiles = self.tiles.par_chunks(self.space.tile_length()).zip(&mut self.kept);
        let tiles = tiles.zip(residuals.par_chunks_mut(LANES));
        tiles.with_min_len(CELLS_PER_JOB.div_ceil(cells)).for_each(|((tile, kept), residuals)| {
            let mut sums = [0.0; LANES];
            vectorised(
                #[inline(always)]
                || update(tile, kept, &mut sums),
            );
            residuals.iter_mut().zip(sums).for_each(|(residual, sum)| *residual += sum);
        });
    }
}
