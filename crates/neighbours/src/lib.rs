//! Exact nearest rows of a table with any mix of columns, by the distance of
//! [`nominal_core::distance`].
//!
//! ```
//! use neighbours::Search;
//! use nominal_core::Table;
//!
//! let table = Table::builder()
//!     .numeric("x", [0.0, 1.0, 3.0, 7.0])
//!     .target("class", ["a", "b", "a", "b"])?;
//! let search = Search::default().k(2)?;
//! assert_eq!(search.in_table(&table, &[2]).of(0), [1, 0]);
//! assert_eq!(search.in_own_class(&table, &[2]).of(0), [0]);
//! # Ok::<(), nominal_core::Error>(())
//! ```
//!
//! A row is not its own neighbour, and equal distances go to the earlier row. The search first
//! merges rows that coincide, then discards rows by a lower bound on their distance, in small
//! integers: whole boxes of a k-d tree, then whole leaves in bytes, then single rows in 16 bits.
//! Whatever survives
//! is ranked by the exact distance, so the answer does not depend on the [`InstructionSet`] or on threads.

mod grid;
mod kd_tree;
mod knn;
mod lanes;
mod leaves;
mod merged;
mod search;
mod sieve;
mod tile;

pub use knn::{Knn, KnnLearner};
pub use lanes::InstructionSet;
pub use search::{Neighbours, Search};
