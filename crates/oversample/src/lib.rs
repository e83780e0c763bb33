//! ADASYN-N, ADASYN-kNN, SMOTE-N, SMOTE, ADASYN and their variants, for tables with any mix of
//! columns and with missing cells.
//!
//! ```
//! use nominal_core::{Sampler, Seed, Table};
//! use oversample::Oversampler;
//!
//! let table = Table::builder()
//!     .nominal("colour", ["red", "red", "blue", "blue", "blue", "red", "blue"])
//!     .numeric("size", [1.0, 2.0, 7.0, 8.0, 6.0, 3.0, 9.0])
//!     .target("class", ["rare", "rare", "usual", "usual", "usual", "usual", "usual"])?;
//! let resampled = Oversampler::adasyn_n().k(3)?.resample(&table, Seed(1))?;
//! assert_eq!(resampled.table.class_sizes(), [5, 5]);
//! # Ok::<(), nominal_core::Error>(())
//! ```
//!
//! An [`Oversampler`] is two choices: how many rows each real row seeds ([`Shares`]) and how a
//! row is made ([`Maker`]). Each named method is a pairing of the two.

mod allocation;
mod amount;
mod explain;
mod interpolate;
mod maker;
mod one_hot;
mod oversampler;
mod precision;
mod shares;
mod vote;

pub use interpolate::{Gap, Interpolate};
pub use maker::{Duplicate, Maker, Plan};
pub use oversampler::Oversampler;
pub use precision::Precision;
pub use shares::Shares;
pub use vote::Vote;
