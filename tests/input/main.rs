//! Files as people really save them, through the binary.

mod arff;
mod columns;
mod inspect;
mod layouts;
#[cfg(target_os = "linux")]
mod limits;
mod output;
mod predict;
mod workbooks;

use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_evenhand");

/// A clean table with a column of each type and a missing cell.
const CLEAN: &str = "outlook,rain,play\nsunny,0.5,no\nsunny,1.25,no\ncloudy,12,yes\nwet,?,no\n\
                     wet,30.75,no\ncloudy,8,yes\nsunny,0,no\nwet,22.5,no\n";

/// A folder to run commands in. A command is one string, cut at its spaces.
struct Folder(TempDir);

struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

impl Folder {
    /// A folder that holds `t.csv`. The format of an input is not told from its name.
    fn with(table: impl AsRef<[u8]>) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        folder.write("t.csv", table);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn finish(&self, command: &mut Command) -> Run {
        let output = command.current_dir(self.0.path()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    fn run(&self, command: &str) -> Run {
        self.finish(Command::new(BINARY).args(command.split_whitespace()))
    }

    /// Runs a shell script in which `"$0"` is the binary.
    #[cfg(target_os = "linux")]
    fn shell(&self, script: &str) -> Run {
        self.finish(Command::new("sh").args(["-c", script, BINARY]))
    }

    #[track_caller]
    fn ok(&self, command: &str) -> Run {
        let run = self.run(command);
        assert_eq!(run.code, Some(0), "{command}: {}", run.err);
        run
    }

    #[track_caller]
    fn inspect(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("inspect --json {arguments}")).out).unwrap()
    }
}

impl Run {
    #[track_caller]
    fn fails(&self, code: i32, phrases: &[&str]) {
        assert_eq!((self.code, &*self.out), (Some(code), ""), "{}", self.err);
        says(&self.err, phrases);
    }
}

#[track_caller]
fn says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in: {text}");
    }
}

#[track_caller]
fn inspect(table: impl AsRef<[u8]>, options: &str) -> Value {
    Folder::with(table).inspect(&format!("t.csv {options}"))
}

#[track_caller]
fn refused(table: impl AsRef<[u8]>, options: &str, phrases: &[&str]) {
    let run = Folder::with(table).run(&format!("inspect t.csv {options}"));
    run.fails(1, phrases);
    says(&run.err, &["t.csv"]);
}

/// What two files of the same table have in common.
fn contents(summary: &Value) -> [Value; 3] {
    ["rows", "columns", "classes"].map(|key| summary[key].clone())
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

fn notices(summary: &Value) -> String {
    let notices = summary["notices"].as_array().unwrap().iter();
    notices.map(|notice| notice.as_str().unwrap()).collect()
}
