//! From rows to files.
//!
//! `resampled`, `predictions` and `table` each describe an `Output`, and `save` hands it to the writer
//! of a format.

mod arff;
#[cfg(feature = "arrow")]
mod arrays;
#[cfg(feature = "arrow")]
pub(crate) mod arrow;
mod delimited;
mod field;
pub(crate) mod file;
mod output;
pub(crate) mod predictions;
mod quoter;
pub(crate) mod resampled;
pub(crate) mod save;
pub(crate) mod table;
#[cfg(feature = "xlsx")]
mod workbook;
