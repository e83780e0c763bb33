//! Finds the text of a row again after the scan.

use super::{Source, Splitter};

/// Where each data row lies in its source's text.
#[derive(Debug)]
pub(crate) struct RowIndex {
    pub(crate) starts: Vec<usize>,
    /// Whether nothing but a line end lies between one row and the next.
    pub(super) is_tidy: bool,
}

/// Reads rows by their number, from 0.
pub(crate) struct Cursor<'a> {
    source: &'a Source,
    index: &'a RowIndex,
    splitter: Splitter<'a>,
    bounds: Vec<usize>,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(source: &'a Source, index: &'a RowIndex) -> Cursor<'a> {
        Cursor { source, index, splitter: source.splitter(0), bounds: Vec::new() }
    }

    /// The row as the file spells it, from its first cell to its last.
    #[inline]
    pub(crate) fn text(&mut self, row: usize) -> &'a [u8] {
        let (text, start) = (self.source.text(), self.index.starts[row]);
        if !self.index.is_tidy {
            self.cut(row);
            return &text[start..self.bounds[self.source.width()] - 1];
        }
        let line = &text[start..self.index.starts.get(row + 1).map_or(text.len(), |&next| next)];
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    }

    /// The row's cells as the file spells them.
    pub(crate) fn cells(&mut self, row: usize) -> impl Iterator<Item = &'a [u8]> {
        self.cut(row);
        self.splitter.cells(&self.bounds).take(self.source.width())
    }

    fn cut(&mut self, row: usize) {
        self.bounds.clear();
        self.splitter.position = self.index.starts[row];
        self.splitter.cut(&mut self.bounds).expect("the scan cut this row before");
    }
}
