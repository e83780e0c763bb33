//! Logistic regression with an L2 penalty, for any number of classes.

mod algebra;
mod curve;
mod landmarks;
mod loss;
mod model;
mod newton;
mod path;
mod preconditioner;
mod softmax;
mod terms;
mod tile;

use nominal_core::split::{Folds, OutOfFold, Split};
use nominal_core::{
    AsIs, Error, Fitted, Learner, Model, Notice, Preparation, Result, Scores, Seed, Table,
    fit_on_inner_folds,
};
use rayon::prelude::*;

pub use model::Logistic;
use path::Path;
pub use terms::Shape;

/// The values of `c` that inner folds choose from.
const CHOICES: [f64; 11] = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0];
/// A loss this many times the least so far ends the search. A smaller rise can be chance.
const CLEAR_RISE: f64 = 1.002;
/// The share of the objective to which a model is fitted.
const TOLERANCE: f64 = 1e-6;
/// The same for the models of inner folds, which only rank the choices and score held-out rows.
const ROUGH_TOLERANCE: f64 = 2e-3;
/// Inner folds beyond the first are used only until they have tested this many rows.
const ENOUGH_TESTED: usize = 50_000;

/// The parameters of a [`Logistic`] regression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogisticLearner {
    /// `None` if inner folds choose it.
    c: Option<f64>,
    shape: Shape,
}

impl Default for LogisticLearner {
    /// Straight lines, with `c` at 1.
    fn default() -> LogisticLearner {
        LogisticLearner { c: Some(1.0), shape: Shape::Linear }
    }
}

impl LogisticLearner {
    /// Sets the inverse of the penalty. As in scikit-learn, the fit minimises `c` times the weighted
    /// sum of the rows' log losses, plus half the sum of the squared coefficients.
    pub fn c(self, c: f64) -> Result<LogisticLearner> {
        let c = Error::check("c", c, (1e-9..=1e9).contains(&c), "from 1e-9 to 1e9")?;
        Ok(LogisticLearner { c: Some(c), ..self })
    }

    /// Has inner folds choose `c`, from 0.001 to 100, by their log loss.
    #[must_use]
    pub fn choosing_c(self) -> LogisticLearner {
        LogisticLearner { c: None, ..self }
    }

    /// Sets how the log-odds may depend on a row's cells.
    #[must_use]
    pub fn shape(self, shape: Shape) -> LogisticLearner {
        LogisticLearner { shape, ..self }
    }

    fn fit_at(
        &self,
        c: f64,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<Logistic>> {
        let prepared = preparation.apply(table, seed)?;
        let (mut path, mut notices) =
            (Path::new(&prepared.table, self.shape, seed)?, prepared.notices);
        if !path.move_to(c, TOLERANCE)? {
            let text =
                "The logistic regression stopped before it converged; a smaller c would help.";
            notices.push(Notice::new("not-converged", text));
        }
        Ok(Fitted { model: path.model, notices })
    }
}

impl Learner for LogisticLearner {
    type Model = Logistic;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Logistic>> {
        self.fit_prepared(table, &AsIs, seed)
    }

    fn fit_prepared(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        seed: Seed,
    ) -> Result<Fitted<Logistic>> {
        match self.c {
            Some(c) => self.fit_at(c, table, preparation, seed),
            None => Ok(fit_on_inner_folds(self, table, preparation, seed)?.0),
        }
    }

    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        Folds::inner(table, 5, seed).only((5 * ENOUGH_TESTED).div_ceil(table.rows().max(1)))
    }

    /// All folds move from a strong penalty to weaker ones together, until their loss rises.
    fn fit_out_of_fold(
        &self,
        table: &Table,
        preparation: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Logistic>, OutOfFold)> {
        let choices = match self.c {
            None if folds.count() > 0 => CHOICES.to_vec(),
            c => vec![c.unwrap_or(1.0)],
        };
        let task = table.progress().task("fits", choices.len() + 1);
        let start = |fold| {
            let Split { train, test } = folds.split(table, fold);
            let train = table.select(&train);
            let prepared = preparation.apply(&train, folds.seed(fold))?;
            let path = Path::new(&prepared.table, self.shape, folds.seed(fold))?;
            Ok((path, table.select(&test)))
        };
        let mut paths = (0..folds.count()).map(start).collect::<Result<Vec<_>>>()?;
        let mut best: Option<(f64, f64, OutOfFold)> = None;
        for c in choices {
            let by_fold = paths.par_iter_mut().map(|(path, test)| {
                path.move_to(c, ROUGH_TOLERANCE)?;
                path.model.scores(test)
            });
            let by_fold: Vec<Scores> = by_fold.collect::<Result<_>>()?;
            task.advance(1)?;
            let held_out = folds.gathered(&by_fold, table.classes());
            let loss = log_loss(&held_out, table);
            match best {
                Some((least, ..)) if loss > least * CLEAR_RISE => break,
                Some((least, ..)) if loss >= least => {}
                _ => best = Some((loss, c, held_out)),
            }
        }
        drop(paths);
        let (_, c, held_out) = best.expect("there is a choice");
        Ok((self.fit_at(c, table, preparation, seed)?, held_out))
    }
}

/// The floor keeps a row whose class no model saw, or one far outlier, from deciding everything.
fn log_loss(held_out: &OutOfFold, table: &Table) -> f64 {
    let rows = held_out.rows.iter().map(|&row| row as usize).zip(held_out.scores.iter());
    let own = |row: usize, scores: &[f64]| scores[usize::from(table.labels()[row])].max(1e-7);
    rows.map(|(row, scores)| -table.weight(row) * libm::log(own(row, scores))).sum()
}
