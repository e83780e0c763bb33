//! Boosts the models of several folds in step, and finds the round at which they do best together.
//! One holdout would be too noisy for that when a class has a few dozen rows.

use binned::Matrix;
use nominal_core::{Progress, Result, Scores};
use rayon::prelude::*;

use crate::booster::Booster;
use crate::loss::{starting_margins, write_scores};
use crate::model::Rounds;
use crate::targets::Targets;

/// The most rounds that folds may choose.
const MOST_ROUNDS: usize = 2_000;

/// The search ends this many checks, and a fifth of the rounds, after the best one.
const PATIENCE: usize = 6;

/// The share by which the loss must fall to pay for one round at a rate of 1.
const PRICE: f64 = 0.001;

/// A model in training, and the rows that it is judged on.
pub(crate) struct Fold {
    booster: Booster,
    held_out: Matrix,
    targets: Targets,
    margins: Vec<f32>,
}

impl Fold {
    /// `held_out` is binned as the booster's own rows are.
    pub(crate) fn new(booster: Booster, mut held_out: Matrix, targets: Targets) -> Fold {
        for statistic in &booster.statistics {
            statistic.append(&mut held_out, &statistic.index());
        }
        let margins = starting_margins(&booster.base, held_out.rows());
        Fold { booster, held_out, targets, margins }
    }

    /// Boosts for so many more `rounds`, and returns the held-out rows' scores and summed log loss.
    fn advance(&mut self, rounds: usize, progress: &Progress) -> Result<(Scores, f64)> {
        let known = self.booster.trees.len();
        for _ in 0..rounds {
            progress.check()?;
            self.booster.boost();
        }
        let new = Rounds::new(&self.booster.trees[known..], self.booster.base.len());
        new.add_to(&self.held_out, 0, &mut self.margins);
        let Targets { labels, weights, classes, .. } = &self.targets;
        let mut scores = vec![0.0; labels.len() * classes];
        write_scores(&self.margins, *classes, &mut scores);
        let scores = Scores::new(*classes, scores);
        // A class that the fold never trained on has a loss that no round can mend, or should sway.
        let losses = scores.iter().zip(labels).zip(weights).map(|((scores, &label), &weight)| {
            -f64::from(weight) * libm::log(scores[usize::from(label)].max(1e-7))
        });
        let loss = losses.sum();
        Ok((scores, loss))
    }
}

fn advance_all(
    folds: &mut [Fold],
    rounds: usize,
    progress: &Progress,
) -> Result<(Vec<Scores>, f64)> {
    let each = folds.par_iter_mut().with_max_len(1).map(|fold| fold.advance(rounds, progress));
    let (scores, losses): (_, Vec<f64>) = each.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    Ok((scores, losses.iter().sum()))
}

/// Each fold's held-out scores after exactly so many `rounds`.
pub(crate) fn scores_after(
    folds: &mut [Fold],
    rounds: usize,
    progress: &Progress,
) -> Result<Vec<Scores>> {
    let _task = progress.task("folds", folds.len());
    Ok(advance_all(folds, rounds, progress)?.0)
}

/// The number of rounds with the least held-out loss, each round at its [`PRICE`], and each fold's held-out scores at it.
pub(crate) fn choose(
    folds: &mut [Fold],
    rate: f32,
    progress: &Progress,
) -> Result<(usize, Vec<Scores>)> {
    // The loss moves with the product of rounds and rate, so the search counts in that.
    let stride = ((0.3 / rate).round() as usize).clamp(1, 50);
    let task = progress.task("trial rounds", MOST_ROUNDS.next_multiple_of(stride));
    let (mut rounds, mut best, mut record) = (0, (0, Vec::new()), f64::INFINITY);
    while rounds < MOST_ROUNDS && rounds < best.0 + best.0 / 5 + PATIENCE * stride {
        let (scores, loss) = advance_all(folds, stride, progress)?;
        task.advance(stride)?;
        rounds += stride;
        // Where classes can be told apart almost in full, the loss falls a little for ever.
        let cost = (loss + 0.1) * (1.0 + PRICE * rounds as f64 * f64::from(rate));
        if cost < record {
            (best, record) = ((rounds, scores), cost);
        }
    }
    Ok(best)
}
