//! The saved form, and damage to it.

use serde_json::{Value, json};

use super::*;

/// The example in docs/boost.md.
fn example() -> Value {
    let page = include_str!("../../../../docs/boost.md");
    serde_json::from_str(page.split("```json").nth(1).unwrap().split("```").next().unwrap())
        .unwrap()
}

#[test]
fn a_round_trip_changes_nothing() -> Result<()> {
    for classes in [2, 5] {
        let model = fit(BoostLearner::default().trees(10)?, &untidy(1000, classes));
        assert_eq!(
            serde_json::from_str::<Boost>(&serde_json::to_string(&model).unwrap()).unwrap(),
            model
        );
    }
    Ok(())
}

#[test]
fn the_documented_fields_mean_what_the_page_says() -> Result<()> {
    let table = Table::builder()
        .numeric("size", [4.0, 5.0, f64::NAN, 5.0])
        .nominal("colour", ["red", "red", "blue", "green"])
        .target("ripe", ["no"; 4])?;
    let scores = serde_json::from_value::<Boost>(example()).unwrap().scores(&table)?;
    for (score, margin) in scores.of_class(1).zip([-1.5, -0.25, -0.75, -0.75f64]) {
        assert!((score - 1.0 / (1.0 + (-margin).exp())).abs() < 1e-12);
    }
    Ok(())
}

#[test]
fn damage_is_named() {
    for (place, value, fault) in [
        ("/cuts/0", json!([4.0, 2.5]), "cuts out of order"),
        ("/importance", json!([1.0]), "an importance for each column"),
        ("/base", json!([]), "a base margin for each output"),
        ("/base/0", json!(1e30), "a base margin for each output"),
        ("/statistics", json!([]), "a split that names no column"),
        ("/statistics/0/columns/0", json!(2), "a statistic that names no column"),
        ("/statistics/0/keys", json!([2, 1]), "keys out of order"),
        ("/statistics/0/bins", json!([]), "bad bins"),
        ("/statistics/0/bins/0", json!([1, 2]), "bad bins"),
        ("/statistics/0/bins/0/0", json!(32), "bad bins"),
        ("/trees/0/nodes", json!([0, -1]), "stops short"),
        ("/trees/0/tests/1", json!(62), "does not fit"),
        ("/trees/0/values", json!([0.5]), "names no outcome"),
        ("/trees/0/values/0", json!(1e39), "out of range"),
    ] {
        let mut saved = example();
        *saved.pointer_mut(place).unwrap() = value;
        let error = serde_json::from_value::<Boost>(saved).unwrap_err().to_string();
        assert!(error.contains(fault), "{place}: {error}");
    }
}
