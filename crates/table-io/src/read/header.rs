//! What a file says about its columns.

use std::fmt;

use nominal_core::text::{plain, quoted};
use nominal_core::{Case, Remedy, limits};
use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::role::Role;
use crate::spelling::words::{folded, trim};

/// What kind of file a table was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// CSV or TSV, with this separator.
    Delimited(u8),
    /// Weka's ARFF, or KEEL's dialect of it.
    Arff,
    /// The sheet of this name in a workbook.
    Sheet(String),
    /// Apache Parquet.
    Parquet,
    /// Apache Arrow, in a file or in memory.
    Arrow,
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Format::Delimited(b'\t') => write!(out, "text separated by tabs"),
            Format::Delimited(byte) => write!(out, "text separated by {:?}", char::from(*byte)),
            Format::Arff => write!(out, "ARFF"),
            Format::Sheet(name) => write!(out, "the sheet {}", quoted(name)),
            Format::Parquet => write!(out, "Parquet"),
            Format::Arrow => write!(out, "Arrow"),
        }
    }
}

/// The type that a file gives a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Declared {
    /// The cells must show it.
    Unknown,
    Numeric,
    /// Exactly these categories, in this order.
    Nominal(Vec<String>),
    /// Categories, which the cells must show.
    Categorical,
    Text,
    /// With its ARFF pattern, which is empty for the default.
    Date(String),
}

/// Why a column cannot be read, though it can be ignored.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub(crate) column: usize,
    pub(crate) line: Option<usize>,
    pub(crate) cause: String,
}

#[derive(Debug)]
pub(crate) struct Header {
    pub(crate) format: Format,
    /// The header's cells. Some may be empty.
    pub(crate) headings: Vec<String>,
    /// A distinct name for every column.
    pub(crate) names: Vec<String>,
    pub(crate) declared: Vec<Declared>,
    /// The roles that the file itself gives. The options overrule them.
    pub(crate) roles: Vec<Option<Role>>,
    pub(crate) flaws: Vec<Flaw>,
}

impl Header {
    pub(crate) fn new(format: Format, headings: Vec<String>) -> Result<Header> {
        let width = headings.len();
        nominal_core::Error::check_limit(width, limits::COLUMNS, "columns")?;
        let mut taken = FxHashSet::default();
        if let Some(name) = headings.iter().find(|name| !name.is_empty() && !taken.insert(*name)) {
            let error = Error::data(format!("the column name {} is repeated", quoted(name)))
                .advise("give each column its own name");
            return Err(match format {
                Format::Delimited(_) | Format::Sheet(_) => error.remedy(no_header()),
                _ => error,
            });
        }
        let name = |(index, heading): (usize, &String)| {
            let mut name = heading.clone();
            if name.is_empty() {
                name = format!("column{}", index + 1);
                while taken.contains(&name) {
                    name.push('_');
                }
            }
            name
        };
        let names = headings.iter().enumerate().map(name).collect();
        let (declared, roles) = (vec![Declared::Unknown; width], vec![None; width]);
        Ok(Header { format, headings, names, declared, roles, flaws: Vec::new() })
    }

    pub(crate) fn width(&self) -> usize {
        self.names.len()
    }

    /// The positions of the name `wanted`: its exact match, or else all that differ only in case.
    /// A name also matches as it is printed, with a line break spelled `\n`.
    pub(crate) fn find(&self, wanted: &str) -> Vec<usize> {
        if let Some(exact) = self.names.iter().position(|name| name == wanted) {
            return vec![exact];
        }
        let key = |name: &str| folded(&plain(trim(name)), Case::Merge).into_owned();
        let wanted = key(wanted);
        (0..self.width()).filter(|&at| key(&self.names[at]) == wanted).collect()
    }
}

/// The remedy for a header that may be a row of data.
pub(crate) fn no_header() -> Remedy {
    Remedy::new("If the first row is data", "no-header")
}
