//! A table of any format, before its columns have a meaning.

use std::path::Path;

use nominal_core::{Notice, Reading};

use super::arff::{self, Arff};
#[cfg(feature = "arrow")]
use super::arrow::Batches;
use super::bytes::{self, Bytes, Text};
use super::collect::collect;
use super::columns::{self, Cells, Plan};
use super::delimited::{Cursor, Delimited};
use super::header::{Declared, Format, Header};
#[cfg(feature = "xlsx")]
use super::workbook::{self, Sheet};
use crate::cell::Cell;
use crate::error::{Error, Place, Result, leave_out};
use crate::limits::check_memory;
use crate::locale::Locale;
use crate::options::ReadOptions;

#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) header: Header,
    pub(crate) body: Body,
    pub(crate) locale: Locale,
    /// Whether each column starts with nothing but numbers.
    pub(crate) looks_numeric: Vec<bool>,
}

/// The rows, as each format holds them.
#[derive(Debug)]
pub(crate) enum Body {
    Delimited(Delimited),
    Arff(Arff),
    #[cfg(feature = "xlsx")]
    Sheet(Sheet),
    #[cfg(feature = "arrow")]
    Arrow(Batches),
}

/// Where a table is to be read from.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    File(&'a Path),
    #[cfg(feature = "arrow")]
    Arrow(&'a [arrow_array::RecordBatch]),
}

impl Input<'_> {
    /// Adds the file's name to an error.
    pub(crate) fn locate(self, error: Error) -> Error {
        match self {
            Input::File(path) => error.in_file(path),
            #[cfg(feature = "arrow")]
            Input::Arrow(_) => error,
        }
    }
}

impl Source {
    /// `remembered` is how a model's training table was read.
    pub(crate) fn open(
        input: Input,
        options: &ReadOptions,
        remembered: Option<&Reading>,
        notices: &mut Vec<Notice>,
    ) -> Result<Source> {
        let (header, body) = match input {
            Input::File(path) => parse(bytes::load(path)?, path, options, notices)?,
            #[cfg(feature = "arrow")]
            Input::Arrow(batches) => {
                let (header, batches) = Batches::in_memory(batches)?;
                (header, Body::Arrow(batches))
            }
        };
        if options.sheet.is_some() && !matches!(header.format, Format::Sheet(_)) {
            return Err(Error::usage("a sheet is named, but this is not a workbook"));
        }
        let head = match &body {
            Body::Delimited(text) => text.head(),
            Body::Arff(_) => Vec::new(),
            #[cfg(feature = "xlsx")]
            Body::Sheet(sheet) => sheet.head()?,
            #[cfg(feature = "arrow")]
            Body::Arrow(batches) => batches.head()?,
        };
        let locale = Locale::new(options, remembered.unwrap_or(&Reading::default()), &head);
        let locale = if header.format == Format::Arff { locale.literal() } else { locale };
        let looks_numeric =
            header.declared.iter().enumerate().map(|(at, declared)| match declared {
                Declared::Unknown => locale.are_numbers(&head[at]),
                other => *other == Declared::Numeric,
            });
        let looks_numeric = looks_numeric.collect();
        Ok(Source { header, body, locale, looks_numeric })
    }

