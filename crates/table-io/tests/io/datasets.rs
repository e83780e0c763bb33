//! No guess goes wrong on an ordinary table.

use std::path::Path;

use nominal_core::Table;
use table_io::{Dataset, ReadOptions};

/// The table by the plainest rules, through the `csv` crate.
fn plainly(path: &Path) -> Table {
    let mut reader = csv::Reader::from_path(path).unwrap();
    let names = reader.headers().unwrap().clone();
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    let (mut builder, last) = (Table::builder(), names.len() - 1);
    for (column, name) in names.iter().enumerate().take(last) {
        let cells = rows.iter().map(|row| Some(&row[column]).filter(|cell| *cell != "?"));
        let numbers = cells.clone().map(|cell| cell.map_or(Ok(f64::NAN), str::parse));
        builder = match numbers.collect::<Result<Vec<f64>, _>>() {
            Ok(numbers) => builder.numeric(name, numbers),
            Err(_) => builder.nominal(name, cells),
        };
    }
    builder.target(&names[last], rows.iter().map(|row| &row[last])).unwrap()
}

fn datasets() -> Vec<std::path::PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../datasets");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "csv")).collect();
    assert!(paths.len() >= 25);
    paths
}

#[test]
fn every_dataset_reads_plainly_and_without_a_notice() {
    for path in datasets() {
        let dataset = Dataset::read(&path, &ReadOptions::default()).unwrap();
        assert!(dataset.notices().is_empty(), "{path:?}: {:?}", dataset.notices());
        assert!(*dataset.table() == plainly(&path), "{path:?}");
    }
}

#[test]
fn no_dataset_loses_its_first_row_unnoticed_without_its_header() {
    for path in datasets() {
        let text = std::fs::read_to_string(&path).unwrap();
        let said = match crate::read(text.split_once('\n').unwrap().1, &ReadOptions::default()) {
            Ok(dataset) => dataset.notices().iter().map(ToString::to_string).collect(),
            Err(error) => format!("{:?}", error.remedies()),
        };
        assert!(said.contains("no-header"), "{path:?}: {said}");
    }
}
