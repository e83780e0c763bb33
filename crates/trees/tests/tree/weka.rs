//! Weka's trees, line for line.

use trees::{Pruning, TreeLearner};

use crate::{dataset, fit, project, text, unpruned, with_holes};

fn check(folder: &str, learner: TreeLearner, files: usize) {
    let paths = std::fs::read_dir(project().join("tests/expected").join(folder)).unwrap();
    let paths: Vec<_> = paths.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), files);
    for path in paths {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (tree, expected) =
            (fit(learner, &dataset(name)), std::fs::read_to_string(&path).unwrap());
        for (number, (ours, theirs)) in (1..).zip(text(&tree).lines().zip(expected.lines())) {
            assert_eq!(ours, theirs, "{folder}/{name}, line {number}");
        }
        assert_eq!(text(&tree), expected, "{folder}/{name}");
        assert_eq!(tree.size(), expected.lines().count() + 1, "{folder}/{name}");
        assert_eq!(tree.leaves(), expected.matches(": ").count(), "{folder}/{name}");
    }
}

#[test]
fn c45_matches_j48() {
    check("c45", TreeLearner::c45(), 14);
}

#[test]
fn unpruned_c45_matches_j48() {
    check("c45-unpruned", unpruned(), 14);
}

#[test]
fn id3_matches_weka() {
    check("id3", TreeLearner::id3(), 4);
}

/// `holes/` has Weka 3.9.7's trees for the tables that `with_holes` makes.
#[test]
fn c45_matches_j48_with_missing_cells_and_other_options() {
    let c45 = TreeLearner::c45();
    let severe = c45.pruning(Pruning::Pessimistic { confidence: 0.1 }).unwrap().min_leaf(5.0);
    for (name, learner, expected) in [
        ("car", c45, include_str!("holes/car.txt")),
        ("vehicle1", c45, include_str!("holes/vehicle1.txt")),
        ("credit-g", c45, include_str!("holes/credit-g.txt")),
        ("credit-g", c45.raising(false), include_str!("holes/credit-g-no-raising.txt")),
        ("credit-g", severe.unwrap(), include_str!("holes/credit-g-c0.1-m5.txt")),
    ] {
        assert_eq!(text(&fit(learner, &with_holes(&dataset(name)))), expected, "{learner:?}");
    }
}
