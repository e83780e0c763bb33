//! The resampling of DEC-SVM: new rows by differential evolution, then cleaning by k-means.
//!
//! ```
//! use dec::{ClusterClean, Evolve};
//! use nominal_core::{Sampler, Seed, Table};
//! use oversample::Oversampler;
//!
//! let table = Table::builder()
//!     .numeric("x", (0..40).map(|row| f64::from(row) / 2.0))
//!     .numeric("y", (0..40).map(|row| f64::from(row % 7)))
//!     .target("class", (0..40).map(|row| if row < 8 { "rare" } else { "usual" }))?;
//! let grown = Oversampler::even(Evolve::default()).resample(&table, Seed(1))?;
//! assert_eq!(grown.table.class_sizes(), [32, 32]);
//! let cleaned = grown.then(&ClusterClean::default(), Seed(2))?;
//! assert!(cleaned.table.class_sizes().iter().all(|&size| (1..=32).contains(&size)));
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod cluster_clean;
mod evolve;

pub use cluster_clean::ClusterClean;
pub use evolve::Evolve;
