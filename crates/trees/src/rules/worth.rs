//! What a set of flagged rows is worth to a goal.

use std::ops::{Add, AddAssign, Sub};

use metrics::{Aim, Metric};

/// The weight of the positive rows in a set, and of the others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Catch {
    pub found: f64,
    pub alarms: f64,
}

impl Catch {
    pub(super) fn rows(self) -> f64 {
        self.found + self.alarms
    }
}

impl Add for Catch {
    type Output = Catch;

    fn add(self, other: Catch) -> Catch {
        Catch { found: self.found + other.found, alarms: self.alarms + other.alarms }
    }
}

impl AddAssign for Catch {
    fn add_assign(&mut self, other: Catch) {
        *self = *self + other;
    }
}

impl Sub for Catch {
    type Output = Catch;

    fn sub(self, other: Catch) -> Catch {
        Catch { found: self.found - other.found, alarms: self.alarms - other.alarms }
    }
}

/// A unit of a broken constraint outweighs this many units of what is being maximised.
const STRICTNESS: f64 = 1e3;
/// The best of many conditions finds some positive rows by luck, which new rows will not repeat. A
/// count varies by its square root, and each condition is charged this share of that.
const LUCK: f64 = 0.2;
/// A recall or a precision is a promise about new rows, so it is charged more.
const LUCK_IN_A_PROMISE: f64 = 0.3;
/// The most precise rule is sought as if it had this many more false alarms, or it would be tiny.
const DOUBT: f64 = 10.0;

/// Rates the rows that a list of rules flags. Higher is better.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    pub aim: Aim,
    /// All the rows.
    pub all: Catch,
    /// The weight of one positive row.
    pub unit: f64,
}

impl Worth {
    /// How many false alarms one miss is worth, if the goal is as simple as that.
    pub(super) fn price(&self) -> Option<f64> {
        match self.aim {
            Aim::Cost { miss, alarm } => Some(miss / alarm),
            Aim::Metric(Metric::Accuracy) => Some(1.0),
            Aim::Recall(_) | Aim::Precision(_) | Aim::Flag(_) => None,
            Aim::Metric(Metric::F1 | Metric::Mcc | Metric::Precision) => None,
            Aim::Metric(_) => Some(self.even_price()),
        }
    }

    /// The price at which both kinds of row count the same, as in balanced accuracy.
    pub(super) fn even_price(&self) -> f64 {
        self.all.alarms / self.all.found
    }

    /// The goal of least cost, with a miss worth `price` false alarms.
    pub(super) fn priced(self, price: f64) -> Worth {
        Worth { aim: Aim::Cost { miss: price, alarm: 1.0 }, ..self }
    }

    /// The worth of flagging `catch` with this many conditions in all.
    #[inline]
    pub(super) fn of(&self, catch: Catch, conditions: usize) -> f64 {
        let (all, flagged) = (self.all, catch.rows());
        let is_promise = matches!(self.aim, Aim::Recall(_) | Aim::Precision(_));
        let luck = conditions as f64 * if is_promise { LUCK_IN_A_PROMISE } else { LUCK };
        let found = catch.found - luck * (catch.found.max(0.0) * self.unit).sqrt();
        let short = |by: f64| STRICTNESS * by.max(0.0);
        match (self.price(), self.aim) {
            (Some(price), _) => price * found - (flagged - found),
            (_, Aim::Recall(recall)) => {
                -catch.alarms / all.alarms - short(recall - found / all.found)
            }
            (_, Aim::Precision(precision)) => found - short(precision * flagged - found),
            (_, Aim::Flag(share)) => found - short(flagged - share * all.rows()),
            (_, Aim::Metric(Metric::F1)) => found / (flagged + all.found),
            (_, Aim::Metric(Metric::Precision)) => found / (flagged + DOUBT * self.unit),
            // MCC, without the factors that no rule can change.
            _ => {
                let spread = (flagged * (all.rows() - flagged)).max(self.unit * self.unit).sqrt();
                (found * all.rows() - flagged * all.found) / spread
            }
        }
    }
}
