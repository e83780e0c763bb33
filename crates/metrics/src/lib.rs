//! Figures from scores and decisions, their curves, and tests of whether a difference is chance.
//!
//! ```
//! use metrics::{Goal, Metric, Tally};
//!
//! let mut tally = Tally::new(2);
//! [(1, 1), (1, 0), (0, 0), (0, 0)].into_iter().for_each(|(label, predicted)| tally.add(label, predicted));
//! assert_eq!(tally.figure(Metric::Recall, Goal::of(Metric::Recall, 1)), Some(0.5));
//! ```

mod curves;
mod goal;
mod metric;
pub mod significance;
mod tally;

pub use curves::Curves;
pub use goal::{Aim, Goal};
pub use metric::Metric;
pub use tally::Tally;
