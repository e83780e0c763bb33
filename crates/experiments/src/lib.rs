//! Cross-validation that resamples inside each training fold, and the verdict that rests on it.
//! Everything here is data: the crate `report` puts it into words.
//!
//! ```
//! use experiments::{Experiment, Metric};
//! use nominal_core::Table;
//!
//! let table = Table::builder()
//!     .numeric("x", (0..60).map(|row| f64::from(row * 7 % 61)))
//!     .target("class", (0..60).map(|row| if row % 6 == 0 { "rare" } else { "usual" }))?;
//! let experiment = Experiment::default().methods(vec!["smote+enn".parse()?]).models(vec!["c45".parse()?]);
//! let comparison = experiment.folds(5)?.run("noise", &table)?;
//! for outcome in &comparison.outcomes {
//!     println!("{}: {:?}", outcome.method, outcome.interval(Metric::BalancedAccuracy));
//! }
//! assert_eq!(comparison.verdicts[0].winner, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calibration;
mod comparison;
mod cross_validation;
mod experiment;
mod guards;
mod judge;
mod outcome;
mod plan;
mod ranking;
mod run;
mod standing;
mod verdict;

pub use comparison::{Comparison, TestedRow};
pub use experiment::Experiment;
pub use metrics::{Aim, Goal, Metric};
pub use outcome::{OutOfFold, Outcome, Protocol, Summary};
pub use pipeline::{Classifier, Method, NamedLearner};
pub use plan::Scheme;
pub use ranking::{Among, Rank, Ranking};
pub use standing::{Attainment, Skill, Standing};
pub use verdict::{Choice, Pick, Verdict};
