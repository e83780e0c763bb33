//! Help, and what the user hears when something is wrong.

use crate::{Folder, dataset, flagged, says};

#[test]
fn every_help_has_an_example_and_fits_100_columns() {
    let folder = Folder::with("");
    let main = folder.ok("--help").out;
    let listed = main.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = commands.filter(|&command| command != "help").collect();
    assert!(commands.len() >= 7, "{main}");
    for command in commands.into_iter().chain([""]) {
        let help = folder.ok(&format!("{command} --help")).out;
        says(&help, &[&format!("Example:\n  evenhand {command}")]);
        assert!(help.lines().all(|line| line.chars().count() <= 100), "{help}");
    }
    says(&folder.ok("compare --help").out, &["adasyn-knn", "k=5", "beta=1", "forest", "trees=100"]);
}

#[test]
fn the_manual_has_a_page_for_each_command_and_completions() {
    let folder = Folder::with("");
    folder.ok("manual share");
    says(&folder.read("share/man/evenhand-compare.1"), &["folds"]);
    says(&folder.read("share/completions/evenhand.bash"), &["--provenance"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_ends_quietly() {
    use std::process::Command;

    let folder = Folder::with(dataset("weather"));
    folder.ok("train t.csv -o model.json");
    let commands = [
        "inspect t.csv",
        "resample t.csv --method smote-n",
        "train t.csv",
        "show model.json",
        "predict model.json t.csv",
        "compare t.csv --model c45",
        "--help",
    ];
    for line in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(crate::runner::BINARY);
        command.args(line.split(' ')).arg("--quiet").current_dir(folder.path("."));
        let output = command.stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]), "{line}");
    }
}

/// Each command, with `DATA` for its table and `out.txt` for what it writes.
const COMMANDS: [&str; 3] = [
    "resample DATA --method smote -o out.txt",
    "train DATA -o out.txt",
    "compare DATA --model c45 --report out.txt",
];

/// The command says one thing, and neither leaves a file nor touches the one that was there.
#[track_caller]
fn check(folder: &Folder, command: &str, code: i32, phrase: &str) {
    folder.write("out.txt", "earlier");
    let files = || std::fs::read_dir(folder.path(".")).unwrap().count();
    let (before, run) = (files(), folder.run(command));
    run.fails(code, &[phrase]);
    assert_eq!(run.err.matches("error:").count(), 1, "{command}: {}", run.err);
    assert_eq!((files(), &*folder.read("out.txt")), (before, "earlier"), "{command}");
}

#[test]
fn a_fault_in_the_table_gets_one_message_from_every_command() {
    let folder = Folder::with(flagged());
    folder.write("ragged.csv", flagged() + "on,off,rare\n");
    folder.write("empty.csv", "");
    folder.write("one-class.csv", flagged().replace("rare", "usual"));
    let cases = [
        ("absent.csv", 1, "absent.csv"),
        ("ragged.csv", 1, "line 137"),
        ("empty.csv", 1, "empty.csv"),
        ("one-class.csv", 1, "class"),
        ("t.csv --target clas", 2, "\"class\""),
        ("t.csv --group site", 2, "\"site\""),
        ("t.csv --threads 0", 2, "--threads"),
    ];
    for command in COMMANDS {
        for (data, code, phrase) in cases {
            check(&folder, &command.replace("DATA", data), code, phrase);
        }
    }
}

#[test]
fn a_fault_in_the_options_gets_one_message() {
    let folder = Folder::with(flagged());
    folder.write("numeric.csv", dataset("labor"));
    folder.ok("train t.csv --model forest:trees=2 -o forest.json");
    let newer = folder.read("forest.json").replace("\"format_version\":2", "\"format_version\":9");
    folder.write("newer.json", newer);
    let cases = [
        ("resampel t.csv", 2, "'resample'"),
        ("resample t.csv -o out.txt", 2, "--method"),
        ("resample t.csv --method adasin-n -o out.txt", 2, "did you mean \"adasyn-n\"?"),
        ("resample t.csv --method smote:k=0 -o out.txt", 2, "k must be from 1 to 1000"),
        ("resample t.csv --method smote:beta=2 -o out.txt", 2, "beta must be from 0 to 1"),
        ("resample t.csv --method weights -o out.txt", 2, "`train` or `compare`"),
        ("resample t.csv --method smote:percent=1e12 -o out.txt", 1, "past the limit"),
        ("resample t.csv --method smote -o absent/out.txt", 1, "absent"),
        ("train t.csv --model forrest -o out.txt", 2, "did you mean \"forest\"?"),
        ("train t.csv --model c45:confidence=2 -o out.txt", 2, "confidence must be"),
        ("train numeric.csv --model id3 -o out.txt", 1, "numeric"),
        ("compare t.csv --folds 1 --report out.txt", 2, "folds must be at least 2"),
        ("compare t.csv --repeats 0 --report out.txt", 2, "--repeats must be"),
        ("compare t.csv --metric rocauc --report out.txt", 2, "did you mean \"roc_auc\"?"),
        ("compare t.csv --positive odd --report out.txt", 2, "\"rare\", \"usual\""),
        ("show forest.json --as rules -o out.txt", 2, "--model rules"),
        ("show t.csv -o out.txt", 1, "not a model"),
        ("show absent.json -o out.txt", 1, "absent.json"),
        ("predict newer.json t.csv -o out.txt", 1, "upgrade evenhand"),
        ("predict forest.json absent.csv -o out.txt", 1, "absent.csv"),
        ("predict forest.json numeric.csv -o out.txt", 1, "\"flag\""),
    ];
    for (command, code, phrase) in cases {
        check(&folder, command, code, phrase);
    }
}
