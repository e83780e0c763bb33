//! Columns that must not be learned from, and columns that must not be taken for the class.

use serde_json::json;

use crate::{Folder, inspect, names, notices, refused, says, table};

fn cells(rows: usize, cell: impl Fn(usize) -> usize) -> Vec<String> {
    (0..rows).map(|row| cell(row).to_string()).collect()
}

#[test]
fn row_labels_are_set_aside_whatever_their_values() {
    let (restarted, words) = (
        cells(60, |row| row % 20),
        ["a", "b"].repeat(9).iter().map(|&word| word.to_owned()).collect(),
    );
    for heading in ["", "Unnamed: 0", "Unnamed: 0.1", "...1", "rownames", "__index_level_0__"] {
        for labels in [&restarted, &words] {
            assert_eq!(
                inspect(table(heading, labels), "")["columns"][0]["reason"],
                "it labels the rows"
            );
        }
    }
    assert_eq!(inspect(table("index", &restarted), "")["columns"][0]["type"], "set_aside");
    assert_eq!(inspect(table("day", &restarted), "")["columns"][0]["type"], "numeric");
}

#[test]
fn identifiers_are_known_by_their_names() {
    let (with_gaps, repeated) =
        (cells(60, |row| row * 2 + row % 3 / 2), cells(60, |row| row % 20 * 7919));
    for heading in ["EmployeeNumber", "Account No.", "customerid", "invoice_nr", "X"] {
        assert_eq!(
            inspect(table(heading, &with_gaps), "")["columns"][0]["type"],
            "set_aside",
            "{heading}"
        );
    }
    let codes: Vec<String> = repeated.iter().map(|number| format!("P{number}")).collect();
    for (heading, values) in [("ID", &repeated), ("patient", &repeated), ("patient_id", &codes)] {
        let summary = inspect(table(heading, values), "");
        assert_eq!(summary["columns"][0]["type"], "set_aside");
        says(&notices(&summary), &[&format!("--group {heading}")]);
    }
    for (heading, values) in [
        ("number_of_calls", &with_gaps),
        ("PartNumber", &repeated),
        ("store_id", &cells(200, |row| row % 12)),
    ] {
        assert_eq!(
            inspect(table(heading, values), "")["columns"][0]["type"],
            "numeric",
            "{heading}"
        );
    }
}

#[test]
fn the_only_feature_is_kept_though_it_counts_the_rows() {
    let summary = inspect("x,c\n1,a\n2,a\n3,b\n", "");
    assert_eq!(summary["columns"][0]["type"], "numeric");
    says(&notices(&summary), &["Kept the column \"x\""]);
}

#[test]
fn a_missing_mark_does_not_become_the_rare_class() {
    let with = |mark: &str| format!("x,outcome\n5,no\n9,yes\n5,{mark}\n7,no\n8,yes\n");
    for mark in ["NULL", "NA", ".", "None"] {
        refused(with(mark), "", &["line 4", &format!("--missing {mark}"), "--nominal outcome"]);
        assert_eq!(inspect(with(mark), &format!("--missing {mark}"))["rows_without_class"], 1);
        assert_eq!(
            names(&inspect(with(mark), "--nominal outcome")["classes"]),
            [mark, "no", "yes"]
        );
    }
    assert_eq!(inspect(with("#N/A"), "")["rows_without_class"], 1);
    assert_eq!(
        names(&inspect("x,disorder\n5,None\n9,None\n5,apnea\n", "")["classes"]),
        ["None", "apnea"]
    );
}

#[test]
fn a_doubtful_last_column_beside_a_likely_class_stops_the_run() {
    let file = |likely: &str, last: &str, values: usize| {
        let row = |row: usize| {
            format!(
                "{},{},{}\n",
                row * 7 % 41,
                ["No", "No", "Yes"][row % 3],
                row * row % 101 % values
            )
        };
        format!("age,{likely},{last}\n{}", (0..200).map(row).collect::<String>())
    };
    refused(file("Churn", "years", 16), "", &["16 classes", "--target Churn", "--target years"]);
    refused(file("left", "years", 16), "", &["--target left"]);
    refused(file("is_fraud", "region", 4), "", &["--target is_fraud"]);
    refused(file("Churn", "income", 101), "", &["continuous", "--target Churn"]);
    assert_eq!(inspect(file("Churn", "years", 16), "--target years")["target"], "years");
    assert_eq!(inspect(file("smoker", "quality", 6), "")["target"], "quality");
    assert_eq!(inspect(file("Churn", "class", 16), "")["target"], "class");
}

#[test]
fn classes_that_are_numbers_are_in_the_order_of_their_values() {
    let summary = inspect("x,class\n5,10\n9,2\n5,-1\n7,10\n", "");
    assert_eq!(
        summary["classes"],
        json!([{"name": "-1", "rows": 1}, {"name": "2", "rows": 1}, {"name": "10", "rows": 2}])
    );
}

#[test]
fn predictions_that_come_back_in_are_set_aside() {
    let rows = "70,no\n55,no\n91,no\n62,no\n48,yes\n".repeat(2);
    let folder = Folder::with(format!("score_math,passed\n{rows}"));
    folder.ok("train t.csv --model c45 -o model.json");
    folder.ok("predict model.json t.csv -o once.csv");
    let once = folder.read("once.csv");
    let with_reason = once
        .lines()
        .zip(0..)
        .map(|(line, at)| format!("{line},{}\n", ["reason_1", "score_math"][at.min(1)]));
    folder.write("once.csv", with_reason.collect::<String>());
    folder.ok("predict model.json once.csv -o twice.xlsx");
    let summary = folder.inspect("twice.xlsx");
    let types: Vec<_> = summary["columns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|column| column["type"].clone())
        .collect();
    assert_eq!(types[..2], ["numeric", "class"]);
    assert_eq!(types[2..], ["set_aside"; 7]);

    let honest = inspect("predicted,score_math,class\nhigh,5,no\nlow,9,yes\nlow,5,no\n", "");
    assert_eq!([0, 1].map(|at| honest["columns"][at]["type"].clone()), ["nominal", "numeric"]);
}
