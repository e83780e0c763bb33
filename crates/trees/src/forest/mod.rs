//! Breiman's random forest, with subset splits on nominal columns and a side for missing cells.
//!
//! ```
//! use nominal_core::{Notice, Learner, Model, Seed, Table};
//! use trees::forest::ForestLearner;
//!
//! let table = Table::builder()
//!     .numeric("size", [1.0, 2.0, 3.0, 7.0, 8.0, 9.0])
//!     .target("class", ["small", "small", "small", "tall", "tall", "tall"])?;
//! let forest = ForestLearner::default().trees(50)?.fit(&table, Seed(1))?.model;
//! assert_eq!(forest.scores(&table)?.predicted(), table.labels());
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod bins;
mod bootstrap;
mod grow;
mod histogram;
mod model;
mod node;
mod saved;
mod search;
mod subset;
mod training;
mod tree;
mod wide_column;

use nominal_core::{Error, Fitted, Learner, Notice, Result, Seed, Table};
use rayon::prelude::*;

use grow::Grower;
pub use model::Forest;
use training::Training;

/// The parameters of a random forest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForestLearner {
    trees: usize,
    mtry: Option<usize>,
}

impl Default for ForestLearner {
    fn default() -> ForestLearner {
        ForestLearner { trees: 100, mtry: None }
    }
}

impl ForestLearner {
    /// Sets the number of trees. The default is 100.
    pub fn trees(self, trees: usize) -> Result<ForestLearner> {
        let allowed = (1..=100_000).contains(&trees);
        let trees = Error::check("trees", trees, allowed, "from 1 to 100000")?;
        Ok(ForestLearner { trees, ..self })
    }

    /// Sets how many columns are drawn at each node. The default is the square root of the number
    /// of columns, rounded down.
    pub fn mtry(self, mtry: usize) -> Result<ForestLearner> {
        let mtry = Some(Error::check("mtry", mtry, mtry > 0, "at least 1")?);
        Ok(ForestLearner { mtry, ..self })
    }
}

impl Learner for ForestLearner {
    type Model = Forest;

    fn fit(&self, table: &Table, seed: Seed) -> Result<Fitted<Forest>> {
        table.check_has_rows()?;
        let columns = table.columns().len();
        let mtry = self.mtry.unwrap_or(columns.isqrt());
        let mut notices = Vec::new();
        if mtry > columns {
            notices.push(Notice::new(
                "fewer-columns-than-mtry",
                format!("mtry falls from {mtry} to {columns}, the number of columns."),
            ));
        }
        let training = table.cached(training::Key, || Training::new(table));
        let start = || (Grower::new(&training, mtry), Vec::new());
        let batches: Vec<_> = (0..self.trees)
            .into_par_iter()
            .with_max_len(trees_per_job(table.rows()))
            .fold(start, |(mut grower, mut trees), tree| {
                trees.push(grower.grow(seed.derive(tree)));
                (grower, trees)
            })
            .map(|(grower, trees)| (grower.into_gains(), trees))
            .collect();

        let (mut gains, mut trees) = (vec![0; columns], Vec::with_capacity(self.trees));
        for (batch_gains, batch_trees) in batches {
            gains.iter_mut().zip(batch_gains).for_each(|(total, gain)| *total += gain);
            trees.extend(batch_trees);
        }
        let total = gains.iter().sum::<u64>().max(1) as f64;
        let importance = gains.iter().map(|&gain| gain as f64 / total).collect();
        let (schema, cuts) = (table.schema().clone(), training.cuts.clone());
        Ok(Fitted { model: Forest { schema, cuts, importance, trees }, notices })
    }
}

/// Jobs of a few milliseconds keep every thread busy to the end, and repay their scratch space.
fn trees_per_job(rows: usize) -> usize {
    (50_000 / rows.max(1)).max(1)
}
