//! Finds the text of a row again after the scan.

use super::split::{Splitter, unquoted};
use crate::cell::Cell;

/// Where each data row lies in the text.
#[derive(Debug)]
pub(super) struct RowIndex {
    /// Each row's start, from that of its chunk, which halves the room that they take.
    pub(super) offsets: Vec<u32>,
    /// Each chunk's first row, and its start.
    pub(super) chunks: Vec<(usize, usize)>,
    /// Whether nothing but a line end lies between one row and the next.
    pub(super) is_tidy: bool,
}

impl RowIndex {
    pub(super) fn rows(&self) -> usize {
        self.offsets.len()
    }

    #[inline]
    pub(super) fn start(&self, row: usize) -> usize {
        let (_, start) = self.chunks[self.chunks.partition_point(|&(first, _)| first <= row) - 1];
        start + self.offsets[row] as usize
    }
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
        let (text, start) = (self.text, self.index.start(row));
        if !self.index.is_tidy {
            self.cut(row);
            return &text[start..self.bounds[self.width] - 1];
        }
        let end = if row + 1 < self.index.rows() { self.index.start(row + 1) } else { text.len() };
        let line = &text[start..end];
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
        self.splitter.position = self.index.start(row);
        self.splitter.cut(&mut self.bounds).expect("the scan cut this row before");
    }
}
