//! A few short rules that flag the positive class.
//!
//! ```
//! use nominal_core::{Learner, Model, Seed, Table};
//! use trees::rules::RulesLearner;
//!
//! let table = Table::builder()
//!     .numeric("age", (1..=100).map(f64::from))
//!     .target("fall", (1..=100).map(|age| if age > 80 { "yes" } else { "no" }))?;
//! let model = RulesLearner::default().fit(&table, Seed(1))?.model;
//! assert_eq!(model.rules()[0].conditions[0].describe(model.schema()), "age > 80");
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod binned;
mod condition;
mod learner;
mod model;
mod sample;
mod search;
mod worth;

pub use condition::{Condition, Test};
pub use learner::RulesLearner;
pub use model::{Rule, RuleList};
