//! Terminal tables, pictures of trees, and the results of a comparison as text, JSON or a page.
//!
//! ```
//! use nominal_core::TextTable;
//!
//! let mut counts = TextTable::new("Rows", ["class", "rows"]);
//! counts.rows.push(vec!["rare".into(), "7".into()]);
//! assert!(report::terminal::table(&counts).contains("rare"));
//! ```

pub mod chart;
mod export;
mod findings;
pub mod html;
mod json;
mod matrix;
pub mod model;
mod panels;
mod study;
mod sweeps;
pub mod terminal;
mod text;
pub mod tree;
mod verdict;
pub mod wording;

pub use export::File;
pub use json::write_json;
pub use study::{Failure, Study};
