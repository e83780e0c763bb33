//! Columnar tables, the value difference metric, and the traits that the other evenhand crates
//! implement. It touches no file: `table-io` reads and writes them.
//!
//! ```
//! use nominal_core::Table;
//!
//! let table = Table::builder()
//!     .nominal("outlook", [Some("sunny"), Some("rain"), None])
//!     .numeric("humidity", [85.0, f64::NAN, 70.0])
//!     .target("play", ["no", "yes", "yes"])?;
//! assert_eq!(table.schema().classes, ["no", "yes"]);
//! assert_eq!(table.class_sizes(), [1, 2]);
//! # Ok::<(), nominal_core::Error>(())
//! ```

mod builder;
mod cache;
mod changes;
mod column;
mod copies;
pub mod distance;
mod distinct;
pub mod encoding;
mod error;
mod features;
mod learner;
pub mod limits;
mod model;
mod notice;
mod parallel;
mod preparation;
mod progress;
mod reading;
mod sampler;
mod schema;
mod scores;
mod seed;
pub mod split;
mod spread;
mod table;
pub mod text;
mod text_table;
mod vdm;
pub mod vectors;

pub use builder::TableBuilder;
pub use changes::Changes;
pub use column::{Code, Column, MISSING, columns_per_job, gather, has_infinite, slot, stir};
pub use copies::Copies;
pub use distinct::distinct_rows;
pub use error::{Error, Result};
pub use features::Features;
pub use learner::{Fitted, Learner, fit_on_inner_folds};
pub use model::Model;
pub use notice::{Notice, Remedy};
pub use parallel::map_at_most;
pub use preparation::{AsIs, Preparation, Prepared};
pub use progress::{Position, Progress, Task};
pub use reading::{Case, DateOrder, Decimal, Measure, Reading, Unit};
pub use sampler::{Origin, Resampled, Sampler};
pub use schema::{Feature, Kind, Schema};
pub use scores::Scores;
pub use seed::{Random, Seed};
pub use spread::{Range, Spread};
pub use table::Table;
pub use text_table::TextTable;
