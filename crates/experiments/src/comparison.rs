//! What an experiment found on one table.

use std::collections::BTreeMap;

use nominal_core::{Notice, Result};
use serde::Serialize;

use crate::Verdict;
use crate::cross_validation::{Fold, Run};
use metrics::significance::{self, Difference};
use metrics::{Curves, Goal, Metric, Tally};

/// What an [`Experiment`](crate::Experiment) found on one table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The table's name.
    pub data: String,
    /// The name of the class column.
    pub target: String,
    /// The classes.
    pub classes: Vec<String>,
    /// The real rows in each.
    pub class_sizes: Vec<usize>,
    /// The class that recall, precision, F1 and the areas refer to.
    pub positive: String,
    /// The metric that the methods were tested on.
    pub metric: Metric,
    /// The folds in each repeat.
    pub folds: usize,
    /// The repeats.
    pub repeats: usize,
    /// The seed.
    pub seed: u64,
    /// By model, then by method with doing nothing first, then by protocol.
    #[serde(skip)]
    pub outcomes: Vec<Outcome>,
    /// One for each model.
    pub verdicts: Vec<Verdict>,
    /// Warnings about the table.
    #[serde(serialize_with = "in_words")]
    pub notices: Vec<Notice>,
}

impl Comparison {
    /// The notices of every outcome, each once, after the methods that gave it.
    pub fn method_notices(&self) -> Vec<Notice> {
        let mut given: Vec<(&Notice, Vec<&str>)> = Vec::new();
        for outcome in &self.outcomes {
            for notice in &outcome.notices {
                match given.iter_mut().find(|(other, _)| *other == notice) {
                    Some((_, methods)) if methods.contains(&&*outcome.method) => {}
                    Some((_, methods)) => methods.push(&outcome.method),
                    None => given.push((notice, vec![&outcome.method])),
                }
            }
        }
        given
            .iter()
            .map(|&(notice, ref methods)| Notice {
                text: format!("{}: {}", methods.join(", "), notice.text),
                ..notice.clone()
            })
            .collect()
    }
}

/// When the rows were resampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    /// Inside each training fold, which gives an honest figure.
    InFold,
    /// Before the split, as many papers do. Test rows leak into training and inflate the figure.
    BeforeSplit,
}

/// A metric over the repeats in which it was defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Summary {
    /// The mean, unless the metric was never defined.
    pub mean: Option<f64>,
    /// The sample standard deviation, which needs two repeats.
    pub sd: Option<f64>,
}

/// The result of one method, model and protocol.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The method, as typed.
    pub method: String,
    /// The model, as typed.
    pub model: String,
    /// When the rows were resampled.
    pub protocol: Protocol,
    /// Why it failed, if it did. It then has no figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Every metric.
    pub metrics: BTreeMap<Metric, Summary>,
    /// The test against doing nothing. Only the honest protocol has one.
    pub difference: Option<Difference>,
    /// The mean number of rows that the model was trained on.
    pub training_rows: Option<f64>,
    /// Rows by true class, then by predicted class, summed over the repeats.
    pub confusion: Vec<Vec<u64>>,
    /// The curves, averaged over the folds.
    #[serde(skip)]
    pub curves: Option<Curves>,
    /// What the folds had to say, each kind of thing once.
    #[serde(serialize_with = "in_words")]
    pub notices: Vec<Notice>,
    /// The experiment's metric on each fold.
    #[serde(skip)]
    pub(crate) by_fold: Vec<Option<f64>>,
}

impl Outcome {
    /// The mean of `metric`, if it is defined.
    pub fn mean(&self, metric: Metric) -> Option<f64> {
        self.metrics.get(&metric)?.mean
    }

    /// Sums up the `runs` of one pipeline, each with its fold, in order.
    pub(crate) fn new(
        [method, model]: [&str; 2],
        protocol: Protocol,
        runs: Result<Vec<(&Fold, &Run)>>,
        goal: Goal,
        classes: usize,
    ) -> Outcome {
        let mut outcome = Outcome {
            method: method.into(),
            model: model.into(),
            protocol,
            error: runs.as_ref().err().map(ToString::to_string),
            metrics: BTreeMap::new(),
            difference: None,
            training_rows: None,
            confusion: Vec::new(),
            curves: None,
            notices: Vec::new(),
            by_fold: Vec::new(),
        };
        let Ok(runs) = runs else { return outcome };

        let repeats: Vec<_> = runs
            .chunk_by(|a, b| a.0.repeat == b.0.repeat)
            .map(|runs| Pooled::new(runs, classes))
            .collect();
        for metric in Metric::ALL.into_iter().take(9) {
            let figures: Vec<f64> =
                repeats.iter().filter_map(|repeat| repeat.figure(metric, goal)).collect();
            let (mean, sd) = significance::mean_and_deviation(&figures);
            outcome.metrics.insert(metric, Summary { mean, sd });
        }
        outcome.by_fold = runs
            .chunks(1)
            .map(|run| Pooled::new(run, classes).figure(goal.metric(), goal))
            .collect();
        outcome.training_rows =
            Some(runs.iter().map(|(_, run)| run.rows as f64).sum::<f64>() / runs.len() as f64);
        outcome.confusion = vec![vec![0; classes]; classes];
        for (&label, &predicted) in
            runs.iter().flat_map(|(fold, run)| fold.labels.iter().zip(&run.predicted))
        {
            outcome.confusion[usize::from(label)][usize::from(predicted)] += 1;
        }
        outcome.curves = Curves::mean(&Pooled::new(&runs, classes).curves);
        outcome.notices = once_each(&runs);
        outcome
    }
}

/// Some folds taken together: their counts are pooled, and their areas averaged.
struct Pooled<'a> {
    tally: Tally,
    curves: Vec<&'a Curves>,
}

impl<'a> Pooled<'a> {
    fn new(runs: &[(&Fold, &'a Run)], classes: usize) -> Pooled<'a> {
        let mut tally = Tally::new(classes);
        runs.iter().for_each(|(fold, run)| run.count_into(&fold.labels, &mut tally));
        Pooled { tally, curves: runs.iter().filter_map(|(_, run)| run.curves.as_ref()).collect() }
    }

    fn figure(&self, metric: Metric, goal: Goal) -> Option<f64> {
        if !metric.is_from_scores() {
            return self.tally.figure(metric, goal);
        }
        let areas: Vec<f64> = self.curves.iter().map(|curves| curves.area(metric)).collect();
        significance::mean_and_deviation(&areas).0
    }
}

/// Folds say the same things with other numbers and names, so the first of a kind stands for all.
fn once_each(runs: &[(&Fold, &Run)]) -> Vec<Notice> {
    let mut kinds: Vec<(&Notice, bool)> = Vec::new();
    for notice in runs.iter().flat_map(|(_, run)| &run.notices) {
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

fn in_words<S: serde::Serializer>(notices: &[Notice], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(notices.iter().map(ToString::to_string))
}
