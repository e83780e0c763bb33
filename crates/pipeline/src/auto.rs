//! The model for a user who names none.

use additive::LogisticLearner;
use boost::BoostLearner;
use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{AsIs, Fitted, Learner, Preparation, Result, Seed, Table, fit_on_inner_folds};
use trees::forest::ForestLearner;

use crate::any_model::AnyModel;
use crate::blend::Blend;
use crate::names::named_learner::NamedLearner;
use crate::wrappers::Blending;

/// Blends models that see different things in a table. It has no parameters.
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoLearner;

/// The members for a table of this size.
fn members(_: &Table) -> Result<Vec<NamedLearner>> {
    let logistic = LogisticLearner::default().choosing_c();
    Ok(vec![
        NamedLearner::new(BoostLearner::default(), Into::into).named("boosting"),
        NamedLearner::new(ForestLearner::default(), Into::into).named("forest"),
        NamedLearner::new(logistic.smooth(true), Into::into).named("smooth logistic"),
        NamedLearner::new(logistic, Into::into).named("linear logistic"),
    ])
}

impl Learner for AutoLearner {
    type Model = Blend<AnyModel>;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Self::Model>> {
        self.fit_prepared(table, &AsIs, seed)
    }

    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<Self::Model>> {
        fit_on_inner_folds(self, table, preparation, seed)
    }

    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        BoostLearner::default().inner_folds(table, seed)
    }

    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Self::Model>, OutOfFold)> {
        let members = members(table)?;
        let blending = Blending::new(members.iter().map(|own| (own.name(), own.learner())))?;
        blending.fit_out_of_fold(table, preparation, folds, seed)
    }
}
