//! A method, a learner and a goal, fitted as one. It sees only the table that it is given.

use std::borrow::Cow;

use metrics::Goal;
use nominal_core::split::keep_copies_together;
use nominal_core::text::listed;
use nominal_core::{
    Code, Fitted, Learner, Notice, Preparation, Remedy, Result, Seed, Table, Working,
};

use crate::wrappers::{Calibrating, Deciding, Preparing};
use crate::{Classifier, Method, NamedLearner};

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
        let mut fitted = self.fit_around(learner, table, seed)?.after(notices);
        fitted.notices.extend(never_predicted(&fitted.model, &table.real())?);
        Ok(fitted)
    }

    fn explain(&self, table: &Table, _: &dyn Preparation, seed: Seed) -> Result<Vec<Working>> {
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
        match self.tunes() || self.learner.splits {
            true => keep_copies_together(table, notices),
            false => Cow::Borrowed(table),
        }
    }

    /// Fits `learner`, which already prepares its rows as the method says, inside the other wrappers.
    pub(crate) fn fit_around(
        &self,
        learner: impl Learner<Model: Into<Classifier>>,
        table: &Table,
        seed: Seed,
    ) -> Result<Fitted<Classifier>> {
        let goal = self.goal;
        let fitted = match (self.method.calibrate, self.decides()) {
            (false, false) => learner.fit(table, seed)?.map(Into::into),
            (true, false) => Calibrating(learner).fit(table, seed)?,
            (false, true) => Deciding { learner, goal }.fit(table, seed)?,
            (true, true) => Deciding { learner: Calibrating(learner), goal }.fit(table, seed)?,
        };
        let (method, learner) = (self.method.name().into(), self.learner.name().into());
        Ok(fitted.map(|model| Classifier {
            method,
            learner,
            seed: seed.0,
            goal: Some(goal),
            ..model
        }))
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
