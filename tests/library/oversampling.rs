//! The oversamplers on cases worked by hand.

use experiments::Method;
use nominal_core::{Resampled, Sampler, Seed, Table, TextTable};

use crate::{added, dataset, near, numbers, resample, rows, spelled, table, tells};

fn new_rows(resampled: &Resampled) -> Vec<String> {
    added(resampled).map(|(row, _)| spelled(&resampled.table, row)).collect()
}

/// The rows that each of the first `rows` seeds.
fn seeded(resampled: &Resampled, rows: usize) -> Vec<usize> {
    (0..rows).map(|row| added(resampled).filter(|&(_, source)| source == row).count()).collect()
}

/// The least and the most of `column` among the rows that grew from `source`.
fn reach(resampled: &Resampled, source: usize, column: usize) -> [f64; 2] {
    let own = added(resampled).filter(|&(_, from)| from == source);
    let values: Vec<f64> = own.map(|(row, _)| numbers(&resampled.table, column)[row]).collect();
    [f64::min, f64::max].map(|end| values.iter().copied().reduce(end).unwrap())
}

fn column<'a>(working: &'a TextTable, heading: &str) -> Vec<&'a str> {
    let at = working.header.iter().position(|other| other == heading).unwrap();
    working.rows.iter().map(|row| &*row[at]).collect()
}

#[test]
fn the_papers_example_is_worked_cell_for_cell() {
    let table = dataset("adasyn-example");
    let cases = [
        ("adasyn-n", ["C1,C1,C1,C1", "C1,C2,C1,C2", "C2,C2,C1,C3", "C2,C2,C1,C3"]),
        ("adasyn-knn", ["C2,C2,C1,C1", "C2,C1,C1,C1", "C2,C2,C1,C1", "C2,C2,C1,C1"]),
    ];
    for (name, expected) in cases {
        let method: Method = format!("{name}:k=5:beta=0.9").parse().unwrap();
        let working = method.explain(&table, Seed(1)).unwrap();
        let titled = |title| working.iter().find(|table| table.title == title).unwrap();
        assert_eq!(column(titled("δ in F1"), "C1"), ["0.000", "1.667", "2.000"]);
        assert_eq!(column(titled("δ in F1"), "C2"), ["1.667", "0.000", "0.333"]);
        let seeds = titled("Rows seeded");
        let neighbours = ["2, 4, 3, 6, 10", "1, 3, 4, 6, 10", "4, 10, 6, 9, 5"];
        assert_eq!(column(seeds, "neighbours"), neighbours);
        assert_eq!(column(seeds, "r"), ["0.600", "0.600", "1.000"]);
        assert_eq!(column(seeds, "rows seeded"), ["1", "1", "2"]);

        let resampled = method.resample(&table, Seed(1)).unwrap();
        assert_eq!(new_rows(&resampled), expected);
        assert_eq!(seeded(&resampled, 3), [1, 1, 2]);
    }
}

#[test]
fn balance_scale_gets_exactly_the_rows_that_it_lacks() {
    assert_eq!(added(&resample("adasyn-n", &dataset("balance-scale"))).count(), 239);
}

#[test]
fn votes_take_the_mode_and_the_lower_median() {
    // The first column's gaps are so wide that it alone decides who is near.
    let usual = "9000,red,3,usual ".repeat(6);
    let table = table(&format!("0,red,1,r  100,blue,?,r  300,?,5,r  700,?,?,r {usual}"));
    let cases = [
        ("smote-n:k=1", ["0,red,1", "0,blue,1", "100,?,5", "300,?,5"]),
        ("smote-n:k=2", ["100,red,1", "100,blue,1", "100,?,1", "300,?,?"]),
        ("smote-n:k=3", ["100,?,1"; 4]),
        ("adasyn-knn:k=2", ["100,blue,5", "0,red,1", "0,blue,1", "100,?,5"]),
    ];
    for (method, expected) in cases {
        let resampled = resample(&format!("{method}:percent=100:scale=false"), &table);
        assert_eq!(new_rows(&resampled), expected, "{method}");
    }
}

/// The `rare` rows, then six far from them that give each column three decimals.
fn beside_usual_rows(rare: &str, columns: usize) -> Table {
    table(&format!("{rare} {}", rows(6, |_| "999.001,".repeat(columns) + "usual")))
}

#[test]
fn interpolation_stays_on_the_line_or_in_the_box() {
    let table = beside_usual_rows("0,0,r  10,20,r  100,20,r", 2);
    for (gap, off_the_line) in [("row", 0.0..0.002), ("column", 15.0..20.0)] {
        let resampled = resample(&format!("smote:k=1:percent=30000:gap={gap}"), &table);
        let [x, y] = [0, 1].map(|column| numbers(&resampled.table, column));
        let pair: Vec<usize> = added(&resampled).filter(|a| a.1 < 2).map(|a| a.0).collect();
        let furthest = pair.iter().map(|&row| (y[row] - 2.0 * x[row]).abs()).fold(0.0, f64::max);
        assert!(off_the_line.contains(&furthest), "gap={gap}: {furthest}");
        let first_quarter = pair.iter().filter(|&&row| x[row] < 2.5).count();
        near(first_quarter as f64 / 600.0, 0.25, 0.06, gap);
        check_reach(&resampled, &[[0.0, 10.0], [0.0, 10.0], [10.0, 100.0]]);
    }
}

