//! What `predict` accepts.

use crate::{Folder, says};

/// A folder with a model that says `yes` for a cloudy sky in zone 2.
fn trained() -> Folder {
    let rows = "cloudy,2,0.5,yes\ncloudy,1,0.5,no\nsunny,2,0.5,no\nsunny,1,0.5,no\n".repeat(6);
    let folder = Folder::with(format!("sky,zone,rain,play\n{rows}"));
    folder.ok("train t.csv --model c45 --nominal zone -o model.json");
    folder
}

#[test]
fn columns_may_be_reordered_added_and_respelled() {
    let folder = trained();
    folder.write("new.csv", "RAIN;note;zone;Sky\n1,5;a b;2.0;Cloudy\nNA;;1;cloudy\n");
    let run = folder.ok("predict model.json new.csv");
    let header = "RAIN;note;zone;Sky;predicted;score_no;score_yes";
    assert_eq!(run.out, format!("{header}\n1,5;a b;2.0;Cloudy;yes;0;1\nNA;;1;cloudy;no;1;0\n"));
    assert!(!run.err.contains("unseen"));
}

#[test]
fn an_unseen_category_is_missing() {
    let folder = trained();
    folder.write("new.csv", "sky,zone,rain\nfoggy,2,1\n?,2,1\nfoggy,2,1\n");
    let run = folder.ok("predict model.json new.csv");
    says(&run.out, &["foggy,2,1,no,0.5,0.5\n?,2,1,no,0.5,0.5\n"]);
    says(&run.err, &["2 cells", "\"sky\"", "\"foggy\""]);
    folder.ok("predict model.json new.csv -o out.arff");
    says(&folder.read("out.arff"), &["@attribute sky {cloudy,sunny,foggy}", "foggy,2,1,no"]);
}

#[test]
fn an_absent_column_or_a_wrong_cell_is_named() {
    let folder = trained();
    folder.write("new.csv", "sky,rain\nsunny,1\n");
    folder.run("predict model.json new.csv").fails(1, &["new.csv", "\"zone\""]);
    folder.write("new.csv", "sky,zone,rain\nsunny,1,heavy\n");
    folder.run("predict model.json new.csv").fails(1, &["line 2", "\"rain\"", "\"heavy\""]);
}

#[test]
fn earlier_predictions_are_not_overwritten() {
    let folder = trained();
    folder.ok("predict model.json t.csv -o once.csv");
    let run = folder.ok("predict model.json once.csv");
    says(&run.out, &["play,predicted,score_no,score_yes,predicted_2,score_no_2,score_yes_2\n"]);
    says(&run.err, &["predicted_2"]);
}

#[test]
fn a_damaged_model_is_an_error() {
    let folder = trained();
    let model = folder.read("model.json");
    for damaged in [&model[..model.len() / 2], "", "[]", &model.replace("\"sunny\"", "\"cloudy\"")]
    {
        folder.write("damaged.json", damaged);
        folder.run("predict damaged.json t.csv").fails(1, &["damaged.json"]);
    }
    folder.write("newer.json", model.replace("\"format_version\":2", "\"format_version\":99"));
    folder.run("predict newer.json t.csv").fails(1, &["newer.json", "99"]);
}

#[test]
fn a_model_keeps_the_options_that_give_cells_their_meaning() {
    let rows =
        "2,5;Aa;yes\n1.500;Aa;no\n-999;AA;no\n3;aa;yes\n2.000;aa;no\n1.750;AA;no\n".repeat(4);
    let folder = Folder::with(format!("level;gene;sick\n{rows}"));
    folder.ok("train t.csv --model c45 --missing -999 --decimal comma --case merge -o model.json");
    folder.write("new.csv", "level;gene\n-999;aA\n?;aA\n1.600;aA\n");
    let run = folder.ok("predict model.json new.csv");
    let results: Vec<&str> = run.out.lines().map(|line| line.split_once(';').unwrap().1).collect();
    assert!(
        results[1] == results[2]
            && results[3].starts_with("aA;no;1")
            && !run.err.contains("unseen"),
        "{}",
        run.out
    );
    // A file that shows another mark is read by its own.
    folder.write("new.csv", "level,gene\n1.600,aa\n0.5,aa\n");
    says(&folder.ok("predict model.json new.csv").out, &["1.600,aa,yes"]);
}

#[test]
fn a_column_that_the_model_never_reads_may_be_absent() {
    let folder = trained();
    folder.write("new.csv", "sky,zone\ncloudy,2\n");
    says(&folder.ok("predict model.json new.csv").out, &["cloudy,2,yes"]);
}

#[test]
fn a_model_may_be_gzipped() {
    let folder = trained();
    folder.ok("train t.csv --model c45 --nominal zone -o model.json.gz");
    assert!(std::fs::read(folder.path("model.json.gz")).unwrap().starts_with(b"\x1f\x8b"));
    assert_eq!(
        folder.ok("predict model.json.gz t.csv").out,
        folder.ok("predict model.json t.csv").out
    );
}
