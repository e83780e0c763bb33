//! Gradient boosting, through its public interface.

mod folds;
mod growing;
mod saving;

use boost::{Boost, BoostLearner};
use nominal_core::{Learner, Model, Result, Scores, Seed, Table};
use rand::RngExt;

fn dataset(name: &str) -> Table {
    table_io::read_table(format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn fit(learner: BoostLearner, table: &Table) -> Boost {
    learner.fit(table, Seed(1)).unwrap().model
}

/// Boosting as textbooks have it, with nothing left to chance.
fn exact(trees: usize, depth: usize, rate: f64) -> Result<BoostLearner> {
    let learner = BoostLearner::default().trees(trees)?.depth(depth)?.rate(rate)?;
    learner.row_share(1.0)?.column_share(1.0)?.noise(0.0)?.thinning(0.0)
}

fn log_loss(scores: &Scores, labels: &[u16]) -> f64 {
    let losses = scores.iter().zip(labels).map(|(scores, &label)| -scores[usize::from(label)].ln());
    losses.sum::<f64>() / labels.len() as f64
}

/// The log loss on every other row, of a default model of the rest.
fn held_out_loss(table: &Table) -> f64 {
    let [train, test] = [0, 1].map(|half| table.select(&table.rows_where(|row| row % 2 == half)));
    log_loss(&fit(BoostLearner::default(), &train).scores(&test).unwrap(), test.labels())
}

/// Nominal `columns` and classes, from their numbers.
fn nominal(columns: &[Vec<usize>], classes: impl IntoIterator<Item = usize>) -> Table {
    let name = |number: usize| format!("{number:05}");
    let mut builder = Table::builder();
    for (index, column) in columns.iter().enumerate() {
        let cells = Vec::from_iter(column.iter().copied().map(name));
        builder = builder.nominal(&name(index), cells.iter().map(String::as_str));
    }
    let classes = Vec::from_iter(classes.into_iter().map(name));
    builder.target("class", classes.iter().map(String::as_str)).unwrap()
}

fn draws(rows: usize, below: usize, seed: u64) -> Vec<usize> {
    let mut random = Seed(seed).random();
    (0..rows).map(|_| random.random_range(0..below)).collect()
}

/// Missing cells in a numeric, a narrow and a wide column, which all bear on the class.
fn untidy(rows: usize, classes: usize) -> Table {
    let (kinds, slips) = (draws(rows, 5000, 1), draws(rows, 3, 2));
    let text = |modulus: usize| {
        Vec::from_iter(
            kinds.iter().map(|kind| (kind % modulus > 0).then(|| (kind % modulus).to_string())),
        )
    };
    let class = |(kind, slip): (&usize, usize)| {
        (kind % 7 / 3 + kind % 41 / 2 + kind / 2500 + slip / 2) % classes
    };
    let labels = Vec::from_iter(kinds.iter().zip(slips).map(class).map(|class| class.to_string()));
    Table::builder()
        .numeric(
            "number",
            kinds.iter().map(|&kind| if kind % 11 == 0 { f64::NAN } else { kind as f64 }),
        )
        .nominal("narrow", text(7).iter().map(Option::as_deref))
        .nominal("wide", text(41).iter().map(Option::as_deref))
        .target("class", labels.iter().map(String::as_str))
        .unwrap()
}
