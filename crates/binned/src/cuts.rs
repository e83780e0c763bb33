//! The values at which a numeric column is divided into bins.

use nominal_core::{Range, Seed};

/// The most cuts in a numeric column, so that its bins fit in a byte.
pub const MAX_CUTS: usize = 254;

/// The cuts of a longer column come from a sample of about this many cells.
const SAMPLE: usize = 1 << 15;

/// Up to `most` ascending cuts, which depend on no label.
///
/// With few distinct values, every gap has a cut. Otherwise the cuts are quantiles, which lie closer
/// together at both ends, since that is where a rare class tends to differ.
pub fn quantile_cuts(values: &[f64], most: usize) -> Vec<f64> {
    let mut sample = sample(values);
    sample.sort_unstable_by_key(|&value| sort_key(value));
    let mut gaps: Vec<usize> =
        (1..sample.len()).filter(|&at| sample[at - 1] < sample[at]).collect();
    if gaps.len() > most {
        gaps = spread_evenly(&gaps, sample.len(), most);
    }
    gaps.into_iter().map(|at| cut_between(sample[at - 1], sample[at])).collect()
}

/// The known values, or those of one random cell in each run of cells and the two extremes.
fn sample(values: &[f64]) -> Vec<f64> {
    let is_known = |value: &f64| !value.is_nan();
    let run = values.len().div_ceil(SAMPLE);
    if run <= 1 {
        return values.iter().copied().filter(is_known).collect();
    }
    let pick = |(at, run): (usize, &[f64])| run[Seed(0).derive(at).0 as u32 as usize % run.len()];
    let ends = Range::of(values).into_iter().flat_map(|Range { min, max }| [min, max]);
    values.chunks(run).enumerate().map(pick).filter(is_known).chain(ends).collect()
}

/// At most `most` of the `gaps`, which are places among `cells` sorted cells.
fn spread_evenly(gaps: &[usize], cells: usize, most: usize) -> Vec<usize> {
    // A scale from -1 to 1, on which the ends of the column are stretched.
    let stretched =
        |at: usize| (at as f64 / cells as f64).sqrt() - (1.0 - at as f64 / cells as f64).sqrt();
    let mut widths: Vec<f64> = Vec::with_capacity(gaps.len() + 1);
    let mut previous = -1.0;
    for end in gaps.iter().map(|&at| stretched(at)).chain([1.0]) {
        // A value that fills many bins' worth of cells can still use only one.
        widths.push((end - previous).min(2.0 / most as f64));
        previous = end;
    }
    let (mut chosen, mut remaining, mut run) = (Vec::new(), widths.iter().sum::<f64>(), 0.0);
    for (&gap, pair) in gaps.iter().zip(widths.windows(2)) {
        run += pair[0];
        let fair_share = remaining / (most + 1 - chosen.len()) as f64;
        if chosen.len() < most && run + pair[1] / 2.0 >= fair_share {
            chosen.push(gap);
            remaining -= std::mem::take(&mut run);
        }
    }
    chosen
}

/// An integer that sorts as `value` does, and faster.
#[inline]
pub fn sort_key(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// A value from `low` up to, but not including, `high`.
pub fn cut_between(low: f64, high: f64) -> f64 {
    // Adding zero turns -0 into 0.
    let middle = low.midpoint(high) + 0.0;
    if middle < high { middle } else { low }
}

/// Writes each value's bin: 0 if it is missing, and otherwise 1 more than the cuts below it.
pub fn bin_numbers(values: &[f64], cuts: &[f64], bins: &mut [u8]) {
    /// The binary searches that run in step, so that their waits for memory overlap.
    const SEARCHES: usize = 8;
    let mut padded = [f64::INFINITY; 256];
    padded[..cuts.len()].copy_from_slice(cuts);
    let steps = usize::BITS - cuts.len().leading_zeros();
    let search = |values: &[f64; SEARCHES]| -> [u8; SEARCHES] {
        let mut below = [0usize; SEARCHES];
        for step in (0..steps).rev().map(|step| 1 << step) {
            for (below, &value) in below.iter_mut().zip(values) {
                let is_above = padded[(*below + step - 1) % 256] < value;
                *below = std::hint::select_unpredictable(is_above, *below + step, *below);
            }
        }
        std::array::from_fn(|at| below[at] as u8 + u8::from(!values[at].is_nan()))
    };
    let ((values, last_values), (bins, last_bins)) =
        (values.as_chunks(), bins[..values.len()].as_chunks_mut());
    values.iter().zip(bins).for_each(|(values, bins)| *bins = search(values));
    let last = search(&std::array::from_fn(|at| last_values.get(at).copied().unwrap_or(0.0)));
    last_bins.copy_from_slice(&last[..last_values.len()]);
}
