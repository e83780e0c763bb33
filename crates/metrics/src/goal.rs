use nominal_core::text::{listed, quoted};
use nominal_core::{Code, Error, Remedy, Result, Table};
use serde::{Deserialize, Serialize};

use crate::Metric;

/// What the user wants of a model's decisions. All but a metric are about the positive class, and
/// are met by choosing a cut on its score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aim {
    /// The best figure for this metric.
    Metric(Metric),
    /// The least cost.
    Cost {
        /// The cost of a positive row that is not flagged.
        miss: f64,
        /// The cost of another row that is.
        alarm: f64,
    },
    /// To find this share of the positive rows, with as few false alarms as can be.
    Recall(f64),
    /// To be right about this share of the flagged rows, and to find as many as can be.
    Precision(f64),
    /// To flag this share of the rows.
    Flag(f64),
}

impl Default for Aim {
    fn default() -> Aim {
        Aim::Metric(Metric::default())
    }
}

impl From<Metric> for Aim {
    fn from(metric: Metric) -> Aim {
        Aim::Metric(metric)
    }
}

impl Aim {
    /// The metric by which one way of meeting it is better than another.
    pub fn metric(self) -> Metric {
        match self {
            Aim::Metric(metric) => metric,
            Aim::Cost { .. } => Metric::Cost,
            Aim::Recall(_) => Metric::Precision,
            Aim::Precision(_) | Aim::Flag(_) => Metric::Recall,
        }
    }

    /// Every metric that can be measured under it.
    pub fn metrics(self) -> impl Iterator<Item = Metric> + Clone {
        Metric::ALL.into_iter().chain(matches!(self, Aim::Cost { .. }).then_some(Metric::Cost))
    }

    /// Whether every model needs a cut of its own to meet it.
    pub fn needs_cut(self) -> bool {
        !matches!(self, Aim::Metric(_))
    }

    /// Refuses costs and shares that are out of range.
    pub fn checked(self) -> Result<Aim> {
        let share = |name, share: f64| {
            Error::check(name, share, share > 0.0 && share <= 1.0, "above 0 and at most 1")
        };
        let cost = |name, cost: f64| {
            Error::check(name, cost, (1e-9..=1e15).contains(&cost), "from 1e-9 to 1e15")
        };
        match self {
            Aim::Metric(Metric::Cost) => {
                let error = Error::Conflict("the metric cost needs the costs".into());
                let remedy = Remedy::new("To say what a miss and a false alarm cost", "cost");
                Err(error.remedy(remedy.to(["miss=10", "alarm=1"])))
            }
            Aim::Metric(_) => Ok(self),
            Aim::Cost { miss, alarm } => cost("miss", miss).and(cost("alarm", alarm)).map(|_| self),
            Aim::Recall(wanted) => share("recall", wanted).map(Aim::Recall),
            Aim::Precision(wanted) => share("precision", wanted).map(Aim::Precision),
            Aim::Flag(wanted) => share("flag", wanted).map(Aim::Flag),
        }
    }
}

/// An [`Aim`], and the class that it treats as positive.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// What is wanted.
    pub aim: Aim,
    /// The positive class.
    pub positive: Code,
}

impl Goal {
    /// The positive class is the one named, or else the rarest among the real rows.
    pub fn new(aim: impl Into<Aim>, positive: Option<&str>, table: &Table) -> Result<Goal> {
        let (aim, table) = (aim.into().checked()?, table.real());
        let Some(name) = positive else {
            return Ok(Goal { aim, positive: table.rarest_class() });
        };
        let (names, sizes) = (&table.schema().classes, table.class_sizes());
        let classes = (0..).zip(names).filter(|&(class, _)| sizes[usize::from(class)] > 0);
        Ok(Goal { aim, positive: Goal::positive_among(classes, name)? })
    }

    /// The code of the class `name`, which must be one of `classes`.
    pub fn positive_among<'a>(
        classes: impl Iterator<Item = (Code, &'a String)> + Clone,
        name: &str,
    ) -> Result<Code> {
        let found = classes.clone().find(|(_, class)| *class == name);
        found.map(|(code, _)| code).ok_or_else(|| Error::Parameter {
            name: "positive",
            value: quoted(name),
            expected: format!("one of {}", listed(classes.map(|(_, class)| class.as_str()))),
        })
    }

    /// The best figure for `metric`, with the class of this code as positive.
    pub fn of(metric: Metric, positive: Code) -> Goal {
        Goal { aim: metric.into(), positive }
    }

    /// The metric by which one way of meeting it is better than another.
    pub fn metric(self) -> Metric {
        self.aim.metric()
    }
}
