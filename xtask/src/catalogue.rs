//! Everything that has a name, for the tasks that go through all of it.

use pipeline::{Method, NamedLearner};

/// Every method that adds or removes rows.
pub(crate) fn samplers() -> impl Iterator<Item = &'static str> {
    let names = Method::help().into_iter().map(|help| help.name);
    names.filter(|name| name.parse().is_ok_and(|method: Method| method.resamples()))
}

/// Every model that takes a table, and the settings that take another path through one.
pub(crate) fn models(has_numbers: bool) -> impl Iterator<Item = &'static str> {
    let names = NamedLearner::help().into_iter().map(|help| help.name);
    let names = names.filter(move |&name| !(has_numbers && name == "id3"));
    names.chain(["c45:prune=rep", "c45:prune=pre", "svm:kernel=linear"])
}
