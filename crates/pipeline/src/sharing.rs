//! Fits many pipelines on one table, and does the work that they have in common once.

use std::borrow::Cow;
use std::sync::{Mutex, OnceLock, PoisonError};

use metrics::Goal;
use nominal_core::split::{Folds, OutOfFold};
use nominal_core::{AsIs, Fitted, Learner, Preparation, Prepared, Result, Seed, Table};

use crate::wrappers::Preparing;
use crate::{Classifier, Method, NamedLearner, Pipeline};

/// One of the results of [`fit_each`].
#[derive(Clone, Debug)]
pub struct Trained {
    /// The classifier, which scores and decides as the one from [`Pipeline::fit`] does.
    pub fitted: Fitted<Classifier>,
    /// The rows that its model learned from, after any resampling.
    pub rows: usize,
}

/// Fits the [`Pipeline`] of each pair of a method and a learner to `table`, which holds real rows
/// only. `each` gets a pair's position and its result, in no fixed order, and the model is then freed.
///
/// Methods that prepare the same table share it, and the model and out-of-fold scores from it. Every
/// pipeline gets the same seed, so a result does not depend on what else is fitted.
pub fn fit_each(
    pairs: &[(&Method, &NamedLearner)],
    goal: Goal,
    table: &Table,
    seed: Seed,
    mut each: impl FnMut(usize, Result<Trained>),
) {
    let pipelines = pairs.iter().map(|&(method, learner)| Pipeline { method, learner, goal });
    let mut waiting: Vec<(usize, Pipeline)> = pipelines.enumerate().collect();
    // A fit with out-of-fold scores also serves those that need none, so it goes first.
    waiting.sort_by_key(|(_, pipeline)| !pipeline.tunes());
    while let Some(&(_, Pipeline { method, .. })) = waiting.first() {
        let mut alike: Vec<_> =
            waiting.extract_if(.., |(_, p)| p.method.prepares_as(method)).collect();
        let prepared = OnceLock::new();
        while let Some(&(_, Pipeline { learner, .. })) = alike.first() {
            let preparation =
                PreparedOnce { method, table, seed, prepared: &prepared, rows: Mutex::default() };
            let aimed = learner.for_goal(goal);
            let shared = FittedOnce {
                learner: Preparing { preparation: &preparation, learner: aimed.learner() },
                fitted: OnceLock::new(),
                out_of_fold: OnceLock::new(),
            };
            for (at, pipeline) in alike.extract_if(.., |(_, p)| std::ptr::eq(p.learner, learner)) {
                let fitted = pipeline.fit_around(&shared, table, seed);
                each(at, fitted.map(|(fitted, _)| Trained { fitted, rows: preparation.rows().1 }));
            }
        }
    }
}

/// The value in `cell`, computed if there is none. No lock is held meanwhile: computing may run rayon
/// jobs, which may ask again.
fn remembered<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(known) = cell.get() {
        return Ok(known);
    }
    let value = compute()?;
    Ok(cell.get_or_init(|| value))
}

/// A method's preparation, which remembers what it made of the whole table.
struct PreparedOnce<'a> {
    method: &'a Method,
    table: &'a Table,
    seed: Seed,
    prepared: &'a OnceLock<Prepared<'a>>,
    /// The rows of the largest table that it was given, and the rows that it made of them.
    rows: Mutex<(usize, usize)>,
}

impl PreparedOnce<'_> {
    fn rows(&self) -> std::sync::MutexGuard<'_, (usize, usize)> {
        self.rows.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Preparation for PreparedOnce<'_> {
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>> {
        let prepared = if std::ptr::eq(table, self.table) && seed == self.seed {
            let whole = remembered(self.prepared, || self.method.apply(self.table, seed))?;
            Prepared { table: Cow::Borrowed(&*whole.table), notices: whole.notices.clone() }
        } else {
            self.method.apply(table, seed)?
        };
        let mut rows = self.rows();
        *rows = (table.rows(), prepared.table.rows()).max(*rows);
        Ok(prepared)
    }

    fn changes_nothing(&self) -> bool {
        self.method.changes_nothing()
    }
}

/// A learner that is only ever asked about one table, with one seed, and remembers its answers.
struct FittedOnce<L> {
    learner: L,
    fitted: OnceLock<Fitted<Classifier>>,
    out_of_fold: OnceLock<(Fitted<Classifier>, OutOfFold)>,
}

impl<L: Learner<Model: Into<Classifier>>> Learner for FittedOnce<L> {
    type Model = Classifier;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Classifier>> {
        match self.out_of_fold.get() {
            Some((fitted, _)) => Ok(fitted.clone()),
            None => remembered(&self.fitted, || Ok(self.learner.fit(table, seed)?.map(Into::into)))
                .cloned(),
        }
    }

    fn inner_folds(&self, table: &Table, seed: Seed) -> Folds {
        self.learner.inner_folds(table, seed)
    }

    fn fit_out_of_fold(
        &self,
        table: &Table,
        _: &dyn Preparation,
        folds: &Folds,
        seed: Seed,
    ) -> Result<(Fitted<Classifier>, OutOfFold)> {
        let compute = || {
            let (fitted, out_of_fold) = self.learner.fit_out_of_fold(table, &AsIs, folds, seed)?;
            Ok((fitted.map(Into::into), out_of_fold))
        };
        remembered(&self.out_of_fold, compute).cloned()
    }
}
