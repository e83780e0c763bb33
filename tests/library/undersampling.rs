//! The rows that the undersamplers remove.

use std::collections::BTreeSet;

use experiments::Method;
use nominal_core::{Origin, Sampler, Seed};
use serde::Deserialize;
use undersample::Undersampler;

use crate::{dataset, path, resample, rows, spelled, stored, table, tells};

#[derive(Deserialize)]
struct Case {
    table: String,
    method: String,
    removed: Vec<u32>,
}

#[test]
fn the_rows_removed_are_those_of_imbalanced_learn() {
    for case in stored::<Case>("undersample/removed.json") {
        let table = table_io::read_table(path(&case.table)).unwrap();
        let kept = resample(&case.method, &table).origins;
        let removed = table.rows_where(|row| !kept.contains(&Origin::Real(row as u32)));
        assert_eq!(removed, case.removed, "{} on {}", case.method, case.table);
    }
}

#[test]
fn after_smote_enn_cleans_every_class_and_the_new_rows_too() {
    let table = dataset("pima");
    let expected = resample("smote", &table).then(&Undersampler::enn().every_class(), Seed(1));
    let cleaned = resample("smote+enn", &table);
    assert_eq!(cleaned, expected.unwrap());
    let real = cleaned.table.real().class_sizes();
    assert!(real[0] < 500 && real[1] < 268 && cleaned.table.class_sizes()[1] - real[1] < 232);
}

#[test]
fn after_an_oversampler_the_class_that_was_rare_is_the_one_spared() {
    for names in [["a", "b"], ["b", "a"]] {
        let row = |row: usize| {
            format!("{},{}", row * 37 % 101, names[usize::from(row.is_multiple_of(5))])
        };
        let table = table(&rows(100, row));
        for method in ["smote+ncr", "smote+one-sided"] {
            let sizes = resample(method, &table).table.class_sizes();
            let rare = usize::from(table.rarest_class());
            assert!(sizes[rare] == 80 && sizes[1 - rare] < 80, "{method} left {sizes:?}");
        }
    }
}

#[test]
fn one_sided_selection_keeps_a_random_row_and_those_it_gets_wrong() {
    let table = table("0,rare 10,rare  11,u 14,u 100,u 101,u 103,u");
    let outcomes = (0..60).map(|seed| {
        let method: Method = "one-sided".parse().unwrap();
        let kept = method.resample(&table, Seed(seed)).unwrap().table;
        (0..kept.rows()).map(|row| spelled(&kept, row)).collect::<Vec<_>>().join(" ")
    });
    let expected = [
        // From a far row, 11 and 14 are taken for rare and stay. Then 11 goes as a Tomek link.
        "0 10 14 100",
        "0 10 14 101",
        "0 10 14 103",
        // From 14, only 11 is taken for rare.
        "0 10 14",
        // From 11 nothing would be left of its class, which is therefore kept whole.
        "0 10 11 14 100 101 103",
    ];
    assert_eq!(outcomes.collect::<BTreeSet<_>>(), expected.map(String::from).into());
}

#[test]
fn a_class_that_cleaning_would_empty_is_kept_with_a_notice() {
    let cleaned = resample("enn", &table("0,u 1,rare 2,u 3,rare 4,u"));
    assert_eq!(cleaned.table.class_sizes(), [2, 3]);
    tells(&cleaned.notices, "kept whole");
}

#[test]
fn random_undersampling_can_keep_any_row() {
    let table = table(&rows(12, |row| format!("{row},{}", if row < 3 { "rare" } else { "u" })));
    let kept = |seed| Undersampler::random().resample(&table, Seed(seed)).unwrap().origins;
    assert_eq!((0..30).flat_map(kept).map(Origin::row).collect::<BTreeSet<_>>().len(), 12);
}

#[test]
fn counts_give_each_class_its_size() {
    let table = table_io::read_table(path("tests/expected/undersample/four-classes.csv")).unwrap();
    assert_eq!(table.class_sizes(), [120, 25, 70, 45]);
    let sizes = |method: &str| {
        let resampled = method.parse::<Method>().unwrap().resample(&table, Seed(1));
        resampled.map(|resampled| resampled.table.class_sizes()).map_err(|error| error.to_string())
    };
    assert_eq!(sizes("random-under:counts=30/10/70/44").unwrap(), [30, 10, 70, 44]);
    for method in ["random-over", "smote", "adasyn", "smote-n", "de"] {
        assert_eq!(sizes(&format!("{method}:counts=130/25/71/200")).unwrap(), [130, 25, 71, 200]);
    }
    let faults = [
        ("smote:counts=120/25", "2 counts for 4 classes"),
        ("smote:counts=120/24/70/45", "25 rows, so it cannot grow to 24"),
        ("random-under:counts=120/26/70/45", "25 rows, so it cannot be cut to 26"),
        ("random-under:counts=120/0/70/45", "cannot be cut to 0"),
        ("enn:classes=4", "no class at position 4"),
    ];
    for (method, phrase) in faults {
        assert!(sizes(method).unwrap_err().contains(phrase), "{method}");
    }
}

#[test]
fn only_the_listed_classes_lose_rows() {
    let table = table_io::read_table(path("tests/expected/undersample/four-classes.csv")).unwrap();
    let losers = |method: String| {
        let (before, after) = (table.class_sizes(), resample(&method, &table).table.class_sizes());
        (0..4).filter(|&class| after[class] < before[class]).collect::<Vec<_>>()
    };
    for method in ["tomek", "enn", "one-sided", "ncr"] {
        assert_eq!(losers(format!("{method}:classes=0/2")), [0, 2], "{method}");
        assert_eq!(losers(format!("{method}:classes=1")), [1], "{method}");
        assert!(losers(format!("{method}:classes=")).is_empty(), "{method}");
    }
}
