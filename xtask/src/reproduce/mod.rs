//! Reruns the experiments of the three source texts, and measures how often the verdict is fooled.

mod adasyn;
mod dec;
mod noise;
mod trees;

use std::str::FromStr;

use anyhow::{Result, bail};
use experiments::{Comparison, Experiment, Metric, Outcome};
use nominal_core::{Table, Working};
use report::terminal;
use table_io::{read_nominal_table, read_table};

#[derive(Clone, Copy, clap::Subcommand)]
pub(crate) enum Experiments {
    /// The worked example of ADASYN-N and ADASYN-kNN, then Balance-Scale under both protocols
    Adasyn,
    /// ID3 and C4.5 on weather, then each tree and pruning across the tables
    Trees,
    /// DEC-SVM and four other SVMs on twelve two-class tables
    Dec,
    /// How often a default `compare` claims a winner on tables of pure noise
    Noise {
        /// The number of tables
        #[arg(long, default_value_t = 400)]
        tables: usize,
    },
}

pub(crate) fn run(experiment: Experiments) -> Result<()> {
    match experiment {
        Experiments::Adasyn => adasyn::run(),
        Experiments::Trees => trees::run(),
        Experiments::Dec => dec::run(),
        Experiments::Noise { tables } => noise::run(tables),
    }
}

/// How a table's columns of digits are read.
#[derive(Clone, Copy, PartialEq)]
enum Codes {
    Categories,
    Numbers,
}

fn dataset(name: &str, codes: Codes) -> Result<Table> {
    let path = crate::workspace::root().join("datasets").join(format!("{name}.csv"));
    Ok(if codes == Codes::Categories { read_nominal_table(path)? } else { read_table(path)? })
}

fn parsed<T: FromStr>(names: &[&str]) -> Result<Vec<T>, T::Err> {
    names.iter().map(|name| name.parse()).collect()
}

/// Runs the experiment, and stops at a method that failed rather than print a table with a hole.
fn compare(experiment: &Experiment, name: &str, table: &Table) -> Result<Comparison> {
    let comparison = experiment.run(name, table)?;
    if let Some(error) = comparison.outcomes.iter().find_map(|outcome| outcome.error.as_ref()) {
        bail!("{name}: {error}");
    }
    Ok(comparison)
}

/// An undefined figure prints as NaN.
fn mean(outcome: &Outcome, metric: Metric) -> f64 {
    outcome.mean(metric).unwrap_or(f64::NAN)
}

fn print_table(table: &Working) {
    println!("{}", terminal::table(table));
}

fn print_text(text: &str) {
    println!("{}\n", terminal::paragraph(text, ""));
}

fn row(name: &str, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(cells).collect()
}
