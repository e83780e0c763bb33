//! Parquet and Arrow files, as pandas and polars write them.

use crate::{Folder, contents, notices, says};

const FILES: [&str; 5] =
    ["pandas.parquet", "pandas.feather", "polars.parquet", "polars.arrows", "pandas-index.parquet"];

#[test]
fn a_frame_gives_the_same_table_as_its_csv() {
    let folder = Folder::with_files();
    let expected = folder.inspect("visits.csv");
    for name in &FILES[..4] {
        assert_eq!(contents(&folder.inspect(name)), contents(&expected), "{name}");
    }
    let indexed = folder.inspect("pandas-index.parquet");
    assert_eq!(
        (&indexed["target"], &indexed["columns"][8]["reason"]),
        (&"sick".into(), &"it labels the rows".into())
    );
}

#[test]
fn every_format_gives_the_same_model_and_the_same_scores() {
    let folder = Folder::with_files();
    let written = ["out.arff", "out.xlsx", "out.parquet", "out.arrow"];
    for name in written {
        folder.ok(&format!("resample visits.csv --method none -o {name}"));
    }
    let model = |name: &str| folder.ok(&format!("train {name} --model forest:trees=5")).out;
    let scores = |name: &str| {
        let out = folder.ok(&format!("predict model.json {name}")).out;
        out.lines().map(|line| line.rsplit(',').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    folder.write("model.json", model("visits.csv"));
    for name in FILES.into_iter().chain(written) {
        assert!(model(name) == folder.read("model.json"), "{name}");
        assert_eq!(scores(name), scores("visits.csv"), "{name}");
    }
}

#[test]
fn rows_are_written_as_the_csv_has_them() {
    let folder = Folder::with_files();
    let resample =
        |name: &str| folder.ok(&format!("resample {name} --method smote --provenance")).out;
    let expected = resample("visits.csv").replace(",0.0,", ",0,").replace(",1.0,", ",1,");
    assert_eq!(resample("pandas.parquet"), expected);
}

#[test]
fn a_nested_column_is_refused_by_name_unless_it_is_ignored() {
    let folder = Folder::with_files();
    folder.run("inspect nested.parquet").fails(1, &["column \"tags\"", "nested", "--ignore tags"]);
    let resample = "resample nested.parquet --ignore tags --time at --method smote";
    folder.run(resample).fails(1, &["\"tags\"", ".parquet"]);
    folder.ok(&format!("{resample} -o out.parquet"));
    let summary = folder.inspect("out.parquet --ignore tags");
    assert_eq!((&summary["rows"], &summary["columns"][1]["max"]), (&36.into(), &24.0.into()));
    says(&notices(&summary), &["\"at\": it holds dates"]);
}

#[test]
fn a_fault_names_the_row_and_a_damaged_file_the_format() {
    let folder = Folder::with_files();
    folder.run("inspect polars.parquet --time visits").fails(1, &["row 3", "\"visits\""]);
    for (name, format) in [("polars.parquet", "Parquet"), ("pandas.feather", "Arrow")] {
        folder.write("cut", &std::fs::read(folder.path(name)).unwrap()[..900]);
        folder.run("inspect cut").fails(1, &["not a readable", format]);
    }
    // This makes a length in the footer negative.
    let mut bytes = std::fs::read(folder.path("pandas.feather")).unwrap();
    bytes[3447] ^= 0x80;
    folder.write("flipped", &bytes);
    folder.run("inspect flipped").fails(1, &["not a readable Arrow file"]);
}
