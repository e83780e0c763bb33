//! Short rules, on tables whose truth is known.

use metrics::{Aim, Goal};
use nominal_core::{Code, Error, Learner, Model, Progress, Seed, Table};
use rand::RngExt;
use serde_json::{Value, json};
use trees::rules::{RuleList, RulesLearner};

/// A row falls with a chance of 0.9 if it is over 80 and lives alone, or has no weight on record,
/// and otherwise of 0.01. Those who do not fall are of two classes.
fn falls(rows: usize, seed: u64) -> Table {
    let random = &mut Seed(seed).random();
    let ages: Vec<f64> = (0..rows).map(|_| random.random_range(70..90).into()).collect();
    let homes: Vec<_> =
        (0..rows).map(|_| ["alone", "family", "ward"][random.random_range(0..3)]).collect();
    let weight =
        |_| if random.random_bool(0.05) { f64::NAN } else { random.random_range(50.0..90.0) };
    let weights: Vec<f64> = (0..rows).map(weight).collect();
    let noise: Vec<f64> = (0..rows).map(|_| random.random()).collect();
    let classes = (0..rows).map(|row| {
        let is_at_risk = (ages[row] > 80.0 && homes[row] == "alone") || weights[row].is_nan();
        let falls = random.random_bool(if is_at_risk { 0.9 } else { 0.01 });
        if falls { "fall" } else { ["frail", "well", "well"][row % 3] }
    });
    let classes: Vec<_> = classes.collect();
    let table = Table::builder().numeric("age", ages).nominal("home", homes);
    table.numeric("weight", weights).numeric("noise", noise).target("outcome", classes).unwrap()
}

fn fit(learner: RulesLearner, table: &Table) -> RuleList {
    learner.fit(table, Seed(1)).unwrap().model
}

/// Each rule as its conditions, with both in alphabetical order.
fn words(list: &RuleList) -> Vec<String> {
    let rule = |rule: &trees::rules::Rule| {
        let mut words: Vec<_> = rule.conditions.iter().map(|c| c.describe(list.schema())).collect();
        words.sort();
        words.join(" and ")
    };
    let mut rules: Vec<String> = list.rules().iter().map(rule).collect();
    rules.sort();
    rules
}

/// The recall, the precision and the share flagged.
fn delivered(list: &RuleList, table: &Table) -> [f64; 3] {
    let class: Code = list.positive();
    let of_rest = list.outcomes().of_class(class).last().unwrap();
    let scores: Vec<f64> = list.scores(table).unwrap().of_class(class).collect();
    let flagged = table.rows_where(|row| scores[row] > of_rest);
    let found = flagged.iter().filter(|&&row| table.labels()[row as usize] == class).count() as f64;
    let flagged = flagged.len() as f64;
    let positives = table.class_sizes()[usize::from(class)] as f64;
    [found / positives, found / flagged, flagged / table.rows() as f64]
}

#[test]
fn the_planted_rules_are_found_and_no_others() {
    for rows in [1_500, 60_000] {
        let list = fit(RulesLearner::default(), &falls(rows, 1));
        assert_eq!(words(&list), ["age > 80 and home = alone", "weight is missing"]);
        assert_eq!(list.used_features(), [true, true, true, false]);
    }
}

#[test]
fn counts_are_of_real_rows_whatever_their_weights() {
    let table = falls(1_500, 2);
    let copies: Vec<u32> = (0..1_500).chain(table.rows_by_class().swap_remove(0)).collect();
    let marks = (0..copies.len()).map(|row| row >= 1_500).collect();
    let grown = table.select(&copies).with_synthetic(marks).unwrap();
    let list = fit(RulesLearner::default(), &grown.with_weights(vec![2.5; copies.len()]).unwrap());
    let nominal_core::Column::Numeric(weights) = &table.columns()[2] else { unreachable!() };
    let unweighed = table.select(&table.rows_where(|row| weights[row].is_nan())).class_sizes();
    let rule = list.rules().iter().find(|rule| rule.conditions.len() == 1).unwrap();
    assert!(rule.rows.iter().map(|&rows| rows as usize).eq(unweighed));
    let firsts = list.rules().iter().flat_map(|rule| &rule.first);
    assert_eq!(firsts.chain(list.rest()).sum::<u32>(), 1_500);
}

