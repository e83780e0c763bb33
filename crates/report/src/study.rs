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
            let faults = faults(&comparison.outcomes).into_iter();
            faults.map(|fault| format!("{}: {fault}", comparison.data))
        });
        self.failures.iter().map(|failure| failure.error.clone()).chain(methods).collect()
    }
}

/// What failed and why. Methods that failed alike share a sentence.
pub(crate) fn faults<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Vec<String> {
    let mut alike: Vec<(_, Vec<&str>)> = Vec::new();
    for outcome in outcomes {
        let Some(error) = &outcome.error else { continue };
        let cause = (&outcome.model, outcome.protocol, error);
        match alike.iter_mut().find(|(other, _)| *other == cause) {
            Some((_, methods)) => methods.push(&outcome.method),
            None => alike.push((cause, vec![&outcome.method])),
        }
    }
    let sentences = alike.into_iter().map(|((model, protocol, error), methods)| {
        let when = if protocol == Protocol::InFold { "" } else { ", before the split," };
        format!("{} with {model}{when} failed: {error}", methods.join(", "))
    });
    sentences.collect()
}

/// A figure to three decimals, or the word for one that is undefined.
pub(crate) fn figure(value: Option<f64>) -> String {
    value.map_or_else(|| "undef.".into(), |value| format!("{value:.3}"))
}

/// A p-value to three decimals, which never rounds to a certain zero.
pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") }
}
