//! The splits of an experiment, and what holds for its tests however a table is split.

use experiments::{Aim, Experiment, Method, Metric, Scheme};
use nominal_core::split::Split;
use nominal_core::{Error, Progress, Seed, Table};
use rand::RngExt;

use crate::{dataset, experiment, near, rows, run, table, tells};

#[test]
fn every_tested_change_is_the_difference_of_two_means_inside_its_interval() {
    let mut tested = 0;
    for case in 0..280 {
        let random = &mut Seed(1).derive(case).random();
        let (count, rare, classes) =
            (random.random_range(8..60), random.random_range(1..6), 2 + case % 3 / 2);
        let table = table(&rows(count, |row| {
            let class = if row < rare { 0 } else { 1 + row % (classes - 1) };
            format!(
                "{},c{},k{class}",
                random.random::<f64>() + class as f64 / 2.0,
                random.random_range(0..3)
            )
        }));
        let places = (0..count).map(|row| (row * 7 % count / 3) as u32);
        let (table, folds) = match case % 5 {
            0 => (table.with_groups((0..count as u32).map(|row| row / 3).collect()).unwrap(), 10),
            1 => (table, count),
            2 => (table.with_times(places.map(f64::from).collect()).unwrap(), 4),
            _ => (table, random.random_range(2..11)),
        };
        let aim =
            Metric::ALL.get(case % 14).map_or(Aim::Cost { miss: 5.0, alarm: 1.0 }, |&it| it.into());
        let experiment =
            experiment(&["weights", "random-over"], &["c45"], folds, 1 + case % 2).aim(aim);
        let (comparison, metric) = (run(&experiment, &table), aim.metric());
        for outcome in &comparison.outcomes[1..] {
            let gap =
                outcome.mean(metric).zip(comparison.outcomes[0].mean(metric)).map(|(a, b)| a - b);
            assert_eq!(outcome.difference.map(|it| it.mean), gap, "case {case}");
            for it in outcome.metrics.keys().filter_map(|&metric| outcome.interval(metric)) {
                assert!(
                    it.low <= it.value && it.value <= it.high && it.low < it.high,
                    "case {case}: {it:?}"
                );
            }
            let Some(it) = outcome.difference else { continue };
            // A share can change by no more than 1, so there the interval ends at the change.
            let is_inside =
                (it.low < it.mean || it.mean == -1.0) && (it.mean < it.high || it.mean == 1.0);
            assert!(is_inside && it.low < it.high && it.high.is_finite(), "case {case}: {it:?}");
            assert_eq!(it.p < 0.05, it.low > 0.0 || it.high < 0.0, "case {case}: {it:?}");
            tested += 1;
        }
    }
    assert!(tested > 450, "{tested}");
}

/// Tests the rows that `is_tested`, and trains on the others.
fn split(table: &Table, is_tested: impl Fn(usize) -> bool) -> Split {
    Split { train: table.rows_where(|row| !is_tested(row)), test: table.rows_where(is_tested) }
}

#[test]
fn given_splits_are_used_as_they_are() {
    let (table, dealt) = (dataset("pima"), experiment(&["weights"], &["c45"], 4, 2));
    let expected = run(&dealt, &table);
    let folds = expected.tests.iter().flatten();
    let splits: Vec<Split> =
        folds.map(|test| split(&table, |row| test.contains(&(row as u32)))).collect();
    let given = run(&dealt.clone().splits(splits.clone()), &table);
    assert_eq!((given.scheme, given.folds, given.repeats), (Scheme::Given, 4, 2));
    assert_eq!(given.outcomes[1].metrics, expected.outcomes[1].metrics);
    assert_eq!(given.outcomes[1].difference, expected.outcomes[1].difference);
    for row in given.tested_rows(&given.outcomes[1]) {
        assert_eq!(row.mark.label, table.labels()[row.row]);
        assert!(splits[4 * row.repeat + row.fold].test.contains(&(row.row as u32)));
    }

    // One split, however often it is given, is one test.
    let width = |times: usize| {
        let comparison = run(&dealt.clone().splits(vec![splits[0].clone(); times]), &table);
        comparison.outcomes[1].difference.map(|it| it.high - it.low).unwrap()
    };
    near(width(20), width(1), 1e-12, "the interval");

    let faulty =
        [(vec![0, 1], vec![1]), (vec![0], vec![768]), (vec![], vec![1]), (vec![0], vec![])];
    for (train, test) in faulty {
        assert!(dealt.clone().splits(vec![Split { train, test }]).run("pima", &table).is_err());
    }
}

#[test]
fn given_splits_do_not_train_on_copies_of_their_test_rows() {
    let table = dataset("pima").select(&(0..600).map(|row| row % 300).collect::<Vec<_>>());
    let splits = vec![split(&table, |row| row < 100)];
    let comparison = run(&experiment(&["none"], &["c45"], 2, 1).splits(splits), &table);
    assert_eq!(comparison.outcomes[0].training_rows, Some(400.0));
    tells(&comparison.notices, "100 rows for each split");
}

#[test]
fn folds_and_repeats_fall_as_tables_grow_unless_they_are_given() {
    let stump =
        Experiment::default().methods(vec![Method::none()]).models(vec!["id3".parse().unwrap()]);
    let effort = |experiment: &Experiment, count: u32| {
        let table = table("x,a y,b x,b").select(&(0..count).map(|row| row % 3).collect::<Vec<_>>());
        let comparison = run(experiment, &table);
        (
            comparison.folds,
            comparison.repeats,
            comparison.notices.iter().any(|it| it.kind == "less-effort"),
        )
    };
    assert_eq!(
        [300, 21_000, 201_000].map(|rows| effort(&stump, rows)),
        [(10, 3, false), (5, 2, true), (3, 1, true)]
    );
    assert_eq!(effort(&stump.folds(4).unwrap().repeats(3).unwrap(), 21_000), (4, 3, false));
}

#[test]
fn an_experiment_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    let table = dataset("pima").with_progress(&progress);
    assert_eq!(Experiment::default().run("pima", &table).unwrap_err(), Error::Cancelled);
}
