//! Writing a table and reading it gives the same table.

use nominal_core::Table;
use proptest::collection::vec;
use proptest::prelude::*;
use table_io::{Case, Dataset, ReadOptions, write_table};

use crate::{scratch, seeded};

/// Text that means something in one format or another, between two letters.
fn text() -> impl Strategy<Value = String> {
    let pieces = [
        ",", ";", "\t", "|", "\"", "'", "\\", "\n", "\r\n", " ", "%", "{", "}", "?", "@data",
        "=1+1", "<b>", "&amp;", "ệ", "中", "n", "_x000D_",
    ];
    vec(proptest::sample::select(pieces.to_vec()), 0..4)
        .prop_map(|parts| format!("a{}z", parts.concat()))
}

fn number() -> impl Strategy<Value = f64> {
    let any_finite = any::<u64>().prop_map(f64::from_bits).prop_filter("finite", |n| n.is_finite());
    prop_oneof![Just(f64::NAN), any_finite, (-999..999).prop_map(f64::from), -1.0..1.0]
}

fn table() -> impl Strategy<Value = Table> {
    let rows = vec((0..5usize, number(), number()), 2..30);
    (vec(text(), 4), vec(text(), 4), rows).prop_map(|(names, words, rows)| {
        let classes = [format!("{}0", words[0]), format!("{}1", words[1])];
        Table::builder()
            .nominal(
                &format!("{}0", names[0]),
                rows.iter().map(|row| words.get(row.0).map(|w| &**w)),
            )
            .numeric(&format!("{}1", names[1]), rows.iter().map(|row| row.1))
            .numeric(&format!("{}2", names[2]), rows.iter().map(|row| row.2))
            .target(&format!("{}3", names[3]), (0..rows.len()).map(|row| &*classes[row % 2]))
            .unwrap()
    })
}

/// Options under which a small table's columns cannot be taken for identifiers.
fn typed_as(table: &Table) -> ReadOptions {
    let names = |numeric: bool| {
        let features = table.schema().features.iter();
        features.filter(|f| f.is_numeric() == numeric).map(|f| f.name.clone()).collect()
    };
    ReadOptions {
        nominal: names(false),
        numeric: names(true),
        case: Some(Case::Keep),
        ..Default::default()
    }
}

fn written_and_read(table: &Table, name: &str) -> Table {
    let (_folder, path) = scratch(name);
    write_table(table, &path).unwrap();
    Dataset::read(&path, &typed_as(table)).unwrap().into_table()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn in_each_format(table in table()) {
        let names = [
            "t.csv",
            "t.tsv",
            "t.arff",
            #[cfg(feature = "gzip")]
            "t.csv.gz",
            #[cfg(feature = "xlsx")]
            "t.xlsx",
            #[cfg(feature = "parquet")]
            "t.parquet",
            #[cfg(feature = "parquet")]
            "t.arrow",
        ];
        for name in names {
            prop_assert_eq!(&written_and_read(&table, name), &table, "{}", name);
        }
    }

    #[test]
    fn the_csv_crate_reads_what_is_written(table in table()) {
        let (_folder, path) = scratch("t.csv");
        write_table(&table, &path).unwrap();
        let records = csv::Reader::from_path(path).unwrap().into_records();
        let rows: Vec<_> = records.map(Result::unwrap).collect();
        let classes = &table.schema().classes;
        let labels = table.labels().iter().map(|&label| &*classes[usize::from(label)]);
        prop_assert!(rows.iter().map(|row| &row[3]).eq(labels));
    }
}

#[test]
fn arff_keeps_weights_marks_and_categories_that_csv_cannot() {
    let table = Table::builder()
        .nominal("mark", [Some("?"), None, Some(" a"), Some("a"), Some("NA")])
        .nominal("digit", ["1", "2", "1", "01", "1.0"])
        .target("class", ["y", "Y", "y", "y", "Y"])
        .and_then(|table| table.with_weights(vec![1.0, 0.25, 3.0, 1.0, 1.0]))
        .and_then(|table| table.with_synthetic(vec![false, false, false, true, true]))
        .unwrap();
    let (_folder, path) = scratch("t.arff");
    write_table(&table, &path).unwrap();
    assert_eq!(table_io::read_table(path).unwrap(), table);
}
