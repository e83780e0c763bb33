//! The parameters of boosting, and the fits that it is made of.

use std::sync::Arc;

use binned::{MAX_CUTS, Matrix, quantile_cuts};
use nominal_core::split::{Folds, LEARNER_SEED, OutOfFold, Split};
use nominal_core::{
    AsIs, Column, Error, Fitted, Learner, Preparation, Result, Seed, Table, fit_on_inner_folds,
};
use rayon::prelude::*;

use crate::booster::Booster;
use crate::loss::outputs;
use crate::model::Boost;
use crate::rounds::{self, Fold};
use crate::settings::Settings;
use crate::targets::Targets;

/// The rounds for a table that is too small to hold any row out.
const UNTUNED_ROUNDS: usize = 100;

/// The parameters of gradient boosting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoostLearner {
    trees: Option<usize>,
    rate: Option<f32>,
    /// Its rate is set for each table.
    settings: Settings,
}

impl Default for BoostLearner {
    fn default() -> BoostLearner {
        let settings = Settings {
            depth: 5,
            rate: 0.0,
            l2: 3.0,
            min_hessian: 0.1,
            row_share: 0.8,
            column_share: 0.5,
            noise: 6.0,
            thinning: 0.5,
        };
        BoostLearner { trees: None, rate: None, settings }
    }
}

impl BoostLearner {
    /// Sets the number of rounds. By default, inner folds choose it.
    pub fn trees(self, trees: usize) -> Result<BoostLearner> {
        let allowed = (1..=100_000).contains(&trees);
        let trees = Some(Error::check("trees", trees, allowed, "from 1 to 100000")?);
        Ok(BoostLearner { trees, ..self })
    }

    /// Sets the most splits on the way to a leaf.
    pub fn depth(mut self, depth: usize) -> Result<BoostLearner> {
        self.settings.depth =
            Error::check("depth", depth, (1..=16).contains(&depth), "from 1 to 16")?;
        Ok(self)
    }

    /// Sets the share of its Newton step that each leaf takes. The default rises with the rows.
    pub fn rate(self, rate: f64) -> Result<BoostLearner> {
        Ok(BoostLearner { rate: Some(share("rate", rate)?), ..self })
    }

    /// Sets the L2 penalty on a leaf's value.
    pub fn l2(mut self, l2: f64) -> Result<BoostLearner> {
        self.settings.l2 = amount("l2", l2)?;
        Ok(self)
    }

    /// Sets the least sum of Hessians in a leaf.
    pub fn min_hessian(mut self, sum: f64) -> Result<BoostLearner> {
        self.settings.min_hessian = amount("min-hessian", sum)?;
        Ok(self)
    }

    /// Sets the share of the rows that each tree draws.
    pub fn row_share(mut self, rows: f64) -> Result<BoostLearner> {
        self.settings.row_share = share("rows", rows)?;
        Ok(self)
    }

    /// Sets the share of the columns that each node draws.
    pub fn column_share(mut self, columns: f64) -> Result<BoostLearner> {
        self.settings.column_share = share("columns", columns)?;
        Ok(self)
    }

    /// Sets how much chance decides between splits of about equal gain.
    pub fn noise(mut self, noise: f64) -> Result<BoostLearner> {
        self.settings.noise = amount("noise", noise)?;
        Ok(self)
    }

    /// Sets the gradient, as a share of the mean, below which rows are thinned out. 0 keeps them all.
    pub fn thinning(mut self, thinning: f64) -> Result<BoostLearner> {
        let allowed = (0.0..=1.0).contains(&thinning);
        self.settings.thinning = Error::check("thinning", thinning, allowed, "from 0 to 1")? as f32;
        Ok(self)
    }

    fn settings(&self, table: &Table) -> Settings {
        // A lower rate is a little more accurate and takes more rounds, which a large job cannot spare.
        let work = (table.rows() * outputs(table.classes())) as f32;
        let by_size = (0.03 * libm::cbrtf(work / 5_000.0)).clamp(0.03, 0.2);
        Settings { rate: self.rate.unwrap_or(by_size), ..self.settings }
    }

