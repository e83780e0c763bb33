use experiments::{Comparison, Metric, Outcome, Pick, Protocol, Ranking};
use nominal_core::Error;
use serde::Serialize;

use crate::wording::{self, flag, shell_command};

/// Everything that one run of `compare` found. It gives its results as [`text`](Study::text), as
/// [JSON](Study::write_json), as a [page](crate::html::page) and as [files](Study::export).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Study {
    /// One for each table that could be read and split.
    pub comparisons: Vec<Comparison>,
    /// The tables that could not.
    pub failures: Vec<Failure>,
    /// One for each model, if there are several tables.
    pub rankings: Vec<Ranking>,
    /// The command that made it, if one did.
    pub command: Option<String>,
    /// The options for reading, the goal and the seed, which a command that trains a pipeline needs
    /// too. With `None`, no such command is shown.
    pub train_options: Option<Vec<String>>,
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
    /// The study of what one experiment found on each of its tables.
    pub fn new(comparisons: Vec<Comparison>) -> Study {
        let metric = comparisons.first().map_or(Metric::default(), |first| first.metric);
        Study {
            rankings: Ranking::of(&comparisons, metric),
            comparisons,
            failures: Vec::new(),
            command: None,
            train_options: None,
            version: env!("CARGO_PKG_VERSION").into(),
        }
    }

    /// A sentence for each table or method that failed, with its cause.
    pub fn faults(&self) -> Vec<String> {
        let methods = self.comparisons.iter().flat_map(|comparison| {
            let faults = faults(&comparison.outcomes).into_iter();
            faults.map(|fault| format!("{}: {fault}", comparison.data))
        });
        self.failures.iter().map(|failure| failure.error.clone()).chain(methods).collect()
    }

    /// The command that trains `pick` on the whole of its table.
    pub(crate) fn train_command(&self, table: &Comparison, pick: Option<&Pick>) -> Option<String> {
        let (pick, options, data) = (pick?, self.train_options.as_ref()?, &table.data);
        let data =
            if data.starts_with('-') && data != "-" { format!("./{data}") } else { data.clone() };
        let method = Some(pick.method_to_train()).filter(|&method| method != "none");
        let words = ["evenhand".into(), "train".into(), data].into_iter();
        let words = words
            .chain(flag("model", Some(pick.model.clone())))
            .chain(method.into_iter().flat_map(|method| flag("method", Some(method.into()))))
            .chain((table.synthetic_rows > 0).then(|| "--real-only".into()))
            .chain(options.iter().cloned());
        Some(shell_command(words.chain(["-o".into(), "model.json".into()])))
    }
}

/// An outcome's error, with its remedies.
pub(crate) fn cause(error: &Error) -> String {
    wording::error(error.cause(), error.remedies())
}

/// What failed and why. Methods that failed alike share a sentence.
pub(crate) fn faults<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Vec<String> {
    let mut alike: Vec<(_, Vec<&str>)> = Vec::new();
    for outcome in outcomes {
        let Some(error) = &outcome.error else { continue };
        let kind = (&outcome.model, outcome.protocol, error);
        match alike.iter_mut().find(|(other, _)| *other == kind) {
            Some((_, methods)) => methods.push(&outcome.method),
            None => alike.push((kind, vec![&outcome.method])),
        }
    }
    let sentences = alike.into_iter().map(|((model, protocol, error), methods)| {
        let when = if protocol == Protocol::InFold { "" } else { ", before the split," };
        format!("{} with {model}{when} failed: {}", methods.join(", "), cause(error))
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

pub(crate) fn p_in_a_sentence(p: f64) -> String {
    if p < 0.001 { "p < 0.001".into() } else { format!("p = {p:.3}") }
}

/// The first of each set of equal `items`, in order.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
