//! CSV, TSV and their like.

mod dictionary;
mod index;
mod orange;
mod scan;
mod split;

use std::path::Path;
use std::sync::OnceLock;

use nominal_core::Notice;

pub(crate) use self::index::Cursor;
use self::index::RowIndex;
use self::scan::Rows;
use self::split::{Fault, FaultKind, Splitter, cell_text};
use super::bytes::{Text, line_at, next_line};
use super::columns::{Cells, Plan};
use super::header::{Format, Header};
use super::layout::{self, Row, SAMPLE_ROWS, Sample, commonest};
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::locale::Locale;
use crate::options::ReadOptions;

const SAMPLE_BYTES: usize = 1 << 18;

#[derive(Debug)]
pub(crate) struct Delimited {
    text: Text,
    pub(crate) separator: u8,
    /// Whether the file's name says that it is separated by tabs.
    pub(crate) is_named_tsv: bool,
    /// Where the first row of data starts.
    start: usize,
    width: usize,
    /// Set by the first scan.
    index: OnceLock<RowIndex>,
}

impl Delimited {
    pub(super) fn open(
        text: Text,
        path: &Path,
        options: &ReadOptions,
        notices: &mut Vec<Notice>,
    ) -> Result<(Header, Delimited)> {
        if options.separator.is_some_and(|byte| !byte.is_ascii() || b"\"\r\n".contains(&byte)) {
            return Err(Error::usage("the separator must be ASCII, and not a quote or a line end"));
        }
        let top = (0..options.skip.unwrap_or(0))
            .try_fold(0, |at, _| (at < text.len()).then(|| next_line(&text, at)))
            .unwrap_or(text.len());
        let separator = options.separator.unwrap_or_else(|| guess_separator(&text, top));
        let (rows, fault) = sample(Splitter::new(&text, separator, top));
        fault.map_or(Ok(()), |fault| Err(fault.explain(&text, separator)))?;
        let sample = Sample {
            rows: &rows,
            line_at: &|offset| line_at(&text, offset),
            occurs_from: &|offset, name| {
                memchr::memmem::find(&text[offset..], name.as_bytes()).is_some()
            },
        };
        let (headings, mut above) = layout::find(&sample, options, notices)?;
        let mut header = Header::new(Format::Delimited(separator), headings)?;
        if separator == b'\t' && options.header != Some(false) {
            above += orange::read_header(&rows[above..], &mut header);
        }
        let start = rows.get(above).map_or_else(|| rows[above - 1].end, |row| row.start);
        let name = path.to_string_lossy().to_ascii_lowercase();
        let is_named_tsv =
            [".tsv", ".tab"].iter().any(|end| name.trim_end_matches(".gz").ends_with(end));
        let (width, index) = (header.width(), OnceLock::new());
        Ok((header, Delimited { text, separator, is_named_tsv, start, width, index }))
    }

    /// The first cells of each column.
    pub(super) fn head(&self) -> Vec<Vec<Cell<'_>>> {
        let mut columns = vec![Vec::new(); self.width];
        for row in sample(Splitter::new(&self.text, self.separator, self.start)).0 {
            columns
                .iter_mut()
                .zip(row.cells)
                .for_each(|(column, text)| column.push(Cell::Text(text)));
        }
        columns
    }

    pub(super) fn scan(&self, plans: &[Plan], locale: &Locale) -> Result<Vec<Cells<'_>>> {
        let Delimited { separator, start, width, .. } = *self;
        let (index, columns) =
            Rows { text: &self.text, separator, start, width }.scan(plans, locale)?;
        self.index.get_or_init(|| index);
        Ok(columns)
    }

    fn index(&self) -> &RowIndex {
        self.index.get().expect("the text is scanned before its rows are asked for")
    }

    pub(super) fn rows(&self) -> usize {
        self.index().rows()
    }

    pub(super) fn line(&self, row: usize) -> usize {
        line_at(&self.text, self.index().start(row))
    }

    pub(crate) fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.text, self.separator, self.width, self.index())
    }

    /// Whether a copy needs a byte-order mark, without which Excel garbles its accents.
    pub(crate) fn needs_byte_order_mark(&self) -> bool {
        self.text.had_mark && !self.text.is_ascii()
    }
}

/// The first rows that are not blank, and the fault that cut them short.
fn sample(mut splitter: Splitter<'_>) -> (Vec<Row<'_>>, Option<Fault>) {
    let (mut rows, mut bounds, first) = (Vec::new(), Vec::new(), splitter.position);
    while !splitter.is_done()
        && rows.len() < SAMPLE_ROWS
        && (rows.len() < 10 || splitter.position - first < SAMPLE_BYTES)
    {
        let start = splitter.position;
        bounds.clear();
        if let Err(fault) = splitter.cut(&mut bounds) {
            return (rows, Some(fault));
        }
        let starts_quoted =
            splitter.cells(&bounds).next().is_some_and(|cell| cell.starts_with(b"\""));
        let cells = splitter.cells(&bounds).map(cell_text).collect();
        let row = Row { start, end: splitter.position, starts_quoted, cells };
        if row.used() > 0 {
            rows.push(row);
        }
    }
    (rows, None)
}

/// The separator that cuts the most rows to one width. A comma comes last, since it may well be
/// a decimal mark.
fn guess_separator(text: &[u8], start: usize) -> u8 {
    let score = |&separator: &u8| {
        let (rows, fault) = sample(Splitter::new(text, separator, start));
        if fault.is_some_and(|fault| fault.kind == FaultKind::TooManyCells) {
            return (rows.len() + 1, usize::MAX);
        }
        commonest(rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1))
    };
    // Spaces are in all kinds of text, so they count only between quoted names, as R writes them.
    let first_line = &text[start..next_line(text, start)];
    let is_spaced =
        first_line.starts_with(b"\"") && memchr::memmem::find(first_line, b"\" \"").is_some();
    let separators: &[u8] = if is_spaced { b" ,|;\t" } else { b",|;\t" };
    let scores = separators.iter().map(|separator| (score(separator), *separator));
    let best = scores.filter(|((rows, _), _)| *rows > 0).max_by_key(|(score, _)| *score);
    best.map_or(if is_spaced { b' ' } else { b',' }, |(_, separator)| separator)
}
