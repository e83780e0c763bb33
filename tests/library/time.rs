//! Rows with times are tested only on what came before them.

use std::collections::BTreeSet;

use metrics::{Aim, Goal, Metric};
use nominal_core::split::{Folds, Split, holdout};
use nominal_core::{Column, Learner, Seed, Table};
use pipeline::Pipeline;
use rand::RngExt;

use crate::{experiment, near, run};

/// Twelve months of 150 rows, in no order. Each month has a risky product of its own, and a
/// price list that gives the month away.
fn months() -> (Table, Vec<f64>) {
    let random = &mut Seed(1).random();
    let months: Vec<usize> = (0..1800).map(|row| row * 5 % 12).collect();
    let products: Vec<usize> = months.iter().map(|_| random.random_range(0..12)).collect();
    let names: Vec<String> = products.iter().map(|product| format!("p{product}")).collect();
    let prices: Vec<f64> =
        months.iter().map(|&month| month as f64 + random.random::<f64>()).collect();
    let outcomes = months.iter().zip(&products).map(|(month, product)| {
        if random.random_bool(if month == product { 0.9 } else { 0.03 }) { "rare" } else { "usual" }
    });
    let table = Table::builder().nominal("product", names.iter().map(String::as_str));
    let table = table.numeric("price", prices).target("class", outcomes).unwrap();
    (table, months.iter().map(|&month| month as f64).collect())
}

fn timed() -> Table {
    let (table, times) = months();
    table.with_times(times).unwrap()
}

#[track_caller]
fn check_order(table: &Table, Split { train, test }: &Split) {
    let times = |rows: &[u32]| nominal_core::gather(table.times().unwrap(), rows).into_iter();
    assert!(!train.is_empty() && !test.is_empty());
    assert!(times(train).fold(f64::MIN, f64::max) < times(test).fold(f64::MAX, f64::min));
}

#[test]
fn outer_and_inner_splits_train_on_earlier_times_only() {
    let table = timed();
    for (wanted, count) in [(2, 2), (4, 4), (10, 10), (50, 11)] {
        let folds = Folds::new(&table, wanted, Seed(1));
        assert_eq!(folds.count(), count);
        let splits: Vec<Split> = (0..count).map(|fold| folds.split(&table, fold)).collect();
        splits.iter().for_each(|split| check_order(&table, split));
        // Each row is tested at most once, and each fold trains on all that came before it.
        let tested: usize = splits.iter().map(|split| split.test.len()).sum();
        assert_eq!((splits[0].train.len() + tested, folds.tested().len()), (table.rows(), tested));

        let training = table.select(&splits[count - 1].train);
        let inner = Folds::inner(&training, 3, Seed(1));
        (0..3).for_each(|fold| check_order(&training, &inner.split(&training, fold)));
        check_order(&training, &holdout(&training, 0.25, Seed(1)));
    }
}

#[test]
fn a_group_that_spans_times_is_never_on_both_sides() {
    let table = timed().with_groups((0..1800).map(|row| row / 2).collect()).unwrap();
    let split = Folds::new(&table, 4, Seed(1)).split(&table, 3);
    check_order(&table, &split);
    let groups = |rows: &[u32]| rows.iter().map(|row| row / 2).collect::<BTreeSet<_>>();
    assert!(groups(&split.train).is_disjoint(&groups(&split.test)));
}

#[test]
fn a_model_is_still_trained_when_every_group_spans_all_times() {
    let table = timed().with_groups((0..1800).map(|row| row / 12).collect()).unwrap();
    for model in ["boost", "c45:prune=rep"] {
        crate::tells(
            &crate::fit("threshold", model, &table).notices,
            "too few rows, groups or times",
        );
    }
}

#[test]
fn shuffled_folds_find_a_signal_that_lasts_a_month_and_time_does_not() {
    let experiment = experiment(&["none"], &["forest:trees=30"], 8, 1);
    let area = |table: &Table| run(&experiment, table).outcomes[0].mean(Metric::RocAuc).unwrap();
    assert!(area(&months().0) > 0.8);
    near(area(&timed()), 0.5, 0.1, "with times");
}

#[test]
fn spoiling_later_rows_changes_no_earlier_model() {
    let table = timed();
    let spoilt_from = |month: f64| {
        let (mut columns, mut labels) = (table.columns().to_vec(), table.labels().to_vec());
        for row in table.rows_where(|row| table.times().unwrap()[row] >= month) {
            labels[row as usize] ^= 1;
            let Column::Numeric(prices) = &mut columns[1] else { panic!("prices are numbers") };
            prices[row as usize] *= -1.0;
        }
        let spoilt = Table::new(table.schema().clone(), columns, labels).unwrap();
        spoilt.with_times(table.times().unwrap().to_vec()).unwrap()
    };
    let (method, learner) =
        (&"smote+calibrate".parse().unwrap(), &"c45:prune=rep".parse().unwrap());
    let pipeline = Pipeline { method, learner, goal: Goal { aim: Aim::Recall(0.8), positive: 0 } };
    // The second of four folds tests on months 6 and 7.
    let second_model = |table: &Table| {
        let train = table.select(&Folds::new(table, 4, Seed(1)).split(table, 1).train);
        let mut file = Vec::new();
        pipeline.fit(&train, Seed(1)).unwrap().model.save(&mut file).unwrap();
        file
    };
    assert!(second_model(&table) == second_model(&spoilt_from(6.0)));
    assert!(second_model(&table) != second_model(&spoilt_from(5.0)));
}
