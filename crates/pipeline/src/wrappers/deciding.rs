use metrics::Goal;
use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{
    AsIs, Fitted, Learner, Model, Preparation, Result, Seed, Table, fit_on_inner_folds,
};

use crate::{Classifier, Decision};

/// Tunes the rule that picks a class, on the scores of real rows that the learner's models never
/// saw. The scores stay as they are.
#[derive(Clone, Copy, Debug)]
pub struct Deciding<L> {
    /// What gives the scores.
    pub learner: L,
    /// What the rule is tuned for.
    pub goal: Goal,
}

impl<L: Learner<Model: Into<Classifier>>> Learner for Deciding<L> {
    type Model = Classifier;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Classifier>> {
        self.fit_prepared(table, &AsIs, seed)
    }

    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<Classifier>> {
        fit_on_inner_folds(self, table, preparation, seed)
    }

    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        self.learner.inner_folds(table, seed)
    }

    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Classifier>, OutOfFold)> {
        let (fitted, held_out) = self.learner.fit_out_of_fold(table, preparation, folds, seed)?;
        let Fitted::<Classifier> { mut model, mut notices } = fitted.map(Into::into);
        let (scores, labels) = (&held_out.scores, held_out.labels(table));
        model.decision =
            Decision::tune(self.goal, scores, &labels, model.is_calibrated(), &mut notices);
        model.goal = Some(self.goal);
        Ok((Fitted { model, notices }, held_out))
    }
}
