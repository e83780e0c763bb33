//! Metrics and significance tests, against scikit-learn and SciPy.

use std::collections::BTreeMap;

use metrics::significance::{holm, mean, ranks, wilcoxon};
use metrics::{Aim, Curves, Evaluation, Friedman, Goal, Metric, evaluate};
use nominal_core::{Scores, Seed};
use rand::RngExt;
use serde::Deserialize;

use crate::{near, stored};

#[derive(Deserialize)]
struct Predictions {
    name: String,
    classes: usize,
    positive: u16,
    labels: Vec<u16>,
    predicted: Vec<u16>,
    scores: Vec<f64>,
    figures: BTreeMap<Metric, Option<f64>>,
    per_class: Vec<[Option<f64>; 3]>,
    reliability: Vec<[f64; 2]>,
    wilson: BTreeMap<Metric, [f64; 2]>,
}

#[test]
fn metrics_are_those_of_scikit_learn() {
    for case in stored::<Predictions>("metrics.json") {
        let (scores, goal) =
            (Scores::new(case.classes, case.scores), Goal::of(Metric::F1, case.positive));
        let found = evaluate(&case.labels, &scores, &case.predicted, goal, None).unwrap();
        let same = |found: Option<f64>, expected: Option<f64>, what: &str| {
            let name = format!("{what} with {}", case.name);
            match (found, expected) {
                (Some(found), Some(expected)) => near(found, expected, 1e-12, &name),
                (found, expected) => assert_eq!(found, expected, "{name}"),
            }
        };
        for metric in Metric::ALL {
            let figure = found.metrics[&metric];
            same(figure.map(|it| it.value), case.figures[&metric], metric.name());
            assert!(figure.is_none_or(|it| it.low <= it.value && it.value <= it.high));
            assert!(figure.is_none_or(|it| it.low < it.high), "{metric} with {}", case.name);
        }
        for (metric, [low, high]) in &case.wilson {
            same(found.metrics[metric].map(|it| it.low), Some(*low), "an interval");
            same(found.metrics[metric].map(|it| it.high), Some(*high), "an interval");
        }
        for (class, expected) in found.per_class.iter().zip(&case.per_class) {
            let figures = [class.precision, class.recall, class.f1];
            figures.iter().zip(expected).for_each(|(&a, &b)| same(a, b, "a class's figure"));
        }
        assert_eq!(found.reliability.len(), case.reliability.len());
        for (bin, &[score, rate]) in found.reliability.iter().zip(&case.reliability) {
            same(Some(bin.score), Some(score), "a bin's score");
            same(Some(bin.rate.value), Some(rate), "a bin's rate");
        }
    }
}

fn evaluated(rows: &[(f64, bool)], groups: Option<&[u32]>) -> Evaluation {
    let scores = Scores::new(2, rows.iter().flat_map(|row| [1.0 - row.0, row.0]).collect());
    let labels: Vec<u16> = rows.iter().map(|row| row.1.into()).collect();
    let goal = Goal { aim: Aim::Cost { miss: 10.0, alarm: 1.0 }, positive: 1 };
    evaluate(&labels, &scores, &scores.predicted(), goal, groups).unwrap()
}

#[test]
fn the_cost_and_the_gains_of_a_worked_case() {
    let found = evaluated(&[(0.9, true), (0.6, false), (0.4, true), (0.4, false)], None);
    // One miss and one false alarm, in four rows.
    assert_eq!(found.metrics[&Metric::Cost].unwrap().value, 11.0 / 4.0);
    let quarters: Vec<f64> = found.gains.iter().step_by(25).map(|gain| gain.found).collect();
    assert_eq!(quarters, [0.0, 0.5, 0.5, 0.75, 1.0]);
}

