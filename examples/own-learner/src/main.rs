//! Cross-validates a learner and a sampler of its own beside the forest, and prints the verdict.

use std::sync::Arc;

use experiments::{Experiment, Method, NamedLearner};
use nominal_core::{
    Column, Error, Fitted, Learner, Model, Resampled, Result, Sampler, Schema, Scores, Seed, Table,
    slot,
};
use report::Study;

/// Scores a row by the classes of the training rows that share its category in the first column.
struct FirstColumn;

struct ClassShares {
    schema: Arc<Schema>,
    /// The weight of each class, for a missing cell and then for each category.
    weights: Vec<Vec<f64>>,
}

impl Learner for FirstColumn {
    type Model = ClassShares;

    fn fit(&self, table: &Table, _: Seed) -> Result<Fitted<ClassShares>> {
        let Column::Nominal(codes) = &table.columns()[0] else {
            return Err(Error::Unsupported("the first column must be nominal".into()));
        };
        let schema = table.schema().clone();
        let slots = schema.features[0].categories().len() + 1;
        let mut weights = vec![vec![1.0; table.classes()]; slots];
        for (row, (&code, &label)) in codes.iter().zip(table.labels()).enumerate() {
            weights[slot(code)][usize::from(label)] += table.weight(row);
        }
        Ok(Fitted { model: ClassShares { schema, weights }, notices: Vec::new() })
    }
}

impl Model for ClassShares {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let Column::Nominal(codes) = &columns[0] else { unreachable!("the schema says nominal") };
        let shares = codes.iter().flat_map(|&code| {
            let weights = &self.weights[slot(code)];
            let total: f64 = weights.iter().sum();
            weights.iter().map(move |weight| weight / total)
        });
        Scores::new(self.schema.classes.len(), shares.collect())
    }
}

/// Keeps the rarest class, and every seventh row of the others.
struct EverySeventh;

impl Sampler for EverySeventh {
    fn resample(&self, table: &Table, _: Seed) -> Result<Resampled> {
        let rare = table.rarest_class();
        Ok(Resampled::keeping(table, |row| table.labels()[row] == rare || row % 7 == 0, Vec::new()))
    }
}

/// A quarter of the customers pay monthly. Of those 35% leave, and of the others 2%.
fn customers() -> Result<Table> {
    let chance = |column, row| Seed(column).derive(row).0 as f64 / u64::MAX as f64;
    let is_monthly = |row| chance(0, row) < 0.25;
    let leaves = |row| chance(1, row) < if is_monthly(row) { 0.35 } else { 0.02 };
    Table::builder()
        .nominal("contract", (0..800).map(|row| if is_monthly(row) { "monthly" } else { "yearly" }))
        .numeric("age", (0..800).map(|row| (18.0 + 60.0 * chance(2, row)).round()))
        .target("customer", (0..800).map(|row| if leaves(row) { "leaves" } else { "stays" }))
}

fn main() -> Result<()> {
    let comparison = Experiment::default()
        .methods(vec![Method::from_sampler("every-seventh", EverySeventh), "smote".parse()?])
        .models(vec![NamedLearner::from_learner("first-column", FirstColumn), "forest".parse()?])
        .repeats(1)?
        .run("customers", &customers()?)?;
    print!("{}", Study::new(vec![comparison]).text());
    Ok(())
}
