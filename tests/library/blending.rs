//! Pooling and `auto`, on generated rows whose true probabilities are known.

use nominal_core::{Code, Model, Random, Scores, Seed, Table};
use pipeline::{AnyModel, Classifier, Pooling};
use rand::RngExt;

use crate::{dataset, fit, near, rows, table};

fn random_scores(rows: usize, classes: usize, random: &mut Random) -> Scores {
    let mut values: Vec<f64> = (0..rows * classes).map(|_| random.random_range(0.0..4.0)).collect();
    values.chunks_mut(classes).for_each(Scores::softmax_row);
    Scores::new(classes, values)
}

/// Three members' scores, the chances that pooling the first two with these `weights` and
/// `intercepts` gives, and classes that are drawn with those chances.
fn pooled(rows: usize, weights: [f64; 2], intercepts: &[f64]) -> ([Scores; 3], Scores, Vec<Code>) {
    let (random, classes) = (&mut Seed(2).random(), intercepts.len());
    let members = [(); 3].map(|()| random_scores(rows, classes, random));
    let (mut chances, mut labels) = (Vec::new(), Vec::new());
    for (a, b) in members[0].iter().zip(members[1].iter()) {
        let log = |at: usize| intercepts[at] + weights[0] * a[at].ln() + weights[1] * b[at].ln();
        let mut row: Vec<f64> = (0..classes).map(log).collect();
        Scores::softmax_row(&mut row);
        let mut luck: f64 = random.random();
        let passed = row[..classes - 1].iter().take_while(|&chance| {
            luck -= chance;
            luck > 0.0
        });
        labels.push(passed.count() as Code);
        chances.extend(row);
    }
    (members, Scores::new(classes, chances), labels)
}

fn mean_gap(a: &Scores, b: &Scores) -> f64 {
    let gaps = a.iter().flatten().zip(b.iter().flatten()).map(|(a, b)| (a - b).abs());
    gaps.sum::<f64>() / (a.rows() * a.classes()) as f64
}

#[test]
fn pooling_finds_the_true_weights_and_chances() {
    // The second case has too many rows to fit whole, and one row in 130 of the rare class.
    let cases: [(_, &[f64]); 3] =
        [(20_000, &[0.0, -1.0]), (200_000, &[0.0, -7.5]), (20_000, &[0.0, -1.0, 1.0, -3.0, 0.5])];
    for (rows, intercepts) in cases {
        let (members, chances, labels) = pooled(rows, [1.4, 0.5], intercepts);
        let pooling = Pooling::fit(&members.each_ref(), &labels, None);
        for (&found, expected) in pooling.weights().iter().zip([1.4, 0.5, 0.0]) {
            near(found, expected, 0.07, &format!("{intercepts:?}"));
        }
        let scores = pooling.apply(&members.each_ref());
        near(mean_gap(&scores, &chances), 0.0, 0.005, "the chances");
        near(scores.of_class(1).sum::<f64>() / chances.of_class(1).sum::<f64>(), 1.0, 0.06, "rate");
    }
}

/// The logistic regression is itself checked against scikit-learn's.
#[test]
fn pooling_two_classes_is_weighted_logistic_regression_on_the_log_odds() {
    let (members, _, labels) = pooled(10_000, [0.8, 0.5], &[0.0, -2.0]);
    let weights: Vec<f64> = labels.iter().map(|&label| 1.0 + 2.0 * f64::from(label)).collect();
    let log_odds = |at: usize| members[at].iter().map(|row| (row[1] / row[0]).ln());
    let builder = Table::builder().numeric("a", log_odds(0)).numeric("b", log_odds(1));
    let table = builder.target("class", labels.iter().map(|&at| ["no", "yes"][usize::from(at)]));
    let table = table.unwrap().with_weights(weights.clone()).unwrap();
    let expected = fit("none", "logistic:c=1e9", &table).model.scores(&table).unwrap();
    let members = [&members[0], &members[1]];
    let found = Pooling::fit(&members, &labels, Some(&weights)).apply(&members);
    near(mean_gap(&found, &expected), 0.0, 3e-4, "the scores");
}