#[test]
fn intervals_cover_the_truth_with_few_positive_rows_and_with_groups() {
    let random = &mut Seed(1).random();
    let mut draw = |cases: usize, copies: usize| {
        let case = |_| {
            let chance = random.random::<f64>().powi(6);
            vec![(chance, random.random_bool(chance)); copies]
        };
        (0..cases).flat_map(case).collect::<Vec<_>>()
    };
    let truth = evaluated(&draw(200_000, 1), None).metrics;
    for (cases, copies) in [(50, 1), (400, 1), (80, 5)] {
        let groups: Vec<u32> = (0..cases * copies).map(|row| (row / copies) as u32).collect();
        let groups = (copies > 1).then_some(&groups[..]);
        let samples: Vec<_> = (0..300).map(|_| evaluated(&draw(cases, copies), groups)).collect();
        for (metric, truth) in &truth {
            let truth = truth.unwrap().value;
            let intervals = samples.iter().filter_map(|sample| sample.metrics[metric]);
            let covers = intervals.map(|it| f64::from((it.low..=it.high).contains(&truth)));
            let coverage = mean(covers).unwrap();
            // With many rows, an interval that never misses is too wide.
            let most = if cases == 400 { 0.995 } else { 1.0 };
            assert!((0.92..=most).contains(&coverage), "{metric}, {cases} × {copies}: {coverage}");
        }
    }
}

#[test]
fn curves_pass_through_their_corners() {
    // As (false, true) positives the corners are (0, 1), then (1, 2) across a tie, then (2, 2).
    let curves = Curves::new(vec![(0.9, true), (0.5, true), (0.5, false), (0.1, false)]).unwrap();
    let quarters =
        |curve: &[f64]| curve.iter().copied().step_by(Curves::STEPS / 4).collect::<Vec<_>>();
    assert_eq!(quarters(&curves.roc), [0.5, 0.75, 1.0, 1.0, 1.0]);
    assert_eq!(quarters(&curves.precision), [1.0, 1.0, 1.0, 2.0 / 3.0, 2.0 / 3.0]);
}

#[derive(Debug, Deserialize)]
struct Test {
    test: String,
    values: Vec<f64>,
    methods: Option<usize>,
    answer: Vec<f64>,
}

#[test]
fn significance_tests_are_those_of_scipy() {
    for case in stored::<Test>("significance.json") {
        let found = match &*case.test {
            "friedman" => {
                let ranks: Vec<_> = case.values.chunks(case.methods.unwrap()).map(ranks).collect();
                let test = Friedman::test(&ranks).unwrap();
                vec![test.statistic, test.p, test.critical_difference]
            }
            "wilcoxon" => vec![wilcoxon(&case.values)],
            _ => ranks(&case.values),
        };
        assert_eq!(found.len(), case.answer.len());
        for (&found, &expected) in found.iter().zip(&case.answer) {
            near(found, expected, 1e-7 * expected.abs(), &format!("{case:?}"));
        }
    }
}

#[test]
fn critical_differences_are_those_of_demsars_table() {
    // Table 5(a) of Demšar (2006), for 2 to 10 classifiers at the 5% level.
    let published = [1.960, 2.343, 2.569, 2.728, 2.850, 2.949, 3.031, 3.102, 3.164];
    for (methods, q) in (2..).zip(published) {
        let test = Friedman::test(&vec![(1..=methods).map(f64::from).collect(); 14]).unwrap();
        let error = (f64::from(methods * (methods + 1)) / (6.0 * 14.0)).sqrt();
        near(test.critical_difference / error, q, 1e-3, "q");
    }
}

#[test]
fn differences_that_are_all_zero_show_nothing() {
    assert_eq!(wilcoxon(&[0.0; 20]), 1.0);
    assert_eq!(Friedman::test(&[vec![1.5; 2], vec![1.5; 2]]), None);
}

#[test]
fn holms_correction_steps_down_and_never_falls() {
    let cases: [(&[f64], &[f64]); 4] = [
        // In order of size: 4 × 0.005, 3 × 0.01, 2 × 0.03, and 0.04 raised to the one before.
        (&[0.01, 0.04, 0.03, 0.005], &[0.03, 0.06, 0.06, 0.02]),
        (&[0.02, 0.02, 0.7], &[0.06, 0.06, 0.7]),
        (&[0.9, 0.6], &[1.0, 1.0]),
        (&[0.3], &[0.3]),
    ];
    for (p_values, expected) in cases {
        assert_eq!(holm(p_values).len(), expected.len());
        holm(p_values).iter().zip(expected).for_each(|(&a, &b)| near(a, b, 1e-15, "Holm"));
    }
}