    /// Each column's cells.
    pub(crate) fn scan(&self, plans: &[Plan]) -> Result<Vec<Cells<'_>>> {
        let flaws = self.header.flaws.iter().filter(|flaw| plans[flaw.column] != Plan::Skip);
        Error::gather(flaws.map(|flaw| {
            let name = &self.header.names[flaw.column];
            let error = Error::data(&flaw.cause).in_column(name).remedy(leave_out(name));
            Err::<(), _>(flaw.line.into_iter().fold(error, Error::at_line))
        }))?;
        if !matches!(self.body, Body::Delimited(_)) {
            // Such a file can be tiny beside its table, and any work on a table needs as much again.
            check_memory(2 * columns::size(plans, self.rows()), "working on the table")?;
        }
        let mut columns = self.pass(plans)?;
        if self.rows() == 0 {
            return Err(Error::data("the file has a header but no rows"));
        }
        let again = |(plan, cells): (&Plan, &Cells)| match (plan, cells) {
            (Plan::Numbers, Cells::Skipped) => Plan::Words,
            _ => Plan::Skip,
        };
        let plans: Vec<Plan> = plans.iter().zip(&columns).map(again).collect();
        if plans.contains(&Plan::Words) {
            let read = columns.iter_mut().zip(self.pass(&plans)?);
            read.filter(|(_, new)| matches!(new, Cells::Words(_)))
                .for_each(|(old, new)| *old = new);
        }
        Ok(columns)
    }

    /// One reading of the rows, in which a column that is not plain numbers after all is skipped.
    fn pass(&self, plans: &[Plan]) -> Result<Vec<Cells<'_>>> {
        match &self.body {
            Body::Delimited(text) => text.scan(plans, &self.locale),
            #[cfg(feature = "arrow")]
            Body::Arrow(batches) => batches.scan(plans, &self.locale),
            _ => collect(self.rows(), plans, &self.locale, || {
                let mut reader = self.reader();
                move |row, cells: &mut _| reader.read(row, cells)
            }),
        }
    }

    /// The number of data rows. Delimited text knows it only after a scan.
    pub(crate) fn rows(&self) -> usize {
        match &self.body {
            Body::Delimited(text) => text.rows(),
            Body::Arff(arff) => arff.rows(),
            #[cfg(feature = "xlsx")]
            Body::Sheet(sheet) => sheet.rows(),
            #[cfg(feature = "arrow")]
            Body::Arrow(batches) => batches.rows(),
        }
    }

    /// Where the data row `row`, from 0, is in the file.
    pub(crate) fn place(&self, row: usize) -> Place {
        match &self.body {
            Body::Delimited(text) => Place::Line(text.line(row)),
            Body::Arff(arff) => Place::Line(arff.line(row)),
            #[cfg(feature = "xlsx")]
            Body::Sheet(sheet) => Place::Line(sheet.line(row)),
            #[cfg(feature = "arrow")]
            Body::Arrow(_) => Place::Row(row + 1),
        }
    }

    /// Each data row's weight, if any has one.
    pub(crate) fn weights(&self) -> Option<&[f64]> {
        if let Body::Arff(arff) = &self.body { arff.weights() } else { None }
    }

    pub(crate) fn delimited(&self) -> Option<&Delimited> {
        if let Body::Delimited(text) = &self.body { Some(text) } else { None }
    }

    /// Whether the format tells numbers, dates and truth values from text, cell by cell.
    pub(crate) fn is_typed(&self) -> bool {
        !matches!(self.body, Body::Delimited(_) | Body::Arff(_))
    }

    pub(crate) fn reader(&self) -> RowReader<'_> {
        RowReader { body: &self.body, cursor: None }
    }
}

/// Tells the format from the first bytes, and reads the header.
fn parse(
    bytes: Bytes,
    path: &Path,
    options: &ReadOptions,
    notices: &mut Vec<Notice>,
) -> Result<(Header, Body)> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        #[cfg(not(feature = "xlsx"))]
        return Err(Error::needs_feature("xlsx"));
        #[cfg(feature = "xlsx")]
        return workbook::open(&bytes, options, notices)
            .map(|(header, sheet)| (header, Body::Sheet(sheet)));
    }
    let is_parquet =
        bytes.starts_with(b"PAR1\x15") || bytes.starts_with(b"PAR1") && bytes.ends_with(b"\0PAR1");
    if is_parquet || bytes.starts_with(b"ARROW1\0\0") || bytes.starts_with(b"\xff\xff\xff\xff") {
        #[cfg(not(feature = "parquet"))]
        return Err(Error::needs_feature("parquet"));
        #[cfg(feature = "parquet")]
        return Batches::from_file(bytes).map(|(header, batches)| (header, Body::Arrow(batches)));
    }
    let text = Text::decode(bytes, options.encoding.as_deref())?;
    if arff::is_arff(&text) {
        return Arff::open(text).map(|(header, arff)| (header, Body::Arff(arff)));
    }
    Delimited::open(text, path, options, notices)
        .map(|(header, text)| (header, Body::Delimited(text)))
}

/// Reads data rows by their number, from 0.
pub(crate) struct RowReader<'a> {
    body: &'a Body,
    cursor: Option<Cursor<'a>>,
}

impl<'a> RowReader<'a> {
    /// Puts the row's cells in `cells`, with any spaces around their text.
    pub(crate) fn read(&mut self, row: usize, cells: &mut Vec<Cell<'a>>) -> Result<()> {
        cells.clear();
        match self.body {
            Body::Delimited(text) => {
                self.cursor.get_or_insert_with(|| text.cursor()).read(row, cells);
                Ok(())
            }
            Body::Arff(arff) => arff.read(row, cells),
            #[cfg(feature = "xlsx")]
            Body::Sheet(sheet) => sheet.read(row, cells),
            #[cfg(feature = "arrow")]
            Body::Arrow(batches) => batches.read(row, cells),
        }
    }
}
