//! The k-nearest-neighbours classifier.

use std::sync::Arc;

use nominal_core::distance::{Distance, Measure};
use nominal_core::{
    Code, Column, Error, Fitted, Learner, MISSING, Model, Result, Schema, Scores, Seed, Table,
};
use serde::{Deserialize, Serialize};

use crate::Search;

/// The parameters of a [`Knn`] classifier.
///
/// ```
/// use neighbours::KnnLearner;
/// use nominal_core::{Learner, Model, Seed, Table};
///
/// let table = Table::builder()
///     .numeric("x", [0.0, 1.0, 3.0, 7.0])
///     .target("class", ["a", "a", "b", "b"])?;
/// let model = KnnLearner::default().k(2)?.fit(&table, Seed(1))?.model;
/// assert_eq!(model.scores(&table)?.row(2), [0.5, 0.5]);
/// # Ok::<(), nominal_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KnnLearner(Search);

impl KnnLearner {
    /// Sets how many neighbours vote. The default is 5.
    pub fn k(self, k: usize) -> Result<KnnLearner> {
        self.0.k(k).map(KnnLearner)
    }

    /// Keeps nothing of a table but what is saved, so that the model outlives a cancelled job.
    fn model(self, rows: Rows) -> Result<Knn> {
        let table = Table::new(rows.schema, rows.columns, rows.labels)?;
        let table = match rows.weights {
            Some(weights) => table.with_weights(weights)?,
            None => table,
        };
        if !table.class_weights().iter().sum::<f64>().is_finite() {
            return Err(Error::Shape("the rows' weights are too large to add up".into()));
        }
        Ok(Knn { search: self.0, table })
    }
}

impl Learner for KnnLearner {
    type Model = Knn;

    fn fit(&self, table: &Table, _: Seed) -> Result<Fitted<Knn>> {
        table.progress().check()?;
        Ok(Fitted { model: self.model(Rows::of(table))?, notices: Vec::new() })
    }
}

/// Scores a row by the classes of the k nearest training rows, each of which votes with its weight.
/// The model holds every training row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Knn {
    search: Search,
    table: Table,
}

impl Knn {
    /// How many neighbours vote.
    pub fn k(&self) -> usize {
        self.search.parameters().0
    }

    /// The number of training rows that it holds.
    pub fn rows(&self) -> usize {
        self.table.rows()
    }
}

impl Model for Knn {
    fn schema(&self) -> &Schema {
        self.table.schema()
    }

    fn score_columns(&self, columns: &[Column]) -> Scores {
        let (table, classes) = (&self.table, self.table.classes());
        let metric = Distance::default().learn(table);
        let parts = table.columns().iter().zip(columns).zip(metric.measures());
        let joined = parts.map(|((known, asked), measure)| join(known, asked, measure)).collect();
        let (known, all) = (table.rows() as u32, table.rows() + columns[0].rows());
        // The metric is already learned, so the search never reads these labels.
        let joined = Table::new(table.schema().clone(), joined, vec![0; all])
            .expect("the columns are in the model's schema");
        let queries: Vec<u32> = (known..all as u32).collect();
        let candidates: Vec<u32> = (0..known).collect();
        let nearest = self.search.among_by(&metric, &joined, &queries, &candidates);
        let mut values = vec![0.0; queries.len() * classes];
        for (votes, rows) in values.chunks_exact_mut(classes).zip(nearest.iter()) {
            for row in rows.iter().map(|&row| row as usize) {
                votes[usize::from(table.labels()[row])] += table.weight(row);
            }
            let total: f64 = votes.iter().sum();
            votes.iter_mut().for_each(|votes| *votes /= total);
        }
        Scores::new(classes, values)
    }
}

/// The training cells, then the cells to score. The distance knows nothing of a category that no
/// training row held, so it stands as missing, or as the commonest if no training cell was missing.
fn join(known: &Column, asked: &Column, measure: &Measure) -> Column {
    match (known, asked, measure) {
        (Column::Numeric(known), Column::Numeric(asked), _) => {
            Column::Numeric([&known[..], asked].concat())
        }
        (Column::Nominal(known), Column::Nominal(asked), Measure::Nominal(vdm)) => {
            let is_known = |code: Code| vdm.profile(code) != MISSING;
            let stand_in = if is_known(MISSING) { MISSING } else { commonest(known) };
            let asked = asked.iter().map(|&code| if is_known(code) { code } else { stand_in });
            Column::Nominal(known.iter().copied().chain(asked).collect())
        }
        _ => panic!("the columns are not of the model's types"),
    }
}

fn commonest(codes: &[Code]) -> Code {
    let mut counts = vec![0u32; codes.iter().max().map_or(0, |&top| usize::from(top) + 1)];
    codes.iter().for_each(|&code| counts[usize::from(code)] += 1);
    (0..).zip(counts).max_by_key(|&(_, count)| count).map_or(0, |(code, _)| code)
}

/// The parts of a table that the model needs, with columns of either kind.
#[derive(Serialize, Deserialize)]
struct Rows<C = Column> {
    schema: Arc<Schema>,
    columns: Vec<C>,
    labels: Vec<Code>,
    weights: Option<Vec<f64>>,
}

impl Rows {
    fn of(table: &Table) -> Rows {
        Rows {
            schema: table.schema().clone(),
            columns: table.columns().to_vec(),
            labels: table.labels().to_vec(),
            weights: table.weights().map(<[f64]>::to_vec),
        }
    }
}

impl<C> Rows<C> {
    fn map<D>(self, change: impl FnMut(C) -> D) -> Rows<D> {
        let Rows { schema, columns, labels, weights } = self;
        Rows { schema, columns: columns.into_iter().map(change).collect(), labels, weights }
    }
}

/// A model as it is saved, before its checks.
#[derive(Serialize, Deserialize)]
struct Saved {
    k: usize,
    rows: Rows<Cells>,
}

/// A column as JSON can hold it, which has no NaN.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Cells {
    Nominal(Vec<Code>),
    Numeric(Vec<Option<f64>>),
}

impl From<Knn> for Saved {
    fn from(model: Knn) -> Saved {
        let known = |value: f64| (!value.is_nan()).then_some(value);
        let rows = Rows::of(&model.table).map(|column| match column {
            Column::Nominal(codes) => Cells::Nominal(codes),
            Column::Numeric(values) => Cells::Numeric(values.into_iter().map(known).collect()),
        });
        Saved { k: model.k(), rows }
    }
}

impl TryFrom<Saved> for Knn {
    type Error = Error;

    fn try_from(Saved { k, rows }: Saved) -> Result<Knn> {
        KnnLearner::default().k(k)?.model(rows.map(|cells| match cells {
            Cells::Nominal(codes) => Column::Nominal(codes),
            Cells::Numeric(values) => {
                Column::Numeric(values.iter().map(|value| value.unwrap_or(f64::NAN)).collect())
            }
        }))
    }
}