    /// A model of exactly so many `rounds`, from what `preparation` makes of `table`.
    fn grow(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        rounds: usize,
        seed: Seed,
    ) -> Result<Fitted<Boost>> {
        let settings = self.settings(table);
        let prepared = preparation.apply(table, seed)?;
        let table = &*prepared.table;
        table.check_has_rows()?;
        let (cuts, matrix) = bin(table);
        let targets = Targets::new(table, &table.rows_where(|_| true));
        let mut booster = Booster::new(matrix, targets, settings, seed.derive(LEARNER_SEED))?;
        let task = table.progress().task("rounds", rounds);
        // From inside the pool, a round's many small jobs need not each wake a thread.
        rayon::scope(|_| {
            (0..rounds).try_for_each(|_| {
                booster.boost();
                task.advance(1)
            })
        })?;
        let model = booster.into_model(table.schema().clone(), cuts.to_vec());
        Ok(Fitted { model, notices: prepared.notices })
    }

    fn folds(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
    ) -> Result<Vec<Fold>> {
        let settings = self.settings(table);
        // Cuts depend on no label, so folds of unchanged rows can share them.
        let shared = (preparation.changes_nothing() && folds.count() > 0).then(|| bin(table).1);
        let each = (0..folds.count()).map(|fold| {
            table.progress().check()?;
            let (Split { train, test }, seed) = (folds.split(table, fold), folds.seed(fold));
            let (matrix, targets, held_out) = match &shared {
                Some(all) => (all.select(&train), Targets::new(table, &train), all.select(&test)),
                None => {
                    let (train, test) = (table.select(&train), table.select(&test));
                    let train = preparation.apply(&train, seed)?.table;
                    let (cuts, matrix) = bin(&train);
                    let columns = test.columns_as(train.schema())?;
                    let held_out = Matrix::new(train.schema(), &columns, &cuts, 0..test.rows());
                    (matrix, Targets::new(&train, &train.rows_where(|_| true)), held_out)
                }
            };
            let booster = Booster::new(matrix, targets, settings, seed.derive(LEARNER_SEED))?;
            Ok(Fold::new(booster, held_out, Targets::new(table, &test)))
        });
        each.collect()
    }
}

impl Learner for BoostLearner {
    type Model = Boost;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Boost>> {
        self.fit_prepared(table, &AsIs, seed)
    }

    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<Boost>> {
        match self.trees {
            Some(rounds) => self.grow(table, preparation, rounds, seed),
            None => Ok(fit_on_inner_folds(self, table, preparation, seed)?.0),
        }
    }

    /// Five folds, of which only as many are used as it takes to judge a model on enough rows.
    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        let rarest = table.class_sizes()[usize::from(table.rarest_class())].max(1);
        let needed =
            (5 * 10_000usize).div_ceil(table.rows().max(1)).max((5 * 200usize).div_ceil(rarest));
        let affordable = (2_000_000 / table.rows().max(1)).max(1);
        Folds::inner(table, 5, seed).only(needed.min(affordable))
    }

    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Boost>, OutOfFold)> {
        table.check_has_rows()?;
        let (mut trials, progress) = (self.folds(table, preparation, folds)?, table.progress());
        let (rounds, scores) = rayon::scope(move |_| match self.trees {
            Some(rounds) => Ok((rounds, rounds::scores_after(&mut trials, rounds, progress)?)),
            None if trials.is_empty() => Ok((UNTUNED_ROUNDS, Vec::new())),
            None => {
                let (rounds, scores) =
                    rounds::choose(&mut trials, self.settings(table).rate, progress)?;
                // The final model has more rows than a fold's, and so bears a few more rounds.
                Ok::<_, Error>((rounds + rounds / 5, scores))
            }
        })?;
        Ok((self.grow(table, preparation, rounds, seed)?, folds.gathered(&scores, table.classes())))
    }
}

fn share(name: &'static str, value: f64) -> Result<f32> {
    Ok(Error::check(name, value, value > 0.0 && value <= 1.0, "above 0 and at most 1")? as f32)
}

fn amount(name: &'static str, value: f64) -> Result<f32> {
    Ok(Error::check(name, value, (0.0..=1e9).contains(&value), "from 0 to 1000000000")? as f32)
}

/// Names the cuts in their table's cache.
#[derive(PartialEq)]
struct CutsKey;

/// Each column's cuts, and the bins of all the rows.
fn bin(table: &Table) -> (Arc<Vec<Vec<f64>>>, Matrix) {
    let cuts = table.cached(CutsKey, || {
        let columns = table.columns().par_iter().map(|column| match column {
            Column::Numeric(values) => quantile_cuts(values, MAX_CUTS),
            Column::Nominal(_) => Vec::new(),
        });
        columns.collect::<Vec<_>>()
    });
    let matrix = Matrix::new(table.schema(), table.columns(), &cuts, 0..table.rows());
    (cuts, matrix)
}
