//! From a path to rows of cells. Nothing here knows what a column means.

mod arff;
mod bytes;
mod index;
mod layout;
mod scan;
mod source;
mod split;
mod words;
#[cfg(feature = "xlsx")]
mod workbook;

pub(super) use arff::Declared;
pub(super) use index::{Cursor, RowIndex};
pub(super) use scan::{Cells, Plan, scan};
pub use source::Format;
pub(super) use source::Source;
pub(super) use split::{Splitter, cell_text};
pub(super) use words::Words;
