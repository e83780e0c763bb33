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

mod bootstrap;
mod cuts;
mod grow;
mod histogram;
mod learner;
mod model;
mod node;
mod out_of_bag;
mod sample;
mod saved;
mod search;
mod subset;
mod training;
mod wide_column;

pub use learner::{Criterion, ForestLearner};
pub use model::Forest;
