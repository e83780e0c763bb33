//! The commands, through the binary.

mod compare;
mod evaluate;
mod export;
mod faults;
mod models;
mod resample;
#[path = "../runner/mod.rs"]
mod runner;
mod saved;
mod verdict;

use std::path::Path;

use nominal_core::Seed;
use rand::RngExt;
use serde_json::Value;

use crate::runner::{Folder, says};

fn repository_file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

fn dataset(name: &str) -> String {
    repository_file(&format!("datasets/{name}.csv"))
}

/// Every rare row has the flag, and so do twice as many usual rows: without a method, a tree
/// finds no rare row.
fn flagged() -> String {
    let rows = [("on,rare\n", 15), ("on,usual\n", 30), ("off,usual\n", 90)];
    "flag,class\n".to_owned() + &rows.map(|(row, count)| row.repeat(count)).concat()
}

/// Rows whose four numbers say nothing about the class. Each stands `copies` times at its site.
fn noise(sites: usize, copies: usize) -> String {
    let mut random = Seed(1).random();
    let row = |site: usize| {
        let cells = [(); 4].map(|()| format!("{:.3}", random.random::<f64>())).join(",");
        format!("s{site},{cells},{}\n", if site.is_multiple_of(4) { "rare" } else { "usual" })
            .repeat(copies)
    };
    "site,a,b,c,d,class\n".to_owned() + &(0..sites).map(row).collect::<String>()
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The text with one space between words, whatever the layout.
fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
