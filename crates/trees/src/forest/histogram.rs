//! The best split of a column whose bins fit in a byte.
//!
//! Most nodes are tiny. So a bit set records which bins a node fills, and only those are read and
//! emptied again.

use super::node::{Best, Counts, MAX_SLOTS, Node, add, dot, size};
use super::tree::Test;

/// Counts by bin and slot, all zero between searches.
pub(super) struct Histogram(Vec<i32>);

/// A way to split a node, and its gain.
pub(super) type Candidate = (f64, Test);

type Bins<const W: usize> = [Counts<W>; 256];

/// For each bin, the set that holds it alone.
static SINGLETONS: [[u64; 4]; 256] = {
    let (mut sets, mut bin) = ([[0; 4]; 256], 0);
    while bin < 256 {
        sets[bin][bin / 64] = 1 << (bin % 64);
        bin += 1;
    }
    sets
};

impl Histogram {
    pub(super) fn new(classes: usize) -> Histogram {
        Histogram(vec![0; 256 * classes.next_power_of_two().min(MAX_SLOTS)])
    }

    /// Counts the node's samples, and returns the set of the bins that they fill.
    #[inline(always)]
    fn fill<const W: usize, const WORDS: usize>(
        &mut self,
        node: &Node<W>,
        column: &[u8],
    ) -> (&mut Bins<W>, [u64; WORDS]) {
        let bins: &mut Bins<W> =
            self.0.as_chunks_mut().0.first_chunk_mut().expect("there is a slot for every class");
        let mut filled = [0; WORDS];
        for sample in node.samples {
            let bin = usize::from(column[sample.row as usize]);
            bins[bin][usize::from(sample.slot) % W] += i32::from(sample.count);
            for word in 0..WORDS {
                filled[word] |= SINGLETONS[bin][word];
            }
        }
        (bins, filled)
    }

    /// The best cut of a numeric column with at most `64 * WORDS` bins.
    #[inline(always)]
    pub(super) fn best_cut<const W: usize, const WORDS: usize>(
        &mut self,
        node: &Node<W>,
        index: u16,
        column: &[u8],
    ) -> Option<Candidate> {
        let (bins, mut filled) = self.fill::<W, WORDS>(node, column);
        let has_missing = filled[0] & 1 == 1;
        let first_word = filled.iter().position(|&word| word != 0)?;
        let mut previous = 64 * first_word + pop_lowest(&mut filled[first_word]);
        let first = take(&mut bins[previous % 256]);
        if size(&first) == node.size {
            return None;
        }

        // Bins move to the left one by one, beginning with the missing cells if there are any.
        let (mut left, mut known_left, mut best) = (first, [0; W], Best::default());
        for (word, mut rest) in filled.into_iter().enumerate() {
            while rest != 0 {
                let bin = 64 * word + pop_lowest(&mut rest);
                let cut = if previous == 0 { 0 } else { (previous + bin) / 2 };
                let left_size = size(&left);
                let missing_goes_right = !has_missing & (2 * left_size < node.size);
                best.offer(node.gain(&left, left_size), 2 * cut + usize::from(missing_goes_right));
                let counts = take(&mut bins[bin % 256]);
                if has_missing {
                    if previous != 0 {
                        best.offer(node.gain(&known_left, size(&known_left)), 2 * cut + 1);
                    }
                    known_left = add(known_left, &counts);
                }
                (left, previous) = (add(left, &counts), bin);
            }
        }
        Some((best.gain(), Test::ordered(index, (best.tag() / 2) as u8, best.tag() % 2 == 1)))
    }

    /// The best subset of a narrow nominal column. The lighter side goes right, so categories that
    /// the node lacks follow most of its rows.
    #[inline(always)]
    pub(super) fn best_subset<const W: usize>(
        &mut self,
        node: &Node<W>,
        index: u16,
        column: &[u8],
    ) -> Option<Candidate> {
        let (bins, [filled]) = self.fill::<W, 1>(node, column);
        let mut keys = [0; 32];
        let keys = &mut keys[..filled.count_ones() as usize];
        if keys.len() > 2 {
            order_categories(node, bins, filled, keys);
        } else {
            let ends = [filled.trailing_zeros(), filled.ilog2()];
            keys.iter_mut().zip(ends).for_each(|(key, bin)| *key = bin as i32);
        }

        let (last, others) = keys.split_last()?;
        bins[(last & 31) as usize] = [0; W];
        if others.is_empty() {
            return None;
        }
        let (mut left, mut subset, mut best) = ([0; W], 0, Best::default());
        let mut lighter_sides = [0; 32];
        for key in others {
            let bin = (key & 31) as usize;
            left = add(left, &take(&mut bins[bin]));
            subset |= 1 << bin;
            let left_size = size(&left);
            lighter_sides[bin] = if 2 * left_size < node.size { subset } else { filled ^ subset };
            best.offer(node.gain(&left, left_size), bin);
        }
        Some((best.gain(), Test::narrow(index, lighter_sides[best.tag() % 32] as u32)))
    }
}

/// Lines up the filled bins so that a good subset is a prefix; each key ends in its bin's 5 bits.
///
/// With two classes, the order of one class's share holds the best subset. With more, the shares
/// are projected onto the direction in which the most distinctive category departs from the node.
#[inline(always)]
fn order_categories<const W: usize>(node: &Node<W>, bins: &Bins<W>, filled: u64, keys: &mut [i32]) {
    let mut direction = [0.0; W];
    if W > 2 {
        let (mut rest, mut best) = (filled, Best::default());
        while rest != 0 {
            let bin = pop_lowest(&mut rest);
            best.offer(node.gain(&bins[bin], size(&bins[bin])), bin);
        }
        let counts = &bins[best.tag() % 32];
        direction = node.excess(counts, size(counts));
    }
    let mut rest = filled;
    let mut sorted = [i32::MAX; 8];
    for key in keys.iter_mut() {
        let bin = pop_lowest(&mut rest);
        let counts = &bins[bin];
        let along = if W == 2 { counts[0].into() } else { dot(&counts.map(f64::from), &direction) };
        let bits = (along as f32 / size(counts) as f32).to_bits() as i32;
        *key = (bits ^ (bits >> 31 & i32::MAX)) & !31 | bin as i32;
        // An insertion without branches: each place keeps the middle of three values.
        let mut before = i32::MIN;
        for place in &mut sorted {
            before = std::mem::replace(place, before.max(*key).min(*place));
        }
    }
    if keys.len() <= sorted.len() {
        keys.iter_mut().zip(sorted).for_each(|(key, sorted)| *key = sorted);
    } else {
        keys.sort_unstable();
    }
}

#[inline(always)]
fn take<const W: usize>(counts: &mut Counts<W>) -> Counts<W> {
    std::mem::replace(counts, [0; W])
}

#[inline(always)]
fn pop_lowest(set: &mut u64) -> usize {
    let lowest = set.trailing_zeros() as usize;
    *set &= *set - 1;
    lowest
}
