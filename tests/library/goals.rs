//! Calibration and goals, on generated tables whose true rates are known.

use metrics::{Aim, Goal};
use nominal_core::{Code, Fitted, Learner, Model, Seed, Table};
use pipeline::{Classifier, Decision, Pipeline};
use rand::RngExt;

use crate::{near, table, tells};

const BAD: Code = 0;

/// Loans of which about 12% go bad, and each one's true chance of that.
fn loans(rows: usize, seed: u64) -> (Table, Vec<f64>) {
    let random = &mut Seed(seed).random();
    let mut draw = || (0..rows).map(|_| random.random()).collect::<Vec<f64>>();
    let (debt, term, noise, luck) = (draw(), draw(), draw(), draw());
    let log_odds = |row: usize| 5.0 * debt[row] + f64::from(term[row] < 0.3) - 5.4;
    let chances: Vec<f64> = (0..rows).map(|row| 1.0 / (1.0 + (-log_odds(row)).exp())).collect();
    let outcome = |(luck, chance)| if luck < chance { "bad" } else { "good" };
    let table = Table::builder()
        .numeric("debt", debt)
        .nominal("term", term.iter().map(|&term| if term < 0.3 { "long" } else { "short" }))
        .numeric("noise", noise)
        .target("loan", luck.iter().zip(&chances).map(outcome));
    (table.unwrap(), chances)
}

fn fit(method: &str, model: &str, aim: Aim, table: &Table) -> Fitted<Classifier> {
    let (method, learner) = (&method.parse().unwrap(), &model.parse().unwrap());
    Pipeline { method, learner, goal: Goal::new(aim, None, table).unwrap() }
        .fit(table, Seed(1))
        .unwrap()
}

/// The rows of `table` that are found, that are flagged, and that are bad.
fn counts(model: &Classifier, table: &Table) -> [f64; 3] {
    let flags = model.predict(table).unwrap().classes;
    let count = |test: fn(bool, bool) -> bool| {
        flags
            .iter()
            .zip(table.labels())
            .filter(|&(&flag, &label)| test(flag == BAD, label == BAD))
            .count() as f64
    };
    [count(|flagged, bad| flagged && bad), count(|flagged, _| flagged), count(|_, bad| bad)]
}

#[test]
fn after_undersampling_calibrated_scores_match_the_true_rates() {
    let ((train, _), (fresh, chances)) = (loans(6000, 1), loans(5000, 2));
    // The largest gap between the mean score and the mean true chance, over fifths of the scores.
    let gap = |method, model| {
        let scores = fit(method, model, Aim::default(), &train).model.scores(&fresh).unwrap();
        let mut rows: Vec<(f64, f64)> = scores.of_class(BAD).zip(chances.iter().copied()).collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let gaps = rows
            .chunks(1000)
            .map(|rows| rows.iter().map(|row| row.0 - row.1).sum::<f64>() / 1000.0);
        gaps.map(f64::abs).fold(0.0, f64::max)
    };
    for model in ["forest:trees=40", "svm:kernel=linear"] {
        assert!(gap("random-under", model) > 0.25, "{model}");
        near(gap("random-under+calibrate", model), 0.0, 0.04, model);
    }
}

#[test]
fn a_cut_delivers_its_goal_on_fresh_rows() {
    let ((train, _), (fresh, _)) = (loans(6000, 3), loans(20_000, 4));
    for (method, model) in [("none", "forest:trees=60"), ("random-under", "svm:kernel=linear")] {
        let counts = |aim| counts(&fit(method, model, aim, &train).model, &fresh);
        let [found, _, bad] = counts(Aim::Recall(0.8));
        near(found / bad, 0.8, 0.04, model);
        let [found, flagged, _] = counts(Aim::Precision(0.3));
        near(found / flagged, 0.3, 0.04, model);
        near(counts(Aim::Flag(0.05))[1] / 20_000.0, 0.05, 0.012, model);
    }
}

#[test]
fn a_cut_for_a_cost_comes_near_the_least_that_can_be() {
    let ((train, _), (fresh, chances)) = (loans(4000, 5), loans(20_000, 6));
    let least: f64 = chances.iter().map(|chance| (10.0 * chance).min(1.0 - chance)).sum();
    let aim = Aim::Cost { miss: 10.0, alarm: 1.0 };
    for method in ["random-under", "random-under+calibrate"] {
        let model = fit(method, "svm:kernel=linear", aim, &train).model;
        let [found, flagged, bad] = counts(&model, &fresh);
        near((10.0 * (bad - found) + flagged - found) / least, 1.0, 0.06, method);
        let is_by_theory = *model.decision() == Decision::Cut { class: BAD, above: 1.0 / 11.0 };
        assert_eq!(is_by_theory, model.is_calibrated());
    }
}

#[test]
fn a_goal_that_cannot_be_met_says_how_near_one_can_get() {
    // The tree has two leaves. One holds a third of the rows, and a third of those are rare.
    let table =
        table(&("on,rare ".repeat(15) + &"on,usual ".repeat(30) + &"off,usual ".repeat(90)));
    for aim in [Aim::Precision(0.9), Aim::Flag(0.01)] {
        let fitted = fit("none", "id3", aim, &table);
        tells(&fitted.notices, "No cut");
        assert_eq!(counts(&fitted.model, &table), [15.0, 45.0, 15.0], "{aim:?}");
    }
    assert_eq!(fit("none", "id3", Aim::Precision(0.3), &table).notices, []);
}

#[test]
fn a_decision_leaves_the_scores_alone() {
    let table = crate::dataset("glass");
    let predict =
        |method, aim| fit(method, "forest:trees=20", aim, &table).model.predict(&table).unwrap();
    let plain = predict("none", Aim::default());
    for tuned in [predict("threshold", Aim::default()), predict("none", Aim::Recall(1.0))] {
        assert_eq!(tuned.scores, plain.scores);
        assert_ne!(tuned.classes, plain.classes);
    }
}
