//! Histogram gradient boosting, with categories, missing cells, row weights and any number of classes.
//!
//! ```
//! use boost::BoostLearner;
//! use nominal_core::{Learner, Model, Seed, Table};
//!
//! let table = Table::builder()
//!     .numeric("size", [1.0, 2.0, 3.0, 7.0, 8.0, 9.0])
//!     .target("class", ["small", "small", "small", "tall", "tall", "tall"])?;
//! let model = BoostLearner::default().trees(50)?.fit(&table, Seed(1))?.model;
//! assert_eq!(model.scores(&table)?.predicted(), table.labels());
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod booster;
mod combinations;
mod gradients;
mod grow;
mod histogram;
mod learner;
mod loss;
mod model;
mod random;
mod rounds;
mod saved;
mod settings;
mod split;
mod statistics;
mod targets;

pub use learner::BoostLearner;
pub use model::Boost;
