//! What every target does with its bytes. docs/input.md says how to run them.

use std::sync::LazyLock;

use nominal_core::Changes;
use table_io::{Dataset, Decimal, ReadOptions};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    // Handing tiny inputs to other threads would take most of the time.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    tempfile::tempdir().unwrap()
});

/// Reads `file` under options that its length picks, and writes it again with a copy of its first
/// row. Nothing may panic, and an error must be one line.
pub fn exercise(file: &[u8]) {
    let path = FOLDER.path().join("table");
    std::fs::write(&path, file).unwrap();
    let mut options = ReadOptions::default();
    match file.len() % 8 {
        0 => options.decimal = Some(Decimal::Comma),
        1 => options.numeric = vec!["a".into()],
        2 => options.time = Some("a".into()),
        3 => (options.nominal, options.group) = (vec!["all".into()], Some("a".into())),
        4 => (options.header, options.missing) = (Some(false), vec!["0".into()]),
        _ => {}
    }
    let written = Dataset::read(&path, &options).and_then(|data| {
        let made = data.table().columns().iter().map(|column| column.select(&[0])).collect();
        let changes = Changes::adding(data.table(), made, vec![0], Vec::new()).unwrap();
        let name = ["out.csv", "out.tsv", "out.arff"][file.len() % 3];
        data.write_resampled(&changes, true, Some(&FOLDER.path().join(name)))
    });
    if let Err(error) = written {
        assert!(!error.to_string().contains(char::is_control), "{error}");
    }
}
