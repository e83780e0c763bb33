//! Files as people really save them, through the binary.

mod arff;
mod arrow;
mod columns;
mod inspect;
mod layouts;
#[cfg(target_os = "linux")]
mod limits;
mod meanings;
mod output;
mod predict;
mod roles;
#[path = "../runner/mod.rs"]
mod runner;
mod workbooks;

use serde_json::Value;

use crate::runner::{BINARY, Folder, says};

/// A clean table with a column of each type and a missing cell.
const CLEAN: &str = "outlook,rain,play\nsunny,0.5,no\nsunny,1.25,no\ncloudy,12,yes\nwet,?,no\n\
                     wet,30.75,no\ncloudy,8,yes\nsunny,0,no\nwet,22.5,no\n";

impl Folder {
    /// A folder with the files that `files/make.py` wrote.
    fn with_files() -> Folder {
        let folder = Folder::with("");
        for file in
            std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/input/files")).unwrap()
        {
            let file = file.unwrap();
            if let Ok(bytes) = std::fs::read(file.path()) {
                folder.write(file.file_name().to_str().unwrap(), bytes);
            }
        }
        folder
    }

    #[track_caller]
    fn inspect(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("inspect --json {arguments}")).out).unwrap()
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

/// A table whose first column is `name`, beside an ordinary feature and a class.
fn table(name: &str, cells: &[impl AsRef<str>]) -> String {
    let row = |(row, cell): (usize, &dyn AsRef<str>)| {
        format!(
            "{};{};{}\n",
            cell.as_ref(),
            ["red", "red", "blue"][row % 3],
            ["no", "yes"][row % 2]
        )
    };
    let cells = cells.iter().map(|cell| cell as &dyn AsRef<str>);
    format!("{name};colour;class\n{}", cells.enumerate().map(row).collect::<String>())
}

#[track_caller]
fn column(cells: &[impl AsRef<str>], options: &str) -> Value {
    inspect(table("x", cells), options)["columns"][0].clone()
}

/// Thirty different numbers, with `odd` in place of the one on line 5.
fn numbers_and(odd: &str) -> Vec<String> {
    (0..30).map(|row| if row == 3 { odd.to_owned() } else { (row * 7 % 31).to_string() }).collect()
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
