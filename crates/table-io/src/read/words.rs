//! A column as its distinct cells, so that each is examined once however often it occurs.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Source;

/// The distinct cells of one column in one chunk, as the file spells them.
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

    /// Frees the means of looking cells up, once the chunk is read.
    pub(super) fn close(&mut self) {
        (self.short, self.long) = Default::default();
    }

    pub(super) fn take_cells(&mut self) -> Vec<&'a [u8]> {
        std::mem::take(&mut self.cells)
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

/// A column as the scan leaves it: each chunk's rows, with codes into that chunk's own cells.
pub(crate) struct Chunked<'a> {
    pub(super) codes: Vec<u16>,
    pub(super) chunks: Vec<(usize, Vec<&'a [u8]>)>,
}

/// A column of text.
pub(crate) struct Words<'a> {
    /// The distinct texts, without quotes or spaces around them, in the order they first occur.
    pub(crate) texts: Vec<Cow<'a, str>>,
    /// How many rows have each text. Leaving rows out can bring a count to zero.
    pub(crate) counts: Vec<usize>,
    /// Each row's text.
    ids: Vec<u32>,
}

impl<'a> Words<'a> {
    /// Joins the chunks, keeping only `rows` if they are given.
    pub(crate) fn new(column: Chunked<'a>, source: &Source, rows: Option<&[u32]>) -> Words<'a> {
        let most = column.chunks.iter().map(|(_, cells)| cells.len()).sum();
        // Numbers into `texts` take an eighth of the room that a map of the texts would.
        let mut known = HashTable::<u32>::with_capacity(most);
        let mut texts: Vec<Cow<str>> = Vec::with_capacity(most);
        let mut ids = Vec::with_capacity(column.codes.len());
        for (length, cells) in column.chunks {
            let id = |cell| {
                let text = source.cell_text(cell);
                let is_same = |&id: &u32| texts[id as usize] == text;
                let rehash = |&id: &u32| FxBuildHasher.hash_one(&texts[id as usize]);
                let entry = known.entry(FxBuildHasher.hash_one(&text), is_same, rehash);
                let id = *entry.or_insert(texts.len() as u32).get();
                texts.extend((id as usize == texts.len()).then_some(text));
                id
            };
            let id_of_code: Vec<u32> = cells.into_iter().map(id).collect();
            let codes = &column.codes[ids.len()..][..length];
            ids.extend(codes.iter().map(|&code| id_of_code[usize::from(code)]));
        }
        if let Some(rows) = rows {
            ids = nominal_core::gather(&ids, rows);
        }
        let mut counts = vec![0; texts.len()];
        ids.iter().for_each(|&id| counts[id as usize] += 1);
        Words { texts, counts, ids }
    }

    /// The number and text of each entry that some row has.
    pub(crate) fn present(&self) -> impl Iterator<Item = (usize, &str)> {
        self.texts.iter().map(|text| &**text).enumerate().filter(|&(id, _)| self.counts[id] > 0)
    }

    /// For each row, the one of `values` that belongs to its text.
    pub(crate) fn spread<T: Copy>(&self, values: &[T]) -> Vec<T> {
        nominal_core::gather(values, &self.ids)
    }

    /// The first row that has the text `id`.
    pub(crate) fn first_row(&self, id: usize) -> usize {
        self.ids.iter().position(|&other| other as usize == id).unwrap_or(0)
    }
}
