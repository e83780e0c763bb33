//! A method and a learner, fitted as one. It sees only the table that it is given.

use std::borrow::Cow;

use nominal_core::split::{self, Folds};
use nominal_core::text::quoted;
use nominal_core::{
    Code, Fitted, Learner, Model, Notice, Result, Sampler, Scores, Seed, Table, Working,
};
use trees::TreeLearner;

use crate::models::AnyLearner;
use crate::{AnyModel, Classifier, Goal, Method, NamedLearner, threshold};

/// Samplers take the seed itself, and derive small units from it.
const LEARNER: usize = 1 << 20;
const HOLDOUT: usize = LEARNER + 1;
const INNER_FOLDS: usize = LEARNER + 2;

/// A method and a learner.
#[derive(Clone, Copy, Debug)]
pub struct Pipeline<'a> {
    /// What is done about the rare class.
    pub method: &'a Method,
    /// What is learned.
    pub learner: &'a NamedLearner,
    /// What `threshold` is tuned for.
    pub goal: Goal,
}

/// A table as a method hands it to a learner.
pub(crate) struct Prepared<'t> {
    table: Cow<'t, Table>,
    notices: Vec<Notice>,
}

/// A model, before any factors, and the rows that it was grown on.
pub(crate) struct Grown {
    pub(crate) fitted: Fitted<AnyModel>,
    pub(crate) rows: usize,
}

impl Learner for Pipeline<'_> {
    type Model = Classifier;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Classifier>> {
        self.fit_explained(table, seed, None)
    }
}

impl Pipeline<'_> {
    /// Fits, and adds a tree's working to `working`. Other models have none.
    pub fn fit_explained(
        &self,
        table: &Table,
        seed: Seed,
        working: Option<&mut Vec<Working>>,
    ) -> Result<Fitted<Classifier>> {
        let (real, mut notices) = (table.real(), Vec::new());
        let holds_rows_out = self.method.threshold || self.holdout().is_some();
        let table = if holds_rows_out && real.rows() < table.rows() {
            notices.push(format!(
                "Dropped the {} rows that _origin marks as synthetic: threshold and prune=rep hold rows \
                 out, and these were built from them. Resample with --method instead.",
                table.rows() - real.rows()
            ));
            &real
        } else {
            table
        };
        let grown = self.grow(table, seed, &mut None, working)?.fitted;
        let mut model = grown.model;
        notices.extend(grown.notices);
        if let AnyModel::Tree(tree) = model {
            let saw_other_rows = self.method.resamples() || self.holdout().is_some();
            model =
                AnyModel::Tree(if saw_other_rows { tree.with_real_counts(&real) } else { tree });
        }
        let factors = self.factors(table, seed, &mut notices)?;
        let model =
            Classifier::new(self.method.name(), self.learner.name(), seed.0, factors, model);
        notices.extend(never_predicted(&model, &real));
        Ok(Fitted { model, notices })
    }

    fn holdout(&self) -> Option<(&TreeLearner, f64)> {
        match &self.learner.learner {
            AnyLearner::Tree(learner) => Some((learner, learner.holdout_share()?)),
            _ => None,
        }
    }

    /// Fits the learner. `shared` keeps the prepared table for the next learner.
    pub(crate) fn grow<'t>(
        &self,
        table: &'t Table,
        seed: Seed,
        shared: &mut Option<Prepared<'t>>,
        working: Option<&mut Vec<Working>>,
    ) -> Result<Grown> {
        let finish = |prepared: &Prepared, mut fitted: Fitted<AnyModel>| {
            fitted.notices.splice(0..0, prepared.notices.iter().cloned());
            Ok(Grown { fitted, rows: prepared.table.rows() })
        };
        if let Some((learner, share)) = self.holdout() {
            // The pruning rows are set aside first, so that no sampler sees them.
            let split = split::holdout(table, share, seed.derive(HOLDOUT));
            let (growing, mut held_out) = (table.select(&split.train), table.select(&split.test));
            let prepared = self.prepare(&growing, seed)?;
            if self.method.resamples() || self.method.weights {
                held_out = weighted_to(held_out, &class_weights(&prepared.table))?;
            }
            let tree = learner.fit_parts(&prepared.table, Some(&held_out), working)?;
            return finish(&prepared, tree.map(AnyModel::Tree));
        }
        let prepared = match shared {
            Some(prepared) => prepared,
            None => shared.insert(self.prepare(table, seed)?),
        };
        let fitted = match &self.learner.learner {
            AnyLearner::Tree(learner) => {
                learner.fit_parts(&prepared.table, None, working)?.map(AnyModel::Tree)
            }
            _ => self.learner.fit(&prepared.table, seed.derive(LEARNER))?,
        };
        finish(prepared, fitted)
    }

    fn prepare<'t>(&self, table: &'t Table, seed: Seed) -> Result<Prepared<'t>> {
        let (mut table, mut notices) = (Cow::Borrowed(table), Vec::new());
        if self.method.resamples() {
            let resampled = self.method.resample(&table, seed)?;
            (table, notices) = (Cow::Owned(resampled.table), resampled.notices);
        }
        if self.method.weights {
            let equal = vec![1.0; table.classes()];
            table = Cow::Owned(weighted_to(table.into_owned(), &equal)?);
        }
        Ok(Prepared { table, notices })
    }

    /// The factors of `threshold`, tuned on the scores that three inner folds give their own
    /// held-out rows.
    pub(crate) fn factors(
        &self,
        table: &Table,
        seed: Seed,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<Vec<f64>>> {
        if !self.method.threshold {
            return Ok(None);
        }
        let goal = self.goal.for_threshold();
        if goal != self.goal {
            notices.push(format!(
                "A threshold cannot change {}, so it is tuned for {}.",
                self.goal.metric, goal.metric
            ));
        }
        let seed = seed.derive(INNER_FOLDS);
        let folds = Folds::new(table, 3, seed);
        let (mut labels, mut scores) = (Vec::new(), Vec::new());
        if folds.count() < 2 {
            notices.push(
                "There are too few rows or groups to tune a threshold, so scores stay as they are."
                    .into(),
            );
            return Ok(Some(vec![1.0; table.classes()]));
        }
        for fold in 0..folds.count() {
            let split = folds.split(table, fold);
            let (train, test) = (table.select(&split.train), table.select(&split.test));
            let model = self.grow(&train, seed.derive(fold), &mut None, None)?.fitted.model;
            scores.extend(model.scores(&test)?.iter().flatten());
            labels.extend(test.labels());
        }
        Ok(Some(threshold::tune(&Scores::new(table.classes(), scores), &labels, goal)))
    }
}

