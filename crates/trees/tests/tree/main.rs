//! ID3 and C4.5 through their public interface.

mod extremes;
mod growing;
mod pruning;
mod rules;
mod saving;
mod weka;

use std::path::PathBuf;

use nominal_core::{Column, Learner, MISSING, Seed, Table, TextTable};
use trees::{Pruning, Tree, TreeLearner};

fn project() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn dataset(name: &str) -> Table {
    table_io::read_table(project().join(format!("datasets/{name}.csv"))).unwrap()
}

/// The table with one cell in 41 missing, on a fixed pattern.
fn with_holes(table: &Table) -> Table {
    let mut columns = table.columns().to_vec();
    for (at, column) in columns.iter_mut().enumerate() {
        for row in (0..table.rows()).filter(|row| (7 * row + 13 * at) % 41 == 0) {
            match column {
                Column::Nominal(codes) => codes[row] = MISSING,
                Column::Numeric(values) => values[row] = f64::NAN,
            }
        }
    }
    Table::new(table.schema().clone(), columns, table.labels().to_vec()).unwrap()
}

/// A nominal table from rows such as `"sunny ? yes"`, with the class last.
fn words(names: &[&str], rows: &[&str]) -> Table {
    let cells = |at| rows.iter().map(move |row| row.split(' ').nth(at).unwrap());
    let builder = names.iter().enumerate().fold(Table::builder(), |builder, (at, name)| {
        builder.nominal(name, cells(at).map(|cell| Some(cell).filter(|&cell| cell != "?")))
    });
    builder.target("class", cells(names.len())).unwrap()
}

/// The rows of the table of working whose title starts so, with their cells joined by bars.
fn working(
    learner: TreeLearner,
    growing: &Table,
    held_out: Option<&Table>,
    title: &str,
) -> Vec<String> {
    let mut tables: Vec<TextTable> = Vec::new();
    learner.fit_parts(growing, held_out, Some(&mut tables)).unwrap();
    let table = tables.iter().find(|table| table.title.starts_with(title)).unwrap();
    assert!(table.rows.iter().all(|row| row.len() == table.header.len()));
    table.rows.iter().map(|row| row.join("|")).collect()
}

/// C4.5 and ID3 with each pruning.
fn learners() -> Vec<TreeLearner> {
    let prunings = [
        Pruning::None,
        Pruning::Pessimistic { confidence: 0.25 },
        Pruning::ReducedError { holdout: 1.0 / 3.0, strict: false },
        Pruning::Pre { z: 0.5 },
    ];
    let each = |learner: TreeLearner| prunings.map(|pruning| learner.pruning(pruning).unwrap());
    [TreeLearner::c45(), TreeLearner::id3()].into_iter().flat_map(each).collect()
}

/// Each of those trees on each of a few tables that it accepts.
fn assorted_trees() -> Vec<(Table, Tree)> {
    let mut trees = Vec::new();
    for table in ["car", "soybean", "credit-g", "glass", "labor"].map(dataset) {
        let accepted = if table.schema().is_nominal() { 8 } else { 4 };
        trees.extend(
            learners()[..accepted].iter().map(|&learner| (table.clone(), fit(learner, &table))),
        );
    }
    trees
}

fn unpruned() -> TreeLearner {
    TreeLearner::c45().pruning(Pruning::None).unwrap()
}

fn fit(learner: TreeLearner, table: &Table) -> Tree {
    learner.fit(table, Seed::default()).unwrap().model
}

fn text(tree: &Tree) -> String {
    let mut out = Vec::new();
    tree.write_text(None, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}
