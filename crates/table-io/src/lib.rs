//! Reading and writing tables: CSV and TSV, ARFF, KEEL, `.xlsx` with the feature `xlsx`, and
//! gzipped text with the feature `gzip`.
//!
//! Every format is first brought to delimited text, so one scanner and one set of rules for cells
//! serve them all, and a row that is written back is copied from that text.
//!
//! ```
//! use table_io::{Dataset, ReadOptions, write_table};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("days.csv");
//! std::fs::write(&path, "day;rain;play\nD1;0,5;yes\nD2;12,25;no\nD3;;yes\n")?;
//!
//! let days = Dataset::read(&path, &ReadOptions::default())?;
//! assert_eq!(days.table().schema().features[0].name, "rain");
//! assert!(days.notices()[0].text.contains("identifier"));
//! write_table(days.table(), folder.path().join("days.arff"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod dataset;
mod error;
mod infer;
mod options;
mod read;
mod spelling;
mod unlabelled;
mod write;

use std::path::Path;

pub use dataset::{Dataset, FileColumn, Role};
pub use error::Error;
pub use infer::Aside;
pub use options::{Case, Decimal, ReadOptions};
pub use read::Format;
pub use unlabelled::Unlabelled;
pub use write::{check_output, write_file, write_table};

use nominal_core::Table;

type Result<T, E = Error> = std::result::Result<T, E>;

/// Reads a file under the default options, with its last column as the class.
/// [`Dataset::read`] takes options and returns the notices too.
pub fn read_table(path: impl AsRef<Path>) -> Result<Table> {
    Dataset::read(path.as_ref(), &ReadOptions::default()).map(Dataset::into_table)
}

/// Reads a file like [`read_table`], with every feature as nominal.
pub fn read_nominal_table(path: impl AsRef<Path>) -> Result<Table> {
    let options = ReadOptions { nominal: vec!["all".into()], ..ReadOptions::default() };
    Dataset::read(path.as_ref(), &options).map(Dataset::into_table)
}
