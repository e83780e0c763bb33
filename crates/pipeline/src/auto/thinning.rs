//! Spares a blend's slower members most rows of a large table's large classes.

use std::borrow::Cow;

use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{AsIs, Fitted, Learner, Preparation, Prepared, Result, Seed, Table};
use rand::seq::IndexedRandom;

use crate::wrappers::preparing::Both;

/// A learner that sees only a share of each class. Its scores lean toward the small classes. The
/// shares are the same in every fold, so they lean alike, and a blend's pooling sets them right.
pub(crate) struct Thinned<L> {
    learner: L,
    shares: Shares,
}

impl<L> Thinned<L> {
    /// Cuts the largest classes of `table` down to one size, so that about `most` rows are left.
    pub(crate) fn new(learner: L, table: &Table, most: usize) -> Thinned<L> {
        let sizes = table.class_sizes();
        let kept = |level: usize| sizes.iter().map(|&size| size.min(level)).sum::<usize>();
        let level = (1..=most).rfind(|&level| kept(level) <= most).unwrap_or(1);
        let shares = sizes.iter().map(|&size| (level as f64 / size as f64).min(1.0));
        Thinned { learner, shares: Shares(shares.collect()) }
    }
}

impl<L: Learner> Learner for Thinned<L> {
    type Model = L::Model;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<L::Model>> {
        self.learner.fit_prepared(table, &self.shares, seed)
    }

    /// Thinning comes first, so that `preparation` has its way with the classes' sizes.
    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<L::Model>, OutOfFold)> {
        self.learner.fit_out_of_fold(table, &Both(&self.shares, preparation), folds, seed)
    }
}

/// The share of each class's rows that is kept.
struct Shares(Vec<f64>);

impl Preparation for Shares {
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>> {
        if self.changes_nothing() {
            return AsIs.apply(table, seed);
        }
        let (random, mut kept) = (&mut seed.random(), Vec::new());
        for (rows, share) in table.rows_by_class().iter().zip(&self.0) {
            kept.extend(rows.sample(random, (share * rows.len() as f64).ceil() as usize));
        }
        kept.sort_unstable();
        Ok(Prepared { table: Cow::Owned(table.select(&kept)), notices: Vec::new() })
    }

    fn changes_nothing(&self) -> bool {
        self.0.iter().all(|&share| share == 1.0)
    }
}
