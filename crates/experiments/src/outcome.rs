//! What one pipeline did on one table. Every figure comes from its out-of-fold marks.

use std::collections::BTreeMap;

use metrics::significance::mean;
use metrics::{
    Bin, ClassFigures, Curves, Design, Difference, Estimate, Goal, Interval, Mark, Metric,
};
use nominal_core::{Error, Notice, Scores};
use serde::Serialize;

use crate::cross_validation::{Run, Runs};
use crate::standing::{Standing, yardstick};

/// When the rows were resampled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    /// Inside each training fold, which gives an honest figure.
    #[default]
    InFold,
    /// Before the split, as many papers do. Test rows leak into training and inflate the figure.
    BeforeSplit,
}

/// A metric over the repeats in which it was defined. If there are none, it has no figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// The mean.
    pub mean: Option<f64>,
    /// The sample standard deviation over two repeats or more. It shows only how much the deal of
    /// the folds matters.
    pub sd: Option<f64>,
    /// The lower end of the 95% interval.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

/// What a pipeline said of the rows of one repeat, fold after fold, in the order of
/// [`Comparison::tests`](crate::Comparison::tests).
#[derive(Clone, Debug, PartialEq)]
pub struct OutOfFold {
    /// Each row's true class, decided class and score for the positive class.
    pub marks: Vec<Mark>,
    /// Each row's score for every class, unless all pipelines' together would pass 256 MiB.
    pub scores: Option<Scores>,
}

/// The result of one method, model and protocol.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// The method, as typed.
    pub method: String,
    /// The model, as typed.
    pub model: String,
    /// When the rows were resampled.
    pub protocol: Protocol,
    /// Why it failed, if it did. It then has no figures.
    pub error: Option<Error>,
    /// Every metric.
    pub metrics: BTreeMap<Metric, Summary>,
    /// The test against the baseline with the same model. Only the honest protocol has one.
    pub difference: Option<Difference>,
    /// Whether it is fit to be recommended. Only the honest protocol has one.
    pub standing: Option<Standing>,
    /// The mean number of rows that the model was trained on.
    pub training_rows: Option<f64>,
    /// The share of the rows that it called positive.
    pub flagged: Option<f64>,
    /// The figures of each class against the rest.
    pub per_class: Vec<ClassFigures>,
    /// Rows by true class, then by predicted class, summed over the repeats.
    pub confusion: Vec<Vec<u64>>,
    /// The curves, averaged over the folds.
    pub curves: Option<Curves>,
    /// The bins of a reliability plot.
    pub reliability: Vec<Bin>,
    /// One for each repeat. Only the honest protocol keeps them.
    pub out_of_fold: Vec<OutOfFold>,
    /// What the folds had to say, each kind of thing once.
    pub notices: Vec<Notice>,
}

impl Outcome {
    /// The mean of `metric`, if it is defined.
    pub fn mean(&self, metric: Metric) -> Option<f64> {
        self.metrics.get(&metric)?.mean
    }

    /// The same, with its 95% interval.
    pub fn interval(&self, metric: Metric) -> Option<Interval> {
        let Summary { mean, low, high, .. } = *self.metrics.get(&metric)?;
        Some(Interval { value: mean?, low: low?, high: high? })
    }
}

/// An outcome, and the estimates that it is tested on.
pub(crate) struct Measured {
    pub(crate) outcome: Outcome,
    /// Of the goal's metric.
    pub(crate) estimate: Option<Estimate>,
    /// Of the metric on which it must beat flagging everyone or no one.
    pub(crate) yardstick: Option<Estimate>,
}

/// Turns runs into figures.
#[derive(Clone, Copy)]
pub(crate) struct Measurer<'a> {
    pub(crate) design: &'a Design,
    pub(crate) goal: Goal,
    pub(crate) classes: usize,
}

impl Measurer<'_> {
    pub(crate) fn measure(&self, [method, model]: [&str; 2], runs: Runs) -> Measured {
        let named = Outcome { method: method.into(), model: model.into(), ..Outcome::default() };
        let repeats = match runs {
            Ok(repeats) => repeats,
            Err(error) => {
                let outcome = Outcome { error: Some(error), ..named };
                return Measured { outcome, estimate: None, yardstick: None };
            }
        };
        let Measurer { design, goal, classes } = *self;
        let runs = || repeats.iter().flatten();
        let curves: Vec<Curves> =
            runs().filter_map(|it| Curves::of(&it.marks, goal.positive)).collect();
        let (training_rows, notices) = (mean(runs().map(|run| run.rows as f64)), once_each(runs()));
        let out_of_fold: Vec<OutOfFold> = repeats.into_iter().map(joined).collect();

        let marks: Vec<&[Mark]> = out_of_fold.iter().map(|repeat| &repeat.marks[..]).collect();
        let measure = design.measure(&marks, classes, goal.positive);
        let (mut metrics, mut tested) = (BTreeMap::new(), [None, None]);
        for metric in goal.aim.metrics() {
            let estimate = measure(metric, goal);
            let summary = estimate.as_ref().map(|estimate| {
                let Interval { value, low, high } = design.interval(estimate);
                Summary {
                    mean: Some(value),
                    sd: estimate.deviation(),
                    low: Some(low),
                    high: Some(high),
                }
            });
            metrics.insert(metric, summary.unwrap_or_default());
            for (kept, wanted) in tested.iter_mut().zip([goal.metric(), yardstick(goal)]) {
                if metric == wanted {
                    kept.clone_from(&estimate);
                }
            }
        }
        drop(measure);
        let flags =
            marks.iter().copied().flatten().map(|it| f64::from(it.decided == goal.positive));
        let outcome = Outcome {
            metrics,
            training_rows,
            flagged: mean(flags),
            per_class: ClassFigures::each(&marks, classes),
            confusion: metrics::confusion(&marks, classes),
            curves: Curves::mean(&curves),
            reliability: Bin::each(&marks, goal.positive),
            out_of_fold,
            notices,
            ..named
        };
        let [estimate, yardstick] = tested;
        Measured { outcome, estimate, yardstick }
    }
}

fn joined(folds: Vec<Run>) -> OutOfFold {
    let classes = folds[0].scores.as_ref().map(Scores::classes);
    let rows = folds.iter().map(|run| run.marks.len()).sum();
    let (mut marks, mut scores) =
        (Vec::with_capacity(rows), Vec::with_capacity(rows * classes.unwrap_or(0)));
    for run in folds {
        marks.extend(run.marks);
        scores.extend(run.scores.into_iter().flat_map(Scores::into_values));
    }
    OutOfFold { marks, scores: classes.map(|classes| Scores::new(classes, scores)) }
}

/// Folds say the same things with other numbers and names, so the first of a kind stands for all.
fn once_each<'a>(runs: impl Iterator<Item = &'a Run>) -> Vec<Notice> {
    let mut kinds: Vec<(&Notice, bool)> = Vec::new();
    for notice in runs.flat_map(|run| &run.notices) {
        match kinds.iter_mut().find(|(first, _)| first.kind == notice.kind) {
            Some((first, varies)) => *varies |= *first != notice,
            None => kinds.push((notice, false)),
        }
    }
    let told = |(notice, varies): (&Notice, bool)| {
        let aside = if varies { " (The details vary by fold or class.)" } else { "" };
        Notice { text: notice.text.clone() + aside, ..notice.clone() }
    };
    kinds.into_iter().map(told).collect()
}
