//! Log loss, and the margins from which the scores come.
//!
//! A row has a margin for each *output*. Two classes have one output, the log-odds of the second
//! class. Any other number have one each, and their scores are the softmax of the margins. A block's
//! margins are laid out by output and then by row, so that every loop here runs over rows.

use nominal_core::vectors::exp;
use nominal_core::{Code, Scores};

pub(crate) fn outputs(classes: usize) -> usize {
    if classes == 2 { 1 } else { classes }
}

/// The class whose margin `output` is.
pub(crate) fn class_of(output: usize, classes: usize) -> Code {
    if classes == 2 { 1 } else { output as Code }
}

/// The margins that give each class its share of `weights`.
pub(crate) fn base_margins(weights: &[f64]) -> Vec<f32> {
    let total: f64 = weights.iter().sum();
    let log_share = |class: usize| libm::log((weights[class] / total).max(1e-9)) as f32;
    match weights.len() {
        2 => vec![log_share(1) - log_share(0)],
        classes => (0..classes).map(log_share).collect(),
    }
}

/// The margins of `rows` rows before any tree.
pub(crate) fn starting_margins(base: &[f32], rows: usize) -> Vec<f32> {
    base.iter().flat_map(|&margin| std::iter::repeat_n(margin, rows)).collect()
}

/// Writes the scores, one row after another.
pub(crate) fn write_scores(margins: &[f32], classes: usize, scores: &mut [f64]) {
    let rows = scores.len() / classes;
    for (row, scores) in scores.chunks_exact_mut(classes).enumerate() {
        scores[0] = 0.0;
        for output in 0..outputs(classes) {
            scores[usize::from(class_of(output, classes))] = margins[output * rows + row].into();
        }
        Scores::softmax_row(scores);
    }
}

/// Writes each output's score, less 1 in the rows of its class: the gradient of the loss.
#[inline(always)]
pub(crate) fn write_residuals(margins: &[f32], labels: &[Code], classes: usize, out: &mut [f32]) {
    let rows = labels.len();
    if classes == 2 {
        for ((residual, &margin), &label) in out.iter_mut().zip(margins).zip(labels) {
            let sign = if label == 1 { -1.0 } else { 1.0 };
            *residual = sign / (1.0 + exp(-sign * margin));
        }
        return;
    }
    let (mut tops, mut totals) = (vec![f32::MIN; rows], vec![0.0; rows]);
    for margins in margins.chunks_exact(rows) {
        for (top, &margin) in tops.iter_mut().zip(margins) {
            *top = if margin > *top { margin } else { *top };
        }
    }
    for (powers, margins) in out.chunks_exact_mut(rows).zip(margins.chunks_exact(rows)) {
        for (((power, margin), top), total) in
            powers.iter_mut().zip(margins).zip(&tops).zip(&mut totals)
        {
            *power = exp(margin - top);
            *total += *power;
        }
    }
    for (class, powers) in (0..).zip(out.chunks_exact_mut(rows)) {
        for ((power, total), &label) in powers.iter_mut().zip(&totals).zip(labels) {
            *power = *power / total - if label == class { 1.0 } else { 0.0 };
        }
    }
}
