//! Saved trees, whole and damaged.

use nominal_core::Model;
use serde_json::{Value, json};
use trees::{Tree, TreeLearner};

use crate::{assorted_trees, dataset, fit, text, with_holes};

#[test]
fn a_loaded_tree_is_the_one_that_was_saved() {
    for (table, tree) in assorted_trees() {
        let loaded: Tree = serde_json::from_str(&serde_json::to_string(&tree).unwrap()).unwrap();
        let rows = with_holes(&table);
        assert!(loaded.scores(&rows).unwrap() == tree.scores(&rows).unwrap());
        assert_eq!(loaded, tree);
    }
}

/// Labor's tree: node 0 has children 1 and 2, and node 2 has children 3 and 4.
fn labor() -> Value {
    serde_json::to_value(fit(TreeLearner::c45(), &dataset("labor"))).unwrap()
}

fn load(saved: &Value, place: &str, value: Value) -> serde_json::Result<Tree> {
    let mut saved = saved.clone();
    *saved.pointer_mut(place).unwrap() = value;
    serde_json::from_value(saved)
}

#[test]
fn damage_is_named() {
    let saved = labor();
    for (place, value, expected) in [
        ("/nodes", json!([]), "no nodes"),
        ("/nodes/2/children", json!([0, 4]), "node 2 of the tree has a child that is out of order"),
        ("/nodes/2/children", json!([1, 2]), "shared or part of a cycle"),
        ("/nodes/2/children", json!([3, 4, 5]), "does not exist"),
        ("/nodes/2/children", json!([3]), "node 4 of the tree is the child of no earlier node"),
        ("/nodes/2/column", json!(16), "do not fit together"),
        ("/nodes/2/column", json!(4), "do not fit together"),
        ("/nodes/2/threshold", json!(null), "do not fit together"),
        ("/nodes/4/branch", json!(2), "branch that is unknown"),
        ("/nodes/4/branch", json!(0), "branch that is unknown"),
        ("/nodes/1/weights", json!([]), "out of range"),
        ("/nodes/1/weights", json!([[0, -1.0], [1, 2.0]]), "out of range"),
        ("/nodes/1/weights", json!([[0, 1e308], [1, 1e308]]), "out of range"),
        ("/nodes/1/weights", json!([[2, 1.0]]), "class that is unknown"),
        ("/real_rows/0/0", json!(9), "counts of real rows"),
        ("/missing_branches", json!([0]), "branch for missing cells"),
        ("/algorithm", json!("id3"), "numeric column"),
        ("/schema/classes", json!(["bad", "bad"]), "appears twice"),
    ] {
        let error = load(&saved, place, value).unwrap_err().to_string();
        assert!(error.contains(expected), "{place}: {error}");
    }
}

/// The place of every number under `value`.
fn numbers(value: &Value, place: String) -> Vec<String> {
    let under = |key: &dyn std::fmt::Display, value| numbers(value, format!("{place}/{key}"));
    match value {
        Value::Array(items) => (0..).zip(items).flat_map(|(at, item)| under(&at, item)).collect(),
        Value::Object(fields) => fields.iter().flat_map(|(key, item)| under(key, item)).collect(),
        Value::Number(_) => vec![place],
        _ => Vec::new(),
    }
}

#[test]
fn a_tree_with_any_number_changed_is_refused_or_works() {
    let weather = with_holes(&dataset("weather"));
    let id3 = serde_json::to_value(fit(TreeLearner::id3(), &weather)).unwrap();
    let (mut refused, mut loaded) = (0, 0);
    for (saved, table) in [(labor(), dataset("labor")), (id3, weather)] {
        for place in numbers(&saved, String::new()) {
            for value in
                [json!(0), json!(1), json!(3), json!(65_535), json!(u32::MAX), json!(5e-324)]
            {
                let Ok(tree) = load(&saved, &place, value) else {
                    refused += 1;
                    continue;
                };
                loaded += 1;
                let scores = tree.scores(&table).unwrap();
                assert!(scores.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-9));
                assert_eq!(text(&tree).lines().count() + 1, tree.size(), "{place}");
                assert!(tree.rules(None).len() <= tree.leaves(), "{place}");
            }
        }
    }
    assert!(refused > 100 && loaded > 100, "{refused} refused, {loaded} loaded");
}
