//! The parameters of a forest, and its fit.

use std::sync::Arc;

use nominal_core::split::{Folds, LEARNER_SEED, OutOfFold};
use nominal_core::{Error, Fitted, Learner, Notice, Preparation, Result, Seed, Table};
use rayon::prelude::*;

use super::bootstrap::Bootstrap;
use super::grow::{Grower, Plan};
use super::model::Forest;
use super::node::Rules;
use super::out_of_bag;
use super::training::{Cutting, Training};

/// A row is out of the bag for about a third of the trees, and fewer votes would be too coarse.
const FEWEST_TREES_OUT_OF_BAG: usize = 50;

/// The impurity that a split should lower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Criterion {
    /// The chance that two draws from a node differ in class.
    #[default]
    Gini,
    /// Shannon's entropy of a node's classes.
    Entropy,
}

/// The parameters of a random forest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForestLearner {
    trees: usize,
    mtry: Option<usize>,
    min_leaf: usize,
    max_depth: usize,
    criterion: Criterion,
    is_balanced: bool,
}

impl Default for ForestLearner {
    fn default() -> ForestLearner {
        ForestLearner {
            trees: 100,
            mtry: None,
            min_leaf: 1,
            max_depth: usize::MAX,
            criterion: Criterion::Gini,
            is_balanced: false,
        }
    }
}

impl ForestLearner {
    /// Sets the number of trees. The default is 100.
    pub fn trees(self, trees: usize) -> Result<ForestLearner> {
        let allowed = (1..=100_000).contains(&trees);
        let trees = Error::check("trees", trees, allowed, "from 1 to 100000")?;
        Ok(ForestLearner { trees, ..self })
    }

    /// Sets how many columns are drawn at each node. The default is the square root of the number
    /// of columns, rounded down.
    pub fn mtry(self, mtry: usize) -> Result<ForestLearner> {
        let mtry = Some(Error::check("mtry", mtry, mtry > 0, "at least 1")?);
        Ok(ForestLearner { mtry, ..self })
    }

    /// Sets the fewest draws of the bootstrap that a leaf may hold. The default is 1.
    pub fn min_leaf(self, draws: usize) -> Result<ForestLearner> {
        let min_leaf = Error::check("min-leaf", draws, draws > 0, "at least 1")?;
        Ok(ForestLearner { min_leaf, ..self })
    }

    /// Sets the most splits on the way to a leaf. By default there is no limit.
    pub fn max_depth(self, depth: usize) -> Result<ForestLearner> {
        let max_depth = Error::check("max-depth", depth, depth > 0, "at least 1")?;
        Ok(ForestLearner { max_depth, ..self })
    }

    /// Sets the impurity. The default is Gini's.
    #[must_use]
    pub fn criterion(self, criterion: Criterion) -> ForestLearner {
        ForestLearner { criterion, ..self }
    }

    /// Sets whether each tree draws as many rows from every class as the rarest has (Chen, Liaw and
    /// Breiman, 2004). By default it draws from all rows together.
    #[must_use]
    pub fn balanced(self, is_balanced: bool) -> ForestLearner {
        ForestLearner { is_balanced, ..self }
    }

    fn prepare(&self, table: &Table, cutting: Cutting) -> Result<(Arc<Training>, Bootstrap)> {
        table.check_has_rows()?;
        let training = table.cached(cutting, || Training::new(table, cutting));
        let bootstrap = if self.is_balanced {
            Bootstrap::balanced(&training, table.class_sizes()[usize::from(table.rarest_class())])
        } else {
            Bootstrap::plain(&training, table.rows())
        };
        Ok((training, bootstrap))
    }

