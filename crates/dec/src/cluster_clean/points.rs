//! A table's rows as standardised, one-hot points, kept without their zeros.

use nominal_core::encoding::Encoding;
use nominal_core::{Result, Table};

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

    #[inline(always)]
    fn compact(&self, row: usize) -> &[f32] {
        &self.compact[row * self.encoding.columns()..][..self.encoding.columns()]
    }

    /// A row's standardised numbers, and its coordinates that are 1: one for each nominal column.
    #[inline(always)]
    pub(super) fn parts(&self, row: usize) -> (&[f32], impl Iterator<Item = usize>) {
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

    /// The squared distance between two rows. Eight sums that do not wait for each other vectorise.
    pub(super) fn squared_distance(&self, a: usize, b: usize) -> f32 {
        let numeric = self.encoding.numeric_columns();
        let ((a, a_ones), (b, b_ones)) =
            (self.compact(a).split_at(numeric), self.compact(b).split_at(numeric));
        let mut sums = [0.0; 8];
        let mut add = |a: &[f32], b: &[f32]| {
            sums.iter_mut().zip(a).zip(b).for_each(|((sum, a), b)| *sum += (a - b) * (a - b));
        };
        let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
        a.iter().zip(b).for_each(|(a, b)| add(a, b));
        add(a_rest, b_rest);
        let differing: u32 = a_ones.iter().zip(b_ones).map(|(a, b)| u32::from(a != b)).sum();
        sums.iter().sum::<f32>() + 2.0 * differing as f32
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
        assert_eq!([1, 2].map(|row| points.squared_distance(0, row)), [2.0, 6.0]);
        Ok(())
    }
}
