//! A table's rows as standardised, one-hot points, kept without their zeros.

use nominal_core::encoding::Encoding;
use nominal_core::{Result, Table};
use rayon::prelude::*;

pub(super) struct Points {
    pub(super) encoding: Encoding,
    compact: Vec<f32>,
}

impl Points {
    pub(super) fn new(table: &Table) -> Result<Points> {
        let encoding = Encoding::fit(table)?;
        Ok(Points { compact: encoding.compact(table.columns()), encoding })
    }

    pub(super) fn rows(&self) -> usize {
        self.compact.len() / self.encoding.columns()
    }

    pub(super) fn compact(&self, row: usize) -> &[f32] {
        &self.compact[row * self.encoding.columns()..][..self.encoding.columns()]
    }

    /// A row's standardised numbers, and its coordinates that are 1: one for each nominal column.
    fn parts(&self, row: usize) -> (&[f32], impl Iterator<Item = usize>) {
        let (numbers, ones) = self.compact(row).split_at(self.encoding.numeric_columns());
        (numbers, ones.iter().map(|&one| one as u32 as usize))
    }

    pub(super) fn mean(&self, rows: &[usize]) -> Vec<f64> {
        let mut mean = vec![0.0; self.encoding.width()];
        for (numbers, ones) in rows.iter().map(|&row| self.parts(row)) {
            mean.iter_mut().zip(numbers).for_each(|(sum, &number)| *sum += f64::from(number));
            ones.for_each(|one| mean[one] += 1.0);
        }
        mean.iter_mut().for_each(|sum| *sum /= rows.len() as f64);
        mean
    }

    /// The squared distance from `row` to `point`, less a part that is the same for every row.
    pub(super) fn remoteness(&self, row: usize, point: &[f64]) -> f64 {
        let (numbers, ones) = self.parts(row);
        let gaps = numbers.iter().zip(point).map(|(&number, other)| f64::from(number) - other);
        gaps.map(|gap| gap * gap).sum::<f64>() - 2.0 * ones.map(|one| point[one]).sum::<f64>()
    }

    /// A point at the origin has no direction: it is like another there, and unlike any other.
    pub(super) fn cosine(&self, a: usize, b: usize) -> f64 {
        let dot = |a, b| {
            let ((a, a_ones), (b, b_ones)) = (self.parts(a), self.parts(b));
            let numbers = a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b));
            numbers.sum::<f64>() + a_ones.zip(b_ones).filter(|(a, b)| a == b).count() as f64
        };
        let (aa, bb) = (dot(a, a), dot(b, b));
        if aa * bb > 0.0 { (dot(a, b) / (aa * bb).sqrt()).min(1.0) } else { f64::from(aa == bb) }
    }

    /// The rows nearest to each of `centroids`, leaving out any that no row is nearest to. A
    /// nominal column costs one addition for each centroid, however many categories it has.
    pub(super) fn gather_round(&self, centroids: &[Vec<f64>]) -> Vec<Vec<usize>> {
        // |x − c|² is |c|² − 2x·c, plus what is the same for every centroid.
        const LANES: usize = 32;
        let blocks = centroids.chunks(LANES).map(|block| {
            let lanes = |absent: f32, figure: &dyn Fn(&[f64]) -> f64| -> [f32; LANES] {
                std::array::from_fn(|lane| block.get(lane).map_or(absent, |c| figure(c) as f32))
            };
            let doubled = (0..self.encoding.width()).map(|at| lanes(0.0, &|c| -2.0 * c[at]));
            (lanes(f32::INFINITY, &|c| c.iter().map(|c| c * c).sum()), doubled.collect::<Vec<_>>())
        });
        let blocks: Vec<_> = blocks.collect();
        let nearest = (0..self.rows()).into_par_iter().with_min_len(512).map(|row| {
            let (mut nearest, mut record) = (0, f32::INFINITY);
            for (block, (squares, doubled)) in blocks.iter().enumerate() {
                let (mut sums, (numbers, ones)) = (*squares, self.parts(row));
                for (number, doubled) in numbers.iter().zip(doubled) {
                    sums.iter_mut().zip(doubled).for_each(|(sum, c)| *sum += number * c);
                }
                for one in ones {
                    sums.iter_mut().zip(&doubled[one]).for_each(|(sum, c)| *sum += c);
                }
                for (lane, &sum) in sums.iter().enumerate() {
                    if sum < record {
                        (nearest, record) = (block * LANES + lane, sum);
                    }
                }
            }
            nearest as u32
        });
        let mut clusters = vec![Vec::new(); centroids.len()];
        for (row, cluster) in nearest.collect::<Vec<_>>().into_iter().enumerate() {
            clusters[cluster as usize].push(row);
        }
        clusters.retain(|rows| !rows.is_empty());
        clusters
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The points are (−1, 1, 0), (−1, 0, 1), (1, 0, 1) and (1, 0, 1).
    #[test]
    fn the_compact_forms_agree_with_the_whole_points() -> Result<()> {
        let table = Table::builder()
            .nominal("kind", ["a", "b", "b", "b"])
            .numeric("x", [2.0, 2.0, 4.0, 4.0]);
        let points = Points::new(&table.target("class", ["p"; 4])?)?;
        let mean = points.mean(&[0, 1, 2, 3]);
        assert_eq!(mean, [0.0, 0.25, 0.75]);
        // The squared distances are 2.125 and 1.125.
        assert_eq!(points.remoteness(0, &mean) - points.remoteness(1, &mean), 1.0);
        assert_eq!([1, 2].map(|row| points.cosine(0, row)), [0.5, -0.5]);

        let mut centroids = vec![vec![9.0; 3]; 40];
        (centroids[3], centroids[35]) = (vec![-1.0, 1.0, 0.0], vec![0.0, 0.0, 1.0]);
        assert_eq!(points.gather_round(&centroids), [vec![0], vec![1, 2, 3]]);
        Ok(())
    }
}
