//! Terminal tables, pictures of trees, and the results of a comparison as text, JSON or a page.
//!
//! ```
//! use nominal_core::Working;
//!
//! let mut counts = Working::new("Rows", ["class", "rows"]);
//! counts.rows.push(vec!["rare".into(), "7".into()]);
//! assert!(report::terminal::table(&counts).contains("rare"));
//! ```

pub mod chart;
mod findings;
pub mod html;
mod json;
pub mod model;
mod study;
pub mod terminal;
mod text;
pub mod tree;
pub mod wording;

pub use study::{Failure, Study};
