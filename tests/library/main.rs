//! The crates together, against worked cases and the answers of other programs.

mod assessment;
mod audit;
mod blending;
mod cancelling;
mod classifiers;
mod contract;
mod copies;
mod distance;
mod evolve;
mod experiment;
mod folds;
mod goals;
mod guards;
mod leakage;
mod metrics;
mod model_contract;
mod names;
mod one_hot;
mod oversampling;
mod saving;
mod splits;
mod time;
mod undersampling;

use std::path::{Path, PathBuf};

use experiments::{Classifier, Comparison, Experiment, Goal, Method, Metric};
use nominal_core::{Column, Fitted, Learner, Origin, Resampled, Sampler, Seed, Table};
use pipeline::Pipeline;
use serde::de::DeserializeOwned;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn dataset(name: &str) -> Table {
    let file = path(&format!("datasets/{name}.csv"));
    let is_coded = matches!(name, "balance-scale" | "flare");
    if is_coded { table_io::read_nominal_table(file) } else { table_io::read_table(file) }.unwrap()
}

/// The cases in a file under `tests/expected`.
fn stored<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let json = std::fs::read(path("tests/expected").join(name)).unwrap();
    let cases: Vec<T> = serde_json::from_slice(&json).unwrap();
    assert!(!cases.is_empty());
    cases
}

/// A table from rows such as `1.5,red,rare`, with spaces between rows and `?` for a missing cell.
fn table(rows: &str) -> Table {
    let rows: Vec<Vec<&str>> = rows.split_whitespace().map(|r| r.split(',').collect()).collect();
    let last = rows[0].len() - 1;
    let builder = (0..last).fold(Table::builder(), |builder, at| {
        let cells = rows.iter().map(|row| Some(row[at]).filter(|&cell| cell != "?"));
        let numbers = cells.clone().map(|cell| cell.map_or(Ok(f64::NAN), str::parse));
        match numbers.collect::<Result<Vec<f64>, _>>() {
            Ok(numbers) => builder.numeric(&format!("column{at}"), numbers),
            Err(_) => builder.nominal(&format!("column{at}"), cells),
        }
    });
    builder.target("class", rows.iter().map(|row| row[last])).unwrap()
}

/// `count` rows for [`table`].
fn rows(count: usize, row: impl FnMut(usize) -> String) -> String {
    (0..count).map(row).map(|row| row + " ").collect()
}

/// A row's features, as [`table`] spells them.
fn spelled(table: &Table, row: usize) -> String {
    let cells = table.columns().iter().zip(&table.schema().features);
    let cells = cells.map(|(column, feature)| match column {
        Column::Nominal(codes) => feature.categories().get(usize::from(codes[row])).cloned(),
        Column::Numeric(values) => (!values[row].is_nan()).then(|| values[row].to_string()),
    });
    cells.map(|cell| cell.unwrap_or("?".into())).collect::<Vec<_>>().join(",")
}

fn numbers(table: &Table, column: usize) -> &[f64] {
    let Column::Numeric(values) = &table.columns()[column] else { panic!("not numeric") };
    values
}

fn resample(method: &str, table: &Table) -> Resampled {
    method.parse::<Method>().unwrap().resample(table, Seed(1)).unwrap()
}

/// Each synthetic row, and the real row that it grew from.
fn added(resampled: &Resampled) -> impl Iterator<Item = (usize, usize)> {
    let origins = resampled.origins.iter().enumerate();
    origins.filter(|(_, o)| matches!(o, Origin::Synthetic(_))).map(|(row, o)| (row, o.row()))
}

fn every_method() -> Vec<&'static str> {
    Method::help().iter().map(|help| help.name).collect()
}

fn fit_method(method: &Method, model: &str, table: &Table) -> Fitted<Classifier> {
    let goal = Goal::new(Metric::default(), None, table).unwrap();
    Pipeline { method, learner: &model.parse().unwrap(), goal }.fit(table, Seed(1)).unwrap()
}

fn fit(method: &str, model: &str, table: &Table) -> Fitted<Classifier> {
    fit_method(&method.parse().unwrap(), model, table)
}

fn saved(classifier: &Classifier) -> Vec<u8> {
    let mut file = Vec::new();
    classifier.save(&mut file).unwrap();
    file
}

fn experiment(methods: &[&str], models: &[&str], folds: usize, repeats: usize) -> Experiment {
    let experiment = Experiment::default().folds(folds).unwrap().repeats(repeats).unwrap();
    let experiment = experiment.methods(methods.iter().map(|name| name.parse().unwrap()).collect());
    experiment.models(models.iter().map(|name| name.parse().unwrap()).collect())
}

fn run(experiment: &Experiment, table: &Table) -> Comparison {
    experiment.run("table", table).unwrap()
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

#[track_caller]
fn near(found: f64, expected: f64, tolerance: f64, case: &str) {
    assert!((found - expected).abs() <= tolerance, "{case}: {found} is not {expected}");
}

#[track_caller]
fn tells(notices: &[nominal_core::Notice], phrase: &str) {
    assert!(
        notices.iter().any(|notice| notice.text.contains(phrase)),
        "no {phrase:?} in {notices:?}"
    );
}
