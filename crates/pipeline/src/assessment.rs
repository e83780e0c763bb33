//! A saved classifier on new rows: why it scores them as it does, whether they are like its training
//! rows, and how well it does on them.

use std::borrow::Cow;

use metrics::{Aim, Evaluation, Goal, Metric, evaluate};
use nominal_core::{Code, Column, Model, Notice, Progress, Result, Scores, Table};

use crate::classifier::{Classifier, Predictions};
use crate::influence::{Influence, Reason};
use crate::training::{Counts, Profile, Promise};

/// Scorings of a row that [`Classifier::importance`] may spend.
const IMPORTANCE_BUDGET: usize = 20_000;

/// What [`Classifier::evaluate`] finds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// The positive class, in the classifier's codes, and any costs.
    pub goal: Goal,
    /// What became of the rows.
    pub counts: Counts,
    /// Every figure, with its interval.
    pub evaluation: Evaluation,
    /// What the classifier promised for this positive class, if anything.
    pub promise: Option<Promise>,
    /// About what share of the rows are training rows, if clearly some are.
    pub overlap: Option<f64>,
    /// Says so if they are, and names the columns that have drifted.
    pub notices: Vec<Notice>,
}

impl Assessment {
    /// Those of recall, precision and the goal's own metric that are clearly worse than was promised.
    pub fn shortfalls(&self) -> Vec<Metric> {
        let mut metrics = vec![Metric::Recall, Metric::Precision];
        metrics.extend(Some(self.goal.metric()).filter(|own| !metrics.contains(own)));
        let is_broken =
            |metric| self.promise.as_ref().is_some_and(|it| it.is_broken(metric, &self.evaluation));
        metrics.retain(|&metric| is_broken(metric));
        metrics
    }
}

impl Classifier {
    /// The class that it was trained to find. If it does not know, that is taken to be the class with
    /// the least of these `scores` in all.
    pub fn positive(&self, scores: &Scores) -> Code {
        let total = |class: Code| scores.of_class(class).sum::<f64>();
        let rarest =
            || (0..scores.classes() as Code).min_by(|&a, &b| total(a).total_cmp(&total(b)));
        self.goal.map(|goal| goal.positive).or_else(rarest).unwrap_or(0)
    }

    /// For each of `rows`, the `count` cells at most that raise the score of `class` most, strongest
    /// first. `columns` are in the order and codes of [`Model::schema`].
    ///
    /// A cell is compared with typical cells of the training rows or, if the classifier has no record
    /// of those, of `columns`.
    pub fn reasons(
        &self,
        columns: &[Column],
        rows: &[u32],
        class: Code,
        count: usize,
        progress: &Progress,
    ) -> Result<Vec<Vec<Reason>>> {
        let profiles = match &self.training {
            Some(training) => Cow::Borrowed(&training.profiles),
            None => Cow::Owned(Profile::each(columns)),
        };
        Influence { model: self, columns, progress }.reasons(&profiles, rows, class, count)
    }

    /// A notice for each column whose range or share of missing cells is far from training's.
    pub fn drift(&self, columns: &[Column]) -> Vec<Notice> {
        self.training.as_ref().map(|training| training.drift(self, columns)).unwrap_or_default()
    }

    /// Each column's share in moving the scores of the rows of `table`, unless there are too many
    /// columns to measure it.
    pub fn importance(&self, table: &Table, positive: Code) -> Result<Option<Vec<f64>>> {
        self.importance_within(IMPORTANCE_BUDGET, &table.real(), positive)
    }

    pub(crate) fn importance_within(
        &self,
        budget: usize,
        table: &Table,
        positive: Code,
    ) -> Result<Option<Vec<f64>>> {
        table.check_has_rows()?;
        let (columns, labels) = (table.columns_as(self.schema())?, table.labels_as(self.schema())?);
        let influence = Influence { model: self, columns: &columns, progress: table.progress() };
        influence.importance(&labels, positive, budget)
    }

    /// Measures the classifier on the real rows of `table`, whose columns and classes are matched by
    /// name. `aim` and `positive` say how the figures are reckoned, and default to the classifier's
    /// own. They never change its decisions.
    pub fn evaluate(
        &self,
        table: &Table,
        aim: Option<Aim>,
        positive: Option<Code>,
    ) -> Result<Assessment> {
        let table = table.real();
        table.check_has_rows()?;
        let (columns, labels) = (table.columns_as(self.schema())?, table.labels_as(self.schema())?);
        let Predictions { scores, classes } = self.predict_columns(&columns, table.progress())?;
        let rarest = || {
            let class = table.rarest_class();
            labels[table.labels().iter().position(|&label| label == class).unwrap_or(0)]
        };
        let goal = Goal {
            aim: aim.or(self.goal.map(|goal| goal.aim)).unwrap_or_default().checked()?,
            positive: positive.or(self.goal.map(|goal| goal.positive)).unwrap_or_else(rarest),
        };
        let overlap =
            self.training.as_ref().and_then(|training| training.overlap(&columns, &labels));
        Ok(Assessment {
            goal,
            counts: Counts::new(&labels, &classes, goal.positive),
            evaluation: evaluate(&labels, &scores, &classes, goal, table.groups())?,
            promise: self.promise_for(goal),
            overlap,
            notices: overlap.map(overlap_notice).into_iter().chain(self.drift(&columns)).collect(),
        })
    }

    /// The promise, without a cost that was reckoned at other prices.
    fn promise_for(&self, goal: Goal) -> Option<Promise> {
        let own = self.goal.filter(|own| own.positive == goal.positive)?;
        let mut promise = self.training.as_ref()?.promise.clone()?;
        if own.aim != goal.aim {
            promise.metrics.remove(&Metric::Cost);
        }
        Some(promise)
    }
}

fn overlap_notice(share: f64) -> Notice {
    let rows = match share {
        0.975.. => "These rows".into(),
        _ => format!("About {:.0}% of these rows", 5.0 * (20.0 * share).round()),
    };
    let text = format!(
        "{rows} are ones that the model was trained on, so the figures flatter it. Test it on rows that it has never seen."
    );
    Notice::new("training-rows", text)
}
