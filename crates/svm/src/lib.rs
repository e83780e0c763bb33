//! A support vector classifier (C-SVC) for tables with any mix of columns, any number of classes
//! and row weights.
//!
//! ```
//! use nominal_core::{Learner, Model, Seed, Table};
//! use svm::{Kernel, SvmLearner};
//!
//! let table = Table::builder()
//!     .numeric("length", [1.0, 1.2, 0.9, 3.0, 3.3, f64::NAN])
//!     .nominal("colour", ["red", "red", "red", "blue", "red", "blue"])
//!     .target("kind", ["a", "a", "a", "b", "b", "b"])?;
//! let svm = SvmLearner::default().kernel(Kernel::Rbf).c(10.0)?.fit(&table, Seed(1))?.model;
//! assert_eq!(svm.scores(&table)?.predicted(), table.labels());
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod kernel;
mod learner;
#[cfg(feature = "linfa")]
mod linfa_solver;
mod model;
mod pair;
mod scores;
mod smo;

pub use kernel::Kernel;
pub use learner::{Solver, SvmLearner};
pub use model::Svm;
