//! The trained model, its checks and its scores.

use std::sync::Arc;

use nominal_core::vectors::vectorized;
use nominal_core::{Code, Column, Error, Model, Result, Schema, Scores};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::loss::outputs;
use super::softmax::probabilities;
use super::terms::Terms;
use super::tile::{Lanes, Tile};

/// A bound under which no output can overflow.
pub(super) const LARGEST_COEFFICIENT: f32 = 1e15;

/// A trained logistic regression. A class that had no training rows scores zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Logistic(pub(super) Parts);

/// A model as it is saved, before its checks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Parts {
    pub(super) schema: Arc<Schema>,
    pub(super) terms: Terms,
    pub(super) c: f64,
    /// The classes that had training rows, ascending.
    pub(super) classes: Vec<Code>,
    /// By output, then by term.
    pub(super) coefficients: Vec<f32>,
}

impl TryFrom<Parts> for Logistic {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Logistic> {
        let require = |holds: bool, fault: &str| match holds {
            true => Ok(()),
            false => Err(Error::DamagedModel(format!("the logistic regression's {fault}"))),
        };
        let Parts { schema, terms, c, classes, coefficients } = &parts;
        schema.check()?;
        require(terms.fit_schema(schema), "terms do not fit its columns")?;
        require(*c > 0.0, "c must be positive")?;
        let named = classes.last().is_some_and(|&last| usize::from(last) < schema.classes.len());
        require(named && classes.is_sorted_by(|a, b| a < b), "classes do not fit its schema")?;
        let sound = coefficients.len() == outputs(classes.len()) * terms.count()
            && coefficients.iter().all(|value| value.abs() <= LARGEST_COEFFICIENT);
        require(sound, "coefficients do not fit its terms")?;
        Ok(Logistic(parts))
    }
}

impl Logistic {
    /// The inverse of the penalty that it was trained with, whether given or chosen.
    pub fn c(&self) -> f64 {
        self.0.c
    }

    /// The number of coefficients, with the intercepts.
    pub fn coefficients(&self) -> usize {
        self.0.coefficients.len()
    }

    /// Writes the scores of the tiles' rows, one row after another.
    fn score_tiles(&self, tiles: &[Tile], scores: &mut [f64]) {
        let Parts { schema, terms, classes, coefficients, .. } = &self.0;
        let mut outputs = vec![Lanes::ZERO; outputs(classes.len())];
        let (mut chances, terms) = (vec![0.0; classes.len()], terms.count());
        let mut rows = scores.chunks_exact_mut(schema.classes.len());
        for tile in tiles {
            for (output, own) in outputs.iter_mut().zip(coefficients.chunks(terms)) {
                *output = vectorized(
                    #[inline(always)]
                    || tile.product(own),
                );
            }
            for (lane, row) in (0..tile.rows).zip(&mut rows) {
                probabilities(&outputs, lane, &mut chances);
                classes.iter().zip(&chances).for_each(|(&at, &own)| row[usize::from(at)] = own);
            }
        }
    }
}

impl Model for Logistic {
    fn schema(&self) -> &Schema {
        &self.0.schema
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let (terms, classes) = (&self.0.terms, self.0.schema.classes.len());
        let (batch, mut values) = (terms.batch(), vec![0.0; columns[0].rows() * classes]);
        values.par_chunks_mut(batch * classes).enumerate().for_each(|(at, scores)| {
            let rows = at * batch..at * batch + scores.len() / classes;
            self.score_tiles(&terms.tiles(columns, rows), scores);
        });
        Scores::new(classes, values)
    }
}