#[test]
fn rules_keep_to_their_limits() {
    let learner = RulesLearner::default().max(1).unwrap().conditions(1).unwrap();
    let list = fit(learner, &falls(1_500, 3));
    assert_eq!(list.rules().iter().map(|rule| rule.conditions.len()).collect::<Vec<_>>(), [1]);
    assert!(learner.max(0).is_err() && learner.conditions(21).is_err());
}

#[test]
fn each_goal_is_met_on_new_rows() {
    // The chance rises smoothly with two columns, so every goal needs other rules.
    let smooth = |seed| {
        let random = &mut Seed(seed).random();
        let [a, b]: [Vec<f64>; 2] = [0, 1].map(|_| (0..20_000).map(|_| random.random()).collect());
        let class =
            |(a, b): (&f64, &f64)| if random.random_bool((a * b).powi(2)) { "yes" } else { "no" };
        let classes: Vec<_> = a.iter().zip(&b).map(class).collect();
        Table::builder().numeric("a", a).numeric("b", b).target("class", classes).unwrap()
    };
    let (train, test) = (smooth(1), smooth(2));
    let meet = |aim| {
        delivered(&fit(RulesLearner::default().goal(Goal { aim, positive: 1 }), &train), &test)
    };
    assert!((0.89..0.95).contains(&meet(Aim::Recall(0.9))[0]));
    assert!((0.58..0.68).contains(&meet(Aim::Precision(0.6))[1]));
    assert!((0.04..0.055).contains(&meet(Aim::Flag(0.05))[2]));
    // At equal costs a row is worth flagging where ab > 0.707, which is 4.8% of the square.
    assert!((0.03..0.07).contains(&meet(Aim::Cost { miss: 1.0, alarm: 1.0 })[2]));
}

#[test]
fn a_goal_out_of_reach_gets_a_notice() {
    let table = falls(1_500, 4);
    let notice = |aim| {
        let fitted = RulesLearner::default().goal(Goal { aim, positive: 0 }).fit(&table, Seed(1));
        fitted.unwrap().notices.remove(0).text
    };
    assert!(notice(Aim::Precision(0.999)).contains("The nearest have 0.9"));
    assert!(notice(Aim::Cost { miss: 1e4, alarm: 1.0 }).contains("flagging every row"));
    assert!(notice(Aim::Cost { miss: 1.0, alarm: 1e4 }).contains("flagging no row"));
}

#[test]
fn saved_rules_load_as_they_were_and_damaged_ones_are_refused() {
    let list = fit(RulesLearner::default(), &falls(1_500, 5));
    let saved = serde_json::to_value(&list).unwrap();
    assert_eq!(serde_json::from_value::<RuleList>(saved.clone()).unwrap(), list);
    let condition = |column, test: Value| json!({"column": column, "test": test, "missing": false});
    let damages = [
        ("/positive", json!(3)),
        ("/rest", json!([1])),
        ("/rules/0/first", json!([])),
        ("/rules/0/conditions/0", condition(9, json!("always"))),
        ("/rules/0/conditions/0", condition(0, json!({"among": [0]}))),
        ("/rules/0/conditions/0", condition(1, json!({"above": 1.0}))),
        ("/rules/0/conditions/0", condition(1, json!({"except": [3]}))),
        ("/rules/0/conditions/0", condition(1, json!({"except": []}))),
    ];
    for (place, value) in damages {
        let mut damaged = saved.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        assert!(serde_json::from_value::<RuleList>(damaged).is_err(), "{place}");
    }
}

#[test]
fn a_search_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    let fitted = RulesLearner::default().fit(&falls(100, 6).with_progress(&progress), Seed(1));
    assert_eq!(fitted.unwrap_err(), Error::Cancelled);
}
