//! Says whether a pipeline needs `calibrate`, by trying it on its out-of-fold scores. No model is
//! fitted again.

use metrics::significance::LEVEL;
use metrics::{Aim, Goal, Mark, Metric};
use nominal_core::{Code, Preparation, Scores, gather};
use pipeline::{Decision, Method, Pooling};

use crate::outcome::{Measured, Measurer, OutOfFold};

/// Calibrating is needed if it takes this share off the log loss.
const LEAST_GAIN: f64 = 0.02;

pub(crate) struct Advice {
    pub(crate) method: Method,
    pub(crate) decides_as_well: bool,
}

/// The calibrated form of `method`, if its resampling or weights call for one.
pub(crate) fn advise(measurer: Measurer, method: &Method, picked: &Measured) -> Option<Advice> {
    let Measurer { design, goal, classes } = measurer;
    if method.changes_nothing() || method.calibrates() {
        return None;
    }
    let repeats = picked.outcome.out_of_fold.iter().map(|repeat| rehearse(repeat, goal));
    let repeats = repeats.collect::<Option<Vec<_>>>()?;
    let measure = design.measure(
        &repeats.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        classes,
        goal.positive,
    );
    let loss = measure(Metric::LogLoss, goal)?.value();
    if loss > (1.0 - LEAST_GAIN) * picked.outcome.mean(Metric::LogLoss)? {
        return None;
    }
    let decides_as_well = match goal.aim {
        // A decision that is tuned for one of these alone flags everyone, or next to no one.
        Aim::Metric(Metric::Recall | Metric::Precision | Metric::Specificity) => false,
        Aim::Metric(metric) => {
            let both = measure(metric, goal).zip(picked.estimate.as_ref());
            both.map(|(with, without)| design.difference(&with, without)).is_some_and(|change| {
                // It must keep most of what the method gained.
                let gain = picked.outcome.difference.map_or(0.0, |gain| gain.mean.abs());
                let loss = -metric.merit(change.mean);
                loss <= 0.0 || (change.p >= LEVEL && loss <= gain / 4.0)
            })
        }
        // Calibrating keeps the order of the rows, and the cut is tuned either way.
        _ => true,
    };
    // Probabilities alone would decide as if nothing had been done about the rare class.
    Some(Advice { method: method.calibrated(!goal.aim.needs_cut()), decides_as_well })
}

/// The marks after each half of the rows is calibrated and decided by what the other half shows.
fn rehearse(repeat: &OutOfFold, goal: Goal) -> Option<Vec<Mark>> {
    let (scores, mut marks) = (repeat.scores.as_ref()?, repeat.marks.clone());
    let labels: Vec<Code> = marks.iter().map(|mark| mark.label).collect();
    let (mut seen, mut halves) = (vec![0; scores.classes()], [Vec::new(), Vec::new()]);
    for (row, &label) in (0..).zip(&labels) {
        seen[usize::from(label)] += 1;
        halves[seen[usize::from(label)] % 2].push(row);
    }
    for (known, held) in [(&halves[0], &halves[1]), (&halves[1], &halves[0])] {
        if known.is_empty() {
            return None;
        }
        let (shown, classes): (Scores, _) = (scores.select(known), gather(&labels, known));
        let pooling = Pooling::fit(&[&shown], &classes, None);
        let mut priors = vec![0.0; scores.classes()];
        classes.iter().for_each(|&class| priors[usize::from(class)] += 1.0);
        let fitted = pooling.apply(&[&shown]);
        let decision = Decision::tune(goal, &fitted, &classes, Some(&priors), &mut Vec::new());
        let chances = pooling.apply(&[&scores.select(held)]);
        let marked =
            Mark::each(&gather(&labels, held), &chances, &decision.decide(&chances), goal.positive);
        held.iter().zip(marked).for_each(|(&row, mark)| marks[row as usize] = mark);
    }
    Some(marks)
}
