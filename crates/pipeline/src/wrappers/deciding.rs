use metrics::{Aim, Goal};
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
        Ok(fit_on_inner_folds(self, table, preparation, seed)?.0)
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
        let priors = model.is_calibrated().then(|| held_out.class_weights(table));
        model.decision =
            Decision::tune(self.goal, scores, &labels, priors.as_deref(), &mut notices);
        if let Some(highest) = highest_useful_cut(&model, table, self.goal)?
            && let Decision::Cut { above, .. } = &mut model.decision
        {
            *above = above.min(highest);
        }
        model.goal = Some(self.goal);
        Ok((Fitted { model, notices }, held_out))
    }
}

/// A tree's few scores shift from one fit to the next, so a cut from its inner folds can lie just
/// above the leaf that it was meant to flag. A model does no worse on its own rows than on new ones,
/// so a cut that misses the recall even there, or finds nothing, is surely too high.
fn highest_useful_cut(model: &Classifier, table: &Table, goal: Goal) -> Result<Option<f64>> {
    const MOST_ROWS: usize = 5000;
    let recall = match goal.aim {
        Aim::Recall(recall) => recall,
        Aim::Precision(_) | Aim::Flag(_) => 0.0,
        Aim::Metric(_) | Aim::Cost { .. } => return Ok(None),
    };
    let positives = table.rows_where(|row| table.labels()[row] == goal.positive);
    let sample = positives.iter().copied().step_by(positives.len().div_ceil(MOST_ROWS).max(1));
    let sample: Vec<u32> = sample.collect();
    if sample.is_empty() {
        return Ok(None);
    }
    let mut scores: Vec<f64> =
        model.scores(&table.select(&sample))?.of_class(goal.positive).collect();
    scores.sort_unstable_by(|a, b| b.total_cmp(a));
    let needed = (recall * scores.len() as f64).ceil() as usize;
    Ok(Some(scores[needed.max(1) - 1] - 1e-9))
}