fn class_weights(table: &Table) -> Vec<f64> {
    let mut totals = vec![0.0; table.classes()];
    for (row, &label) in table.labels().iter().enumerate() {
        totals[usize::from(label)] += table.weight(row);
    }
    totals
}

/// Reweights the rows so that the classes weigh in proportion to `shares`, with the same total.
fn weighted_to(table: Table, shares: &[f64]) -> Result<Table> {
    let now = class_weights(&table);
    let total: f64 = now.iter().sum();
    let sum: f64 =
        shares.iter().zip(&now).filter(|&(_, &now)| now > 0.0).map(|(share, _)| share).sum();
    let weights = table.labels().iter().enumerate().map(|(row, &label)| {
        let class = usize::from(label);
        table.weight(row) * (total * shares[class] / (sum * now[class]))
    });
    let weights = weights.collect();
    table.with_weights(weights)
}

/// Names the classes that the model gives to no row of `table`.
fn never_predicted(model: &Classifier, table: &Table) -> Option<Notice> {
    let classes = table.rows_by_class();
    let mut unseen: Vec<Code> =
        (0..).zip(&classes).filter(|(_, rows)| !rows.is_empty()).map(|c| c.0).collect();
    // A class is likeliest to be given to its own rows, so a few of each usually settle it.
    let some_of_each =
        |count| classes.iter().flat_map(|rows| rows.iter().take(count)).copied().collect();
    let all = table.rows_where(|_| true);
    let probes: [Vec<u32>; 2] = [8, 128].map(some_of_each);
    for rows in probes.iter().map(Vec::as_slice).chain(all.chunks(1 << 15)) {
        let mut predicted = model.score_columns(table.select(rows).columns()).predicted();
        predicted.sort_unstable();
        unseen.retain(|class| predicted.binary_search(class).is_err());
        if unseen.is_empty() {
            return None;
        }
    }
    let names: Vec<_> =
        unseen.iter().map(|&class| quoted(&table.schema().classes[usize::from(class)])).collect();
    (!names.is_empty()).then(|| {
        format!(
            "The model never predicts class {} on the training rows. `evenhand compare` shows whether a --method helps.",
            names.join(" or ")
        )
    })
}
