//! Scores from the trees that did not draw a row.

use nominal_core::AsIs;
use nominal_core::split::{Folds, OutOfFold};

use super::*;

fn out_of_fold(learner: ForestLearner, table: &Table) -> OutOfFold {
    let folds = Folds::inner(table, 5, Seed(1));
    let (fitted, scores) = learner.fit_out_of_fold(table, &AsIs, &folds, Seed(1)).unwrap();
    assert_eq!(fitted.model, learner.fit_prepared(table, &AsIs, Seed(1)).unwrap().model);
    assert_eq!(scores.rows, folds.tested());
    scores
}

/// The chance that a row of class 1 outscores one of class 0.
fn roc_auc(table: &Table, out_of_fold: &OutOfFold) -> f64 {
    let scores = Vec::from_iter(out_of_fold.scores.of_class(1));
    let [others, own] =
        [0, 1].map(|class| nominal_core::gather(&scores, &table.rows_by_class()[class]));
    let wins = own
        .iter()
        .flat_map(|a| others.iter().map(move |b| 0.5 + a.total_cmp(b) as i8 as f64 / 2.0));
    wins.sum::<f64>() / (own.len() * others.len()) as f64
}

/// Classes that owe nothing to the columns, which have so many `values`.
fn noise(columns: usize, values: u32, rare: f64, seed: u64) -> Table {
    let (mut random, mut builder) = (Seed(seed).random(), Table::builder());
    for column in 0..columns {
        let cells = Vec::from_iter((0..1500).map(|_| f64::from(random.random_range(0..values))));
        builder = builder.numeric(&column.to_string(), cells);
    }
    builder.target("y", cells(&names((0..1500).map(|_| random.random_bool(rare).into())))).unwrap()
}

#[test]
fn noise_scores_as_chance_with_distinct_and_with_equal_rows() {
    for (columns, values, rare) in [(6, 100_000, 0.03), (2, 100_000, 0.3), (2, 15, 0.3)] {
        let tables = (0..12).map(|seed| noise(columns, values, rare, seed));
        let areas =
            tables.map(|table| roc_auc(&table, &out_of_fold(ForestLearner::default(), &table)));
        let mean = areas.sum::<f64>() / 12.0;
        assert!((mean - 0.5).abs() < 0.025, "{columns} columns of {values} values: {mean}");
    }
}

#[test]
fn copies_in_one_group_never_vouch_for_each_other() {
    let rows = Vec::from_iter((0..1500).map(|row| row / 3));
    let copies = noise(4, 100_000, 0.3, 1).select(&rows);
    let area = |table: &Table| roc_auc(table, &out_of_fold(ForestLearner::default(), table));
    assert!(area(&copies) > 0.9);
    assert!((area(&copies.with_groups(rows).unwrap()) - 0.5).abs() < 0.08);
}

#[test]
fn a_row_that_every_tree_draws_is_scored_on_folds() {
    let labels = (0..40).map(|row| if row == 0 { "rare" } else { "common" });
    let table = Table::builder().numeric("x", (0..40).map(f64::from)).target("y", labels).unwrap();
    let scores = out_of_fold(ForestLearner::default().balanced(true), &table).scores;
    assert_eq!(scores.row(0), [1.0, 0.0]);
}
