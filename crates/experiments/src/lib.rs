//! Methods and models by name, cross-validation that resamples inside each training fold, and the
//! tests that say whether a method helped.
//!
//! ```
//! use experiments::{Experiment, Metric};
//! use nominal_core::Table;
//!
//! let table = Table::builder()
//!     .numeric("x", (0..60).map(|row| f64::from(row * 7 % 23)))
//!     .target("class", (0..60).map(|row| if row % 6 == 0 { "rare" } else { "usual" }))?;
//! let experiment = Experiment::default().methods(vec!["smote+enn".parse()?]).models(vec!["c45".parse()?]);
//! let comparison = experiment.folds(5)?.run("noise", &table, &|| {})?;
//! for outcome in &comparison.outcomes {
//!     println!("{}: {:?}", outcome.method, outcome.mean(Metric::BalancedAccuracy));
//! }
//! println!("{}", comparison.verdicts[0].text);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod audit;
mod classifier;
mod comparison;
mod cross_validation;
mod curves;
mod experiment;
mod guards;
mod method;
mod methods;
mod metrics;
mod models;
mod pipeline;
mod ranking;
pub mod significance;
mod spec;
mod threshold;
mod verdict;

pub use audit::Audit;
pub use classifier::{AnyModel, Classifier};
pub use comparison::{Comparison, Outcome, Protocol, Summary};
pub use curves::Curves;
pub use experiment::Experiment;
pub use method::Method;
pub use metrics::{Goal, Metric, Tally};
pub use models::NamedLearner;
pub use pipeline::Pipeline;
pub use ranking::{Rank, Ranking};
pub use spec::{Help, SpecError};
pub use verdict::Verdict;
