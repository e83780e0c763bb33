//! A method, a learner and a goal, fitted as one. It sees only the table that it is given.

use std::borrow::Cow;

use metrics::Goal;
use nominal_core::split::{Folds, OutOfFold, keep_copies_together};
use nominal_core::text::listed;
use nominal_core::{
    AsIs, Code, Fitted, Learner, Model, Notice, Preparation, Remedy, Result, Seed, Table,
    TextTable, fit_on_inner_folds,
};

use crate::training::{Promise, Training};
use crate::wrappers::{Calibrating, Deciding, Preparing};
use crate::{Classifier, Method, NamedLearner};

/// The folds behind a promise that needs whole fits of its own.
const PROMISE_FOLDS: usize = 5;
/// A blend chooses its rounds, penalties and weights on its out-of-fold scores. On this many rows or
/// fewer, that makes those scores look skilled even on noise.
const FEW_ROWS: usize = 500;

/// A method and a learner. Cross-validation fits the same stack of wrappers as [`Pipeline::fit`].
#[derive(Clone, Copy, Debug)]
pub struct Pipeline<'a> {
    /// What is done about the rare class.
    pub method: &'a Method,
    /// What is learned.
    pub learner: &'a NamedLearner,
    /// What the decision is tuned for.
    pub goal: Goal,
}

impl Learner for Pipeline<'_> {
    type Model = Classifier;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Classifier>> {
        let aimed = self.learner.for_goal(self.goal);
        let learner = Preparing { preparation: self.method, learner: aimed.learner() };
        let mut notices = Vec::new();
        let table = &*self.ready_to_split(table, &mut notices);
        let (fitted, held_out) = self.fit_around(learner, table, seed)?;
        let Fitted { mut model, mut notices } = fitted.after(notices);
        let real = &*table.real();
        if !self.learner.is_aimed() {
            notices.extend(never_predicted(&model, real)?);
        }
        let flatters_itself = self.learner.always_decides() && real.rows() <= FEW_ROWS;
        let promise = if self.learner.is_aimed() || flatters_itself {
            self.cross_validated(learner, real, seed)?
        } else {
            held_out.map(|held_out| self.promise(&model, real, &held_out)).transpose()?.flatten()
        };
        if real.rows() > 0 {
            // Scoring so few rows costs little beside one fit, or beside the several behind a promise.
            let budget = (real.rows() / 8).max(if promise.is_some() { 4096 } else { 1024 });
            let importance = model.importance_within(budget, real, self.goal.positive)?;
            model.training = Some(Training::new(real, promise, importance).into());
        }
        Ok(Fitted { model, notices })
    }

    fn explain(&self, table: &Table, _: &dyn Preparation, seed: Seed) -> Result<Vec<TextTable>> {
        let table = &*self.ready_to_split(table, &mut Vec::new());
        let real = if self.tunes() { table.real() } else { Cow::Borrowed(table) };
        self.learner.learner().explain(&real, self.method, seed)
    }
}

