//! Log-linear pooling: logistic regression on the logarithms of one or more models' scores. With
//! one model and two classes it is Platt's scaling of the log-odds.

use nominal_core::{Code, Error, Result, Scores};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A forest or a tree gives scores of exactly zero, which a floor keeps from counting as certainty.
/// Each member gets the one of these that fits best.
const FLOORS: [f64; 4] = [1e-7, 1e-3, 1e-2, 5e-2];
/// How hard the weights are pulled toward equal shares of 1, in units of one row's loss.
const WEIGHT_PULL: f64 = 2.0;
/// The same for intercepts, toward 0. It only keeps that of a class without rows finite.
const INTERCEPT_PULL: f64 = 0.01;
/// A weight of zero for every member would lose the order of the rows.
const LEAST_WEIGHT: f64 = 0.01;
/// Sums are taken over blocks of this many rows and then in order, whatever the threads.
const BLOCK: usize = 2048;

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
        let fit = |members: &[&Scores], floors: Vec<f64>| {
            let logs = members.iter().zip(&floors).map(|(scores, &floor)| logs(scores, floor));
            let (logs, classes) = (logs.collect(), members[0].classes());
            let (mut weights, loss) = Problem { logs, classes, labels, row_weights }.solve();
            (Pooling { intercepts: weights.split_off(members.len()), weights, floors }, loss)
        };
        let alone = |scores: &&Scores| {
            let fits = FLOORS.par_iter().map(|&floor| fit(&[scores], vec![floor]));
            let fits: Vec<_> = fits.collect();
            // A higher floor must earn its place, since it blurs the lowest scores.
            let best = fits.into_iter().reduce(|a, b| if b.1 < a.1 - 1.0 { b } else { a });
            best.expect("there are floors").0
        };
        match members {
            [only] => alone(only),
            _ => fit(members, members.iter().map(|scores| alone(scores).floors[0]).collect()).0,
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
        values.par_chunks_mut(classes).enumerate().with_min_len(BLOCK).for_each(|(row, sums)| {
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

fn logs(scores: &Scores, floor: f64) -> Vec<f64> {
    scores.iter().flatten().map(|score| libm::log(score + floor)).collect()
}

/// The fit. Its parameters are the members' weights, followed by the classes' intercepts.
struct Problem<'a> {
    /// By member, then by row, then by class.
    logs: Vec<Vec<f64>>,
    classes: usize,
    labels: &'a [Code],
    row_weights: Option<&'a [f64]>,
}

/// The loss and its derivatives at one point. Second derivatives between two intercepts are left
/// out, which can only shorten a step, and keeps the work linear in the classes.
struct Expansion {
    loss: f64,
    gradient: Vec<f64>,
    /// For each weight, its second derivative with every parameter.
    weight_rows: Vec<Vec<f64>>,
    intercept_diagonal: Vec<f64>,
}

impl Problem<'_> {
    /// Newton's method, with the step halved while it raises the loss.
    fn solve(&self) -> (Vec<f64>, f64) {
        let mut point: Vec<f64> = self.priors().map(|(centre, _)| centre).collect();
        let mut here = self.expand(&point);
        for _ in 0..100 {
            let target = self.newton_target(&point, &here);
            let mut tries = (0..20).map(|halvings| {
                let reach = 1.0 / f64::from(1 << halvings);
                let next: Vec<f64> =
                    point.iter().zip(&target).map(|(a, b)| a + reach * (b - a)).collect();
                (self.expand(&next), next)
            });
            let Some((there, next)) = tries.find(|(there, _)| there.loss <= here.loss) else {
                break;
            };
            let has_settled = here.loss - there.loss < 1e-4 + 1e-8 * here.loss;
            (point, here) = (next, there);
            if has_settled {
                break;
            }
        }
        (point, here.loss)
    }

    /// Where each parameter is pulled, and how hard.
    fn priors(&self) -> impl Iterator<Item = (f64, f64)> {
        let members = self.logs.len();
        let weight = (1.0 / members as f64, WEIGHT_PULL * members as f64);
        std::iter::repeat_n(weight, members)
            .chain(std::iter::repeat_n((0.0, INTERCEPT_PULL), self.classes))
    }

    fn expand(&self, point: &[f64]) -> Expansion {
        let (members, rows) = (self.logs.len(), self.labels.len());
        let starts: Vec<usize> = (0..rows.max(1)).step_by(BLOCK).collect();
        let blocks =
            starts.par_iter().map(|&start| self.expand_rows(point, start..rows.min(start + BLOCK)));
        let sum = blocks.collect::<Vec<_>>().into_iter().reduce(|mut sum, block| {
            let add = |sums: &mut [f64], more: &[f64]| {
                sums.iter_mut().zip(more).for_each(|(a, b)| *a += b)
            };
            sum.loss += block.loss;
            add(&mut sum.gradient, &block.gradient);
            add(&mut sum.intercept_diagonal, &block.intercept_diagonal);
            sum.weight_rows.iter_mut().zip(&block.weight_rows).for_each(|(a, b)| add(a, b));
            sum
        });
        let mut sum = sum.expect("there is a block");
        for (at, (centre, pull)) in self.priors().enumerate() {
            sum.loss += pull * (point[at] - centre) * (point[at] - centre) / 2.0;
            sum.gradient[at] += pull * (point[at] - centre);
            match at.checked_sub(members) {
                None => sum.weight_rows[at][at] += pull,
                Some(class) => sum.intercept_diagonal[class] += pull,
            }
        }
        sum
    }

    fn expand_rows(&self, point: &[f64], rows: std::ops::Range<usize>) -> Expansion {
        let (members, classes) = (self.logs.len(), self.classes);
        let mut sum = Expansion {
            loss: 0.0,
            gradient: vec![0.0; point.len()],
            weight_rows: vec![vec![0.0; point.len()]; members],
            intercept_diagonal: vec![0.0; classes],
        };
        let (mut chances, mut centred) = (vec![0.0; classes], vec![0.0; members * classes]);
        for row in rows {
            let logs = |member: usize| &self.logs[member][row * classes..][..classes];
            let label = usize::from(self.labels[row]);
            let weight = self.row_weights.map_or(1.0, |weights| weights[row]);
            chances.copy_from_slice(&point[members..]);
            for (member, factor) in point[..members].iter().enumerate() {
                chances.iter_mut().zip(logs(member)).for_each(|(sum, log)| *sum += factor * log);
            }
            Scores::softmax_row(&mut chances);
            sum.loss -= weight * libm::log(chances[label].max(1e-300));
            sum.gradient[members + label] -= weight;
            for (class, chance) in chances.iter().enumerate() {
                sum.gradient[members + class] += weight * chance;
                sum.intercept_diagonal[class] += weight * chance;
            }
            for (member, centred) in centred.chunks_mut(classes).enumerate() {
                let mean: f64 =
                    chances.iter().zip(logs(member)).map(|(chance, log)| chance * log).sum();
                centred
                    .iter_mut()
                    .zip(logs(member))
                    .for_each(|(centred, log)| *centred = log - mean);
                sum.gradient[member] -= weight * centred[label];
            }
            for (own, second) in centred.chunks(classes).zip(&mut sum.weight_rows) {
                for class in 0..classes {
                    let pull = weight * chances[class] * own[class];
                    second[members + class] += pull;
                    (0..members)
                        .for_each(|other| second[other] += pull * centred[other * classes + class]);
                }
            }
        }
        sum
    }

    /// The minimum of the quadratic model, with no weight below the least. The intercepts follow the
    /// weights in closed form, so coordinate descent has only the few weights to settle.
    fn newton_target(&self, point: &[f64], here: &Expansion) -> Vec<f64> {
        let members = self.logs.len();
        let through_intercepts = |member: usize, other: &[f64]| -> f64 {
            let pairs = here.weight_rows[member][members..].iter().zip(&other[members..]);
            pairs.zip(&here.intercept_diagonal).map(|((a, b), diagonal)| a * b / diagonal).sum()
        };
        let reduced = |member: usize| {
            let row = here
                .weight_rows
                .iter()
                .map(|other| other[member] - through_intercepts(member, other));
            (here.gradient[member] - through_intercepts(member, &here.gradient), row.collect())
        };
        let reduced: Vec<(f64, Vec<f64>)> = (0..members).map(reduced).collect();
        let mut steps = vec![0.0; members];
        for member in (0..members).cycle().take(200 * members) {
            let (gradient, row) = &reduced[member];
            let slope = gradient + row.iter().zip(&steps).map(|(a, b)| a * b).sum::<f64>();
            steps[member] = (steps[member] - slope / row[member]).max(LEAST_WEIGHT - point[member]);
        }
        let intercept_steps =
            here.intercept_diagonal.iter().zip(members..).map(|(diagonal, at)| {
                let moved: f64 =
                    here.weight_rows.iter().zip(&steps).map(|(row, step)| row[at] * step).sum();
                -(here.gradient[at] + moved) / diagonal
            });
        let steps = steps.iter().copied().chain(intercept_steps);
        point.iter().zip(steps).map(|(value, step)| value + step).collect()
    }
}
