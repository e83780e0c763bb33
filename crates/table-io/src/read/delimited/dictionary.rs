//! Numbers the distinct cells of one column in one chunk, as the file spells them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::split::unquoted;
use crate::read::columns::Distinct;

#[derive(Default)]
pub(super) struct Dictionary<'a> {
    /// Cells of up to seven bytes, packed with their length into one word.
    short: FxHashMap<u64, u16>,
    long: FxHashMap<&'a [u8], u16>,
    cells: Vec<&'a [u8]>,
}

impl<'a> Dictionary<'a> {
    /// The number of the cell at `span`. A chunk has too few rows for it to overflow.
    #[inline]
    pub(super) fn code(&mut self, text: &'a [u8], span: Range<usize>) -> u16 {
        let cell = &text[span.clone()];
        let packed = text[span.start..].first_chunk().filter(|_| cell.len() < 8).map(|&bytes| {
            u64::from_le_bytes(bytes) & ((1 << (8 * cell.len())) - 1) | (cell.len() as u64) << 56
        });
        let known = packed.map_or_else(|| self.long.get(cell), |packed| self.short.get(&packed));
        known.copied().unwrap_or_else(|| self.add(cell, packed))
    }

    pub(super) fn into_cells(self) -> Distinct<'a> {
        Distinct::Spelled(self.cells, unquoted)
    }

    #[cold]
    fn add(&mut self, cell: &'a [u8], packed: Option<u64>) -> u16 {
        let code = self.cells.len() as u16;
        self.cells.push(cell);
        match packed {
            Some(packed) => self.short.insert(packed, code),
            None => self.long.insert(cell, code),
        };
        code
    }
}
