//! Bringing every residual up to date after some coefficients move. Most of the time goes here.

use rayon::prelude::*;

use super::cache::{Slots, Source};
use super::{Change, Variable};
use crate::kernel::{BATCH, Kernel, LANES, Lanes, Space, vectorised};

/// Cells that a thread must have to compare before it is worth waking.
const CELLS_PER_JOB: usize = 1 << 20;

/// Reading a kept kernel value takes about as long as computing one from this many columns.
/// Narrow tables therefore keep none.
const COLUMNS_PER_READ: usize = 32;

/// Rows up to which the default cache holds most of a kernel matrix.
const CACHED_ROWS: usize = 8192;

fn is_cached(space: &Space) -> bool {
    space.kernel == Kernel::Rbf && space.columns >= 2 * COLUMNS_PER_READ
}

/// Whether rounds over `part` of so many `rows` would repay setting the others aside. The part
/// starts with an empty cache, so it must be much smaller where a cache serves the whole well.
///
/// This ignores the cache's real size, which varies with the threads and must not alter the model.
pub(super) fn gains_from_shrinking(space: &Space, rows: usize, part: usize) -> bool {
    let penalty =
        if is_cached(space) && rows <= CACHED_ROWS { space.columns / COLUMNS_PER_READ } else { 1 };
    rows > LANES && 2 * part * penalty < rows
}

/// The rows of a problem as tiles, with the kernel values that are kept for each tile.
pub(super) struct Updater<'a> {
    space: &'a Space<'a>,
    rows: usize,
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
        let capacity =
            if is_cached(space) { cache_bytes / (count * size_of::<Lanes>()) } else { 0 };
        let slots = Slots::new(variables.len(), capacity.min(variables.len()));
        Updater {
            space,
            rows: variables.len(),
            tiles,
            kept: vec![Vec::new(); count],
            slots,
            cache_bytes,
        }
    }

    /// The part of the cache that a smaller problem may use. Empties a cache that is over half full.
    pub(super) fn spare_bytes(&mut self) -> usize {
        let held = self.slots.used() * self.kept.len() * size_of::<Lanes>();
        if held <= self.cache_bytes / 2 {
            return self.cache_bytes - held;
        }
        self.kept.fill(Vec::new());
        self.slots = Slots::new(self.rows, self.slots.capacity());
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
                let batches = changes.chunks(BATCH).zip(sources.chunks(BATCH));
                let batches: Vec<Batch> = batches.map(Batch::new).collect();
                let (used, capacity) = (self.slots.used(), self.slots.capacity());
                self.for_each_tile(
                    residuals,
                    changes.len(),
                    #[inline(always)]
                    |tile, kept, sums| {
                        // Reserved once, since growing would copy. Untouched pages cost nothing.
                        kept.reserve_exact(capacity - kept.len());
                        kept.resize(used, Lanes::all(0.0));
                        let mut computed = [Lanes::all(0.0); BATCH];
                        for batch in &batches {
                            space.values(&batch.unknown, tile, &mut computed);
                            batch.apply(&computed, kept, sums);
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
            let mut sums = Lanes::all(0.0);
            vectorised(
                #[inline(always)]
                || update(tile, kept, &mut sums),
            );
            residuals.iter_mut().zip(sums.0).for_each(|(residual, sum)| *residual += sum);
        });
    }
}

/// Changes whose kernel values are computed together.
struct Batch<'a> {
    changes: &'a [Change],
    sources: &'a [Source],
    /// The rows of the changes that are not in the cache.
    unknown: Vec<u32>,
}

impl<'a> Batch<'a> {
    fn new((changes, sources): (&'a [Change], &'a [Source])) -> Self {
        let unknown = changes.iter().zip(sources).filter(|(_, s)| !matches!(s, Source::Read(_)));
        Batch { changes, sources, unknown: unknown.map(|(change, _)| change.row).collect() }
    }

    /// Updates one tile's `sums`, given the values that were `computed` for the unknown rows.
    #[inline(always)]
    fn apply(&self, computed: &[Lanes], kept: &mut [Lanes], sums: &mut Lanes<f64>) {
        let mut computed = computed.iter();
        let mut next = || computed.next().expect("each unknown row was computed");
        for (change, &source) in self.changes.iter().zip(self.sources) {
            let values = match source {
                Source::Compute => next(),
                Source::Read(slot) => &kept[slot],
                Source::Fill(slot) => {
                    kept[slot] = *next();
                    &kept[slot]
                }
            };
            sums.add_scaled(-change.by, values);
        }
    }
}
