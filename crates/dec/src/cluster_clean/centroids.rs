//! Finds each row's nearest centroid.
//!
//! |x − c|² is |c|² − 2x·c, plus a part that is the same for every centroid. The centroids are
//! stored in blocks of [`BLOCK`], one in each lane. A block holds their |c|², and then their −2c
//! coordinate by coordinate. A number thus costs one multiply and add for a whole block, and a
//! nominal column one add, however many categories it has. Lanes never mix, so every instruction
//! set gives the same bits.

use nominal_core::vectors::{ordered_bits, vectorized};
use nominal_core::{Result, Task};
use rayon::prelude::*;

use super::points::Points;

const BLOCK: usize = 32;

/// Cells of rows that one job compares with a block.
const CELLS_PER_JOB: usize = 1 << 15;

struct Block {
    /// Infinite in the lanes that hold no centroid.
    squares: [f32; BLOCK],
    doubled: Vec<[f32; BLOCK]>,
}

pub(super) struct Centroids {
    blocks: Vec<Block>,
}

impl Centroids {
    pub(super) fn new(centroids: &[Vec<f64>]) -> Centroids {
        let blocks = centroids.chunks(BLOCK).map(|centroids| {
            let mut squares = [f32::INFINITY; BLOCK];
            let mut doubled = vec![[0.0; BLOCK]; centroids[0].len()];
            for (lane, centroid) in centroids.iter().enumerate() {
                squares[lane] = centroid.iter().map(|c| c * c).sum::<f64>() as f32;
                doubled.iter_mut().zip(centroid).for_each(|(to, c)| to[lane] = (-2.0 * c) as f32);
            }
            Block { squares, doubled }
        });
        Centroids { blocks: blocks.collect() }
    }

    /// Those of `rows` that are nearest to each centroid, leaving out any centroid that has none.
    pub(super) fn assign(
        &self,
        points: &Points,
        rows: &[usize],
        task: &Task,
    ) -> Result<Vec<Vec<usize>>> {
        let job_rows = CELLS_PER_JOB.div_ceil(points.encoding.columns() * self.blocks.len());
        let mut nearest = vec![0; rows.len()];
        nearest.par_chunks_mut(job_rows).zip(rows.par_chunks(job_rows)).try_for_each(
            |(nearest, rows)| {
                vectorized(
                    #[inline(always)]
                    || {
                        for (nearest, &row) in nearest.iter_mut().zip(rows) {
                            *nearest = self.nearest(points, row) as u32;
                        }
                    },
                );
                task.advance(rows.len())
            },
        )?;
        let mut clusters = vec![Vec::new(); BLOCK * self.blocks.len()];
        rows.iter().zip(nearest).for_each(|(&row, cluster)| clusters[cluster as usize].push(row));
        clusters.retain(|rows| !rows.is_empty());
        Ok(clusters)
    }

    /// A tie goes to the earlier centroid.
    #[inline(always)]
    fn nearest(&self, points: &Points, row: usize) -> usize {
        let (mut nearest, mut record) = (0, i32::MAX);
        for (index, block) in self.blocks.iter().enumerate() {
            let (mut sums, (numbers, ones)) = (block.squares, points.parts(row));
            for (number, doubled) in numbers.iter().zip(&block.doubled) {
                sums.iter_mut().zip(doubled).for_each(|(sum, c)| *sum += number * c);
            }
            for one in ones {
                sums.iter_mut().zip(&block.doubled[one]).for_each(|(sum, c)| *sum += c);
            }
            let mut keys = [0; BLOCK];
            for (key, sum) in keys.iter_mut().zip(sums) {
                *key = ordered_bits(sum);
            }
            let least = keys.iter().copied().fold(i32::MAX, i32::min);
            if least < record {
                let lanes = (0..BLOCK).map(|lane| u32::from(keys[lane] == least) << lane);
                let lane = lanes.fold(0, |bits, bit| bits | bit).trailing_zeros();
                (nearest, record) = (index * BLOCK + lane as usize, least);
            }
        }
        nearest
    }
}

#[cfg(test)]
mod tests {
    use nominal_core::Table;

    use super::*;

    /// The points are (−1, 1, 0), (−1, 0, 1), (1, 0, 1) and (1, 0, 1).
    #[test]
    fn rows_go_to_the_nearest_centroid_of_any_block() -> Result<()> {
        let table = Table::builder().nominal("kind", ["a", "b", "b", "b"]);
        let table = table.numeric("x", [2.0, 2.0, 4.0, 4.0]).target("class", ["p"; 4])?;
        let mut centroids = vec![vec![9.0; 3]; 40];
        (centroids[3], centroids[35]) = (vec![-1.0, 1.0, 0.0], vec![0.0, 0.0, 1.0]);
        let (points, task) = (Points::new(&table)?, table.progress().task("rows", 4));
        let clusters = Centroids::new(&centroids).assign(&points, &[0, 1, 2, 3], &task)?;
        assert_eq!(clusters, [vec![0], vec![1, 2, 3]]);
        Ok(())
    }
}
