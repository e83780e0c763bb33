//! What the verdicts of a model, of a table and of a study all say.

use experiments::{Aim, Attainment, Comparison, Metric, Outcome, Skill, Standing};

use crate::findings::span;
use crate::study::figure;

pub(super) const TRIVIAL: &str = "flagging everyone or no one";

pub(super) fn sentences(parts: impl IntoIterator<Item = Option<String>>) -> String {
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub(super) fn listing(opening: &str, names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{opening}: {}.", names.join(", ")))
}

pub(super) fn pipeline(Outcome { model, method, .. }: &Outcome) -> String {
    if method == "none" { format!("{model} alone") } else { format!("{model} with {method}") }
}

/// The tested figure with its interval, then the positive class's recall and precision.
pub(super) fn figures(comparison: &Comparison, outcome: &Outcome) -> String {
    let (tested, interval) = (comparison.metric, span(outcome.interval(comparison.metric)));
    let one = |metric: Metric| match outcome.mean(metric) {
        Some(mean) => format!("{} {mean:.3}", metric.in_words()),
        None => format!("no {}", metric.in_words()),
    };
    let others =
        [Metric::Recall, Metric::Precision].into_iter().filter(|&it| it != tested).map(one);
    let flagged = outcome.flagged.filter(|_| matches!(comparison.aim, Aim::Flag(_)));
    let others: Vec<_> =
        others.chain(flagged.map(|it| format!("{:.1}% flagged", 100.0 * it))).collect();
    format!("{} (95% interval {interval}), with {}", one(tested), others.join(" and "))
}

/// What keeps a pipeline from winning, as a predicate.
pub(super) fn shortcoming(comparison: &Comparison, outcome: &Outcome) -> Option<String> {
    let Standing { skill, goal, .. } = outcome.standing?;
    match (skill, goal, comparison.aim) {
        (Skill::None, ..) => Some(format!("is no better than {TRIVIAL}")),
        (Skill::Unclear, ..) => Some(format!("is not clearly better than {TRIVIAL}")),
        (_, Attainment::Met, _) => None,
        (_, _, aim) => {
            let found = match aim {
                Aim::Recall(_) => format!("a recall of {}", figure(outcome.mean(Metric::Recall))),
                Aim::Precision(_) => {
                    format!("a precision of {}", figure(outcome.mean(Metric::Precision)))
                }
                _ => format!("{:.1}% of the rows flagged", 100.0 * outcome.flagged?),
            };
            let doubt = if goal == Attainment::Near { ", though that may be chance" } else { "" };
            Some(format!("misses the goal with {found}{doubt}"))
        }
    }
}

/// Why none of `outcomes` is recommended, and how near one came to the goal.
pub(super) fn nothing_of_use(
    comparison: &Comparison,
    outcomes: Vec<&Outcome>,
    scope: &str,
) -> String {
    let words = comparison.metric.in_words();
    if outcomes.iter().all(|outcome| outcome.mean(comparison.metric).is_none()) {
        return format!(
            "Nothing is recommended {scope}, since {words} is undefined on these folds."
        );
    }
    let is_missed = |it: &&Outcome| it.standing.is_some_and(|it| it.goal == Attainment::Missed);
    let nearness = |it: &&Outcome| match comparison.aim {
        Aim::Recall(_) => it.mean(Metric::Recall).unwrap_or(0.0),
        Aim::Precision(_) => it.mean(Metric::Precision).unwrap_or(0.0),
        _ => -it.flagged.unwrap_or(1.0),
    };
    let nearest = outcomes.iter().copied().min_by(|a, b| nearness(b).total_cmp(&nearness(a)));
    match nearest.filter(|_| outcomes.iter().all(is_missed)) {
        Some(nearest) => format!(
            "Nothing meets the goal {scope}. The nearest is {}, which has {}.",
            pipeline(nearest),
            figures(comparison, nearest)
        ),
        None if outcomes.iter().any(is_missed) => {
            format!(
                "Nothing is recommended {scope}: what meets the goal is not clearly better than {TRIVIAL}."
            )
        }
        None => {
            format!("Nothing is recommended {scope}: nothing is clearly better than {TRIVIAL}.")
        }
    }
}
