//! Rules, and the real rows behind them.

use nominal_core::{Column, Model, Table};
use trees::{Condition, Rule, Tree, TreeLearner};

use crate::{assorted_trees, dataset, fit, unpruned};

fn satisfies(table: &Table, row: usize, rule: &Rule) -> bool {
    rule.conditions.iter().all(|condition| {
        match (condition, &table.columns()[condition.column()]) {
            (Condition::Is { category, .. }, Column::Nominal(codes)) => codes[row] == *category,
            (Condition::Within { above, at_most, .. }, Column::Numeric(values)) => {
                *above < values[row] && values[row] <= *at_most
            }
            _ => panic!("{condition:?} does not fit its column"),
        }
    })
}

fn by_factors(factors: &[f64]) -> impl Fn(&[f64]) -> nominal_core::Code {
    |scores| {
        nominal_core::Scores::new(scores.len(), scores.to_vec()).rescaled(factors).predicted()[0]
    }
}

/// Checks the rules' classes and counts against the rows of `table` that satisfy them.
fn check(tree: &Tree, table: &Table, factors: Option<&[f64]>) -> usize {
    let scores = tree.scores(table).unwrap();
    let predicted = factors.map_or(scores.clone(), |factors| scores.rescaled(factors)).predicted();
    let decide = factors.map(by_factors);
    let (rules, mut matches) =
        (tree.rules(decide.as_ref().map(|decide| decide as _)), vec![0; table.rows()]);
    assert!(rules.len() <= tree.leaves() && rules.iter().all(|rule| rule.support > 0));
    for rule in &rules {
        let rows = table.rows_where(|row| satisfies(table, row, rule));
        let rows = || rows.iter().map(|&row| row as usize);
        assert!(rows().all(|row| predicted[row] == rule.class), "{rule:?}");
        let correct = rows().filter(|&row| table.labels()[row] == rule.class).count();
        assert_eq!((rule.support, rule.correct), (rows().count() as u64, correct as u64));
        rows().for_each(|row| matches[row] += 1);
    }
    assert!(matches.iter().all(|&count| count <= 1));
    matches.iter().sum()
}

#[test]
fn rules_classify_and_count_rows_as_the_tree_does() {
    for (table, tree) in assorted_trees() {
        let factors: Vec<_> =
            (0..table.classes()).map(|class| 1.0 + 4.0 * (class % 3) as f64).collect();
        let matched = check(&tree, &table, None);
        assert_eq!(check(&tree, &table, Some(&factors)), matched);
        let is_known = |row: usize| {
            table.columns().iter().all(|column| match column {
                Column::Nominal(codes) => codes[row] != nominal_core::MISSING,
                Column::Numeric(values) => !values[row].is_nan(),
            })
        };
        let complete = table.select(&table.rows_where(is_known));
        assert_eq!(check(&tree.with_real_counts(&complete), &complete, None), complete.rows());
    }
}

#[test]
fn only_real_rows_count_and_each_counts_once() {
    let car = dataset("car");
    let rows: Vec<u32> = (0..1728).chain(0..600).collect();
    let marks = (0..rows.len()).map(|row| row >= 1728).collect();
    let resampled = car.select(&rows).with_synthetic(marks).unwrap();
    let weighted = car.clone().with_weights(vec![2.5; 1728]).unwrap();
    for table in [resampled, weighted] {
        assert_eq!(check(&fit(TreeLearner::c45(), &table), &car, None), 1728);
    }
    let undersampled = fit(unpruned(), &car.select(&car.rows_where(|row| row % 7 == 0)));
    assert_eq!(check(&undersampled.with_real_counts(&car), &car, None), 1728);
}

#[test]
fn tests_on_one_column_are_merged() {
    let classes = (0..30).map(|row| if (10..20).contains(&row) { "in" } else { "out" });
    let values = (0..30).map(|row| f64::from(row) / 1e8);
    let table = Table::builder().numeric("x", values).target("band", classes).unwrap();
    let mut out = Vec::new();
    fit(TreeLearner::c45(), &table).write_rules(None, &mut out).unwrap();
    let expected = "IF x <= 9e-8 THEN band = out (support 10, confidence 100.0%)\n\
        IF 9e-8 < x <= 0.00000019 THEN band = in (support 10, confidence 100.0%)\n\
        IF x > 0.00000019 THEN band = out (support 10, confidence 100.0%)\n";
    assert_eq!(String::from_utf8(out).unwrap(), expected);
}

#[test]
fn a_decision_changes_the_class_and_errors_of_a_printed_leaf() {
    let tree = fit(TreeLearner::c45(), &dataset("labor"));
    let mut out = Vec::new();
    tree.write_text(Some(&by_factors(&[1.0, 2.0])), &mut out).unwrap();
    let text = String::from_utf8(out).unwrap();
    assert!(
        text.contains("<= 2.5: bad (15.27/2.27)") && text.contains("<= 10: good (10.77/6.0)"),
        "{text}"
    );
}
