//! The sums of a node's gradients and Hessians, by column and bin.
//!
//! This is where training spends its time. The bins are copied row by row into words of eight
//! columns, so that a row costs one cache line wherever it lies, and one load serves eight sums. A
//! histogram is one flat array in which each column takes only as many places as it has bins.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use binned::{Matrix, Scale};
use rayon::prelude::*;

use crate::gradients::Pair;

/// The columns in a word.
const WORD: usize = 8;
/// Rows are summed in runs that stay in the first cache while each word has its turn.
const RUN: usize = 256;
/// The places that a byte can reach. A histogram ends with this many spare ones, so that no bin
/// needs a bounds check.
pub(crate) const REACH: usize = 256;

/// A column, and where its bins lie in a histogram.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub column: u16,
    pub scale: Scale,
    pub offset: usize,
}

/// Some columns of a matrix, row by row.
pub(crate) struct RowMajor {
    pub slots: Vec<Slot>,
    /// The place after the last slot.
    pub end: usize,
    words: Vec<[u8; WORD]>,
}

impl RowMajor {
    /// Takes those of `columns` that are not wide, and places their bins from `start` on.
    pub(crate) fn new(matrix: &Matrix, columns: impl Iterator<Item = usize>, start: usize) -> Self {
        let (mut slots, mut end) = (Vec::new(), start);
        for column in columns.filter(|&column| !matrix.scales()[column].is_wide()) {
            let scale = matrix.scales()[column];
            slots.push(Slot { column: column as u16, scale, offset: end });
            end += scale.bins();
        }
        let width = slots.len().div_ceil(WORD);
        let mut words = vec![[0; WORD]; matrix.rows() * width];
        let runs = words.par_chunks_mut((RUN * width).max(1)).enumerate().with_min_len(32);
        runs.for_each(|(run, words)| {
            for (place, slot) in slots.iter().enumerate() {
                let bins = &matrix.bytes(slot.column.into())[run * RUN..];
                let rows = words.chunks_exact_mut(width).zip(bins);
                rows.for_each(|(row, &bin)| row[place / WORD][place % WORD] = bin);
            }
        });
        RowMajor { slots, end, words }
    }

    /// Adds the `pairs` of `rows` to `histogram`.
    fn add(&self, rows: &[u32], pairs: &[Pair], histogram: &[Cell<Pair>]) {
        let width = self.slots.len().div_ceil(WORD);
        let mut words = [[0; WORD]; RUN];
        for (word, slots) in self.slots.chunks(WORD).enumerate() {
            // In a loop of their own, many of these loads miss the cache at once.
            for (bins, &row) in words.iter_mut().zip(rows) {
                *bins = self.words[row as usize * width + word];
            }
            let add =
                [add::<1>, add::<2>, add::<3>, add::<4>, add::<5>, add::<6>, add::<7>, add::<8>];
            add[slots.len() - 1](&words, pairs, slots, histogram);
        }
    }
}

fn add<const N: usize>(words: &[[u8; WORD]], pairs: &[Pair], slots: &[Slot], sums: &[Cell<Pair>]) {
    let columns: [&[Cell<Pair>; REACH]; N] = std::array::from_fn(|place| {
        sums[slots[place].offset..].first_chunk().expect("a histogram ends with spare places")
    });
    for (bins, &pair) in words.iter().zip(pairs) {
        for (column, &bin) in columns.iter().zip(bins) {
            column[usize::from(bin)].update(|sum| sum + pair);
        }
    }
}

/// The room of histograms that are done with. On a wide table each takes a megabyte, which the
/// allocator would hand back to the system and then fault in again, for every node.
#[derive(Default)]
pub(crate) struct Pool(Mutex<Vec<Vec<Pair>>>);

impl Pool {
    fn spare(&self) -> MutexGuard<'_, Vec<Vec<Pair>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Histogram<'p> {
    sums: Vec<Pair>,
    pool: &'p Pool,
}

impl Drop for Histogram<'_> {
    fn drop(&mut self) {
        self.pool.spare().push(std::mem::take(&mut self.sums));
    }
}

impl<'p> Histogram<'p> {
    /// Sums the `pairs` of `rows` over the columns of `parts`, in so many `jobs`.
    pub(crate) fn new(
        pool: &'p Pool,
        parts: [&RowMajor; 2],
        rows: &[u32],
        pairs: &[Pair],
        jobs: usize,
    ) -> Self {
        if jobs > 1 {
            let (first, second) = rows.split_at(rows.len() / jobs * (jobs / 2));
            let (mut first, second) = rayon::join(
                || Histogram::new(pool, parts, first, pairs, jobs / 2),
                || Histogram::new(pool, parts, second, pairs, jobs - jobs / 2),
            );
            first.sums.iter_mut().zip(&second.sums).for_each(|(sum, &other)| *sum = *sum + other);
            return first;
        }
        let mut sums = pool.spare().pop().unwrap_or_default();
        sums.clear();
        sums.resize(parts[1].end + REACH, Pair::default());
        let cells = Cell::from_mut(&mut sums[..]).as_slice_of_cells();
        let mut gathered = [Pair::default(); RUN];
        for rows in rows.chunks(RUN) {
            gathered.iter_mut().zip(rows).for_each(|(pair, &row)| *pair = pairs[row as usize]);
            for part in parts.iter().filter(|part| !part.slots.is_empty()) {
                part.add(rows, &gathered[..rows.len()], cells);
            }
        }
        Histogram { sums, pool }
    }

    /// Takes away one child's sums, which leaves its sibling's.
    #[inline(always)]
    pub(crate) fn subtract(&mut self, child: &Histogram) {
        self.sums.iter_mut().zip(&child.sums).for_each(|(sum, &part)| *sum = *sum - part);
    }

    #[inline(always)]
    pub(crate) fn of(&self, slot: &Slot) -> &[Pair] {
        &self.sums[slot.places()]
    }
}

impl Slot {
    #[inline(always)]
    fn places(&self) -> Range<usize> {
        self.offset..self.offset + self.scale.bins()
    }
}
