//! What `inspect` shows.

use serde_json::json;

use crate::{Folder, says};

const TABLE: &str =
    "Day,sky,rain,play\nD1,grey,2.5,no\nD2,grey,2.5,no\nD3,grey,2.5,yes\nD4,?,10,no\nD5,blue,,no\n";

#[test]
fn the_figures() {
    let summary = Folder::with(TABLE).inspect("t.csv");
    let categories = json!([{"name": "blue", "rows": 1}, {"name": "grey", "rows": 3}]);
    assert_eq!(
        summary["columns"],
        json!([
            {"name": "Day", "type": "set_aside", "reason": "it looks like an identifier"},
            {"name": "sky", "type": "nominal", "missing": 1, "categories": categories},
            {"name": "rain", "type": "numeric", "missing": 1, "min": 2.5, "max": 10.0, "mean": 4.375},
            {"name": "play", "type": "class"},
        ])
    );
    assert_eq!(summary["imbalance"], 4.0);
    assert_eq!((&summary["duplicate_rows"], &summary["conflicting_rows"]), (&json!(1), &json!(3)));
}

#[test]
fn the_page_ends_with_a_command_that_reads_the_file_the_same_way() {
    let page =
        Folder::with(TABLE).ok("inspect t.csv --missing -9 --nominal rain --separator ,").out;
    says(
        &page,
        &["5 rows", "identifier", "2: grey, blue", "80.0%", "4.0 to 1", "Duplicate rows: 1"],
    );
    assert!(
        page.ends_with("evenhand compare t.csv --nominal rain --missing=-9 --separator comma\n"),
        "{page}"
    );
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let run = Folder::with(TABLE.replace('y', "\x1b[2Jy")).ok("inspect t.csv");
    says(&run.out, &["[2Jy"]);
    assert!(!run.out.contains('\x1b') && !run.err.contains('\x1b'));
}

#[test]
fn no_name_can_turn_the_text_round_in_any_output() {
    let rows = "a\u{202e}b,y\u{9b}s\nc,no\n".repeat(6);
    let folder = Folder::with(format!("s\u{202e}y,play\u{9b}\n{rows}"));
    folder.ok("train t.csv --model c45 -o model.json");
    let compare = "compare t.csv --model c45 --method none --folds 2 --repeats 1";
    for command in [
        "inspect t.csv",
        "inspect t.csv --json",
        "train t.csv --model c45",
        "show model.json",
        "show model.json --as svg",
        "show model.json --as dot",
        "evaluate model.json t.csv --json",
        "resample t.csv --method random-over --json -o out.csv",
        compare,
        &format!("{compare} --json --report -"),
    ] {
        let run = folder.ok(command);
        assert!(!(run.out + &run.err).contains(['\u{202e}', '\u{9b}']), "{command}");
    }
    assert_eq!(folder.inspect("t.csv")["target"], "play\u{9b}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_printed_command_runs_though_a_name_has_a_line_break() {
    let folder =
        Folder::with(format!("\"went\nout\",sky\n{}", "yes,blue\nno,grey\nno,blue\n".repeat(6)));
    let run = folder
        .shell("\"$0\" compare t.csv --target 'went\nout' --model c45 --method none --folds 2");
    let command =
        run.out.lines().find_map(|line| line.trim().strip_prefix("evenhand train")).unwrap();
    let trained = folder.shell(&format!("\"$0\" train{command}"));
    assert_eq!(trained.code, Some(0), "{}", trained.err);
}
