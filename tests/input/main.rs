//! Files as people really save them, through the binary.

mod arff;
mod columns;
mod inspect;
mod layouts;
#[cfg(target_os = "linux")]
mod limits;
mod output;
mod predict;
#[path = "../runner/mod.rs"]
mod runner;
mod workbooks;

use serde_json::Value;

use crate::runner::{BINARY, Folder, says};

/// A clean table with a column of each type and a missing cell.
const CLEAN: &str = "outlook,rain,play\nsunny,0.5,no\nsunny,1.25,no\ncloudy,12,yes\nwet,?,no\n\
                     wet,30.75,no\ncloudy,8,yes\nsunny,0,no\nwet,22.5,no\n";

impl Folder {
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
