//! Random undersampling, Tomek links, edited nearest neighbours, one-sided selection and the
//! neighbourhood cleaning rule, as imbalanced-learn defines them, on tables with any mix of columns.
//!
//! ```
//! use nominal_core::{Sampler, Seed, Table};
//! use undersample::Undersampler;
//!
//! let table = Table::builder()
//!     .numeric("x", [0.0, 1.0, 5.0, 6.0, 7.5])
//!     .target("class", ["rare", "usual", "usual", "usual", "usual"])?;
//! let cleaned = Undersampler::tomek().resample(&table, Seed(1))?;
//! assert_eq!(cleaned.table.class_sizes(), [1, 3]);
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod rules;
mod undersampler;

pub use undersampler::Undersampler;
