//! Metrics and significance tests, against scikit-learn and SciPy.

use std::collections::BTreeMap;

use experiments::{Goal, Metric};
use metrics::significance::{corrected_t_test, holm, ranks, wilcoxon};
use metrics::{Curves, Tally};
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
    figures: BTreeMap<String, Option<f64>>,
}

#[test]
fn metrics_are_those_of_scikit_learn() {
    for case in stored::<Predictions>("metrics.json") {
        let mut tally = Tally::new(case.classes);
        case.labels.iter().zip(&case.predicted).for_each(|(&a, &b)| tally.add(a, b));
        let is_positive = case.labels.iter().map(|&label| label == case.positive);
        let curves = Curves::new(case.scores.iter().copied().zip(is_positive).collect());
        for metric in Metric::ALL {
            let found = match metric {
                Metric::RocAuc => curves.as_ref().map(|curves| curves.roc_auc),
                Metric::PrAuc => curves.as_ref().map(|curves| curves.pr_auc),
                _ => tally.figure(metric, Goal::of(metric, case.positive)),
            };
            let name = format!("{metric} with {}", case.name);
            match (found, case.figures[metric.name()]) {
                (Some(found), Some(expected)) => near(found, expected, 1e-12, &name),
                (found, expected) => assert_eq!(found, expected, "{name}"),
            }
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
    ratio: Option<f64>,
    answer: Vec<f64>,
}

#[test]
fn significance_tests_are_those_of_scipy() {
    for case in stored::<Test>("significance.json") {
        let found = match &*case.test {
            "t" => {
                let test = corrected_t_test(&case.values, case.ratio.unwrap()).unwrap();
                vec![test.mean, test.low, test.high, test.p]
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
fn differences_that_are_all_zero_or_too_few_show_nothing() {
    let test = corrected_t_test(&[0.0; 30], 1.0 / 9.0).unwrap();
    assert_eq!((test.p, test.low, test.high), (1.0, 0.0, 0.0));
    assert_eq!(corrected_t_test(&[0.3], 1.0), None);
    assert_eq!(wilcoxon(&[0.0; 20]), 1.0);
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
