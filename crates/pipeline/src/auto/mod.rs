//! The model for a user who names none.

mod thinning;

use additive::{LogisticLearner, Shape};
use boost::BoostLearner;
use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{AsIs, Fitted, Learner, Preparation, Result, Seed, Table, fit_on_inner_folds};
use trees::forest::{Criterion, ForestLearner};

use crate::any_model::AnyModel;
use crate::blend::Blend;
use crate::names::named_learner::NamedLearner;
use crate::wrappers::Blending;
use thinning::Thinned;

/// Only boosting learns from more rows than this. It gains most from them, and costs least.
const MOST_ROWS: usize = 50_000;
/// In a wide table the other members learn from fewer rows still: about this many cells.
const MOST_CELLS: usize = 2_000_000;
/// But never from fewer rows than this.
const FEWEST_ROWS: usize = 2_000;

/// Blends models that see different things in a table. It has no parameters.
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoLearner;

/// Boosting finds sharp interactions, and a forest small pockets of rows. Straight lines need the
/// fewest rows, curves follow a risk that bends, and a kernel bends in many columns at once.
fn members(table: &Table) -> Result<Vec<NamedLearner>> {
    let most_rows = (MOST_CELLS / table.columns().len()).clamp(FEWEST_ROWS, MOST_ROWS);
    let rows = table.rows().clamp(1, most_rows);
    let forest = ForestLearner::default()
        .criterion(Criterion::Entropy)
        .trees((1_000_000 / rows).clamp(80, 200))?
        .min_leaf((rows / 12_500).max(1))?;
    let logistic = |name, shape| {
        let learner = LogisticLearner::default().choosing_c().shape(shape);
        member(name, Thinned::new(learner, table, most_rows))
    };
    let mut members = vec![
        member("boosting", BoostLearner::default()),
        member("forest", Thinned::new(forest, table, most_rows)),
        logistic("linear logistic", Shape::Linear),
        logistic("kernel logistic", Shape::Kernel),
    ];
    if !table.schema().is_nominal() {
        members.push(logistic("smooth logistic", Shape::Smooth));
    }
    Ok(members)
}

fn member(name: &str, learner: impl Learner<Model: Into<AnyModel>> + 'static) -> NamedLearner {
    NamedLearner::new(learner, Into::into).named(name)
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
        Ok(fit_on_inner_folds(self, table, preparation, seed)?.0)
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
