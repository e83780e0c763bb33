//! A file that is read in several chunks gives what one pass through it gives.

use nominal_core::{Changes, Column, Table};
use table_io::ReadOptions;

use crate::{read, scratch};

const ROWS: usize = 30_000;

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn quoted_line_breaks_and_blank_rows_may_fall_anywhere() {
    // Most line ends are inside quotes, and what follows them looks like a row.
    let notes = ["a\n1,b,yes\n2,c,no\nd", "say \"no\"\r\n,,\r\nthen", "plain", "x,\ry\n\n\nz"];
    let note = |row: usize| notes[row * row % 7 % 4];
    let class = |row: usize| ["no", "yes"][usize::from(row.is_multiple_of(5))];
    let number = |row: usize| (row % 1013) as f64 / 8.0;
    let expected = Table::builder()
        .numeric("x", (0..ROWS).map(number))
        .nominal("note", (0..ROWS).map(note))
        .target("class", (0..ROWS).map(class))
        .unwrap();
    let line =
        |row| format!("{},\"{}\",{}", number(row), note(row).replace('"', "\"\""), class(row));
    let clean = (0..ROWS).fold("x,note,class\n".to_owned(), |text, row| text + &line(row) + "\n");

    for ends in [&["\n"][..], &["\r\n"], &["\n", "\r", ",\r\n", "\n\n", "\n,,\n"]] {
        let add = |text: String, row| text + &line(row) + ends[row % ends.len()];
        let text = (0..ROWS).fold("x,note,class\n".to_owned(), add);
        for threads in [1, 4] {
            let (_folder, out) = scratch("out.csv");
            on_threads(threads, || {
                let dataset = read(&text, &ReadOptions::default()).unwrap();
                assert!(*dataset.table() == expected);
                let all = Changes::keeping(dataset.table(), |_| true, Vec::new());
                dataset.write_resampled(&all, false, Some(&out)).unwrap();
            });
            assert!(std::fs::read_to_string(out).unwrap() == clean);
        }
    }
}

fn with_last_rows(last: &str) -> String {
    let row =
        |text: String, row: usize| text + &format!("{},{}\n", row % 97, ["no", "yes"][row % 2]);
    (0..ROWS).fold("x,class\n".to_owned(), row) + last
}

#[test]
fn a_late_cell_can_change_a_column() {
    let dataset = read(with_last_rows("007,no\n"), &ReadOptions::default()).unwrap();
    assert_eq!(dataset.table().schema().features[0].categories().len(), 98);

    let dataset = read(with_last_rows("\"2,5\",no\nNA,no"), &ReadOptions::default()).unwrap();
    let Column::Numeric(values) = &dataset.table().columns()[0] else { panic!("not numeric") };
    assert_eq!((values[96], values[ROWS]), (96.0, 2.5));
    assert!(values[ROWS + 1].is_nan());
}

#[test]
fn a_late_fault_names_its_line() {
    for last in ["\n5\n", "\nfive,no\n", "\n5,\"no\n6,yes\n", "\n5,\"no\n6,\"yes\n7,no\n"] {
        let error = read(with_last_rows(last), &ReadOptions::default()).unwrap_err();
        assert_eq!(error.line(), Some(ROWS + 3), "{error}");
    }
}
