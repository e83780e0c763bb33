//! ID3, C4.5, pruning, rules and random forests.
//!
//! ```
//! use nominal_core::{Learner, Model, Seed, Table};
//! use trees::TreeLearner;
//!
//! let table = Table::builder()
//!     .numeric("humidity", [60.0, 65.0, 70.0, 85.0, 90.0, 95.0])
//!     .target("play", ["yes", "yes", "yes", "no", "no", "no"])?;
//! let tree = TreeLearner::c45().fit(&table, Seed::default())?.model;
//! assert_eq!(tree.scores(&table)?.predicted(), table.labels());
//!
//! let mut text = Vec::new();
//! tree.write_text(None, &mut text)?;
//! assert_eq!(text, b"humidity <= 70: yes (3.0)\nhumidity > 70: no (3.0)\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod error_limit;
mod explain;
pub mod forest;
mod grow;
mod learner;
mod notes;
mod parallel;
mod parameters;
mod prune;
mod route;
pub mod rules;
mod tally;
mod tolerance;
mod tree;

pub use parameters::{Algorithm, Pruning, TreeLearner};
pub use tree::{Branch, Condition, Decide, Leaf, Rule, Tree};