impl Pipeline<'_> {
    fn decides(&self) -> bool {
        let is_left_to_a_cut = self.goal.aim.needs_cut() && !self.learner.is_aimed();
        self.method.threshold || is_left_to_a_cut || self.learner.always_decides()
    }

    /// Whether it needs out-of-fold scores.
    pub(crate) fn tunes(&self) -> bool {
        self.method.calibrate || self.decides()
    }

    /// The table, with its copies in groups if any rows will be held out.
    fn ready_to_split<'t>(&self, table: &'t Table, notices: &mut Vec<Notice>) -> Cow<'t, Table> {
        match self.tunes() || self.learner.splits || self.learner.is_aimed() {
            true => keep_copies_together(table, notices),
            false => Cow::Borrowed(table),
        }
    }

    /// Fits `learner`, which already prepares its rows as the method says, inside the other wrappers.
    /// It also returns the out-of-fold scores, if the wrappers needed any.
    pub(crate) fn fit_around(
        &self,
        learner: impl Learner<Model: Into<Classifier>>,
        table: &Table,
        seed: Seed,
    ) -> Result<(Fitted<Classifier>, Option<OutOfFold>)> {
        let goal = self.goal;
        let tuned = |learner: &dyn Learner<Model = Classifier>| {
            fit_on_inner_folds(&learner, table, &AsIs, seed)
                .map(|(fitted, held_out)| (fitted, Some(held_out)))
        };
        let (fitted, held_out) = match (self.method.calibrate, self.decides()) {
            (false, false) => (learner.fit(table, seed)?.map(Into::into), None),
            (true, false) => tuned(&Calibrating(learner))?,
            (false, true) => tuned(&Deciding { learner, goal })?,
            (true, true) => tuned(&Deciding { learner: Calibrating(learner), goal })?,
        };
        let (method, learner) = (self.method.name().into(), self.learner.name().into());
        let fitted = fitted.map(|model| Classifier {
            method,
            learner,
            seed: seed.0,
            goal: Some(goal),
            ..model
        });
        Ok((fitted, held_out))
    }

    /// The promise of `model`, from the scores that tuned it.
    fn promise(
        &self,
        model: &Classifier,
        real: &Table,
        held_out: &OutOfFold,
    ) -> Result<Option<Promise>> {
        let (scores, labels, decision) =
            (&held_out.scores, held_out.labels(real), model.decision());
        let decided = match self.decides() {
            true => {
                let priors = model.is_calibrated().then(|| held_out.class_weights(real));
                Promise::decided_apart(decision, self.goal, scores, &labels, priors.as_deref())
            }
            false => decision.decide(scores),
        };
        Promise::new(real, held_out, &decided, self.goal)
    }

    /// The promise from a whole fit on each fold, with its own tuning and its own decision.
    fn cross_validated(
        &self,
        learner: impl Learner<Model: Into<Classifier>>,
        real: &Table,
        seed: Seed,
    ) -> Result<Option<Promise>> {
        let folds = Folds::inner(real, PROMISE_FOLDS, seed);
        let task = real.progress().task("fits", folds.count());
        let (mut by_fold, mut decided) = (Vec::new(), vec![0; real.rows()]);
        for fold in 0..folds.count() {
            let split = folds.split(real, fold);
            let (fitted, _) =
                self.fit_around(&learner, &real.select(&split.train), folds.seed(fold))?;
            let predictions = fitted.model.predict(&real.select(&split.test))?;
            split
                .test
                .iter()
                .zip(predictions.classes)
                .for_each(|(&row, class)| decided[row as usize] = class);
            by_fold.push(predictions.scores);
            task.advance(1)?;
        }
        let held_out = folds.gathered(&by_fold, real.classes());
        Promise::new(real, &held_out, &nominal_core::gather(&decided, &held_out.rows), self.goal)
    }
}

/// Names the classes that the model gives to no row of `table`.
fn never_predicted(model: &Classifier, table: &Table) -> Result<Option<Notice>> {
    let classes = table.rows_by_class();
    let mut unseen: Vec<Code> =
        (0..).zip(&classes).filter(|(_, rows)| !rows.is_empty()).map(|c| c.0).collect();
    // A class is likeliest to be given to its own rows, so a few of each usually settle it.
    let some_of_each =
        |count| classes.iter().flat_map(|rows| rows.iter().take(count)).copied().collect();
    let all = table.rows_where(|_| true);
    let probes: [Vec<u32>; 2] = [8, 128].map(some_of_each);
    for rows in probes.iter().map(Vec::as_slice).chain(all.chunks(1 << 15)) {
        let mut predicted = model.predict(&table.select(rows))?.classes;
        predicted.sort_unstable();
        unseen.retain(|class| predicted.binary_search(class).is_err());
        if unseen.is_empty() {
            return Ok(None);
        }
    }
    let names = listed(unseen.iter().map(|&class| &*table.schema().classes[usize::from(class)]));
    let text = format!("The model never predicts class {names} on the training rows.");
    let notice = Notice::new("never-predicted", text);
    let remedy = Remedy::new("To move its decision", "method").to(["threshold"]);
    Ok(Some(if model.decision == crate::Decision::Highest {
        notice.remedy(remedy)
    } else {
        notice
    }))
}
