//! Bringing every residual up to date after some coefficients move. Most of the time goes here.
//!
//! The problem's rows lie in tiles, and a job takes whole tiles with their residuals. The cache is
//! cut the same way: each tile has one run of it, which holds that tile's values for every kept row.

use nominal_core::vectors::vectorized;
use nominal_core::{Progress, Result};
use rayon::prelude::*;

use super::cache::{Slots, Source};
use super::problem::{Change, Variable};
use crate::kernel::{BATCH, Kernel, Space, Stripe, TILE_ROWS};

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
    rows > TILE_ROWS && 2 * part * penalty < rows
}

/// Memory for the kernel values of a problem of so many `rows`, which its smaller problems reuse.
/// Being one allocation, it bounds the memory whatever the allocator holds on to, and its pages
/// cost nothing until they are touched.
pub(super) fn new_cache(space: &Space, rows: usize, bytes: usize) -> Vec<f32> {
    let wanted =
        if is_cached(space) { rows.saturating_mul(rows.next_multiple_of(TILE_ROWS)) } else { 0 };
    vec![0.0; wanted.min(bytes / size_of::<f32>())]
}

/// One tile's part of every kept kernel row, by slot. Each thread thus has its own memory.
type Kept = [[f32; TILE_ROWS]];

/// The rows of a problem as tiles, and which of their kernel rows the cache holds.
pub(super) struct Updater<'a> {
    space: &'a Space<'a>,
    tiles: Vec<Stripe>,
    slots: Slots,
    progress: &'a Progress,
}

impl<'a> Updater<'a> {
    pub(super) fn new(
        space: &'a Space<'a>,
        variables: &[Variable],
        cache: &[f32],
        progress: &'a Progress,
    ) -> Self {
        let (rows, tiles) = (variables.len(), space.tiles(variables.iter().map(|v| v.row)));
        let capacity = cache.len() / rows.next_multiple_of(TILE_ROWS);
        Updater { space, tiles, slots: Slots::new(rows, capacity.min(rows)), progress }
    }

    /// Call this once another problem has used the cache.
    pub(super) fn forget_cache(&mut self) {
        self.slots.clear();
    }

    /// Each residual takes the changes in order, so neither threads nor the cache alter a bit.
    pub(super) fn apply(
        &mut self,
        changes: &[Change],
        residuals: &mut [f64],
        cache: &mut [f32],
    ) -> Result<()> {
        let space = self.space;
        match space.kernel {
            Kernel::Linear => {
                let shift = space.combine(changes.iter().map(|change| (change.row, -change.by)));
                self.for_each_tile(
                    residuals,
                    cache,
                    4,
                    #[inline(always)]
                    |tile, _, sums| space.add_dots(&shift, tile, sums),
                )
            }
            Kernel::Rbf => {
                let sources = self.slots.plan(changes);
                let batches = changes.chunks(BATCH).zip(sources.chunks(BATCH));
                let batches: Vec<Batch> = batches.map(Batch::new).collect();
                self.for_each_tile(
                    residuals,
                    cache,
                    changes.len(),
                    #[inline(always)]
                    |tile, kept, sums| {
                        let mut computed = [Stripe::all(0.0); BATCH];
                        for batch in &batches {
                            space.values(&batch.unknown, tile, &mut computed);
                            batch.apply(&computed, kept, sums);
                        }
                    },
                )
            }
        }
    }

    /// Runs `update`, which costs about `passes` over a tile, on each tile and its residuals.
    fn for_each_tile(
        &self,
        residuals: &mut [f64],
        cache: &mut [f32],
        passes: usize,
        update: impl Fn(&[Stripe], &mut Kept, &mut Stripe<f64>) + Sync,
    ) -> Result<()> {
        let cells = passes.max(1) * TILE_ROWS * (self.space.columns + 8);
        let tiles = self.tiles.par_chunks(self.space.tile_length());
        let mut cache = cache.as_chunks_mut().0;
        let kept = (0..tiles.len()).map(|_| cache.split_off_mut(..self.slots.capacity()));
        let kept: Vec<&mut Kept> =
            kept.map(|kept| kept.expect("the slots fit the cache")).collect();
        let tiles = tiles.zip(kept).zip(residuals.par_chunks_mut(TILE_ROWS));
        tiles.with_min_len(CELLS_PER_JOB.div_ceil(cells)).try_for_each(
            |((tile, kept), residuals)| {
                let mut sums = Stripe::all(0.0);
                vectorized(
                    #[inline(always)]
                    || update(tile, kept, &mut sums),
                );
                residuals.iter_mut().zip(sums.0).for_each(|(residual, sum)| *residual += sum);
                self.progress.check()
            },
        )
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
    fn apply(&self, computed: &[Stripe], kept: &mut Kept, sums: &mut Stripe<f64>) {
        let mut computed = computed.iter();
        let mut next = || &computed.next().expect("each unknown row was computed").0;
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
