use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::Column;

/// For each row, the first row that has the same cells. Missing cells equal each other.
pub fn distinct_rows(columns: &[Column]) -> Vec<u32> {
    const BLOCK: usize = 4096;
    let rows = columns.first().map_or(0, Column::rows);
    let mut hashes = vec![0u64; rows];
    // Rows are matched by hash and then checked; after a collision the hashes are stirred again.
    loop {
        hashes.par_chunks_mut(BLOCK).enumerate().for_each(|(block, hashes)| {
            // Adding 1 keeps rows of zeros from having one hash in every round.
            hashes.iter_mut().for_each(|hash| *hash = hash.wrapping_add(1));
            columns.iter().for_each(|column| column.hash_into(block * BLOCK, hashes));
        });
        let mut seen = FxHashMap::with_capacity_and_hasher(rows.min(1 << 18), FxBuildHasher);
        let first: Vec<u32> =
            (0..).zip(&hashes).map(|(row, &hash)| *seen.entry(hash).or_insert(row)).collect();
        let agrees = |column: &Column| {
            let mut pairs = first.iter().map(|&first| first as usize).enumerate();
            pairs.all(|(row, first)| row == first || column.key(row) == column.key(first))
        };
        if columns.par_iter().all(agrees) {
            return first;
        }
    }
}
