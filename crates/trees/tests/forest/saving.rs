use nominal_core::{Model, Table};
use serde_json::{Value, json};
use trees::forest::Forest;

use crate::{dataset, grow, untidy};

#[test]
fn a_round_trip_changes_nothing() {
    for table in [untidy(2000, 5), dataset("hypothyroid"), dataset("soybean")] {
        let forest = grow(&table, 10);
        let loaded: Forest = serde_json::from_slice(&serde_json::to_vec(&forest).unwrap()).unwrap();
        assert_eq!(loaded.scores(&table).unwrap(), forest.scores(&table).unwrap());
        assert!(loaded == forest);
    }
}

/// The example in docs/forest.md.
fn example() -> Value {
    json!({
        "schema": {
            "features": [
                {"name": "size", "kind": "numeric"},
                {"name": "colour", "kind": {"nominal": ["blue", "red"]}},
            ],
            "target": "ripe",
            "classes": ["no", "yes"],
        },
        "cuts": [[2.5, 4.0], []],
        "importance": [0.75, 0.25],
        "trees": [{"nodes": [0, -1, 1, -3, -2], "tests": [5, 4], "mixed": [[[0, 3], [1, 1]]]}],
    })
}

#[test]
fn the_documented_fields_mean_what_the_page_says() {
    let forest: Forest = serde_json::from_value(example()).unwrap();
    let builder = Table::builder().numeric("size", [4.0, 4.1, 4.1, f64::NAN, 9.0]);
    let builder = builder.nominal("colour", ["red", "red", "blue", "red", "green"]);
    let scores = forest.scores(&builder.target("ripe", ["no"; 5]).unwrap()).unwrap();
    assert_eq!(scores.iter().map(|row| row[1]).collect::<Vec<_>>(), [0.0, 1.0, 0.25, 1.0, 0.25]);
}

#[test]
fn damage_is_named() {
    for (place, value, fault) in [
        ("/cuts", json!([[]]), "a list of cuts for each column"),
        ("/cuts/0", json!([4.0, 2.5]), "out of order"),
        ("/cuts/0", (0..255).collect(), "too many cuts"),
        ("/importance", json!([1.0]), "an importance for each column"),
        ("/trees", json!([]), "no trees"),
        ("/trees/0/nodes", json!([0, -1]), "stops short"),
        ("/trees/0/nodes", json!([-1, -1]), "past the end"),
        ("/trees/0/nodes", json!([-1]), "more tests than splits"),
        ("/trees/0/nodes/0", json!(2), "names no column"),
        ("/trees/0/nodes/1", json!(-4), "names no outcome"),
        ("/trees/0/tests/0", json!(6), "does not fit"),
        ("/trees/0/tests/1", json!(8), "does not fit"),
        ("/trees/0/mixed/0", json!([]), "bad counts"),
        ("/trees/0/mixed/0/0", json!([2, 1]), "bad counts"),
    ] {
        let mut saved = example();
        *saved.pointer_mut(place).unwrap() = value;
        let error = serde_json::from_value::<Forest>(saved).unwrap_err().to_string();
        assert!(error.contains(fault), "{place}: {error}");
    }
}

#[test]
fn any_changed_number_is_refused_or_scores_soundly() {
    let table = untidy(400, 2);
    let text = serde_json::to_string(&grow(&table, 1)).unwrap();
    assert!(text.contains("sets") && text.contains("mixed"));
    let (mut refused, mut loaded) = (0, 0);
    let numbers = text.match_indices([',', '[']).map(|(place, _)| place + 1);
    for start in numbers.filter(|&start| start > text.find("\"trees\"").unwrap()) {
        let end = start + text[start..].find(|c: char| c != '-' && !c.is_ascii_digit()).unwrap();
        for number in ["0", "2", "-1", "65535", "-2147483648", "4294967295"] {
            let changed = [&text[..start], number, &text[end..]].concat();
            let Ok(forest) = serde_json::from_str::<Forest>(&changed) else {
                refused += 1;
                continue;
            };
            let scores = forest.scores(&table).unwrap();
            assert!(scores.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-9));
            loaded += 1;
        }
    }
    assert!(refused > 100 && loaded > 100);
}

#[test]
fn a_very_deep_tree_needs_no_stack() {
    let depth = 200_000;
    let mut saved = example();
    let nodes = [vec![0; depth], vec![-2], vec![-1; depth]].concat();
    saved["trees"] = json!([{"nodes": nodes, "tests": vec![2; depth]}]);
    let forest: Forest = serde_json::from_value(saved.clone()).unwrap();
    let builder = Table::builder().numeric("size", [1.0, 3.0]).nominal("colour", ["red"; 2]);
    let scores = forest.scores(&builder.target("ripe", ["no"; 2]).unwrap()).unwrap();
    assert_eq!(scores.predicted(), [1, 0]);
    assert_eq!(serde_json::to_value(&forest).unwrap(), saved);
}
