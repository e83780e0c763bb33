//! Logistic regression and naive Bayes: models whose log-odds are a sum of one term for each column.
//! [`Shape::Kernel`] is the exception, which lets the columns act together.
//!
//! ```
//! use additive::{LogisticLearner, NaiveBayesLearner};
//! use nominal_core::{Learner, Model, Seed, Table};
//!
//! let table = Table::builder()
//!     .numeric("debt", (0..100).map(f64::from))
//!     .target("loan", (0..100).map(|row| if row >= 85 { "bad" } else { "good" }))?;
//! let logistic = LogisticLearner::default().c(10.0)?.fit(&table, Seed(1))?.model;
//! assert!(logistic.scores(&table)?.row(99)[0] > 0.9);
//! let bayes = NaiveBayesLearner.fit(&table, Seed(1))?.model;
//! assert!(bayes.scores(&table)?.row(0)[0] < 0.1);
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod bayes;
mod limit;
mod logistic;

pub use bayes::{NaiveBayes, NaiveBayesLearner};
pub use logistic::{Logistic, LogisticLearner, Shape};
