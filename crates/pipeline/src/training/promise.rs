//! How a classifier did on training rows that were held out from it.

use std::collections::BTreeMap;

use metrics::{Evaluation, Goal, Interval, Metric, evaluate};
use nominal_core::split::OutOfFold;
use nominal_core::{Code, Result, Scores, Table, gather};
use serde::{Deserialize, Serialize};

use crate::decision::Decision;

/// The held-out rows are decided in this many parts, each by a rule tuned on the others.
const PARTS: usize = 5;
/// With this many rows of each kind, a cut cannot be fitted to them closely enough to flatter itself.
const PLENTY: usize = 2000;

/// What became of the rows of the positive class, and of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Positive rows that are flagged.
    pub found: u32,
    /// Positive rows that are not.
    pub missed: u32,
    /// Other rows that are flagged.
    pub false_alarms: u32,
    /// Other rows that are not.
    pub cleared: u32,
}

impl Counts {
    /// Counts rows by their true and decided classes.
    pub fn new(labels: &[Code], decided: &[Code], positive: Code) -> Counts {
        let mut counts = Counts::default();
        for (&label, &decided) in labels.iter().zip(decided) {
            *match (label == positive, decided == positive) {
                (true, true) => &mut counts.found,
                (true, false) => &mut counts.missed,
                (false, true) => &mut counts.false_alarms,
                (false, false) => &mut counts.cleared,
            } += 1;
        }
        counts
    }

    /// The positive rows.
    pub fn positives(&self) -> u64 {
        u64::from(self.found) + u64::from(self.missed)
    }

    /// The flagged rows.
    pub fn flagged(&self) -> u64 {
        u64::from(self.found) + u64::from(self.false_alarms)
    }

    /// All the rows.
    pub fn rows(&self) -> u64 {
        self.positives() + u64::from(self.false_alarms) + u64::from(self.cleared)
    }

    /// The share of the rows that are not flagged and are indeed not positive, unless all are flagged.
    pub fn negative_predictive_value(&self) -> Option<Interval> {
        let rows = (self.rows() - self.flagged()) as f64;
        (rows > 0.0).then(|| Interval::of_share(f64::from(self.cleared) / rows, rows))
    }
}

/// What a classifier should do on new rows like its training rows. Each row behind it was scored by
/// a model, and decided by a rule, that never saw it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Promise {
    /// What became of the held-out rows.
    pub counts: Counts,
    /// Each metric with its 95% interval, or `None` where it is undefined.
    pub metrics: BTreeMap<Metric, Option<Interval>>,
}

impl Promise {
    /// From the `held_out` rows of `table` and their `decided` classes, if they are of both kinds.
    pub(crate) fn new(
        table: &Table,
        held_out: &OutOfFold,
        decided: &[Code],
        goal: Goal,
    ) -> Result<Option<Promise>> {
        let labels = held_out.labels(table);
        let counts = Counts::new(&labels, decided, goal.positive);
        if [0, counts.rows()].contains(&counts.positives()) {
            return Ok(None);
        }
        let groups = table.groups().map(|groups| gather(groups, &held_out.rows));
        let mut metrics =
            evaluate(&labels, &held_out.scores, decided, goal, groups.as_deref())?.metrics;
        // JSON has no infinity.
        metrics
            .values_mut()
            .for_each(|figure| *figure = figure.filter(|it| (it.high - it.low).is_finite()));
        Ok(Some(Promise { counts, metrics }))
    }

    /// The classes that `decision` would give rows with these scores, had it not been tuned on them.
    pub(crate) fn decided_apart(
        decision: &Decision,
        goal: Goal,
        scores: &Scores,
        labels: &[Code],
        priors: Option<&[f64]>,
    ) -> Vec<Code> {
        let mut decided = decision.decide(scores);
        let positives = labels.iter().filter(|&&label| label == goal.positive).count();
        if !(PARTS..PLENTY).contains(&positives.min(labels.len() - positives)) {
            return decided;
        }
        let mut dealt = vec![0; scores.classes()];
        let parts: Vec<usize> = labels
            .iter()
            .map(|&label| {
                let dealt = &mut dealt[usize::from(label)];
                *dealt += 1;
                *dealt % PARTS
            })
            .collect();
        for part in 0..PARTS {
            let (own, others): (Vec<u32>, Vec<u32>) =
                (0..labels.len() as u32).partition(|&row| parts[row as usize] == part);
            let (tuning, labels) = (scores.select(&others), gather(labels, &others));
            let decision = Decision::tune(goal, &tuning, &labels, priors, &mut Vec::new());
            for (&row, class) in own.iter().zip(decision.decide(&scores.select(&own))) {
                decided[row as usize] = class;
            }
        }
        decided
    }

    /// The promised figure for `metric`, if it is defined.
    pub fn value_of(&self, metric: Metric) -> Option<Interval> {
        self.metrics.get(&metric).copied().flatten()
    }

    /// Whether `found` is worse on `metric` than was promised, by more than the two intervals allow.
    pub fn is_broken(&self, metric: Metric, found: &Evaluation) -> bool {
        let (Some(promised), Some(&Some(found))) =
            (self.value_of(metric), found.metrics.get(&metric))
        else {
            return false;
        };
        let (upper, lower) = if metric.is_loss() { (found, promised) } else { (promised, found) };
        upper.value - lower.value > libm::hypot(upper.value - upper.low, lower.high - lower.value)
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_in_order = |figure: &Interval| figure.low <= figure.high;
        self.counts.positives() > 0 && self.metrics.values().flatten().all(is_in_order)
    }
}
