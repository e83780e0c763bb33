use std::borrow::Cow;

use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{AsIs, Fitted, Learner, Preparation, Prepared, Result, Sampler, Seed, Table};

/// Resamples or weights the rows that a learner learns from. The learner says when, so rows that it
/// holds out are never prepared.
#[derive(Clone, Copy, Debug)]
pub struct Preparing<P, L> {
    /// What is done to the rows.
    pub preparation: P,
    /// What learns from them.
    pub learner: L,
}

impl<S, L> Preparing<Resample<S>, L> {
    /// `learner`, on the rows that `sampler` gives.
    pub fn resampling(sampler: S, learner: L) -> Self {
        Preparing { preparation: Resample(sampler), learner }
    }
}

impl<L> Preparing<EqualWeights, L> {
    /// `learner`, on rows weighted so that every class counts the same.
    pub fn weighting(learner: L) -> Self {
        Preparing { preparation: EqualWeights, learner }
    }
}

impl<P: Preparation + Send, L: Learner> Learner for Preparing<P, L> {
    type Model = L::Model;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<L::Model>> {
        self.fit_prepared(table, &AsIs, seed)
    }

    fn fit_prepared(
        &self,
        table: &Table,
        earlier: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<L::Model>> {
        self.learner.fit_prepared(table, &Both(earlier, &self.preparation), seed)
    }

    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        self.learner.inner_folds(table, seed)
    }

    fn fit_out_of_fold(
        &self,
        table: &Table,
        earlier: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<L::Model>, OutOfFold)> {
        self.learner.fit_out_of_fold(table, &Both(earlier, &self.preparation), folds, seed)
    }
}

/// A sampler, as a [`Preparation`].
#[derive(Clone, Copy, Debug)]
pub struct Resample<S>(pub S);

impl<S: Sampler> Preparation for Resample<S> {
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>> {
        self.0.resample(table, seed).map(Prepared::from)
    }
}

/// The [`Preparation`] that weights rows so that every class counts the same.
#[derive(Clone, Copy, Debug)]
pub struct EqualWeights;

impl EqualWeights {
    pub(crate) fn weigh(table: Cow<Table>) -> Result<Cow<'static, Table>> {
        let equal = vec![1.0; table.classes()];
        table.into_owned().weighted_to(&equal).map(Cow::Owned)
    }
}

impl Preparation for EqualWeights {
    fn apply<'t>(&'t self, table: &'t Table, _: Seed) -> Result<Prepared<'t>> {
        Ok(Prepared { table: EqualWeights::weigh(Cow::Borrowed(table))?, notices: Vec::new() })
    }
}

/// One preparation, then another.
pub(crate) struct Both<'a>(pub &'a dyn Preparation, pub &'a dyn Preparation);

impl Preparation for Both<'_> {
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>> {
        if self.0.changes_nothing() {
            return self.1.apply(table, seed);
        }
        let first = self.0.apply(table, seed)?;
        let Prepared { table, notices } = self.1.apply(&first.table, seed.derive(1))?;
        Ok(Prepared {
            table: Cow::Owned(table.into_owned()),
            notices: [first.notices.clone(), notices].concat(),
        })
    }

    fn changes_nothing(&self) -> bool {
        self.0.changes_nothing() && self.1.changes_nothing()
    }
}
