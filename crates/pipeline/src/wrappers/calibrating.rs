use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{
    AsIs, Fitted, Learner, Notice, Preparation, Result, Seed, Table, fit_on_inner_folds,
};

use crate::{Calibrator, Classifier, Pooling};

/// Makes a learner's scores probabilities, by fitting them to the classes of real rows that its
/// models never saw. That undoes the shift that resampling or weighting gives them.
#[derive(Clone, Copy, Debug)]
pub struct Calibrating<L>(pub L);

impl<L: Learner<Model: Into<Classifier>>> Learner for Calibrating<L> {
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
        Ok(fit_on_inner_folds(self, table, preparation, seed)?.0)
    }

    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        self.0.inner_folds(table, seed)
    }

    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Classifier>, OutOfFold)> {
        let (fitted, mut held_out) = self.0.fit_out_of_fold(table, preparation, folds, seed)?;
        let mut fitted: Fitted<Classifier> = fitted.map(Into::into);
        if held_out.rows.is_empty() {
            let text = "There are too few rows, groups or times to calibrate, so the scores stay as they are.";
            fitted.notices.push(Notice::new("not-calibrated", text));
        } else if fitted.model.calibrator.is_none() {
            let (labels, weights) = (held_out.labels(table), held_out.weights(table));
            let pooling = Pooling::fit(&[&held_out.scores], &labels, weights.as_deref());
            held_out.scores = pooling.apply(&[&held_out.scores]);
            fitted.model.calibrator = Some(Calibrator::Logistic(pooling));
            fitted.model.decision = fitted.model.untuned_decision();
        }
        Ok((fitted, held_out))
    }
}
