//! What learns a model, and how it is handed resampled rows without leaking held-out ones.

use crate::split::{Folds, LEARNER_SEED, OutOfFold, real_rows};
use crate::{Model, Notice, Preparation, Result, Seed, Table, TextTable};

/// Checked parameters that can learn a model from a table. Only [`Learner::fit`] is required.
pub trait Learner: Send + Sync {
    /// What it learns.
    type Model: Model;

    /// Learns from every row of `table`, by its weight.
    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Self::Model>>;

    /// Learns from what `preparation` makes of `table`.
    ///
    /// A learner that holds rows out to prune or tune itself overrides this. It holds them out first
    /// and prepares only the rest, so that no sampler sees a row that the model is judged on.
    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<Self::Model>> {
        let prepared = preparation.apply(table, seed)?;
        Ok(self.fit(&prepared.table, seed.derive(LEARNER_SEED))?.after(prepared.notices))
    }

    /// The folds that it would have its out-of-fold scores come from.
    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        Folds::inner(table, 3, seed)
    }

    /// Fits, and also scores each row that `folds` test with a model that never saw it. Calibrating,
    /// deciding and blending learn from those scores. `table` holds real rows only.
    ///
    /// A learner that has such scores anyway overrides this. Given its own [`Learner::inner_folds`],
    /// it must return the model that [`Learner::fit_prepared`] does.
    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Self::Model>, OutOfFold)> {
        let task = table.progress().task("fits", folds.count() + 1);
        let out_of_fold = folds.out_of_fold(table, |train, test, seed| {
            let model = self.fit_prepared(train, preparation, seed)?.model;
            task.advance(1)?;
            model.scores(test)
        })?;
        Ok((self.fit_prepared(table, preparation, seed)?, out_of_fold))
    }

    /// The figures behind [`Learner::fit_prepared`] with the same arguments, if it has any to show.
    fn explain(&self, _: &Table, _: &dyn Preparation, _: Seed) -> Result<Vec<TextTable>> {
        Ok(Vec::new())
    }
}

impl<L: Learner + ?Sized> Learner for &L {
    type Model = L::Model;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<L::Model>> {
        L::fit(self, table, seed)
    }

    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<L::Model>> {
        L::fit_prepared(self, table, preparation, seed)
    }

    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        L::inner_folds(self, table, seed)
    }

    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<L::Model>, OutOfFold)> {
        L::fit_out_of_fold(self, table, preparation, folds, seed)
    }

    fn explain(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Vec<TextTable>> {
        L::explain(self, table, preparation, seed)
    }
}

/// [`Learner::fit_out_of_fold`] on the learner's own folds of the real rows. It is
/// [`Learner::fit_prepared`] for a learner that needs such scores to fit at all.
pub fn fit_on_inner_folds<L: Learner>(
    learner: &L,
    table: &Table,
    preparation: &dyn Preparation,
    seed: Seed,
) -> Result<(Fitted<L::Model>, OutOfFold)> {
    let mut notices = Vec::new();
    let real = real_rows(table, &mut notices);
    let folds = learner.inner_folds(&real, seed);
    let (fitted, out_of_fold) = learner.fit_out_of_fold(&real, preparation, &folds, seed)?;
    Ok((fitted.after(notices), out_of_fold))
}

/// What a [`Learner`] returns.
#[derive(Clone, Debug)]
pub struct Fitted<M> {
    /// The model.
    pub model: M,
    /// What the user should hear about the run.
    pub notices: Vec<Notice>,
}

impl<M> Fitted<M> {
    /// The same notices, with the model changed by `change`.
    pub fn map<N>(self, change: impl FnOnce(M) -> N) -> Fitted<N> {
        Fitted { model: change(self.model), notices: self.notices }
    }

    /// The same model, with the notices of `earlier` steps before its own.
    #[must_use]
    pub fn after(mut self, earlier: Vec<Notice>) -> Fitted<M> {
        self.notices.splice(0..0, earlier);
        self
    }
}
