//! The rule that picks a class from a row's scores, and how it is tuned for a goal.

mod cut;
mod factors;

use metrics::{Aim, Goal, Metric};
use nominal_core::{Code, Error, Notice, Remedy, Result, Scores};
use serde::{Deserialize, Serialize};

use crate::calibrator::check_factors;

/// How a class is picked from a row's scores. It never changes the scores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// The class with the highest score.
    Highest,
    /// The class with the highest product of its score and its factor.
    Factors(Vec<f64>),
    /// One class if its score is high enough, and otherwise the best of the others.
    Cut {
        /// The class that is flagged.
        class: Code,
        /// Its score must be above this.
        above: f64,
    },
}

impl Decision {
    /// The class of each row.
    pub fn decide(&self, scores: &Scores) -> Vec<Code> {
        let mut changed = vec![0.0; scores.classes()];
        let decide = |row: &[f64]| match *self {
            Decision::Highest => Scores::best(row),
            Decision::Factors(ref factors) => {
                changed.copy_from_slice(row);
                Scores::rescale_row(&mut changed, factors);
                Scores::best(&changed)
            }
            Decision::Cut { class, above } if row[usize::from(class)] > above => class,
            Decision::Cut { class, .. } => {
                let others = (0..).zip(row).filter(|&(other, _)| other != class);
                others.reduce(|a, b| if b.1 > a.1 { b } else { a }).map_or(class, |best| best.0)
            }
        };
        scores.iter().map(decide).collect()
    }

    /// The rule that best meets `goal` on rows with these out-of-fold scores and labels. If the scores
    /// are probabilities, `priors` are the weights of the classes that they were fitted to.
    pub fn tune(
        goal: Goal,
        scores: &Scores,
        labels: &[Code],
        priors: Option<&[f64]>,
        notices: &mut Vec<Notice>,
    ) -> Decision {
        let positives = labels.iter().filter(|&&label| label == goal.positive).count();
        if labels.is_empty() || (goal.aim.needs_cut() && [0, labels.len()].contains(&positives)) {
            let text = "There are too few rows, groups or times to tune the decision, so each row \
                        gets the class with its highest score.";
            notices.push(Notice::new("decision-not-tuned", text));
            return Decision::Highest;
        }
        let Aim::Metric(metric) = goal.aim else {
            let above = cut::choose(goal, scores, labels, priors.is_some(), notices);
            return Decision::Cut { class: goal.positive, above };
        };
        notices.extend(tuning_notice(metric));
        let metric = if metric.is_from_scores() { Metric::BalancedAccuracy } else { metric };
        // For these metrics theory gives the best rule for probabilities, with no noise from tuning.
        match (metric, priors) {
            (Metric::Accuracy, Some(_)) => Decision::Highest,
            (Metric::BalancedAccuracy | Metric::GMean, Some(priors)) => {
                Decision::Factors(factors::against(priors))
            }
            _ => Decision::Factors(factors::tune(scores, labels, Goal::of(metric, goal.positive))),
        }
    }

    pub(crate) fn check(&self, classes: usize) -> Result<()> {
        match *self {
            Decision::Highest => Ok(()),
            Decision::Factors(ref factors) => check_factors(factors, classes),
            Decision::Cut { class, .. } => {
                Error::check("the cut's class", class, usize::from(class) < classes, "a class")
                    .map(drop)
            }
        }
    }
}

fn tuning_notice(metric: Metric) -> Option<Notice> {
    let (text, remedy) = match metric {
        Metric::Recall => (
            "Recall alone is highest when every row is flagged, and the decision is tuned for it.",
            Remedy::new("To find most positive rows with few false alarms", "recall").to(["0.9"]),
        ),
        Metric::Precision => (
            "Precision alone is highest when few rows are flagged, and the decision is tuned for it.",
            Remedy::new("To find the most positive rows at one precision", "precision").to(["0.5"]),
        ),
        Metric::Specificity => (
            "Specificity alone is highest when no row is flagged, and the decision is tuned for it.",
            Remedy::new("To flag only the likeliest rows", "flag").to(["5%"]),
        ),
        _ if metric.is_from_scores() => {
            let text =
                format!("A decision cannot change {metric}, so it is tuned for balanced_accuracy.");
            return Some(Notice::new("tuned-for-another-metric", text));
        }
        _ => return None,
    };
    Some(Notice::new("one-sided-metric", text).remedy(remedy))
}
