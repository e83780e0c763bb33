//! Log-linear pooling: logistic regression on the logarithms of one or more models' scores. With
//! one model and two classes it is Platt's scaling of the log-odds.

mod problem;
mod sample;

use nominal_core::{Code, Error, Result, Scores};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use problem::Problem;
use sample::Sample;

/// A forest or a tree gives scores of exactly zero, which a floor keeps from counting as certainty.
/// Each member climbs through these for as long as its fit gains.
const FLOORS: [f64; 4] = [1e-7, 1e-3, 1e-2, 5e-2];

/// Turns members' scores into probabilities. A class's probability is proportional to
/// exp(intercept) × Π (score + floor)^weight, over the members.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pooling {
    weights: Vec<f64>,
    floors: Vec<f64>,
    intercepts: Vec<f64>,
}

impl Pooling {
    /// Fits by maximum likelihood to each member's out-of-fold scores for the same rows.
    pub fn fit(members: &[&Scores], labels: &[Code], row_weights: Option<&[f64]>) -> Pooling {
        let sample = Sample::draw(members, labels, row_weights);
        let fit = |members: &[&Scores], floors: Vec<f64>| {
            let (mut weights, loss) = Problem::new(members, &floors, &sample).solve();
            (Pooling { intercepts: weights.split_off(members.len()), weights, floors }, loss)
        };
        let alone = |scores: &&Scores| {
            // The lowest floor is for models whose small scores mean something.
            let has_zeros = scores.iter().flatten().any(|&score| score == 0.0);
            let floors = &FLOORS[usize::from(has_zeros)..];
            let mut best = fit(&[scores], vec![floors[0]]);
            for &floor in &floors[1..] {
                let higher = fit(&[scores], vec![floor]);
                // A higher floor must earn its place, since it blurs the lowest scores.
                if higher.1 > best.1 - 1.0 {
                    break;
                }
                best = higher;
            }
            best.0
        };
        match members {
            [only] => alone(only),
            _ => fit(members, members.par_iter().map(|own| alone(own).floors[0]).collect()).0,
        }
    }

    /// Each member's weight.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The probabilities for rows that the members gave these scores.
    pub fn apply(&self, members: &[&Scores]) -> Scores {
        let classes = self.intercepts.len();
        let mut values = vec![0.0; members[0].rows() * classes];
        values.par_chunks_mut(classes).enumerate().with_min_len(2048).for_each(|(row, sums)| {
            sums.copy_from_slice(&self.intercepts);
            for ((scores, weight), floor) in members.iter().zip(&self.weights).zip(&self.floors) {
                for (sum, score) in sums.iter_mut().zip(scores.row(row)) {
                    *sum += weight * libm::log(score + floor);
                }
            }
            Scores::softmax_row(sums);
        });
        Scores::new(classes, values)
    }

    pub(crate) fn check(&self, members: usize, classes: usize) -> Result<()> {
        let fits = |values: &[f64], count, least: f64| {
            values.len() == count && values.iter().all(|value| (least..=1e6).contains(value))
        };
        if fits(&self.weights, members, 0.0)
            && fits(&self.floors, members, f64::MIN_POSITIVE)
            && fits(&self.intercepts, classes, -1e6)
        {
            return Ok(());
        }
        Err(Error::Shape("its weights, floors or intercepts do not fit the model".into()))
    }
}
