//! The warnings about a table that leaks its classes.

use nominal_core::Table;

use crate::{dataset, experiment, path, resample, rows, run, table, tells};

/// What the table is accused of: being `oversampled`, or the name of a column.
fn warnings(table: &Table) -> Vec<String> {
    let notices = run(&experiment(&["none"], &["forest:trees=1"], 2, 1), table).notices;
    let accusation =
        |notice: &nominal_core::Notice| match notice.text.contains("already oversampled") {
            true => Some("oversampled".into()),
            false if notice.text.contains("gives the class away") => {
                notice.text.split('"').nth(1).map(Into::into)
            }
            false => None,
        };
    notices.iter().filter_map(accusation).collect()
}

/// The table as a file without provenance would give it.
fn unmarked(method: &str, name: &str) -> Table {
    let table = resample(method, &dataset(name)).table;
    let marks = vec![false; table.rows()];
    table.with_synthetic(marks).unwrap()
}

#[test]
fn untouched_tables_get_no_warning() {
    let files =
        std::fs::read_dir(path("datasets")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = files.filter_map(|file| Some(file.to_str()?.strip_suffix(".csv")?.to_owned()));
    let names: Vec<String> = names.collect();
    assert!(names.len() >= 25);
    for name in names {
        assert_eq!(warnings(&dataset(&name)), [""; 0], "{name}");
    }
}

#[test]
fn oversampled_tables_get_a_warning() {
    let cases = [
        ("random-over", "balance-scale credit-g flare haberman vote yeast4"),
        ("adasyn-n", "balance-scale car pima soybean vote"),
        ("smote-n", "balance-scale car flare glass vote"),
        ("smote", "abalone9-18 ecoli3 glass hypothyroid ionosphere pima vehicle1 yeast3 yeast4"),
        ("random-over:beta=0.5", "car pima"),
        ("smote:beta=0.5", "pima yeast6"),
        ("adasyn", "glass2 winequality-red-4"),
        ("smote+enn", "vehicle1 yeast4"),
    ];
    for (method, names) in cases {
        for name in names.split(' ') {
            let warnings = warnings(&unmarked(method, name));
            assert!(warnings.contains(&"oversampled".into()), "{method} on {name}");
        }
    }
}

#[test]
fn in_flare_one_column_does_give_a_class_away() {
    // Of the 147 rows of class B, 145 have the size X, and no other row has it.
    let experiment = experiment(&["none"], &["c45"], 2, 1).positive(Some("B".into()));
    tells(&run(&experiment, &dataset("flare")).notices, "\"LargestSpotSize\" alone");
}

#[test]
fn a_column_that_gives_the_class_away_is_named() {
    type Cell = fn(usize, bool) -> String;
    let cases: [(Cell, &[&str]); 6] = [
        (|_, rare| if rare { "paid" } else { "open" }.into(), &["column1"]),
        (|row, rare| if rare != (row == 1) { "paid" } else { "open" }.into(), &["column1"]),
        (|row, rare| (row + usize::from(rare) * 1000).to_string(), &["column1"]),
        (|row, rare| if rare { row.to_string() } else { "?".into() }, &["column1"]),
        // A value for each row, or one that finds only half of the class, gives nothing away.
        (|row, _| format!("name{row}"), &[]),
        (|row, rare| if rare && row.is_multiple_of(20) { "paid" } else { "open" }.into(), &[]),
    ];
    for (at, (cell, expected)) in cases.into_iter().enumerate() {
        let row = |row: usize| {
            let rare = row.is_multiple_of(10);
            format!("{},{},{rare}", row * 37 % 301, cell(row, rare))
        };
        assert_eq!(warnings(&table(&rows(300, row))), expected, "case {at}");
    }
}
