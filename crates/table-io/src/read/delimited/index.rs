//! Finds the text of a row again after the scan.

use super::split::{Splitter, unquoted};
use crate::cell::Cell;

/// Where each data row lies in the text.
#[derive(Debug)]
pub(super) struct RowIndex {
    pub(super) starts: Vec<usize>,
    /// Whether nothing but a line end lies between one row and the next.
    pub(super) is_tidy: bool,
}

/// Reads rows by their number, from 0.
pub(crate) struct Cursor<'a> {
    text: &'a [u8],
    width: usize,
    index: &'a RowIndex,
    splitter: Splitter<'a>,
    bounds: Vec<usize>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(
        text: &'a [u8],
        separator: u8,
        width: usize,
        index: &'a RowIndex,
    ) -> Cursor<'a> {
        Cursor {
            text,
            width,
            index,
            splitter: Splitter::new(text, separator, 0),
            bounds: Vec::new(),
        }
    }

    /// The row as the file spells it, from its first cell to its last.
    #[inline]
    pub(crate) fn text(&mut self, row: usize) -> &'a [u8] {
        let (text, start) = (self.text, self.index.starts[row]);
        if !self.index.is_tidy {
            self.cut(row);
            return &text[start..self.bounds[self.width] - 1];
        }
        let line = &text[start..self.index.starts.get(row + 1).map_or(text.len(), |&next| next)];
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    }

    /// Appends the row's cells, without their quotes.
    pub(crate) fn read(&mut self, row: usize, cells: &mut Vec<Cell<'a>>) {
        self.cut(row);
        let spelled = self.splitter.cells(&self.bounds).take(self.width);
        cells.extend(spelled.map(|cell| Cell::Text(unquoted(cell))));
    }

    fn cut(&mut self, row: usize) {
        self.bounds.clear();
        self.splitter.position = self.index.starts[row];
        self.splitter.cut(&mut self.bounds).expect("the scan cut this row before");
    }
}
