//! From a path, or from Arrow batches, to columns of cells. Nothing here knows what a column means.

mod arff;
#[cfg(feature = "arrow")]
pub(crate) mod arrow;
pub(crate) mod bytes;
pub(crate) mod collect;
pub(crate) mod columns;
pub(crate) mod delimited;
pub(crate) mod header;
mod layout;
pub(crate) mod source;
pub(crate) mod words;
#[cfg(feature = "xlsx")]
mod workbook;