#[test]
fn a_member_that_is_wrong_on_purpose_gets_no_negative_weight() {
    let (members, _, labels) = pooled(2000, [1.0, -1.0], &[0.0, 0.0]);
    near(Pooling::fit(&members.each_ref(), &labels, None).weights()[1], 0.01, 1e-9, "its weight");
}

/// Rows of two numbers from 0 to 1, and each one's true chance of class `bad`.
fn drawn(count: usize, seed: u64, log_odds: fn(f64, f64) -> f64) -> (Table, Scores) {
    let (random, mut chances) = (&mut Seed(seed).random(), Vec::new());
    let text = rows(count, |_| {
        let (x, y) = (random.random(), random.random());
        let chance = 1.0 / (1.0 + (-log_odds(x, y)).exp());
        chances.extend([chance, 1.0 - chance]);
        format!("{x},{y},{}", if random.random_bool(chance) { "bad" } else { "good" })
    });
    (table(&text), Scores::new(2, chances))
}

/// The summed weights of the members whose names end with `ending`.
fn weight(classifier: &Classifier, ending: &str) -> f64 {
    let AnyModel::Blend(blend) = classifier.model() else { panic!("it is no blend") };
    blend.members().filter(|member| member.0.ends_with(ending)).map(|member| member.2).sum()
}

#[test]
fn auto_leans_on_the_members_that_suit_the_table() {
    let slope: fn(f64, f64) -> f64 = |x, y| 5.0 * x - 4.0 * y - 3.0;
    let checks: fn(f64, f64) -> f64 =
        |x, y| if (x > 0.8) == (0.1..=0.7).contains(&y) { 1.0 } else { -4.0 };
    for (log_odds, is_smooth) in [(slope, true), (checks, false)] {
        let ((train, _), (fresh, chances)) = (drawn(3000, 1, log_odds), drawn(3000, 2, log_odds));
        let models = ["auto", "boost", "logistic"].map(|name| fit("none", name, &train).model);
        assert!(models[0].is_calibrated());
        assert_eq!(weight(&models[0], "logistic") > 0.5, is_smooth);
        let [auto, boost, logistic] =
            models.map(|own| mean_gap(&own.scores(&fresh).unwrap(), &chances));
        let gaps = format!("{auto} beside {boost} and {logistic}");
        assert!(auto < boost.min(logistic) + 0.01 && auto < boost.max(logistic), "{gaps}");
    }
}

#[test]
fn auto_gives_true_rates_when_it_thins_a_large_table_or_the_rows_are_resampled() {
    let log_odds: fn(f64, f64) -> f64 = |x, y| 4.0 * x + 2.0 * y - 7.0;
    let (fresh, chances) = drawn(5000, 4, log_odds);
    for (method, count) in [("none", 130_000), ("random-under", 30_000)] {
        let model = fit(method, "auto", &drawn(count, 3, log_odds).0).model;
        let rate = model.scores(&fresh).unwrap().of_class(0).sum::<f64>();
        near(rate / chances.of_class(0).sum::<f64>(), 1.0, 0.1, method);
    }
}

#[test]
fn auto_learns_from_14_rows_and_from_26_classes_of_which_one_has_two_rows() {
    let letters = table(&rows(25 * 12 + 2, |row| {
        let class = row / 12;
        format!("{}.{:02},c{},k{class}", class / 5, row * 37 % 50, class % 5)
    }));
    for (table, least) in [(dataset("weather"), 0.7), (letters, 0.99)] {
        let decided = fit("none", "auto", &table).model.predict(&table).unwrap().classes;
        let right = decided.iter().zip(table.labels()).filter(|(a, b)| a == b).count();
        assert!(right as f64 >= least * table.rows() as f64, "{right} of {}", table.rows());
    }
}
