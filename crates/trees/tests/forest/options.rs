//! Leaf size, depth, entropy, balance and cancelling.

use nominal_core::{Error, Progress};
use serde_json::Value;
use trees::forest::Criterion;

use super::*;

fn saved_trees(learner: ForestLearner, table: &Table) -> Vec<Value> {
    let forest = learner.fit(table, Seed(1)).unwrap().model;
    serde_json::to_value(forest).unwrap()["trees"].as_array().unwrap().clone()
}

/// The draws of each class, in each leaf that has several.
fn mixed_leaves(tree: &Value) -> Vec<Vec<(u16, u32)>> {
    serde_json::from_value(tree["mixed"].clone()).unwrap_or_default()
}

#[test]
fn no_leaf_has_fewer_draws_than_min_leaf() {
    for criterion in [Criterion::Gini, Criterion::Entropy] {
        for classes in [2, 7] {
            let learner = ForestLearner::default().criterion(criterion).min_leaf(25).unwrap();
            let trees = saved_trees(learner.trees(20).unwrap(), &untidy(3000, classes));
            let leaves = trees.iter().flat_map(mixed_leaves);
            let smallest = leaves.map(|leaf| leaf.iter().map(|class| class.1).sum::<u32>()).min();
            assert_eq!(smallest, Some(25));
        }
    }
}

#[test]
fn a_tree_stops_at_max_depth() {
    let learner = ForestLearner::default().trees(10).unwrap().max_depth(2).unwrap();
    assert_eq!(learner.fit(&dataset("pima"), Seed(1)).unwrap().model.nodes(), 10 * 7);
}

#[test]
fn a_balanced_tree_draws_the_rarest_count_from_every_class() {
    let labels = (0..1000).map(|row| {
        if row < 7 {
            "a"
        } else if row < 100 {
            "b"
        } else {
            "c"
        }
    });
    let table = Table::builder().numeric("x", [0.0; 1000]).target("y", labels).unwrap();
    for tree in saved_trees(ForestLearner::default().balanced(true), &table) {
        assert_eq!(mixed_leaves(&tree), [[(0, 7), (1, 7), (2, 7)]]);
    }
}

/// Of 40 rows in each class, one column parts (30, 10) from (10, 30), and the other (40, 26) from
/// (0, 14). Gini's gains are 0.125 and 0.106, and the information gains 0.131 and 0.140.
#[test]
fn each_criterion_takes_its_own_best_split() {
    let rows = || (0..80_000).map(|row| (row / 40 % 2, row % 40));
    let even = rows().map(|(class, row)| usize::from(row < [10, 30][class]));
    let pure = rows().map(|(class, row)| usize::from(class == 1 && row < 14));
    let (even, pure, labels) = (names(even), Vec::from_iter(pure), names(rows().map(|row| row.0)));
    let numeric = Table::builder()
        .nominal("even", cells(&even))
        .numeric("pure", pure.iter().map(|&x| x as f64));
    let nominal =
        Table::builder().nominal("even", cells(&even)).nominal("pure", cells(&names(pure)));
    for builder in [numeric, nominal] {
        let table = builder.target("y", cells(&labels)).unwrap();
        let stump =
            ForestLearner::default().trees(5).unwrap().mtry(2).unwrap().max_depth(1).unwrap();
        let importance = |criterion| {
            stump.criterion(criterion).fit(&table, Seed(1)).unwrap().model.importance().to_vec()
        };
        assert_eq!(importance(Criterion::Gini), [1.0, 0.0]);
        assert_eq!(importance(Criterion::Entropy), [0.0, 1.0]);
    }
}

#[test]
fn a_cancelled_fit_stops() {
    let progress = Progress::default();
    progress.cancel();
    let table = dataset("pima").with_progress(&progress);
    assert_eq!(ForestLearner::default().fit(&table, Seed(1)).unwrap_err(), Error::Cancelled);
}
