//! Values for a tile of rows, and running loops over them with vector instructions.
//!
//! Each row has its own lane. Lanes never mix and a fused multiply-add rounds once on every CPU,
//! so all instruction sets give the same bits.

use std::ops::{Deref, DerefMut};

use pulp::Arch;

/// The rows in a tile.
pub(crate) const LANES: usize = 64;

/// One value for each row of a tile, aligned so that no load straddles two cache lines.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Lanes<T = f32>(pub(crate) [T; LANES]);

impl<T: Copy> Lanes<T> {
    pub(crate) fn all(value: T) -> Self {
        Lanes([value; LANES])
    }
}

impl Lanes<f64> {
    /// Adds `factor` times `values`. Large coefficients nearly cancel, hence the `f64`.
    #[inline(always)]
    pub(crate) fn add_scaled(&mut self, factor: f64, values: &[f32; LANES]) {
        for lane in 0..LANES {
            self[lane] = f64::from(values[lane]).mul_add(factor, self[lane]);
        }
    }
}

impl<T> Deref for Lanes<T> {
    type Target = [T; LANES];

    fn deref(&self) -> &[T; LANES] {
        &self.0
    }
}

impl<T> DerefMut for Lanes<T> {
    fn deref_mut(&mut self) -> &mut [T; LANES] {
        &mut self.0
    }
}

/// The widest vectors that this CPU has.
pub(super) fn arch() -> Arch {
    #[cfg(test)]
    if tests::PORTABLE.get() {
        return Arch::Scalar;
    }
    Arch::new()
}

/// Compiles `job`, an `#[inline(always)]` closure, for each instruction set, and runs the best.
#[inline(always)]
pub(crate) fn vectorised<T>(job: impl FnOnce() -> T) -> T {
    arch().dispatch(job)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use nominal_core::{Learner, Model, Result, Seed};
    use table_io::read_table;

    use crate::{Kernel, SvmLearner};

    thread_local!(pub(super) static PORTABLE: Cell<bool> = const { Cell::new(false) });

    #[test]
    fn portable_and_vector_code_give_the_same_bits() -> Result<()> {
        let table = read_table("../../datasets/credit-g.csv").unwrap();
        for kernel in [Kernel::Rbf, Kernel::Linear] {
            let run = |portable| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(1);
                let pool = pool.start_handler(move |_| PORTABLE.set(portable)).build().unwrap();
                pool.install(|| {
                    let svm = SvmLearner::default().kernel(kernel).fit(&table, Seed(1))?.model;
                    svm.scores(&table).map(|scores| (scores, svm))
                })
            };
            assert_eq!(run(true)?, run(false)?);
        }
        Ok(())
    }
}
