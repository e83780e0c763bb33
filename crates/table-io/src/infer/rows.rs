//! The rows of a file, and those among them that are not data.

use crate::read::{Cursor, RowIndex, Source};
use crate::{Error, Result};

/// The rows to interpret.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub(crate) source: &'a Source,
    pub(crate) index: &'a RowIndex,
    /// The rows that have a class, unless all do.
    pub(crate) kept: Option<&'a [u32]>,
    /// How many of those are not marked as synthetic.
    pub(crate) real: usize,
}

impl<'a> Rows<'a> {
    pub(crate) fn all(source: &'a Source, index: &'a RowIndex) -> Rows<'a> {
        Rows { source, index, kept: None, real: index.starts.len() }
    }

    /// The file's data row, from 0, that holds `row`.
    pub(crate) fn in_file(&self, row: usize) -> usize {
        self.kept.map_or(row, |kept| kept[row] as usize)
    }

    /// The line of the file on which `row` starts.
    pub(crate) fn line(&self, row: usize) -> usize {
        self.source.line_at(self.index.starts[self.in_file(row)])
    }

    /// Stops at the second header that joining two files leaves.
    pub(crate) fn check_not_header(&self, row: usize) -> Result<()> {
        let mut cursor = Cursor::new(self.source, self.index);
        let texts = cursor.cells(self.in_file(row)).map(|cell| self.source.cell_text(cell));
        if texts.eq(self.source.headings.iter().map(String::as_str)) {
            return Err(Error::data("this row repeats the header")
                .at_line(self.line(row))
                .advise("remove it, or pass --no-header if both are data"));
        }
        Ok(())
    }

    /// Stops at a row that starts with `Total`, as no row above it does.
    pub(crate) fn check_not_totals(&self, row: usize) -> Result<()> {
        let mut cursor = Cursor::new(self.source, self.index);
        let mut says_total = |row| {
            let first = cursor.cells(self.in_file(row)).next().unwrap_or_default();
            let text = self.source.cell_text(first);
            ["total", "totals", "grand total"].iter().any(|word| word.eq_ignore_ascii_case(&text))
        };
        if self.source.declarations.is_none() && says_total(row) && !(0..row).any(says_total) {
            return Err(Error::data("this looks like a row of totals")
                .at_line(self.line(row))
                .advise("remove it, or move it up if it is data"));
        }
        Ok(())
    }
}
