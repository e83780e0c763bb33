//! A file of any format, held as delimited text.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::arff::{self, Declared};
use super::bytes::{self, Text};
use super::layout::{self, Layout};
use super::split::{self, Fault, FaultKind, Splitter};
use crate::spelling::Spelling;
use crate::{Decimal, Error, ReadOptions, Result};
use nominal_core::text::quoted;
use nominal_core::{Notice, limits};

/// What kind of file a table was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Format {
    /// CSV or TSV, with this separator.
    Delimited(u8),
    /// Weka's ARFF, or KEEL's dialect of it.
    Arff,
    /// The sheet of this name in an `.xlsx` workbook.
    Sheet(String),
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Format::Delimited(b'\t') => write!(out, "text separated by tabs"),
            Format::Delimited(byte) => write!(out, "text separated by {:?}", char::from(*byte)),
            Format::Arff => write!(out, "ARFF"),
            Format::Sheet(name) => write!(out, "the sheet {}", quoted(name)),
        }
    }
}

/// Delimited text made from another format.
#[derive(Debug, Default)]
pub(super) struct Converted {
    pub(super) text: Vec<u8>,
    /// Where each row starts in the text, and its line in the file.
    pub(super) lines: Vec<(usize, usize)>,
}

/// The rows of a file, and what its header says about them.
#[derive(Debug)]
pub(crate) struct Source {
    text: Text,
    /// As in [`Converted`]. Empty when the text is the file's own.
    lines: Vec<(usize, usize)>,
    pub(crate) format: Format,
    pub(crate) separator: u8,
    /// Whether the file's name says that it is separated by tabs.
    pub(crate) is_named_tsv: bool,
    /// Where the first row of data starts.
    pub(super) body: usize,
    /// The header's cells. Some may be empty.
    pub(crate) headings: Vec<String>,
    /// A distinct name for every column.
    pub(crate) names: Vec<String>,
    /// What an ARFF file says beyond its names and cells.
    pub(crate) declarations: Option<arff::Declarations>,
    pub(crate) spelling: Spelling,
    /// Whether each column starts with nothing but numbers.
    pub(crate) looks_numeric: Vec<bool>,
}

