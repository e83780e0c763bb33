//! The rows that a tree is grown on, and how a split divides them.
//!
//! A bootstrap draws some rows several times, so a [`Sample`] is a row with its number of *draws*.
//! A node owns a run of samples, in which those of one class lie side by side. Deep nodes have few of
//! the table's classes, so each node numbers its own from 0. That number is the class's *slot*, and a
//! histogram has one count for each slot rather than for each class.

use std::hint::select_unpredictable;

/// A row, its slot and its draws, in one word so that it moves in one instruction.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample(u64);

impl Sample {
    #[inline(always)]
    pub(super) fn new(row: usize, draws: u16, slot: usize) -> Sample {
        Sample(row as u64 | (slot as u64) << 32 | u64::from(draws) << 48)
    }

    #[inline(always)]
    pub(super) fn row(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        usize::from((self.0 >> 32) as u16)
    }

    #[inline(always)]
    pub(super) fn draws(self) -> i32 {
        (self.0 >> 48) as i32
    }
}

/// Renumbers the slots of a node's `samples` from 0, and returns how many there are. Writes to
/// `running_draws` the draws in each slot and all those before it.
#[inline(never)]
pub(super) fn renumber_slots(samples: &mut [Sample], running_draws: &mut [i32]) -> usize {
    let (mut previous, mut slot, mut total) = (samples[0].slot(), 0, 0);
    for sample in samples {
        slot += usize::from(sample.slot() != previous);
        previous = sample.slot();
        *sample = Sample::new(sample.row(), sample.draws() as u16, slot);
        total += sample.draws();
        running_draws[slot] = total;
    }
    slot + 1
}

/// A node's draws in each of up to four slots, in 16 bits apiece, or 0 if they do not fit. Handing
/// these down spares most nodes the pass of [`renumber_slots`].
#[derive(Clone, Copy, Default)]
pub(super) struct PackedDraws(u64);

impl PackedDraws {
    const SLOTS: usize = 4;

    /// `running_draws` is as [`renumber_slots`] leaves it.
    #[inline(always)]
    pub(super) fn new(running_draws: &[i32]) -> PackedDraws {
        let last = running_draws.len() - 1;
        let [a, b, c, total] = [0, 1, 2, 3].map(|slot| running_draws[slot.min(last)] as u64);
        let fits = last < PackedDraws::SLOTS && total < 1 << 16;
        PackedDraws(if fits { a | (b - a) << 16 | (c - b) << 32 | (total - c) << 48 } else { 0 })
    }

    /// Gives the answer of [`renumber_slots`], if no slot has to change its number.
    #[inline(always)]
    pub(super) fn unpack(self, running_draws: &mut [i32]) -> Option<usize> {
        let draws @ [a, b, c, d] = [0, 16, 32, 48].map(|shift| i32::from((self.0 >> shift) as u16));
        running_draws[..PackedDraws::SLOTS].copy_from_slice(&[a, a + b, a + b + c, a + b + c + d]);
        let slots = PackedDraws::SLOTS - self.0.leading_zeros() as usize / 16;
        let filled = draws.iter().filter(|&&draws| draws > 0).count();
        (filled == slots.max(2)).then_some(slots)
    }
}

/// Fills `to` with the left samples from its start and the right ones from its end, which keeps each
/// class together. Returns the number on the left, and how the `draws` divide.
#[inline(never)]
pub(super) fn partition(
    from: &[Sample],
    to: &mut [Sample],
    draws: PackedDraws,
    goes_right: impl Fn(usize) -> bool,
) -> (usize, [PackedDraws; 2]) {
    let (mut lefts, mut left_draws) = (0, 0u64);
    for (&sample, unplaced) in from.iter().zip((0..from.len()).rev()) {
        let is_left = !goes_right(sample.row());
        // Writing to both ends is faster than waiting to learn which one counts.
        to[lefts] = sample;
        to[lefts + unplaced] = sample;
        lefts += usize::from(is_left);
        let packed = (sample.draws() as u64).wrapping_shl(16 * sample.slot() as u32);
        left_draws = left_draws.wrapping_add(select_unpredictable(is_left, packed, 0));
    }
    let left_draws = if draws.0 == 0 { 0 } else { left_draws };
    (lefts, [PackedDraws(left_draws), PackedDraws(draws.0 - left_draws)])
}