    fn grow(
        &self,
        table: &Table,
        training: &Training,
        bootstrap: &Bootstrap,
        seed: Seed,
    ) -> Result<Fitted<Forest>> {
        let columns = table.columns().len();
        let mtry = self.mtry.unwrap_or(columns.isqrt());
        let mut notices = Vec::new();
        if mtry > columns {
            notices.push(Notice::new(
                "fewer-columns-than-mtry",
                format!("mtry falls from {mtry} to {columns}, the number of columns."),
            ));
        }
        let n_log_n = (self.criterion == Criterion::Entropy).then(|| {
            Vec::from_iter((0..=bootstrap.draws()).map(|n| n as f64 * libm::log(n.max(1) as f64)))
        });
        let min_leaf = self.min_leaf.min(bootstrap.draws()) as i32;
        let plan = Plan {
            training,
            bootstrap,
            rules: Rules { min_leaf, n_log_n: n_log_n.as_deref() },
            mtry: mtry.min(columns),
            max_depth: u32::try_from(self.max_depth).unwrap_or(u32::MAX),
            progress: table.progress(),
        };

        let task = table.progress().task("trees", self.trees);
        let batches = (0..self.trees)
            .into_par_iter()
            .with_max_len(trees_per_job(table.rows()))
            .try_fold(
                || (Grower::new(plan), Vec::new()),
                |(mut grower, mut trees), tree| {
                    trees.push(grower.grow(seed.derive(tree))?);
                    task.advance(1).map(|()| (grower, trees))
                },
            )
            .map(|batch| batch.map(|(grower, trees)| (grower.into_gains(), trees)));
        let (mut gains, mut trees) = (vec![0; columns], Vec::with_capacity(self.trees));
        for (batch_gains, batch_trees) in batches.collect::<Result<Vec<_>>>()? {
            gains.iter_mut().zip(batch_gains).for_each(|(total, gain)| *total += gain);
            trees.extend(batch_trees);
        }
        let total = gains.iter().sum::<u64>().max(1) as f64;
        let importance = gains.iter().map(|&gain| gain as f64 / total).collect();
        let (schema, cuts) = (table.schema().clone(), training.cuts.clone());
        Ok(Fitted { model: Forest { schema, cuts, importance, trees }, notices })
    }

    /// Fits, and scores `rows` out of bag, unless some row is in every bag.
    fn fit_out_of_bag(
        &self,
        table: &Table,
        rows: Vec<u32>,
        seed: Seed,
    ) -> Result<Option<(Fitted<Forest>, OutOfFold)>> {
        let (mut training, mut bootstrap) = self.prepare(table, Cutting::ByClass)?;
        let fitted = self.grow(table, &training, &bootstrap, seed)?;
        // Cuts by class have seen every row's class, which lifts the ROC AUC of pure noise to 0.55.
        // A second forest on quantiles then gives the scores.
        let stand_in;
        let forest = if training.has_cuts_by_class {
            (training, bootstrap) = self.prepare(table, Cutting::ByQuantile)?;
            stand_in = self.grow(table, &training, &bootstrap, seed)?;
            &stand_in.model
        } else {
            &fitted.model
        };
        let scores = out_of_bag::scores(table, &training, &bootstrap, &forest.trees, &rows, seed)?;
        Ok(scores.map(|scores| (fitted, OutOfFold { rows, scores })))
    }
}

impl Learner for ForestLearner {
    type Model = Forest;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Forest>> {
        let (training, bootstrap) = self.prepare(table, Cutting::ByClass)?;
        self.grow(table, &training, &bootstrap, seed)
    }

    /// Out-of-bag rows stand in for folds, unless the trees that left a row out have still seen
    /// what a fold would hide: its group, later rows, or rows that were made from it.
    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Forest>, OutOfFold)> {
        let are_independent = table.groups().is_none()
            && table.times().is_none()
            && table.real_rows() == table.rows();
        let has_enough_trees = self.trees >= FEWEST_TREES_OUT_OF_BAG;
        if are_independent
            && preparation.changes_nothing()
            && has_enough_trees
            && let Some(found) =
                self.fit_out_of_bag(table, folds.tested(), seed.derive(LEARNER_SEED))?
        {
            return Ok(found);
        }
        OnFolds(self).fit_out_of_fold(table, preparation, folds, seed)
    }
}

/// A forest that gets its out-of-fold scores as any learner does.
struct OnFolds<'a>(&'a ForestLearner);

impl Learner for OnFolds<'_> {
    type Model = Forest;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Forest>> {
        self.0.fit(table, seed)
    }
}

/// Jobs of a few milliseconds keep every thread busy to the end, and repay their scratch space.
fn trees_per_job(rows: usize) -> usize {
    (50_000 / rows.max(1)).max(1)
}
