//! The model that [`Blending`](crate::wrappers::Blending) learns.

use nominal_core::{Column, Error, Model, Result, Schema, Scores};
use serde::{Deserialize, Serialize};

use crate::pooling::Pooling;

/// Several models, whose scores are pooled into probabilities.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Parts<M>", bound(deserialize = "M: Member + Deserialize<'de>"))]
pub struct Blend<M>(pub(crate) Parts<M>);

/// A model that can be loaded as a member of a [`Blend`].
pub trait Member: Model {
    /// Whether it is itself a blend, which a saved blend may not hold.
    fn is_blend(&self) -> bool;
}

/// A blend as it is saved, before its checks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Parts<M> {
    pub(crate) names: Vec<String>,
    pub(crate) pooling: Pooling,
    pub(crate) members: Vec<M>,
}

impl<M: Member> TryFrom<Parts<M>> for Blend<M> {
    type Error = Error;

    fn try_from(parts: Parts<M>) -> Result<Blend<M>> {
        let Parts { names, pooling, members } = &parts;
        let fault = match &members[..] {
            [] => "has no members",
            _ if names.len() != members.len() => "needs one name for each member",
            _ if members.iter().any(Member::is_blend) => "holds another blend",
            [first, rest @ ..] if rest.iter().any(|other| other.schema() != first.schema()) => {
                "has members with different columns or classes"
            }
            [first, ..] => {
                pooling.check(members.len(), first.schema().classes.len())?;
                return Ok(Blend(parts));
            }
        };
        Err(Error::DamagedModel(format!("the blend {fault}")))
    }
}

impl<M> Blend<M> {
    /// Each member's name, its model, and the weight of its log-odds in the blend's.
    pub fn members(&self) -> impl ExactSizeIterator<Item = (&str, &M, f64)> {
        let members = self.0.names.iter().zip(&self.0.members).zip(self.0.pooling.weights());
        members.map(|((name, model), &weight)| (name.as_str(), model, weight))
    }
}

impl<M: Model> Model for Blend<M> {
    fn schema(&self) -> &Schema {
        self.0.members[0].schema()
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let scores: Vec<_> = self.0.members.iter().map(|own| own.score_columns(columns)).collect();
        self.0.pooling.apply(&scores.iter().collect::<Vec<_>>())
    }

    fn is_calibrated(&self) -> bool {
        true
    }
}
