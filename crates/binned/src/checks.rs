//! The checks that every saved model of binned trees must pass.

use nominal_core::Schema;

use crate::cuts::MAX_CUTS;

/// What is wrong with a part of a saved model, as the end of a sentence about that model.
pub type Fault = &'static str;

/// Fails with `fault` unless the condition `holds`.
#[inline]
pub fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

/// Checks the cuts of a saved model: a list for each column, which is empty for a nominal one.
pub fn check_cuts(cuts: &[Vec<f64>], schema: &Schema) -> Result<(), Fault> {
    require(cuts.len() == schema.features.len(), "lacks a list of cuts for each column")?;
    cuts.iter().zip(&schema.features).try_for_each(|(cuts, feature)| {
        let most = if feature.is_numeric() { MAX_CUTS } else { 0 };
        require(cuts.len() <= most, "has too many cuts in a column")?;
        let is_ascending = cuts.is_sorted_by(|a, b| a < b);
        require(is_ascending && cuts.iter().all(|cut| cut.is_finite()), "has cuts out of order")
    })
}

/// Checks that a saved model has a share from 0 to 1 for each column.
pub fn check_importance(importance: &[f64], schema: &Schema) -> Result<(), Fault> {
    let are_shares = importance.iter().all(|share| (0.0..=1.0).contains(share));
    require(
        are_shares && importance.len() == schema.features.len(),
        "lacks an importance for each column",
    )
}
