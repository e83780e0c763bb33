//! Picking one test from those that the columns offer.

use nominal_core::Table;

use crate::notes::Candidate;
use crate::route::Test;
use crate::tolerance::{beats, is_nil};

/// ID3 takes the first of the greatest gains. `candidates` are in column order.
pub(super) fn by_gain(candidates: &[Candidate]) -> Option<Test> {
    let usable = candidates.iter().filter(|candidate| candidate.is_usable);
    let best = usable.reduce(|best, next| if next.gain > best.gain { next } else { best })?;
    (!is_nil(best.gain)).then_some(best.test)
}

/// C4.5 takes the best ratio among the tests that gain about the `average` or more.
pub(super) fn by_ratio(candidates: &[Candidate], average: f64) -> Option<Test> {
    let (mut best, mut record) = (None, 0.0);
    for candidate in candidates.iter().filter(|candidate| candidate.is_usable) {
        if candidate.gains_enough(average) && beats(candidate.ratio(), record) {
            (best, record) = (Some(candidate.test), candidate.ratio());
        }
    }
    best
}

pub(super) fn average_gain(candidates: &[Candidate], is_many_valued: &[bool]) -> Option<f64> {
    let counted = candidates.iter().filter(|c| c.is_usable && !is_many_valued[c.test.column]);
    let (count, sum) = counted.fold((0.0, 0.0), |(count, sum), c| (count + 1.0, sum + c.gain));
    (count > 0.0).then(|| sum / count)
}

/// The columns with so many categories that their gain would distort the average.
pub(super) fn many_valued(table: &Table, weight: f64) -> Vec<bool> {
    let features = table.schema().features.iter();
    let many =
        features.map(|f| !f.is_numeric() && !beats(0.3 * weight, f.categories().len() as f64));
    let many: Vec<bool> = many.collect();
    if many.contains(&false) { many } else { vec![false; many.len()] }
}
