//! The rows that reach a node, and the Gini gain of parting them.

use std::hint::select_unpredictable;

/// The most classes that a node tells apart. Any more share these slots.
pub(super) const MAX_SLOTS: usize = 32;

/// A row of the bootstrap sample, in one word so that it moves in one instruction. The samples of
/// one class always lie side by side.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample(u64);

impl Sample {
    #[inline(always)]
    pub(super) fn new(row: usize, count: u16, slot: usize) -> Sample {
        Sample(row as u64 | (slot as u64) << 32 | u64::from(count) << 48)
    }

    #[inline(always)]
    pub(super) fn row(self) -> usize {
        self.0 as u32 as usize
    }

    /// How many times the row was drawn.
    #[inline(always)]
    pub(super) fn count(self) -> i32 {
        (self.0 >> 48) as i32
    }

    /// The place of its class among those in its node.
    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        usize::from((self.0 >> 32) as u16)
    }
}

/// A node's draws in each of up to four slots, in 16 bits apiece, or 0 if they do not fit. Handing
/// these down to its children saves most of them a pass over their samples.
#[derive(Clone, Copy, Default)]
pub(super) struct Packed(u64);

impl Packed {
    /// `ends` is as [`number_slots`] leaves it.
    #[inline(always)]
    pub(super) fn new(ends: &[i32]) -> Packed {
        let [a, b, c, d] = [0, 1, 2, 3].map(|slot| ends[slot.min(ends.len() - 1)] as u64);
        let fits = ends.len() <= 4 && d < 1 << 16;
        Packed(if fits { a | (b - a) << 16 | (c - b) << 32 | (d - c) << 48 } else { 0 })
    }

    /// Does the work of [`number_slots`], if no slot has to change its number.
    #[inline(always)]
    pub(super) fn unpack(self, ends: &mut [i32]) -> Option<usize> {
        let draws @ [a, b, c, d] = [0, 16, 32, 48].map(|shift| i32::from((self.0 >> shift) as u16));
        ends[..4].copy_from_slice(&[a, a + b, a + b + c, a + b + c + d]);
        let slots = (4 - self.0.leading_zeros() / 16) as usize;
        (draws.iter().filter(|&&draws| draws > 0).count() == slots.max(2)).then_some(slots)
    }
}

/// Fills `to` from both ends, which keeps each class together. Returns the left side's length, and
/// how the `draws` divide.
#[inline(never)]
pub(super) fn partition(
    from: &[Sample],
    to: &mut [Sample],
    draws: Packed,
    goes_right: impl Fn(usize) -> bool,
) -> (usize, [Packed; 2]) {
    let (mut lefts, mut left) = (0, 0u64);
    for (&sample, unplaced) in from.iter().zip((0..from.len()).rev()) {
        let is_left = !goes_right(sample.row());
        // Writing to both ends is faster than waiting to learn which one counts.
        to[lefts] = sample;
        to[lefts + unplaced] = sample;
        lefts += usize::from(is_left);
        let packed = (sample.count() as u64).wrapping_shl(16 * sample.slot() as u32);
        left = left.wrapping_add(select_unpredictable(is_left, packed, 0));
    }
    let left = if draws.0 == 0 { 0 } else { left };
    (lefts, [Packed(left), Packed(draws.0 - left)])
}

/// Draws for each slot. `W` is a power of two, so the sums below compile to vector instructions.
pub(super) type Counts<const W: usize> = [i32; W];

/// Renumbers the slots from 0, writes each one's running total of draws to `ends`, and returns
/// how many there are.
#[inline(never)]
pub(super) fn number_slots(samples: &mut [Sample], ends: &mut [i32]) -> usize {
    let (mut previous, mut slot, mut total) = (samples[0].slot(), 0, 0);
    for sample in samples {
        slot += usize::from(sample.slot() != previous);
        previous = sample.slot();
        *sample = Sample::new(sample.row(), sample.count() as u16, slot);
        total += sample.count();
        ends[slot] = total;
    }
    slot + 1
}

pub(super) struct Node<'a, const W: usize> {
    pub samples: &'a [Sample],
    /// Draws in all.
    pub size: i32,
    pub totals: [f64; W],
}

impl<'a, const W: usize> Node<'a, W> {
    /// `ends` is as [`number_slots`] leaves it.
    #[inline(always)]
    pub(super) fn new(samples: &'a [Sample], ends: &[i32]) -> Self {
        let last = ends.len() - 1;
        let (mut totals, mut size) = ([0.0; W], 0);
        for (slot, total) in totals.iter_mut().enumerate() {
            let end = ends[slot.min(last)];
            (*total, size) = (f64::from(end - size), end);
        }
        if W == MAX_SLOTS {
            for (slot, &end) in ends.iter().enumerate().skip(W) {
                totals[slot % W] += f64::from(end - size);
                size = end;
            }
        }
        Node { samples, size, totals }
    }

    /// The fall in Gini impurity when `part` is split off, times the square of the node's size.
    #[inline(always)]
    pub(super) fn gain(&self, part: &Counts<W>, part_size: i32) -> f64 {
        // How far the part holds more of each class than its share, times the node's size.
        let mut excess = [0.0; W];
        for slot in 0..W {
            excess[slot] = f64::from(part[slot]) * f64::from(self.size)
                - self.totals[slot] * f64::from(part_size);
        }
        let squares = if W == 2 { 2.0 * excess[0] * excess[0] } else { sum_of_squares(&excess) };
        squares / (f64::from(part_size) * f64::from(self.size - part_size))
    }

    /// The gain that would leave no impurity.
    pub(super) fn impurity(&self) -> f64 {
        f64::from(self.size) * f64::from(self.size) - sum_of_squares(&self.totals)
    }
}

#[inline(always)]
pub(super) fn add<const W: usize>(mut a: Counts<W>, b: &Counts<W>) -> Counts<W> {
    for slot in 0..W {
        a[slot] += b[slot];
    }
    a
}

#[inline(always)]
pub(super) fn size<const W: usize>(counts: &Counts<W>) -> i32 {
    counts.iter().sum()
}

/// Sums in four fixed lanes, so that every CPU rounds alike.
#[inline(always)]
fn sum_of_squares<const W: usize>(values: &[f64; W]) -> f64 {
    let mut lanes = [-0.0; 4];
    for slot in 0..W {
        lanes[slot % 4] += values[slot] * values[slot];
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

/// A gain with a small tag in its lowest bits, so that the best of many is an integer maximum,
/// which takes no branch.
#[derive(Clone, Copy, Default)]
pub(super) struct Best(u64);

impl Best {
    const TAG: u64 = 0xffff;

    #[inline(always)]
    pub(super) fn offer(&mut self, gain: f64, tag: usize) {
        self.0 = self.0.max(gain.to_bits() & !Best::TAG | tag as u64);
    }

    #[inline(always)]
    pub(super) fn gain(self) -> f64 {
        f64::from_bits(self.0 & !Best::TAG)
    }

    #[inline(always)]
    pub(super) fn tag(self) -> usize {
        (self.0 & Best::TAG) as usize
    }
}
