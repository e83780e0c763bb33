//! Whether a pipeline is fit to be recommended at all, whatever the others do.

use metrics::{Aim, Goal, Interval, Metric};
use serde::Serialize;

/// A recall or precision this far below its goal still meets it, as does flagging this share more
/// rows than asked. A cut that is chosen on other rows never lands exactly.
const SHORTFALL: f64 = 0.02;
const EXCESS: f64 = 0.1;

/// How a pipeline stands beside flagging everyone or no one, and beside the goal's constraint.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Whether it beats both of those rules.
    pub skill: Skill,
    /// By how much it beats the better one, on [`Comparison::yardstick`](crate::Comparison::yardstick).
    pub lead: f64,
    /// Whether it keeps to the recall, precision or share that was asked for.
    pub goal: Attainment,
}

/// Whether a pipeline beats both flagging everyone and flagging no one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Skill {
    /// One of them scores as well or better.
    None,
    /// It scores better, but that may be chance.
    Unclear,
    /// It scores better by more than chance.
    Clear,
}

/// Whether a pipeline keeps to a goal's constraint. A goal without one is always met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attainment {
    /// Its whole interval falls short.
    Missed,
    /// It falls short, but that may be chance.
    Near,
    /// It keeps to it, or very nearly.
    Met,
}

impl Attainment {
    /// `figure` gives a metric's interval, and `flagged` that of the share of rows that are flagged.
    pub(crate) fn of(
        aim: Aim,
        figure: impl Fn(Metric) -> Option<Interval>,
        flagged: Interval,
    ) -> Attainment {
        let at_least = |wanted: f64, metric| {
            figure(metric).map(|it| (it.value >= wanted - SHORTFALL, it.high >= wanted))
        };
        let reached = match aim {
            Aim::Metric(_) | Aim::Cost { .. } => Some((true, true)),
            Aim::Recall(wanted) => at_least(wanted, Metric::Recall),
            Aim::Precision(wanted) => at_least(wanted, Metric::Precision),
            Aim::Flag(wanted) => {
                Some((flagged.value <= wanted * (1.0 + EXCESS), flagged.low <= wanted))
            }
        };
        match reached {
            Some((true, _)) => Attainment::Met,
            Some((false, true)) => Attainment::Near,
            _ => Attainment::Missed,
        }
    }
}

/// The metric on which a pipeline must beat flagging everyone or no one. One of those has a perfect
/// recall or specificity, so for these the question is whether it tells the classes apart at all.
pub(crate) fn yardstick(goal: Goal) -> Metric {
    match goal.metric() {
        Metric::Recall | Metric::Specificity => Metric::BalancedAccuracy,
        metric => metric,
    }
}