/// The first column of each row's new rows fills its range, and stays inside it.
#[track_caller]
fn check_reach(resampled: &Resampled, ranges: &[[f64; 2]]) {
    for (source, &[low, high]) in ranges.iter().enumerate() {
        let ([least, most], slack) = (reach(resampled, source, 0), 0.05 * (high - low));
        assert!((low..=low + slack).contains(&least), "row {source} starts at {least}");
        assert!((high - slack..=high).contains(&most), "row {source} ends at {most}");
    }
}

#[test]
fn interpolation_keeps_the_rows_own_cell_where_either_is_missing() {
    let resampled = resample("smote:percent=100", &beside_usual_rows("?,5,r  20,?,r", 2));
    assert_eq!(new_rows(&resampled), ["?,5", "20,?"]);
}

#[test]
fn interpolation_votes_on_nominal_columns() {
    let table = table(&format!("1,red,r  1,blue,r  1,blue,r {}", "9,red,usual ".repeat(6)));
    assert_eq!(new_rows(&resample("smote", &table)), ["1,blue"; 3]);
}

#[test]
fn safe_level_smote_stays_nearer_the_safer_end() {
    // Of two neighbours, 0 and 10 have both in their class and 30 has one: go half way at most.
    let table = beside_usual_rows("0,r  10,r  30,r  45,usual", 1);
    let resampled = resample("safe-level-smote:k=2:percent=30000", &table);
    check_reach(&resampled, &[[0.0, 15.0], [0.0, 20.0], [0.0, 20.0]]);
    // 10 has no neighbour in its class, so every new row stands on 0.
    let table = beside_usual_rows("0,r  10,r  11,usual", 1);
    assert_eq!(new_rows(&resample("safe-level-smote:k=1:percent=200", &table)), ["0"; 4]);
}

#[test]
fn shares_follow_the_neighbours_of_other_classes() {
    // Of four neighbours, other classes have none for 0 to 4, three for 20 and 21, two for 40 to
    // 42, and all for 60.
    let rare = [0, 1, 2, 3, 4, 20, 21, 40, 41, 42, 60].map(|x| format!("{x},rare "));
    let usual = [18, 19, 22, 23, 39, 43, 58, 59, 61, 62, 90, 91, 92, 93, 94];
    let table = table(&(rare.concat() + &usual.map(|x| format!("{x},usual ")).concat()));
    let cases = [
        ("borderline-smote:m=4:percent=91", [0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 0]),
        // 11 rows in sixteenths leave two over: one for the remainder of 12, one for the first of 6.
        ("adasyn:k=4:percent=100", [0, 0, 0, 0, 0, 2, 2, 2, 1, 1, 3]),
        ("smote:percent=300", [3; 11]),
    ];
    for (method, expected) in cases {
        assert_eq!(seeded(&resample(method, &table), 11), expected, "{method}");
    }
    let mut even = seeded(&resample("random-over:percent=127", &table), 11);
    assert_ne!(even[..3], [2, 2, 2], "the three spare rows go to a random subset");
    even.sort_unstable();
    assert_eq!(even, [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2]);
}

#[test]
fn small_cases_work_and_say_how() {
    let cases = [
        ("smote", "1,r", "only one row", &[5][..]),
        ("adasyn-knn", "1,r", "only one row", &[5]),
        ("de", "1,r", "only one row", &[5]),
        ("smote-n", "1,r 2,r 3,r", "k falls from 5 to 2", &[1, 1, 1]),
        ("de", "1,r 2,r", "interpolated", &[2, 2]),
        ("adasyn:k=1", "1,r 2,r", "even shares", &[2, 2]),
        ("borderline-smote:m=1", "1,r 2,r", "even shares", &[2, 2]),
        ("adasyn-n:k=20", "1,r 2,r", "k falls from 20 to 7", &[2, 2]),
        ("smote:threshold=0.5", "1,r 2,r 3,r", "not below threshold=0.5", &[0, 0, 0]),
        ("smote:beta=0.1", "1,r 2,r", "rounds to none", &[0, 0]),
    ];
    for (method, rare, notice, expected) in cases {
        let resampled = resample(method, &beside_usual_rows(rare, 1));
        tells(&resampled.notices, notice);
        assert_eq!(seeded(&resampled, expected.len()), expected, "{method}");
        for (row, _) in added(&resampled) {
            let value = numbers(&resampled.table, 0)[row];
            assert!((1.0..=expected.len() as f64).contains(&value), "{method} made {value}");
        }
    }
}

#[test]
fn a_method_for_categories_says_that_it_only_repeats_measurements() {
    let advice = |method, name| {
        let notices = resample(method, &dataset(name)).notices;
        let notice = notices.into_iter().find(|notice| notice.kind == "measurements-repeated");
        notice.map(|notice| notice.remedies[0].values.concat())
    };
    assert_eq!(advice("smote-n", "ecoli3").unwrap(), "smote");
    assert_eq!(advice("adasyn-knn", "ecoli3").unwrap(), "adasyn");
    assert_eq!([advice("smote-n", "car"), advice("smote", "ecoli3")], [None, None]);
}

#[test]
fn the_changes_alone_are_those_of_the_whole_table() {
    let table = dataset("abalone9-18");
    for name in crate::every_method().into_iter().chain(["smote+enn"]) {
        let changes = name.parse::<Method>().unwrap().changes(&table, Seed(1)).unwrap();
        let whole = resample(name, &table);
        assert!(changes == whole.changes(), "{name}");
        assert_eq!(changes.class_sizes(&table), whole.table.class_sizes(), "{name}");
        assert!(Resampled::from_changes(&table, changes).unwrap() == whole, "{name}");
    }
}
