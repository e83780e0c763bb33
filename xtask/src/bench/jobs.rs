//! The jobs that are timed beside peers, and how many times faster evenhand aims to be.

use super::job::{Job, Task};
use super::peer::*;
use super::synthetic::Shape;
use super::tables::Data::{self, Bundled, Generated, Large};

const SMALL_NOMINAL: Data = Generated(Shape { rare_per_mille: 80, ..Shape::new(50_000, 0, 20) });
const NOMINAL: Data = Generated(Shape::new(200_000, 0, 20));
const FIVE_CLASSES: Data = Generated(Shape { classes: 5, ..Shape::new(200_000, 0, 20) });
const NUMERIC: Data = Generated(Shape::new(200_000, 20, 0));

const SEARCHES: &[(Peer, f64)] = &[(SCIKIT_LEARN, 5.0), (FAISS, 5.0), (INTELEX, 5.0)];
const TREES: &[(Peer, f64)] = &[(WEKA, 10.0), (C50, 4.0)];
const FORESTS: &[(Peer, f64)] = &[(INTELEX, 2.0), (RANGER, 2.0), (SCIKIT_LEARN, 2.0)];
const BOTH_SCIKIT_LEARNS: &[(Peer, f64)] = &[(INTELEX, 2.0), (SCIKIT_LEARN, 2.0)];
const BOOSTERS: &[(Peer, f64)] = &[(XGBOOST, 2.0), (LIGHTGBM, 2.0)];

const BOOST: &str = "boost:trees=300:depth=6:rate=0.1";
/// Without the sampling that the peers also leave off by default.
const FULL_BOOST: &str = "boost:trees=300:depth=6:rate=0.1:rows=1:columns=1:thinning=0";

const ADASYN_PAPER: Task = Task::Compare {
    options: "--nominal all --method adasyn-n,adasyn-knn",
    repeats: 30,
    kinds: &["plain", "over", "over"],
};

/// The usual methods but `threshold`, which reuses the forest of `none`: seven forests on each side.
const USUAL_METHODS: Task = Task::Compare {
    options: "--method none,weights,random-under,random-over,smote,adasyn,dec",
    repeats: 3,
    kinds: &["plain", "plain", "under", "over", "over", "over", "over"],
};

/// A job for the Python package, in which every program is given the same array.
const fn in_python(
    name: &'static str,
    data: Data,
    task: Task,
    peers: &'static [(Peer, f64)],
) -> Job {
    Job { name, data, task, peers, is_in_python: true }
}

/// A job for the command.
const fn job(name: &'static str, data: Data, task: Task, peers: &'static [(Peer, f64)]) -> Job {
    Job { name, data, task, peers, is_in_python: false }
}

pub(super) const JOBS: &[Job] = &[
    job("smote-n", SMALL_NOMINAL, Task::Resample("smote-n"), &[(IMBLEARN, 100.0)]),
    job("adasyn-n", NOMINAL, Task::Search("adasyn-n"), SEARCHES),
    job("adasyn-n-5", FIVE_CLASSES, Task::Search("adasyn-n"), SEARCHES),
    job("adasyn-knn", NOMINAL, Task::Search("adasyn-knn"), SEARCHES),
    job("smote", NUMERIC, Task::Resample("smote"), &[(IMBLEARN, 2.0), (IMBLEARN_INTELEX, 2.0)]),
    job("adasyn", NUMERIC, Task::Resample("adasyn"), &[(IMBLEARN, 3.0), (IMBLEARN_INTELEX, 2.0)]),
    job("c45-fars", Large("fars"), Task::Train("c45"), TREES),
    job("c45-letter", Large("letter"), Task::Train("c45"), TREES),
    job("c45-numeric", Generated(Shape::new(100_000, 10, 0)), Task::Train("c45"), TREES),
    job("forest-magic", Large("magic"), Task::Train("forest"), FORESTS),
    job("forest-letter", Large("letter"), Task::Train("forest"), FORESTS),
    job(
        "predict-forest",
        Large("magic"),
        Task::Predict("forest"),
        &[(INTELEX, 2.0), (SCIKIT_LEARN, 2.0)],
    ),
    job("logistic-numeric", NUMERIC, Task::Train("logistic"), BOTH_SCIKIT_LEARNS),
    job("logistic-nominal", NOMINAL, Task::Train("logistic"), BOTH_SCIKIT_LEARNS),
    job("logistic-letter", Large("letter"), Task::Train("logistic"), BOTH_SCIKIT_LEARNS),
    job("svm-c1", Large("magic"), Task::Train("svm:c=1"), BOTH_SCIKIT_LEARNS),
    job("svm-c100", Large("magic"), Task::Train("svm:c=100"), BOTH_SCIKIT_LEARNS),
    job("boost-numeric", NUMERIC, Task::Train(BOOST), BOOSTERS),
    job("boost-nominal", NOMINAL, Task::Train(BOOST), BOOSTERS),
    job("boost-magic", Large("magic"), Task::Train(BOOST), BOOSTERS),
    job("boost-full-numeric", NUMERIC, Task::Train(FULL_BOOST), BOOSTERS),
    job("boost-full-nominal", NOMINAL, Task::Train(FULL_BOOST), BOOSTERS),
    job("boost-full-magic", Large("magic"), Task::Train(FULL_BOOST), BOOSTERS),
    job("predict-boost-numeric", NUMERIC, Task::Predict(BOOST), BOOSTERS),
    job("predict-boost-nominal", NOMINAL, Task::Predict(BOOST), BOOSTERS),
    job("read-parquet", Generated(Shape::new(2_000_000, 5, 5)), Task::Read, &[(PYARROW, 1.0)]),
    job("compare-paper", Bundled("balance-scale"), ADASYN_PAPER, &[(RANGER, 4.0), (WEKA, 2.0)]),
    job("compare-usual", Bundled("credit-g"), USUAL_METHODS, &[(RANGER, 4.0)]),
    in_python(
        "python-smote",
        NUMERIC,
        Task::Resample("smote"),
        &[(IMBLEARN, 2.0), (IMBLEARN_INTELEX, 2.0)],
    ),
    in_python("python-predict-forest", NUMERIC, Task::Predict("forest"), &[(INTELEX, 3.0)]),
    in_python("python-predict-boost-numeric", NUMERIC, Task::Predict(BOOST), BOOSTERS),
    in_python("python-predict-boost-nominal", NOMINAL, Task::Predict(BOOST), BOOSTERS),
    job("library-nominal", Generated(Shape::new(20_000, 0, 20)), Task::Library, &[]),
    job("library-mixed", Generated(Shape::new(20_000, 10, 10)), Task::Library, &[]),
];
