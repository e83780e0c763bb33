//! What the reproductions share. Their tables of results are those of `compare --export`.

use anyhow::{Result, bail};
use experiments::{Comparison, Experiment};
use nominal_core::{Table, TextTable};
use report::{Study, terminal};
use table_io::{read_nominal_table, read_table};

use crate::workspace::root;

/// How a table's columns of digits are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codes {
    Categories,
    Numbers,
}

pub(super) fn dataset(name: &str, codes: Codes) -> Result<Table> {
    let path = root().join("datasets").join(format!("{name}.csv"));
    Ok(if codes == Codes::Categories { read_nominal_table(path)? } else { read_table(path)? })
}

/// Runs the experiment, and stops at a method that failed rather than print a table with a hole.
pub(super) fn compare(experiment: &Experiment, name: &str, table: &Table) -> Result<Comparison> {
    let comparison = experiment.run(name, table)?;
    if let Some(error) = comparison.outcomes.iter().find_map(|outcome| outcome.error.as_ref()) {
        bail!("{name}: {error}");
    }
    Ok(comparison)
}

/// Writes the study's export and its page into target/reproduce/NAME.
pub(super) fn export(study: &Study, name: &str) -> Result<()> {
    let folder = root().join("target/reproduce").join(name);
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("report.html"), report::html::page(study))?;
    for file in study.export() {
        std::fs::write(folder.join(file.name), file.bytes)?;
    }
    print_text(&format!("The matrices, charts and scores are in target/reproduce/{name}."));
    Ok(())
}

pub(super) fn print_table(table: &TextTable) {
    println!("{}", terminal::table(table));
}

pub(super) fn print_text(text: &str) {
    println!("{}\n", terminal::paragraph(text, ""));
}

pub(super) fn row(name: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(cells).collect()
}
