use experiments::{Comparison, Outcome, Protocol, Ranking};
use serde::Serialize;

/// Everything that one run of `compare` found.
#[derive(Clone, Debug)]
pub struct Study {
    /// One for each table that could be read and split.
    pub comparisons: Vec<Comparison>,
    /// The tables that could not.
    pub failures: Vec<Failure>,
    /// One for each model, if there are several tables.
    pub rankings: Vec<Ranking>,
    /// The command that made it.
    pub command: String,
    /// The version of evenhand that made it.
    pub version: String,
}

/// A table on which nothing could be compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Failure {
    /// The table's name.
    pub data: String,
    /// The cause, which names the table.
    pub error: String,
}

impl Study {
    /// A sentence for each table or method that failed, with its cause.
    pub fn faults(&self) -> Vec<String> {
        let methods = self.comparisons.iter().flat_map(|comparison| {
            let faults = comparison.outcomes.iter().filter_map(fault);
            faults.map(|fault| format!("{}: {fault}", comparison.data))
        });
        self.failures.iter().map(|failure| failure.error.clone()).chain(methods).collect()
    }
}

/// What failed and why, if it did.
pub(crate) fn fault(outcome: &Outcome) -> Option<String> {
    let when = if outcome.protocol == Protocol::InFold { "" } else { ", before the split," };
    Some(format!(
        "{} with {}{when} failed: {}",
        outcome.method,
        outcome.model,
        outcome.error.as_ref()?
    ))
}

/// A figure to three decimals, or the word for one that is undefined.
pub(crate) fn figure(value: Option<f64>) -> String {
    value.map_or_else(|| "undef.".into(), |value| format!("{value:.3}"))
}

/// A p-value to three decimals, which never rounds to a certain zero.
pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}
