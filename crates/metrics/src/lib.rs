//! Figures from scores and decisions, their intervals and curves, and tests of whether a difference
//! is chance. [`evaluate`] gives them all for one set of rows, and a [`Design`] for cross-validation.
//!
//! ```
//! use metrics::{Goal, Metric, Tally};
//!
//! let mut tally = Tally::new(2);
//! [(1, 1), (1, 0), (0, 0), (0, 0)].into_iter().for_each(|(label, predicted)| tally.add(label, predicted));
//! assert_eq!(tally.value_of(Metric::Recall, Goal::of(Metric::Recall, 1)), Some(0.5));
//! ```

mod areas;
mod curves;
mod design;
mod estimate;
mod evaluation;
mod friedman;
mod goal;
mod influence;
mod interval;
mod mark;
mod metric;
mod plots;
pub mod significance;
mod tally;

pub use curves::Curves;
pub use design::Design;
pub use estimate::Estimate;
pub use evaluation::{ClassFigures, Evaluation, confusion, evaluate};
pub use friedman::Friedman;
pub use goal::{Aim, Goal};
pub use interval::{Difference, Interval};
pub use mark::Mark;
pub use metric::Metric;
pub use plots::{Bin, Gain};
pub use tally::Tally;
