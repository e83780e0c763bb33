//! Every figure for one set of tested rows.

use std::collections::BTreeMap;

use nominal_core::{Code, Error, Result, Scores};
use serde::{Deserialize, Serialize};

use crate::significance::mean;
use crate::{Bin, Curves, Design, Gain, Goal, Interval, Mark, Metric, Tally};

/// What [`evaluate`] finds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Every metric that the goal allows, or `None` where it is undefined.
    pub metrics: BTreeMap<Metric, Option<Interval>>,
    /// The figures of each class against the rest.
    pub per_class: Vec<ClassFigures>,
    /// Rows by true class, then by decided class.
    pub confusion: Vec<Vec<u64>>,
    /// The bins of a reliability plot, for the positive class.
    pub reliability: Vec<Bin>,
    /// The points of a gains chart, for the positive class.
    pub gains: Vec<Gain>,
    /// The ROC and precision-recall curves, if there are positive rows and others.
    #[serde(skip)]
    pub curves: Option<Curves>,
}

/// Measures a fixed model's `scores` and `decided` classes against the true `labels`. The intervals
/// say how far the figures could move on other rows from the same source. Rows that share one of
/// `groups` are not taken for independent.
///
/// ```
/// use metrics::{Goal, Metric, evaluate};
/// use nominal_core::Scores;
///
/// let scores = Scores::new(2, vec![0.2, 0.8, 0.6, 0.4, 0.9, 0.1]);
/// let found = evaluate(&[1, 1, 0], &scores, &[1, 0, 0], Goal::of(Metric::F1, 1), None)?;
/// let recall = found.metrics[&Metric::Recall].unwrap();
/// assert!(recall.value == 0.5 && recall.low < 0.1 && recall.high > 0.9);
/// # Ok::<(), nominal_core::Error>(())
/// ```
pub fn evaluate(
    labels: &[Code],
    scores: &Scores,
    decided: &[Code],
    goal: Goal,
    groups: Option<&[u32]>,
) -> Result<Evaluation> {
    let (rows, classes) = (labels.len(), scores.classes());
    if [scores.rows(), decided.len(), groups.map_or(rows, <[u32]>::len)] != [rows; 3] {
        return Err(Error::Shape(
            "the labels, scores, decisions and groups differ in number".into(),
        ));
    }
    if labels.iter().chain(decided).chain([&goal.positive]).any(|&it| usize::from(it) >= classes) {
        return Err(Error::Shape("a class has no scores".into()));
    }
    let marks = &Mark::each(labels, scores, decided, goal.positive)[..];
    let design = Design::single(rows, groups);
    let measure = design.measure(&[marks], classes, goal.positive);
    let figure = |metric| (metric, measure(metric, goal).map(|it| design.interval(&it)));
    Ok(Evaluation {
        metrics: goal.aim.metrics().map(figure).collect(),
        per_class: ClassFigures::each(&[marks], classes),
        confusion: confusion(&[marks], classes),
        reliability: Bin::each(&[marks], goal.positive),
        gains: Gain::each(marks, goal.positive),
        curves: Curves::of(marks, goal.positive),
    })
}

/// Rows by true class, then by decided class, summed over `repeats`.
pub fn confusion(repeats: &[&[Mark]], classes: usize) -> Vec<Vec<u64>> {
    let mut confusion = vec![vec![0; classes]; classes];
    for mark in repeats.iter().copied().flatten() {
        confusion[usize::from(mark.label)][usize::from(mark.decided)] += 1;
    }
    confusion
}

/// One class against the rest. A figure that would divide by zero is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassFigures {
    /// The share of the rows given this class that have it.
    pub precision: Option<f64>,
    /// The share of its rows that are given it.
    pub recall: Option<f64>,
    /// Their harmonic mean.
    pub f1: Option<f64>,
}

impl ClassFigures {
    /// The figures of each class, as means over the `repeats` in which they are defined.
    pub fn each(repeats: &[&[Mark]], classes: usize) -> Vec<ClassFigures> {
        let tallies: Vec<Tally> = repeats.iter().map(|marks| Tally::of(marks, classes)).collect();
        let of_class = |class| {
            let [precision, recall, f1] =
                [Metric::Precision, Metric::Recall, Metric::F1].map(|it| {
                    mean(tallies.iter().filter_map(|tally| tally.value_of(it, Goal::of(it, class))))
                });
            ClassFigures { precision, recall, f1 }
        };
        (0..classes as Code).map(of_class).collect()
    }
}
