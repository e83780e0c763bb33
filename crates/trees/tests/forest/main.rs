//! The random forest, through its public interface.

mod growing;
mod options;
mod out_of_bag;
mod saving;

use nominal_core::{Learner, Model, Seed, Table};
use rand::RngExt;
use trees::forest::{Forest, ForestLearner};

fn dataset(name: &str) -> Table {
    table_io::read_table(format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

fn grow(table: &Table, trees: usize) -> Forest {
    ForestLearner::default().trees(trees).unwrap().fit(table, Seed(1)).unwrap().model
}

/// The share of rows whose class is predicted, going by the classes' names.
fn accuracy(forest: &Forest, table: &Table) -> f64 {
    let predicted = forest.scores(table).unwrap().predicted();
    let hits = predicted.iter().zip(table.labels()).filter(|&(&ours, &theirs)| {
        forest.schema().classes[usize::from(ours)] == table.schema().classes[usize::from(theirs)]
    });
    hits.count() as f64 / table.rows() as f64
}

fn names(numbers: impl IntoIterator<Item = usize>) -> Vec<String> {
    numbers.into_iter().map(|number| format!("{number:05}")).collect()
}

fn cells(names: &[String]) -> impl Iterator<Item = &str> {
    names.iter().map(String::as_str)
}

/// Missing cells in a numeric, a narrow and a wide column. The last decides most rows' class, and
/// rows repeat, so trees have every kind of split and leaf.
fn untidy(rows: usize, classes: usize) -> Table {
    let mut random = Seed(7).random();
    let mut draw = |most| (0..rows).map(|_| random.random_range(0..most)).collect::<Vec<usize>>();
    let (slips, kinds) = (draw(8), draw(rows / 2));
    let class = |(kind, slip): (&usize, usize)| {
        (kind % 41 + usize::from(slip == 0) * (1 + kind % 97)) % classes
    };
    let labels = names(kinds.iter().zip(slips).map(class));
    let number = |&kind: &usize| if kind % 7 == 0 { f64::NAN } else { kind as f64 / 3.0 };
    let (narrow, wide) = (names(kinds.iter().map(|k| k % 20)), names(kinds.iter().map(|k| k % 41)));
    let known = |name| Some(name).filter(|&name| name != "00003");
    let builder = Table::builder().numeric("number", kinds.iter().map(number));
    let builder = builder.nominal("narrow", cells(&narrow).map(known));
    builder.nominal("wide", cells(&wide).map(known)).target("class", cells(&labels)).unwrap()
}
