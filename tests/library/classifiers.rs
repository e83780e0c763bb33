//! Logistic regression, naive Bayes and kNN, against scikit-learn and cases with a known truth.

use nominal_core::{Model, Seed, Table};
use pipeline::AnyModel;
use rand::RngExt;
use serde::Deserialize;

use crate::{dataset, fit, near, rows, stored, table};

#[derive(Deserialize)]
struct Answer {
    table: String,
    model: String,
    is_weighted: bool,
    scores: Vec<f64>,
}

#[test]
fn scores_match_scikit_learn() {
    for answer in stored::<Answer>("classifiers.json") {
        let mut table = dataset(&answer.table);
        if answer.is_weighted {
            let weights = (0..table.rows()).map(|row| 0.5 + (row % 3) as f64).collect();
            table = table.with_weights(weights).unwrap();
        }
        let part = |is_test| table.select(&table.rows_where(|row| (row % 7 == 0) == is_test));
        let model = fit("none", &answer.model, &part(false)).model;
        let scores = model.scores(&part(true)).unwrap().into_values();
        assert_eq!(scores.len(), answer.scores.len());
        let tolerance = if answer.model.starts_with("logistic") { 3e-4 } else { 2e-6 };
        for (&found, &expected) in scores.iter().zip(&answer.scores) {
            near(found, expected, tolerance, &format!("{} on {}", answer.model, answer.table));
        }
    }
}

#[test]
fn a_logistic_fit_to_many_categories_meets_the_conditions_for_an_optimum() {
    // Category k has 8 rows, of which k mod 4 are "a". At the optimum its log-odds are the intercept
    // plus c times its rows' errors, and all the errors sum to zero.
    let (categories, c) = (300, 2.0);
    let class = |row: usize| if row / categories < row % categories % 4 { "a" } else { "b" };
    let table = table(&rows(8 * categories, |row| format!("k{},{}", row % categories, class(row))));
    let scores = fit("none", &format!("logistic:c={c}"), &table).model.scores(&table).unwrap();
    let error = |k: usize| (k % 4) as f64 - 8.0 * scores.row(k)[0];
    let intercept = |k: usize| (scores.row(k)[0] / scores.row(k)[1]).ln() - c * error(k);
    (1..categories).for_each(|k| near(intercept(k), intercept(0), 1e-3, "the intercept"));
    near((0..categories).map(error).sum::<f64>() / categories as f64, 0.0, 1e-4, "the mean error");
}

/// The score of the first class, from a model of all rows but the last, for the last.
fn last_row_score(model: &str, rows: &str) -> f64 {
    let table = table(rows);
    let train = table.select(&table.rows_where(|row| row + 1 < table.rows()));
    fit("none", model, &train).model.scores(&table).unwrap().row(table.rows() - 1)[0]
}

#[test]
fn naive_bayes_passes_over_missing_cells_and_unseen_categories() {
    let train = "red,1,a red,2,a ?,?,a blue,5,b red,7,b";
    // The priors are 3/5 and 2/5. With add-one counts, red has a chance of 3/4 in a and 2/4 in b.
    near(last_row_score("naive-bayes", &format!("{train} red,?,a")), 9.0 / 13.0, 1e-12, "red");
    near(last_row_score("naive-bayes", &format!("{train} green,?,a")), 0.6, 1e-12, "green");
}

#[test]
fn knn_takes_an_unseen_category_as_missing_or_else_as_the_commonest() {
    assert_eq!(last_row_score("knn:k=1", "red,b red,b ?,a green,b"), 1.0);
    assert_eq!(last_row_score("knn:k=1", "blue,b red,a red,a green,b"), 1.0);
    assert_eq!(last_row_score("knn:k=1", "blue,a red,b red,b ?,a"), 0.0);
}

#[test]
fn knn_votes_by_weight_and_with_every_row_if_there_are_fewer_than_k() {
    let table = table("1,a 2,b 3,b").with_weights(vec![6.0, 1.0, 1.0]).unwrap();
    assert_eq!(fit("none", "knn", &table).model.scores(&table).unwrap().row(2), [0.75, 0.25]);
}

/// Rows with one number from −2 to 2 and `noise` more, and each row's true chance of class `a`.
fn drawn(count: usize, noise: usize, log_odds: fn(f64) -> f64) -> (Table, Vec<f64>) {
    let (random, mut chances) = (&mut Seed(5).random(), Vec::new());
    let text = rows(count, |_| {
        let cells: Vec<f64> = (0..=noise).map(|_| random.random_range(-2.0..2.0)).collect();
        let chance = 1.0 / (1.0 + (-log_odds(cells[0])).exp());
        chances.push(chance);
        let cells: String = cells.iter().map(|cell| format!("{cell},")).collect();
        cells + if random.random_bool(chance) { "a" } else { "b" }
    });
    (table(&text), chances)
}

#[test]
fn smooth_terms_find_a_risk_that_rises_at_both_ends() {
    let (table, chances) = drawn(5000, 1, |x| x * x - 3.0);
    let mean_error = |model| {
        let scores = fit("none", model, &table).model.scores(&table).unwrap();
        scores.of_class(0).zip(&chances).map(|(a, b)| (a - b).abs()).sum::<f64>() / 5000.0
    };
    assert!(mean_error("logistic") > 0.1);
    near(mean_error("logistic:shape=smooth"), 0.0, 0.02, "smooth");
}

#[test]
fn a_kernel_finds_a_class_that_no_column_shows_alone() {
    let table = table(&rows(400, |row| {
        let (x, y) = (row % 20, row / 20);
        format!("{x},c{},{}", y % 2, if (x < 10) == (y % 2 == 0) { "a" } else { "b" })
    }));
    let right = |model| {
        let decided = fit("none", model, &table).model.predict(&table).unwrap().classes;
        decided.iter().zip(table.labels()).filter(|(a, b)| a == b).count()
    };
    assert!(right("logistic:shape=smooth") <= 240);
    assert!(right("logistic:shape=kernel") >= 380);
}

#[test]
fn inner_folds_choose_a_strong_penalty_for_noise_and_a_weak_one_for_a_clear_signal() {
    let chosen = |(table, _)| match fit("none", "logistic:c=auto", &table).model.model() {
        AnyModel::Logistic(model) => model.c(),
        _ => panic!("it is not logistic"),
    };
    assert!(chosen(drawn(300, 30, |_| -1.0)) <= 0.01);
    assert!(chosen(drawn(300, 0, |x| 8.0 * x)) >= 3.0);
}
