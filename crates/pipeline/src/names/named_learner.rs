use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use metrics::Goal;
use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{Fitted, Learner, Preparation, Result, Seed, Table, TextTable};

use crate::AnyModel;

/// A learner of any kind, under a name. It parses from text such as `forest` or `c45:prune=rep`.
#[derive(Clone)]
pub struct NamedLearner {
    name: String,
    learner: Arc<dyn Learner<Model = AnyModel>>,
    always_decides: bool,
    /// Whether it may hold rows out of its own accord.
    pub(crate) splits: bool,
    /// Builds the learner anew, if what it learns depends on the goal.
    for_goal: Option<Arc<dyn Fn(Goal) -> NamedLearner + Send + Sync>>,
}

impl NamedLearner {
    /// A learner of your own. It can be compared, calibrated and blended, but its model cannot be saved.
    pub fn from_learner(
        name: &str,
        learner: impl Learner<Model: 'static> + 'static,
    ) -> NamedLearner {
        NamedLearner::new(learner, |model| AnyModel::Custom(Arc::new(model))).named(name)
    }

    /// `wrap` is the variant that holds the learner's model.
    pub(crate) fn new<L: Learner + 'static>(learner: L, wrap: fn(L::Model) -> AnyModel) -> Self {
        let learner = Arc::new(Wrapping { learner, wrap });
        NamedLearner {
            name: String::new(),
            learner,
            always_decides: false,
            splits: true,
            for_goal: None,
        }
    }

    /// The same learner under another name.
    #[must_use]
    pub fn named(self, name: &str) -> NamedLearner {
        NamedLearner { name: name.into(), ..self }
    }

    /// Makes a pipeline tune this learner's decision for its goal, even without `threshold`.
    #[must_use]
    pub fn deciding(self) -> NamedLearner {
        NamedLearner { always_decides: true, ..self }
    }

    /// Makes a pipeline use the learner that `build` gives for its goal, and leave the meeting of
    /// that goal to it.
    pub(crate) fn aimed(
        self,
        build: impl Fn(Goal) -> NamedLearner + Send + Sync + 'static,
    ) -> Self {
        NamedLearner { for_goal: Some(Arc::new(build)), ..self }
    }

    pub(crate) fn for_goal(&self, goal: Goal) -> Cow<'_, NamedLearner> {
        self.for_goal.as_ref().map_or(Cow::Borrowed(self), |build| Cow::Owned(build(goal)))
    }

    pub(crate) fn is_aimed(&self) -> bool {
        self.for_goal.is_some()
    }

    /// A learner that never holds rows out is spared the search for copies.
    pub(crate) fn splitting(self, splits: bool) -> NamedLearner {
        NamedLearner { splits, ..self }
    }

    /// The model as it was typed.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn always_decides(&self) -> bool {
        self.always_decides
    }

    /// The learner itself.
    pub fn learner(&self) -> &dyn Learner<Model = AnyModel> {
        &*self.learner
    }
}

impl fmt::Debug for NamedLearner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("NamedLearner").field(&self.name).finish()
    }
}

/// Hides the type of a learner's model.
struct Wrapping<L: Learner> {
    learner: L,
    wrap: fn(L::Model) -> AnyModel,
}

impl<L: Learner> Learner for Wrapping<L> {
    type Model = AnyModel;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<AnyModel>> {
        Ok(self.learner.fit(table, seed)?.map(self.wrap))
    }

    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<AnyModel>> {
        Ok(self.learner.fit_prepared(table, preparation, seed)?.map(self.wrap))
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
    ) -> Result<(Fitted<AnyModel>, OutOfFold)> {
        let (fitted, out_of_fold) =
            self.learner.fit_out_of_fold(table, preparation, folds, seed)?;
        Ok((fitted.map(self.wrap), out_of_fold))
    }

    fn explain(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Vec<TextTable>> {
        self.learner.explain(table, preparation, seed)
    }
}
