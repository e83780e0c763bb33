//! `evenhand resample`.

use serde_json::json;

use crate::{Folder, dataset, flagged, json, says, words};

const EXAMPLE: &str = "resample t.csv --method adasyn-knn:k=5:beta=0.9";

#[test]
fn the_real_rows_come_first_and_the_counts_follow_on_standard_error() {
    let table = dataset("adasyn-example");
    let run = Folder::with(&table).ok(EXAMPLE);
    assert_eq!(run.out, table + "C2,C2,C1,C1,A\nC2,C1,C1,C1,A\nC2,C2,C1,C1,A\nC2,C2,C1,C1,A\n");
    // Three of the paper's four new rows equal its fourth real row, which has class B.
    let audit =
        "Of 4 synthetic rows, 2 are distinct, 0 repeat a real row of their class, and 3 equal";
    says(&words(&run.err), &["class before after A 3 7 B 7 7", audit, "75% of the new rows"]);
}

#[test]
fn json_holds_the_counts_and_the_audit() {
    let folder = Folder::with(dataset("adasyn-example"));
    let summary = json(&folder.ok(&format!("{EXAMPLE} --json -o out.csv")).out);
    assert_eq!(summary["classes"][0], json!({"class": "A", "before": 3, "after": 7}));
    let audit =
        json!({"synthetic": 4, "distinct": 2, "repeat_real_row": 0, "equal_other_class": 3});
    assert_eq!(summary["audit"], audit);
    assert_eq!(folder.read("out.csv").lines().count(), 15);
}

#[test]
fn explain_prints_the_papers_working_even_when_quiet() {
    let folder = Folder::with(dataset("adasyn-example"));
    let quiet = folder.ok(&format!("{EXAMPLE} --quiet"));
    let run = folder.ok(&format!("{EXAMPLE} --quiet --explain"));
    assert_eq!((&*quiet.err, quiet.out), ("", run.out));
    let deltas = "δ in F1 C1 C2 C3 C1 0.000 1.667 2.000 C2 1.667 0.000 0.333";
    says(
        &words(&run.err),
        &[deltas, "1 A 2, 4, 3, 6, 10", "0.600 1 3 A 4, 10, 6, 9, 5", "1.000 2"],
    );
}

#[test]
fn provenance_names_the_data_row_behind_each_row() {
    let table = dataset("glass");
    let real: Vec<&str> = table.lines().collect();
    let out = Folder::with(&table).ok("resample t.csv --method enn+random-over --provenance").out;
    let (header, rows) = out.split_once('\n').unwrap();
    assert_eq!(header, format!("{},_origin,_source_row", real[0]));
    let mut origins = Vec::new();
    for row in rows.lines() {
        let [source, origin, cells] = row.rsplitn(3, ',').collect::<Vec<_>>()[..] else { panic!() };
        assert_eq!(cells, real[source.parse::<usize>().unwrap()]);
        origins.push(origin);
    }
    assert!(origins.iter().filter(|&&origin| origin == "real").count() < 214);
    origins.dedup();
    assert_eq!(origins, ["real", "synthetic"]);
}

#[test]
fn real_cells_keep_their_text_and_new_numbers_have_no_trailing_zeros() {
    let table =
        "x,n,class\n1.50,+3,rare\n1.500,3.0,rare\n".to_owned() + &"9.25,8,usual\n".repeat(4);
    let out = Folder::with(&table).ok("resample t.csv --method smote").out;
    assert_eq!(out, table + "1.5,3,rare\n1.5,3,rare\n");
}

#[test]
fn the_bytes_depend_on_the_seed_and_not_on_the_threads() {
    let folder = Folder::with(dataset("hypothyroid"));
    for method in ["smote+enn", "dec", "random-under"] {
        let out = |options| folder.ok(&format!("resample t.csv --method {method} {options}")).out;
        let alone = out("--threads 1");
        assert!(alone == out("--threads 4") && alone != out("--seed 2"), "{method}");
    }
}

#[test]
fn notices_say_why_a_result_may_surprise() {
    let cases = [
        (flagged(), "smote:threshold=0.1", "No rows were added"),
        (dataset("balance-scale"), "adasyn-n", "--nominal all"),
        (dataset("contact-lenses"), "smote-n", "k falls from 5 to 3"),
    ];
    for (table, method, notice) in cases {
        says(&Folder::with(table).ok(&format!("resample t.csv --method {method}")).err, &[notice]);
    }
}
