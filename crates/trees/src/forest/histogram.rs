//! The best split of a column whose bins fit in a byte.
//!
//! Most nodes are tiny. So a bit set records which bins a node fills, and only those are read and
//! emptied again.

use binned::Test;

use super::node::{Best, Counts, MAX_SLOTS, Node, Rules, add, size};

/// The most columns that one pass over a node's samples counts.
pub(super) const BATCH: usize = 4;

/// A way to split a node, and its gain.
pub(super) type Candidate = (f32, Test);

/// One column's counts by bin and slot.
pub(super) type Bins<const W: usize> = [Counts<W>; 256];

/// A bit for each bin.
type BinSet = [u64; 4];

/// For each bin, the set that holds it alone.
static SINGLETONS: [BinSet; 256] = {
    let (mut sets, mut bin) = ([[0; 4]; 256], 0);
    while bin < 256 {
        sets[bin][bin / 64] = 1 << (bin % 64);
        bin += 1;
    }
    sets
};

/// Room for the counts of a batch of columns, all zero between searches.
pub(super) struct Histograms(Vec<i32>);

/// The gap keeps the first bins of a batch's columns from competing for the same cache sets.
type Padded<const W: usize> = [Counts<W>; 256 + 8];

impl Histograms {
    pub(super) fn new(classes: usize) -> Histograms {
        let slots = classes.next_power_of_two().min(MAX_SLOTS);
        Histograms(vec![0; BATCH * slots * size_of::<Padded<1>>() / size_of::<i32>()])
    }

    #[inline(always)]
    fn all<const W: usize>(&mut self) -> &mut [Padded<W>; BATCH] {
        let padded = self.0.as_chunks_mut().0.as_chunks_mut().0;
        padded.first_chunk_mut().expect("there is a slot for every class")
    }

    /// The counts of the column at `place` in the last batch.
    #[inline(always)]
    pub(super) fn of<const W: usize>(&mut self, place: usize) -> &mut Bins<W> {
        self.all()[place].first_chunk_mut().expect("padding only adds bins")
    }

    /// Counts the node's samples in up to [`BATCH`] columns of at most `64 * WORDS` bins, and
    /// returns the bins that they fill.
    #[inline(always)]
    pub(super) fn fill<const W: usize, const WORDS: usize>(
        &mut self,
        node: &Node<W>,
        columns: &[&[u8]],
    ) -> [BinSet; BATCH] {
        match *columns {
            [a] => self.fill_exactly::<W, WORDS, 1>(node, [a]),
            [a, b] => self.fill_exactly::<W, WORDS, 2>(node, [a, b]),
            [a, b, c] => self.fill_exactly::<W, WORDS, 3>(node, [a, b, c]),
            [a, b, c, d] => self.fill_exactly::<W, WORDS, 4>(node, [a, b, c, d]),
            _ => Default::default(),
        }
    }

    #[inline(always)]
    fn fill_exactly<const W: usize, const WORDS: usize, const N: usize>(
        &mut self,
        node: &Node<W>,
        columns: [&[u8]; N],
    ) -> [BinSet; BATCH] {
        let columns = columns.map(|column| &column[..columns[0].len()]);
        let (histograms, mut filled) = (self.all::<W>(), [[0; 4]; BATCH]);
        for &sample in node.samples {
            // All the loads come first: on many CPUs a load waits for each earlier store's address.
            let bins = columns.map(|column| usize::from(column[sample.row()]));
            for place in 0..N {
                histograms[place][bins[place]][sample.slot() % W] += sample.draws();
            }
            for place in 0..N {
                if WORDS == 1 {
                    filled[place][0] |= 1 << (bins[place] % 64);
                } else {
                    filled[place] = std::array::from_fn(|word| {
                        filled[place][word] | SINGLETONS[bins[place]][word]
                    });
                }
            }
        }
        filled
    }
}

/// The best cut of a numeric column. Empties `bins`.
#[inline(always)]
pub(super) fn best_cut<const W: usize>(
    node: &Node<W>,
    column: u16,
    bins: &mut Bins<W>,
    filled: &mut [u64],
) -> Option<Candidate> {
    if node.rules.are_plain() {
        // This copy of the loop is compiled without the checks for other rules.
        return scan_cuts(&Node { rules: Rules::PLAIN, ..*node }, column, bins, filled);
    }
    scan_cuts(node, column, bins, filled)
}

#[inline(always)]
fn scan_cuts<const W: usize>(
    node: &Node<W>,
    column: u16,
    bins: &mut Bins<W>,
    filled: &mut [u64],
) -> Option<Candidate> {
    let has_missing = filled[0] & 1 == 1;
    let first_word = filled.iter().position(|&word| word != 0)?;
    let mut previous = 64 * first_word + pop_lowest(&mut filled[first_word]);
    let first = take(&mut bins[previous % 256]);
    if size(&first) == node.size {
        return None;
    }

    // Bins move to the left one by one, beginning with the missing cells if there are any.
    let (mut left, mut known_left, mut best) = (first, [0; W], Best::NONE);
    for (word, &(mut rest)) in filled.iter().enumerate() {
        while rest != 0 {
            let bin = 64 * word + pop_lowest(&mut rest);
            let cut = if previous == 0 { 0 } else { (previous + bin) / 2 };
            let missing_goes_right = !has_missing & (2 * size(&left) < node.size);
            best.offer(node, &left, 2 * cut + usize::from(missing_goes_right));
            let counts = take(&mut bins[bin % 256]);
            if has_missing {
                if previous != 0 {
                    best.offer(node, &known_left, 2 * cut + 1);
                }
                known_left = add(known_left, &counts);
            }
            (left, previous) = (add(left, &counts), bin);
        }
    }
    let (gain, tag) = best.get()?;
    Some((gain, Test::ordered(column, (tag / 2) as u8, tag % 2 == 1)))
}

#[inline(always)]
fn take<const W: usize>(counts: &mut Counts<W>) -> Counts<W> {
    std::mem::replace(counts, [0; W])
}

#[inline(always)]
pub(super) fn pop_lowest(set: &mut u64) -> usize {
    let lowest = set.trailing_zeros() as usize;
    *set &= *set - 1;
    lowest
}
