//! A tile of encoded rows, and the two products that a fit spends its time in.
//!
//! A tile holds up to [`ROWS`] rows. Its dense terms are stored term by term, as one [`Lanes`] for
//! each. Lanes past the last row get no weight. Its one-hot terms are stored row by row, as the index of each
//! term that is 1, so a column of many categories costs no more than one of two. Each row has its own
//! lane, sums across lanes are taken in a fixed order, and a fused multiply-add rounds once on every
//! CPU, so all instruction sets give the same bits.

/// The rows in a full tile.
pub(super) const ROWS: usize = 128;

/// One value for each row of a tile, aligned so that no load straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f32; ROWS]);

impl Lanes {
    pub(super) const ZERO: Lanes = Lanes([0.0; ROWS]);

    #[inline(always)]
    pub(super) fn add_scaled(&mut self, factor: f32, other: &Lanes) {
        for lane in 0..ROWS {
            self.0[lane] = other.0[lane].mul_add(factor, self.0[lane]);
        }
    }

    #[inline(always)]
    pub(super) fn times(mut self, other: &Lanes) -> Lanes {
        for lane in 0..ROWS {
            self.0[lane] *= other.0[lane];
        }
        self
    }

    /// Adds the products with `other` to `sums`, which [`total`] finishes.
    #[inline(always)]
    pub(super) fn add_products(&self, other: &Lanes, sums: &mut Partial) {
        let mut own = [0.0; PARTIAL];
        for (a, b) in self.0.as_chunks::<PARTIAL>().0.iter().zip(other.0.as_chunks::<PARTIAL>().0) {
            for lane in 0..PARTIAL {
                own[lane] = a[lane].mul_add(b[lane], own[lane]);
            }
        }
        for lane in 0..PARTIAL {
            sums[lane] += own[lane];
        }
    }
}

const PARTIAL: usize = 16;

/// A sum that is still spread over the lanes of one vector.
pub(super) type Partial = [f32; PARTIAL];

pub(super) fn total(sums: &Partial) -> f64 {
    sums.iter().map(|&sum| f64::from(sum)).sum()
}

pub(super) struct Tile {
    /// The position of its first row in the table.
    pub(super) first: usize,
    pub(super) rows: usize,
    pub(super) dense: Vec<Lanes>,
    /// The same number of indices for each row. They count from the first one-hot term.
    pub(super) ones: Vec<u32>,
}

impl Tile {
    /// Each row's one-hot terms. There are no rows if the table has no nominal column.
    #[inline(always)]
    pub(super) fn ones_by_row(&self) -> impl Iterator<Item = &[u32]> {
        self.ones.chunks_exact((self.ones.len() / self.rows).max(1))
    }

    /// Each row's sum of its terms times `coefficients`. An index past them counts for nothing.
    #[inline(always)]
    pub(super) fn product(&self, coefficients: &[f32]) -> Lanes {
        let (dense, sparse) = coefficients.split_at(self.dense.len());
        let mut sums = Lanes::ZERO;
        for (&coefficient, term) in dense.iter().zip(&self.dense) {
            sums.add_scaled(coefficient, term);
        }
        for (sum, ones) in sums.0.iter_mut().zip(self.ones_by_row()) {
            *sum += ones.iter().filter_map(|&one| sparse.get(one as usize)).sum::<f32>();
        }
        sums
    }

    /// Adds each term's sum over the rows, weighted by `by_row`, to `dense` or `sparse`.
    #[inline(always)]
    pub(super) fn add_transposed(&self, by_row: &Lanes, dense: &mut [Partial], sparse: &mut [f64]) {
        for (term, sums) in self.dense.iter().zip(dense) {
            term.add_products(by_row, sums);
        }
        for (&value, ones) in by_row.0.iter().zip(self.ones_by_row()) {
            ones.iter().for_each(|&one| sparse[one as usize] += f64::from(value));
        }
    }
}

#[cfg(test)]
mod tests {
    use nominal_core::vectors::on_every_arch;
    use nominal_core::{Learner, Model, Result, Seed};

    use crate::{LogisticLearner, Shape};

    #[test]
    fn portable_and_vector_code_give_the_same_bits() -> Result<()> {
        for (name, shape) in
            [("credit-g", Shape::Kernel), ("labor", Shape::Smooth), ("glass", Shape::Linear)]
        {
            let table = table_io::read_table(format!("../../datasets/{name}.csv")).unwrap();
            let runs = on_every_arch(|| {
                let model = LogisticLearner::default().shape(shape).fit(&table, Seed(1))?.model;
                model.scores(&table).map(|scores| (scores, model))
            });
            let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
            assert!(runs.iter().all(|run| *run == runs[0]), "{name}");
        }
        Ok(())
    }
}
