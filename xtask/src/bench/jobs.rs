//! The jobs that are timed beside peers, and how many times faster evenhand aims to be.

use experiments::{Method, NamedLearner};

use super::peers::Peer::{self, *};
use super::synthetic::Shape;
use super::tables::Data::{self, Bundled, Generated, Large};

pub(super) struct Job {
    pub name: &'static str,
    pub data: Data,
    pub task: Task,
    pub peers: &'static [(Peer, f64)],
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    Resample(&'static str),
    /// A method that no peer has. They only search for the rare rows' neighbours.
    Search(&'static str),
    Train(&'static str),
    /// Ten-fold cross-validation, with one forest of each of `kinds` on every fold (see driver.R).
    Compare {
        options: &'static str,
        repeats: usize,
        kinds: &'static [&'static str],
    },
    /// The crates' own calls, without the binary.
    Library,
}

const SMALL_NOMINAL: Data = Generated(Shape { rare_per_mille: 80, ..Shape::new(50_000, 0, 20) });
const NOMINAL: Data = Generated(Shape::new(200_000, 0, 20));
const NUMERIC: Data = Generated(Shape::new(200_000, 20, 0));

const SEARCHES: &[(Peer, f64)] = &[(ScikitLearn, 5.0), (Faiss, 5.0), (Intelex, 2.0)];
const TREES: &[(Peer, f64)] = &[(Weka, 10.0), (C50, 4.0)];
const FORESTS: &[(Peer, f64)] = &[(Intelex, 2.0), (Ranger, 2.0), (ScikitLearn, 2.0)];
const SVMS: &[(Peer, f64)] = &[(Intelex, 2.0), (ScikitLearn, 2.0)];

const ADASYN_PAPER: Task = Task::Compare {
    options: "--nominal all --method adasyn-n,adasyn-knn",
    repeats: 30,
    kinds: &["plain", "over", "over"],
};

/// `none`, `weights`, `threshold` with its inner folds, `random-under`, and four oversamplers.
const DEFAULT_COMPARE: Task = Task::Compare {
    options: "",
    repeats: 3,
    kinds: &[
        "plain", "plain", "plain", "inner", "inner", "inner", "under", "over", "over", "over",
        "over",
    ],
};

const fn job(name: &'static str, data: Data, task: Task, peers: &'static [(Peer, f64)]) -> Job {
    Job { name, data, task, peers }
}

pub(super) const JOBS: &[Job] = &[
    job("smote-n", SMALL_NOMINAL, Task::Resample("smote-n"), &[(Imblearn, 100.0)]),
    job("adasyn-n", NOMINAL, Task::Search("adasyn-n"), SEARCHES),
    job("adasyn-knn", NOMINAL, Task::Search("adasyn-knn"), SEARCHES),
    job("smote", NUMERIC, Task::Resample("smote"), &[(Imblearn, 2.0), (ImblearnIntelex, 2.0)]),
    job("adasyn", NUMERIC, Task::Resample("adasyn"), &[(Imblearn, 3.0), (ImblearnIntelex, 2.0)]),
    job("c45-fars", Large("fars"), Task::Train("c45"), TREES),
    job("c45-letter", Large("letter"), Task::Train("c45"), TREES),
    job("c45-numeric", Generated(Shape::new(100_000, 10, 0)), Task::Train("c45"), TREES),
    job("forest-magic", Large("magic"), Task::Train("forest"), FORESTS),
    job("forest-letter", Large("letter"), Task::Train("forest"), FORESTS),
    job("svm-c1", Large("magic"), Task::Train("svm:c=1"), SVMS),
    job("svm-c100", Large("magic"), Task::Train("svm:c=100"), SVMS),
    job("compare-paper", Bundled("balance-scale"), ADASYN_PAPER, &[(Ranger, 4.0), (Weka, 2.0)]),
    job("compare-default", Bundled("credit-g"), DEFAULT_COMPARE, &[(Ranger, 4.0)]),
    job("library-nominal", Generated(Shape::new(20_000, 0, 20)), Task::Library, &[]),
    job("library-mixed", Generated(Shape::new(20_000, 10, 10)), Task::Library, &[]),
];

/// Every method that adds or removes rows.
pub(super) fn samplers() -> impl Iterator<Item = &'static str> {
    let names = Method::help().into_iter().map(|help| help.name);
    names.filter(|name| name.parse().is_ok_and(|method: Method| method.resamples()))
}

/// Every model that takes a table, and the settings that take another path through one.
pub(super) fn models(has_numbers: bool) -> impl Iterator<Item = &'static str> {
    let names = NamedLearner::help().into_iter().map(|help| help.name);
    let names = names.filter(move |&name| !(has_numbers && name == "id3"));
    names.chain(["c45:prune=rep", "c45:prune=pre", "svm:kernel=linear"])
}
