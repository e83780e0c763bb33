//! From a tile's outputs to its probabilities and its log loss. With two classes, the first has no
//! output of its own, and stands at zero.

use nominal_core::vectors::{exp, ln};
use nominal_core::{Code, Scores};

use super::algebra::dot;
use super::tile::{Lanes, ROWS};

/// Turns the outputs of the row in `lane` into each class's probability.
#[inline]
pub(super) fn probabilities(outputs: &[Lanes], lane: usize, chances: &mut [f64]) {
    chances[0] = 0.0;
    let first = chances.len() - outputs.len();
    chances[first..].iter_mut().zip(outputs).for_each(|(log, own)| *log = own.0[lane].into());
    Scores::softmax_row(chances);
}

/// Turns `outputs` into the loss's slope in each of them, writes their classes' probabilities to
/// `chances`, and returns the loss. The powers are in single precision, which is enough for a fit.
#[inline(always)]
pub(super) fn turn_into_errors(
    outputs: &mut [Lanes],
    chances: &mut [Lanes],
    labels: &[Code; ROWS],
    weights: &Lanes,
) -> f64 {
    let first = Code::from(outputs.len() == 1);
    let (mut tops, mut owns) = ([if first == 1 { 0.0 } else { f32::MIN }; ROWS], [0.0; ROWS]);
    for (class, output) in (first..).zip(&*outputs) {
        for lane in 0..ROWS {
            tops[lane] = if output.0[lane] > tops[lane] { output.0[lane] } else { tops[lane] };
            owns[lane] = if labels[lane] == class { output.0[lane] } else { owns[lane] };
        }
    }
    let (mut totals, mut losses) = ([0.0; ROWS], [0.0; ROWS]);
    for lane in 0..ROWS * usize::from(first) {
        totals[lane] = f64::from(exp(-tops[lane]));
    }
    for (powers, output) in chances.iter_mut().zip(&*outputs) {
        for lane in 0..ROWS {
            powers.0[lane] = exp(output.0[lane] - tops[lane]);
            totals[lane] += f64::from(powers.0[lane]);
        }
    }
    let weights = weights.0.map(f64::from);
    for (class, (errors, chances)) in (first..).zip(outputs.iter_mut().zip(chances)) {
        for lane in 0..ROWS {
            let chance = f64::from(chances.0[lane]) / totals[lane];
            let truth = if labels[lane] == class { 1.0 } else { 0.0 };
            errors.0[lane] = flushed(weights[lane] * (chance - truth));
            chances.0[lane] = chance as f32;
        }
    }
    for lane in 0..ROWS {
        losses[lane] = ln(totals[lane]) + f64::from(tops[lane] - owns[lane]);
    }
    dot(&losses, &weights)
}

/// Values this small count for nothing, and their subnormal products are slow on many CPUs.
#[inline(always)]
pub(super) fn flushed(value: f64) -> f32 {
    if value.abs() < 1e-18 { 0.0 } else { value as f32 }
}
