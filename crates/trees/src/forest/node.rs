//! The rows that reach a node, and the Gini gain of parting them.

/// The most classes that a node tells apart. Any more share these slots.
pub(super) const MAX_SLOTS: usize = 32;

/// A row of the bootstrap sample. The samples of one class always lie side by side.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    pub row: u32,
    /// How many times the row was drawn.
    pub count: u16,
    /// The place of its class among those in its node.
    pub slot: u16,
}

/// Draws for each slot. `W` is a power of two, so the sums below compile to vector instructions.
pub(super) type Counts<const W: usize> = [i32; W];

/// Renumbers the slots from 0, writes each one's running total of draws to `ends`, and returns
/// how many there are.
#[inline(always)]
pub(super) fn number_slots(samples: &mut [Sample], ends: &mut [i32]) -> usize {
    let (mut previous, mut slot, mut total) = (samples[0].slot, 0, 0);
    for sample in samples {
        slot += usize::from(sample.slot != previous);
        previous = std::mem::replace(&mut sample.slot, slot as u16);
        total += i32::from(sample.count);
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
        let (mut totals, mut size) = ([0.0; W], 0);
        for (slot, &end) in ends.iter().enumerate() {
            totals[slot % W] += f64::from(end - size);
            size = end;
        }
        Node { samples, size, totals }
    }

    /// How far `part` holds more of each class than its share, times the node's size.
    #[inline(always)]
    pub(super) fn excess(&self, part: &Counts<W>, part_size: i32) -> [f64; W] {
        let mut excess = [0.0; W];
        for slot in 0..W {
            excess[slot] = f64::from(part[slot]) * f64::from(self.size)
                - self.totals[slot] * f64::from(part_size);
        }
        excess
    }

    /// The fall in Gini impurity when `part` is split off, times the square of the node's size.
    #[inline(always)]
    pub(super) fn gain(&self, part: &Counts<W>, part_size: i32) -> f64 {
        let excess = self.excess(part, part_size);
        let squares = if W == 2 { 2.0 * excess[0] * excess[0] } else { dot(&excess, &excess) };
        squares / (f64::from(part_size) * f64::from(self.size - part_size))
    }

    /// The gain that would leave no impurity.
    pub(super) fn impurity(&self) -> f64 {
        f64::from(self.size) * f64::from(self.size) - dot(&self.totals, &self.totals)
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
pub(super) fn dot<const W: usize>(a: &[f64; W], b: &[f64; W]) -> f64 {
    let mut lanes = [-0.0; 4];
    for slot in 0..W {
        lanes[slot % 4] += a[slot] * b[slot];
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
