use nominal_core::{Error, Result};

/// The most coefficients that a model may hold. A logistic fit needs about 100 bytes for each.
const MOST_COEFFICIENTS: usize = 20_000_000;

/// Refuses a model of so many `terms` for each of so many `classes`, if it would be too large.
pub(crate) fn check_size(terms: usize, classes: usize) -> Result<()> {
    let things = format!("coefficients ({terms} terms for each of {classes} classes)");
    Error::check_limit(terms * classes, MOST_COEFFICIENTS, &things)
}