impl Source {
    pub(crate) fn open(
        path: &Path,
        options: &ReadOptions,
        notices: &mut Vec<Notice>,
    ) -> Result<Source> {
        if options.separator.is_some_and(|byte| !byte.is_ascii() || b"\"\r\n".contains(&byte)) {
            return Err(Error::usage("--separator must be ASCII, and not a quote or a line end"));
        }
        let bytes = bytes::load(path)?;
        if bytes.starts_with(b"PK\x03\x04") {
            return Source::from_workbook(&bytes, options, notices);
        }
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Error::data("this is an old .xls workbook, or one with a password")
                .advise("save it as .xlsx or CSV"));
        }
        if options.sheet.is_some() {
            return Err(Error::usage("--sheet is for .xlsx workbooks, and this is not one"));
        }
        let text = Text::decode(bytes, options.encoding.as_deref())?;
        if arff::is_arff(&text) {
            return Source::from_arff(&text, options);
        }
        let start = (0..options.skip.unwrap_or(0))
            .try_fold(0, |at, _| (at < text.len()).then(|| split::next_line(&text, at)))
            .unwrap_or(text.len());
        let separator = options.separator.unwrap_or_else(|| layout::guess_separator(&text, start));
        let source = Source::new(text, Vec::new(), Format::Delimited(separator), options);
        let name = path.to_string_lossy().to_ascii_lowercase();
        let is_named_tsv =
            [".tsv", ".tab"].iter().any(|end| name.trim_end_matches(".gz").ends_with(end));
        Source { body: start, separator, is_named_tsv, ..source }.with_layout(options, notices)
    }

    fn new(
        text: Text,
        lines: Vec<(usize, usize)>,
        format: Format,
        options: &ReadOptions,
    ) -> Source {
        Source {
            text,
            lines,
            format,
            separator: b',',
            is_named_tsv: false,
            body: 0,
            headings: Vec::new(),
            names: Vec::new(),
            declarations: None,
            spelling: Spelling::new(options, Decimal::Point),
            looks_numeric: Vec::new(),
        }
    }

    fn from_arff(text: &[u8], options: &ReadOptions) -> Result<Source> {
        let (names, declarations, rows) = arff::read(text)?;
        let mut source = Source::new(rows.text.into(), rows.lines, Format::Arff, options);
        source.spelling.missing.retain(|text| text != "?" || declarations.missing == "?");
        let types = declarations.types.iter();
        source.looks_numeric = types.map(|declared| *declared == Declared::Numeric).collect();
        source.declarations = Some(declarations);
        source.named(names)
    }

    #[cfg(feature = "xlsx")]
    fn from_workbook(
        bytes: &[u8],
        options: &ReadOptions,
        notices: &mut Vec<Notice>,
    ) -> Result<Source> {
        let (sheet, rows) = super::workbook::read(bytes, options, notices)?;
        let source = Source::new(rows.text.into(), rows.lines, Format::Sheet(sheet), options);
        source.with_layout(options, notices)
    }

    #[cfg(not(feature = "xlsx"))]
    fn from_workbook(_: &[u8], _: &ReadOptions, _: &mut Vec<Notice>) -> Result<Source> {
        Err(Error::data("reading a workbook needs the cargo feature `xlsx`"))
    }

    fn with_layout(self, options: &ReadOptions, notices: &mut Vec<Notice>) -> Result<Source> {
        let Layout { headings, body, decimal, looks_numeric } =
            layout::find(&self, options, notices)?;
        let spelling = Spelling::new(options, decimal);
        Source { body, spelling, looks_numeric, ..self }.named(headings)
    }

    fn named(self, headings: Vec<String>) -> Result<Source> {
        nominal_core::Error::check_limit(headings.len(), limits::COLUMNS, "columns")?;
        let mut taken = FxHashSet::default();
        if let Some(name) = headings.iter().find(|name| !name.is_empty() && !taken.insert(*name)) {
            return Err(Error::data(format!("the column name {} is repeated", quoted(name)))
                .advise("give each column its own name, or pass --no-header if these are values"));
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
        Ok(Source { names, headings, ..self })
    }

    pub(super) fn text(&self) -> &[u8] {
        &self.text
    }

    /// Whether a copy needs a byte-order mark, without which Excel garbles its accents.
    pub(crate) fn needs_byte_order_mark(&self) -> bool {
        self.text.had_mark && !self.text.is_ascii()
    }

    pub(crate) fn width(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn declared(&self, column: usize) -> Option<&Declared> {
        self.declarations.as_ref().map(|declarations| &declarations.types[column])
    }

    /// The weight of a data row, from 0.
    pub(crate) fn weight(&self, row: usize) -> f64 {
        let weights = self.declarations.as_ref().and_then(|arff| arff.weights.as_ref());
        weights.map_or(1.0, |weights| weights[row])
    }

    /// ARFF quotes the spaces that belong to a value.
    pub(crate) fn keeps_spaces(&self) -> bool {
        self.format == Format::Arff
    }

    pub(crate) fn cell_text<'a>(&self, cell: &'a [u8]) -> Cow<'a, str> {
        split::cell_text(cell, self.keeps_spaces())
    }

    pub(crate) fn splitter(&self, position: usize) -> Splitter<'_> {
        Splitter::new(&self.text, self.separator, position)
    }

    /// The line of the file that holds `offset` of the text.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        match self.lines.partition_point(|&(start, _)| start <= offset) {
            0 => split::line_at(&self.text, offset),
            after => self.lines[after - 1].1,
        }
    }

    pub(super) fn explain(&self, fault: Fault) -> Error {
        let error = Error::from(fault).at_line(self.line_at(fault.offset));
        match (fault.kind, &self.format) {
            (FaultKind::Width { .. }, Format::Delimited(_)) => error.advise(format!(
                "mend the row, or pass --separator or --skip if this is not {}",
                self.format
            )),
            _ => error,
        }
    }
}
