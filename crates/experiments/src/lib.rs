//! Cross-validation that resamples inside each training fold, and the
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
//! let comparison = experiment.folds(5)?.run("noise", &table)?;
//! for outcome in &comparison.outcomes {
//!     println!("{}: {:?}", outcome.method, outcome.mean(Metric::BalancedAccuracy));
//! }
//! println!("{}", comparison.verdicts[0].text);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod comparison;
mod cross_validation;
mod experiment;
mod guards;
mod ranking;
mod verdict;

pub use comparison::{Comparison, Outcome, Protocol, Summary};
pub use experiment::Experiment;
pub use metrics::{Aim, Goal, Metric};
pub use pipeline::{Classifier, Method, NamedLearner};
pub use ranking::{Rank, Ranking};
pub use verdict::Verdict;
