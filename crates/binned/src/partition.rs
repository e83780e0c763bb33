//! Divides a node's rows between its children.
//!
//! Rows are taken eight at a time. Their answers make a byte, which picks the shuffle that puts the
//! left rows first and the right ones last. All eight are then written to both ends of the space that
//! is still free, and each end moves on past its own. So no row takes a branch or a store of its own.

use crate::tree::Test;

const BATCH: usize = 8;
/// The batches whose bins are fetched first, and then tested together in vector lanes.
const RUN: usize = 8;

type Batch = [u32; BATCH];

/// For each set of rows that go right, the places of the others and then their own.
static SHUFFLES: [Batch; 256] = {
    let (mut shuffles, mut rights) = ([[0; BATCH]; 256], 0usize);
    while rights < 256 {
        let (mut next, mut place) = ([0, BATCH - rights.count_ones() as usize], 0);
        while place < BATCH {
            let side = rights >> place & 1;
            shuffles[rights][next[side]] = place as u32;
            next[side] += 1;
            place += 1;
        }
        rights += 1;
    }
    shuffles
};

/// Fills `to` with the rows of `from` that `test` sends left, then the others, and returns how many
/// go left. `bins` is the test's column, which is not wide.
pub fn partition(from: &[u32], to: &mut [u32], bins: &[u8], test: Test) -> usize {
    if test.is_ordered() {
        partition_by(from, to, bins, test.above_cut())
    } else {
        partition_by(from, to, bins, move |bin| test.set >> (bin % 32) & 1 == 1)
    }
}

#[inline(always)]
pub(crate) fn partition_by<Bin: Copy + Default>(
    from: &[u32],
    to: &mut [u32],
    bins: &[Bin],
    goes_right: impl Fn(Bin) -> bool,
) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(simd) = pulp::x86::V3::try_new() {
        use pulp::cast;
        return simd.vectorize(
            #[inline(always)]
            move || {
                let shuffle = |rows, order| {
                    cast(simd.avx2._mm256_permutevar8x32_epi32(cast(rows), cast(order)))
                };
                partition_with(from, to, bins, goes_right, shuffle)
            },
        );
    }
    partition_with(from, to, bins, goes_right, portable_shuffle)
}

#[inline(always)]
fn portable_shuffle(rows: Batch, order: Batch) -> Batch {
    order.map(|place| rows[place as usize % BATCH])
}

#[inline(always)]
fn partition_with<Bin: Copy + Default>(
    from: &[u32],
    to: &mut [u32],
    bins: &[Bin],
    goes_right: impl Fn(Bin) -> bool,
    shuffle: impl Fn(Batch, Batch) -> Batch,
) -> usize {
    // The odd rows go first, so that the two ends of a batch never overlap in part.
    let (odd, batches) = from.as_rchunks::<BATCH>();
    let (mut lefts, mut free) = (0, from.len());
    for &row in odd {
        free -= 1;
        to[lefts] = row;
        to[lefts + free] = row;
        lefts += usize::from(!goes_right(bins[row as usize]));
    }
    let mut cells = [[Bin::default(); BATCH]; RUN];
    for batches in batches.chunks(RUN) {
        for (cells, rows) in cells.iter_mut().zip(batches) {
            (0..BATCH).for_each(|at| cells[at] = bins[rows[at] as usize]);
        }
        let mut answers = [[0; BATCH]; RUN];
        for (answer, &bin) in answers.as_flattened_mut().iter_mut().zip(cells.as_flattened()) {
            *answer = u8::from(goes_right(bin));
        }
        for (&rows, answers) in batches.iter().zip(answers) {
            // The product brings the lowest bit of each byte into the top byte.
            let rights = u64::from_le_bytes(answers).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            let rows = shuffle(rows, SHUFFLES[rights as usize]);
            free -= BATCH;
            to[lefts..][..BATCH].copy_from_slice(&rows);
            to[lefts + free..][..BATCH].copy_from_slice(&rows);
            lefts += BATCH - rights.count_ones() as usize;
        }
    }
    lefts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_processor_parts_the_rows_alike() {
        for count in 0..300 {
            let from = Vec::from_iter(0..count as u32);
            let (bins, goes_right) =
                (Vec::from_iter(0..count), |bin: usize| (bin * bin + count) % 7 < 3);
            let (mut native, mut portable) = (vec![0; count], vec![0; count]);
            let lefts = partition_by(&from, &mut native, &bins, goes_right);
            assert_eq!(
                lefts,
                partition_with(&from, &mut portable, &bins, goes_right, portable_shuffle)
            );
            assert_eq!(native, portable);
            assert!((0..count).all(|at| goes_right(native[at] as usize) == (at >= lefts)));
            native.sort_unstable();
            assert_eq!(native, from);
        }
    }
}
