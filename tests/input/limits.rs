//! Each limit is refused within a small address space.

use std::fs::File;
use std::io::Write;

use crate::runner::{Folder, Run};

fn confined(folder: &Folder, command: &str) -> Run {
    folder.shell(&format!("ulimit -v 700000; exec \"$0\" {command} --threads 2"))
}

#[track_caller]
fn past_limit(table: impl AsRef<[u8]>, options: &str, limit: &str) {
    confined(&Folder::with(table), &format!("inspect t.csv {options}")).fails(1, &["limit", limit]);
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// A table whose first column has `values` categories.
fn categories(values: usize, rows: usize) -> String {
    let row = |row: usize| {
        format!(
            "c{},{},{}\n",
            row % values,
            row % 7,
            ["no", "yes"][usize::from(row.is_multiple_of(11))]
        )
    };
    format!("kind,size,class\n{}", (0..rows).map(row).collect::<String>())
}

#[test]
fn rows() {
    // Gzip members may follow one another.
    let million = gzip(&"1,a\n2,b\n".repeat(500_000));
    past_limit([gzip("x,class\n1,a\n"), million.repeat(50)].concat(), "", "50000000");
}

#[test]
fn columns() {
    let names: Vec<String> = (0..20_001).map(|column| format!("c{column}")).collect();
    past_limit(format!("{}\n{}a\n", names.join(";"), "1;".repeat(20_000)), "", "20000");
    past_limit(
        names.iter().map(|name| format!("@attribute {name} real\n")).collect::<String>(),
        "",
        "20000",
    );
}

#[test]
fn a_cell() {
    past_limit(format!("x,class\n1,a\n{},b\n", "x".repeat((1 << 20) + 1)), "", "1 MiB");
}

#[test]
fn the_size_of_a_file() {
    let folder = Folder::with("");
    File::create(folder.path("t.csv")).unwrap().set_len((8 << 30) + 1).unwrap();
    confined(&folder, "inspect t.csv").fails(1, &["limit", "8 GiB"]);

    let header: String = (0..10_000).map(|column| format!("@attribute c{column} real\n")).collect();
    past_limit(format!("{header}@data\n{}", "{}\n".repeat(200_000)), "", "8 GiB");
}

#[test]
fn categories_and_classes() {
    past_limit(categories(65_536, 65_536), "--nominal kind", "65535");
    let most = Folder::with(categories(65_535, 65_535)).inspect("t.csv --nominal kind");
    assert_eq!(most["columns"][0]["categories"].as_array().unwrap().len(), 65_535);
    past_limit(categories(1_001, 5_000), "--target kind", "1000");
}

#[test]
fn many_categories_cost_no_more_memory_than_the_table() {
    let folder = Folder::with(categories(50_000, 100_000));
    for command in ["resample t.csv --method smote-n -o out.csv", "train t.csv -o model.json"] {
        let run = confined(&folder, command);
        assert_eq!(run.code, Some(0), "{}", run.err);
    }
    confined(&folder, "resample t.csv --method cluster-clean:clusters=9000")
        .fails(1, &["limit", "4 GiB"]);

    let folder = Folder::with(categories(20_000, 30_000));
    for command in
        ["resample t.csv --method dec -o out.csv", "train t.csv --model svm -o model.json"]
    {
        let run = confined(&folder, &format!("{command} --nominal kind"));
        assert_eq!(run.code, Some(0), "{}", run.err);
    }
}

#[test]
fn new_rows_past_the_memory() {
    let folder = Folder::with(categories(3, 1100));
    let run = confined(&folder, "resample t.csv --method smote:percent=4e7 -o out.csv");
    run.fails(1, &["3.6 GB of memory", "40000000 new rows"]);
}

#[test]
fn inspect_works_past_the_limit_on_categories_and_the_others_name_the_way_out() {
    let folder = Folder::with(categories(66_000, 132_000));
    let summary = folder.inspect("t.csv");
    assert_eq!(summary["columns"][0]["type"], "set_aside");
    assert_eq!(summary["next"], "evenhand compare t.csv --ignore kind");
    folder.run("train t.csv").fails(1, &["65535", "--ignore kind"]);
}

#[test]
fn a_small_file_that_fills_in_past_the_memory_is_refused() {
    let header: String = (0..5_000).map(|column| format!("@attribute c{column} real\n")).collect();
    let arff =
        format!("{header}@attribute class {{a,b}}\n@data\n{}", "{}\n{5000 b}\n".repeat(40_000));
    past_limit(arff, "", "GB of memory");
}
