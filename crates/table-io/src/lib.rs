//! Reading and writing tables: CSV and TSV, ARFF and KEEL, and more formats behind cargo features.
//!
//! | Feature | Adds |
//! |---|---|
//! | `gzip` | gzipped files |
//! | `xlsx` | workbooks: `.xlsx` both ways, and `.xls`, `.xlsb` and `.ods` to read |
//! | `arrow` | Arrow record batches in memory |
//! | `parquet` | Parquet and Arrow IPC files |
//!
//! A format gives cells that are either typed or text (`read`). Only text has its meaning worked out
//! (`spelling` and `locale`), and one set of rules then decides what each column is (`infer`). A real
//! row that is written again is copied from its source (`write`).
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

mod categories;
mod cell;
mod dataset;
mod error;
mod infer;
mod limits;
mod locale;
mod options;
mod read;
mod role;
mod spelling;
mod unlabelled;
mod write;

use std::path::Path;

use nominal_core::Table;
pub use nominal_core::{Case, Decimal};

pub use dataset::Dataset;
use error::Result;
pub use error::{Cause, Error};
pub use options::ReadOptions;
pub use read::bytes::read_file;
pub use read::header::Format;
pub use role::{Aside, FileColumn, Role};
pub use unlabelled::Unlabelled;
pub use write::file::{check_output, check_page_output, remove_unfinished_files, write_file};
pub use write::table::write_table;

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
