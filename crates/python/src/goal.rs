use metrics::{Aim, Goal};
use nominal_core::{Error, Schema};
use pyo3::prelude::*;

/// A goal, as the parameters that Python's classifiers and `compare` share.
#[derive(Default, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct GoalParameters {
    metric: Option<String>,
    cost: Option<(f64, f64)>,
    recall: Option<f64>,
    precision: Option<f64>,
    flag: Option<f64>,
    pub(crate) positive: Option<String>,
}

impl GoalParameters {
    pub(crate) fn of(goal: Goal, schema: &Schema) -> GoalParameters {
        let positive = Some(schema.classes[usize::from(goal.positive)].clone());
        let mut parameters = GoalParameters { positive, ..GoalParameters::default() };
        match goal.aim {
            aim if aim == Aim::default() => {}
            Aim::Metric(metric) => parameters.metric = Some(metric.name().into()),
            Aim::Cost { miss, alarm } => parameters.cost = Some((miss, alarm)),
            Aim::Recall(share) => parameters.recall = Some(share),
            Aim::Precision(share) => parameters.precision = Some(share),
            Aim::Flag(share) => parameters.flag = Some(share),
        }
        parameters
    }

    pub(crate) fn aim(&self) -> nominal_core::Result<Aim> {
        let given = [
            self.metric.as_deref().map(str::parse).transpose()?.map(Aim::Metric),
            self.cost.map(|(miss, alarm)| Aim::Cost { miss, alarm }),
            self.recall.map(Aim::Recall),
            self.precision.map(Aim::Precision),
            self.flag.map(Aim::Flag),
        ];
        let mut given = given.into_iter().flatten();
        match (given.next(), given.next()) {
            (aim, None) => aim.unwrap_or_default().checked(),
            _ => Err(Error::Conflict(
                "give only one of metric, cost, recall, precision and flag".into(),
            )),
        }
    }
}
