//! Fits the weights and intercepts of a pooling, by Newton's method.

use nominal_core::Scores;
use rayon::prelude::*;

use super::sample::Sample;

/// How hard the weights are pulled toward equal shares of 1, in units of one row's loss.
const WEIGHT_PULL: f64 = 1.0;
/// The same for intercepts, toward 0. It only keeps that of a class without rows finite.
const INTERCEPT_PULL: f64 = 0.01;
/// A weight of zero for every member would lose the order of the rows.
const LEAST_WEIGHT: f64 = 0.01;
/// Sums are taken over blocks of this many rows and then in order, whatever the threads.
const BLOCK: usize = 2048;

/// The fit. Its parameters are the members' weights, followed by the classes' intercepts.
pub(super) struct Problem<'a> {
    /// By member, then by row, then by class.
    logs: Vec<Vec<f64>>,
    classes: usize,
    sample: &'a Sample,
}

/// The loss and its derivatives at one point. Second derivatives between two intercepts are left
/// out, which keeps the work linear in the classes, and each intercept's own is doubled. That can only
/// shorten a step, and with two classes it changes nothing.
struct Expansion {
    loss: f64,
    gradient: Vec<f64>,
    /// For each weight, its second derivative with every parameter.
    weight_rows: Vec<Vec<f64>>,
    intercept_diagonal: Vec<f64>,
}

impl<'a> Problem<'a> {
    pub(super) fn new(members: &[&Scores], floors: &[f64], sample: &'a Sample) -> Problem<'a> {
        let logs = members.iter().zip(floors).map(|(scores, floor)| {
            let scores = sample.rows.iter().flat_map(|&row| scores.row(row as usize));
            scores.map(|score| libm::log(score + floor)).collect()
        });
        Problem { logs: logs.collect(), classes: members[0].classes(), sample }
    }

    /// Newton's method, with the step halved while it raises the loss.
    pub(super) fn solve(&self) -> (Vec<f64>, f64) {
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
            let has_settled = here.loss - there.loss < 1e-3 + 1e-6 * here.loss;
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
        let (members, rows) = (self.logs.len(), self.sample.rows.len());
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
            let label = usize::from(self.sample.labels[row]);
            let weight = self.sample.weights[row];
            chances.copy_from_slice(&point[members..]);
            for (member, factor) in point[..members].iter().enumerate() {
                chances.iter_mut().zip(logs(member)).for_each(|(sum, log)| *sum += factor * log);
            }
            Scores::softmax_row(&mut chances);
            sum.loss -= weight * libm::log(chances[label].max(1e-300));
            sum.gradient[members + label] -= weight;
            for (class, chance) in chances.iter().enumerate() {
                sum.gradient[members + class] += weight * chance;
                sum.intercept_diagonal[class] += 2.0 * weight * chance * (1.0 - chance);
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
