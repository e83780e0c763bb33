//! Stratified folds and holdouts.

use std::collections::BTreeSet;

use nominal_core::split::{Folds, Split, holdout};
use nominal_core::{Seed, Table};

use crate::{dataset, near, resample, table};

fn splits(table: &Table, count: usize, seed: u64) -> Vec<Split> {
    let folds = Folds::new(table, count, Seed(seed));
    (0..folds.count()).map(|fold| folds.split(table, fold)).collect()
}

fn spread(sizes: impl Iterator<Item = usize> + Clone) -> usize {
    sizes.clone().max().unwrap() - sizes.min().unwrap()
}

#[track_caller]
fn check_sides(table: &Table, split: &Split) {
    let mut rows = [&split.train[..], &split.test].concat();
    rows.sort_unstable();
    assert_eq!(rows, table.rows_where(|_| true));
    if let Some(groups) = table.groups() {
        let of = |rows: &[u32]| rows.iter().map(|&r| groups[r as usize]).collect::<BTreeSet<_>>();
        assert!(of(&split.train).is_disjoint(&of(&split.test)));
    }
}

/// Each row is tested once. Returns the class sizes of each test fold.
#[track_caller]
fn check_folds(table: &Table, splits: &[Split]) -> Vec<Vec<usize>> {
    splits.iter().for_each(|split| check_sides(table, split));
    let mut tested: Vec<u32> = splits.iter().flat_map(|split| split.test.clone()).collect();
    tested.sort_unstable();
    assert_eq!(tested, table.rows_where(|_| true));
    assert!(splits.iter().all(|split| !split.test.is_empty()));
    splits.iter().map(|split| table.select(&split.test).class_sizes()).collect()
}

fn grouped(name: &str, group: fn(u32) -> u32) -> Table {
    let table = dataset(name);
    let groups = (0..table.rows() as u32).map(group).collect();
    table.with_groups(groups).unwrap()
}

#[test]
fn folds_differ_by_at_most_one_row_in_each_class_and_in_all() {
    for name in ["weather", "glass", "soybean", "car"] {
        let table = dataset(name);
        for (count, seed) in [2, 3, 10, 14].into_iter().flat_map(|n| (0..4).map(move |s| (n, s))) {
            let sizes = check_folds(&table, &splits(&table, count, seed));
            assert_eq!(sizes.len(), count);
            assert!(spread(sizes.iter().map(|fold| fold.iter().sum())) <= 1, "{name}: {sizes:?}");
            for class in 0..table.classes() {
                assert!(spread(sizes.iter().map(|fold| fold[class])) <= 1, "{name}: {sizes:?}");
            }
        }
    }
}

#[test]
fn the_seed_decides_the_folds() {
    for table in [dataset("glass"), grouped("glass", |row| row.isqrt())] {
        assert_eq!(splits(&table, 3, 1), splits(&table, 3, 1));
        assert!(splits(&table, 3, 2).iter().all(|split| !splits(&table, 3, 1).contains(split)));
    }
}

#[test]
fn groups_stay_together_in_folds_that_are_still_stratified() {
    let groupings: [fn(u32) -> u32; 3] = [|row| row / 4, |row| row % 97, u32::isqrt];
    for table in groupings.map(|group| grouped("pima", group)) {
        let splits = splits(&table, 5, 1);
        for sizes in check_folds(&table, &splits) {
            near(sizes[0] as f64, 100.0, 15.0, "usual rows in a fold");
            near(sizes[1] as f64, 53.6, 12.0, "rare rows in a fold");
        }
        let training = table.select(&splits[0].train);
        check_folds(&training, &self::splits(&training, 3, 1));
        let inner = holdout(&training, 1.0 / 3.0, Seed(1));
        check_sides(&training, &inner);
        near(inner.test.len() as f64 / training.rows() as f64, 1.0 / 3.0, 0.05, "held out");
    }
}

#[test]
fn the_folds_fall_to_the_groups_or_rows_that_there_are() {
    for (table, count) in [(grouped("glass", |row| row / 60), 4), (table("1,a 2,a 3,b"), 3)] {
        assert_eq!(check_folds(&table, &splits(&table, 10, 1)).len(), count);
    }
}

#[test]
fn a_holdout_takes_its_share_of_each_class_and_leaves_each_a_training_row() {
    for table in [dataset("soybean"), table("1,a 2,b 3,b 4,b")] {
        for share in [1e-20, 0.1, 1.0 / 3.0, 0.5, 0.99] {
            let split = holdout(&table, share, Seed(1));
            check_sides(&table, &split);
            let held = table.select(&split.test).class_sizes();
            for (&held, size) in held.iter().zip(table.class_sizes()) {
                let due = (share * size as f64).min(size as f64 - 1.0);
                near(held as f64, due, 0.5 + 1e-9, &format!("{share} of {size} rows"));
            }
        }
    }
}

#[test]
fn synthetic_rows_are_never_held_back() {
    for real in [dataset("glass"), grouped("glass", |row| row / 3)] {
        let table = resample("smote", &real).table;
        let mut splits = splits(&table, 5, 1);
        splits.push(holdout(&table, 0.5, Seed(1)));
        for split in splits {
            assert!(split.test.iter().all(|&row| !table.is_synthetic(row as usize)));
            if let Some(groups) = table.groups() {
                let held: Vec<u32> = split.test.iter().map(|&row| groups[row as usize]).collect();
                assert!(split.train.iter().all(|&row| !held.contains(&groups[row as usize])));
            }
        }
    }
}
