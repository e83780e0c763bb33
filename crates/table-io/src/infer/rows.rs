//! The rows of a file, and those among them that are not data.

use crate::cell::Cell;
use crate::error::{Error, Place, Result};
use crate::read::header::{Format, no_header};
use crate::read::source::Source;
use crate::spelling::words::trim;

/// The rows to interpret.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) source: &'a Source,
    /// The rows to learn from, unless all are.
    pub(super) kept: Option<&'a [u32]>,
    /// How many of those are not marked as synthetic.
    pub(super) real: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(source: &'a Source, kept: Option<&'a [u32]>) -> Rows<'a> {
        Rows { source, kept, real: kept.map_or(source.rows(), <[_]>::len) }
    }

    /// The file's data row, from 0, that holds `row`.
    pub(super) fn in_file(&self, row: usize) -> usize {
        self.kept.map_or(row, |kept| kept[row] as usize)
    }

    pub(super) fn place(&self, row: usize) -> Place {
        self.source.place(self.in_file(row))
    }

    /// Only where people type may a row be something other than data.
    fn is_hand_made(&self) -> bool {
        matches!(self.source.header.format, Format::Delimited(_) | Format::Sheet(_))
    }

    /// Stops at the second header that joining two files leaves.
    pub(super) fn check_not_header(&self, row: usize) -> Result<()> {
        if !self.is_hand_made() {
            return Ok(());
        }
        let mut cells = Vec::new();
        self.source.reader().read(self.in_file(row), &mut cells)?;
        let mut pairs = cells.into_iter().map(Cell::into_text).zip(&self.source.header.headings);
        if pairs.all(|(text, heading)| trim(&text) == heading) {
            let error = Error::data("this row repeats the header").at(self.place(row));
            return Err(error.advise("remove it").remedy(no_header()));
        }
        Ok(())
    }

    /// Stops at a row that starts with `Total`, as no row above it does.
    pub(super) fn check_not_totals(&self, row: usize) -> Result<()> {
        let (mut reader, mut cells) = (self.source.reader(), Vec::new());
        let mut says_total = |row| {
            let is_total = |text: &str| {
                ["total", "totals", "grand total"]
                    .iter()
                    .any(|word| word.eq_ignore_ascii_case(text))
            };
            reader.read(self.in_file(row), &mut cells).is_ok()
                && matches!(&cells[0], Cell::Text(text) if is_total(trim(text)))
        };
        if self.is_hand_made() && says_total(row) && !(0..row).any(says_total) {
            return Err(Error::data("this looks like a row of totals")
                .at(self.place(row))
                .advise("remove it, or move it up if it is data"));
        }
        Ok(())
    }
}
