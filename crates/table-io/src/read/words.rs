//! A column as its distinct cells, so that each is examined once however often it occurs.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use nominal_core::gather;
use rustc_hash::FxBuildHasher;

use super::columns::Chunked;
use crate::cell::{Cell, Value};
use crate::locale::Locale;

/// The number and the text of one of a column's distinct cells.
pub(crate) type Entry<'w> = (usize, &'w str);

pub(crate) struct Words<'a> {
    /// The distinct texts, without quotes or spaces around them, in the order they first occur.
    pub(crate) texts: Vec<Cow<'a, str>>,
    /// The value behind each text, as far as the last that has one.
    values: Vec<Option<Value>>,
    /// How many rows have each text. Leaving rows out can bring a count to zero.
    pub(crate) counts: Vec<usize>,
    /// Each row's code in its chunk.
    codes: Vec<u16>,
    /// Each chunk's rows, and the text of each of its codes.
    chunks: Vec<(Range<usize>, Vec<u32>)>,
}

impl<'a> Words<'a> {
    /// Joins the chunks, keeping only the ascending `rows` if they are given.
    pub(crate) fn new(column: Chunked<'a>, locale: &Locale, rows: Option<&[u32]>) -> Words<'a> {
        let most = column.chunks.iter().map(|(_, cells)| cells.len()).sum();
        // Numbers into `texts` take an eighth of the room that a map of the texts would.
        let mut known = HashTable::<u32>::with_capacity(most);
        let mut words = Words {
            texts: Vec::with_capacity(most),
            values: Vec::new(),
            counts: Vec::new(),
            codes: match rows {
                Some(rows) => gather(&column.codes, rows),
                None => column.codes,
            },
            chunks: Vec::new(),
        };
        let (mut start, mut end_in_file) = (0, 0);
        for (length, cells) in column.chunks {
            end_in_file += length;
            let end = rows.map_or(end_in_file, |rows| {
                rows.partition_point(|&row| (row as usize) < end_in_file)
            });
            let ids: Vec<u32> =
                cells.cells().map(|cell| words.id(cell, &mut known, locale)).collect();
            let mut counts = vec![0; ids.len()];
            words.codes[start..end].iter().for_each(|&code| counts[usize::from(code)] += 1);
            words.counts.resize(words.texts.len(), 0);
            ids.iter().zip(counts).for_each(|(&id, count)| words.counts[id as usize] += count);
            words.chunks.push((start..end, ids));
            start = end;
        }
        words
    }

    /// A value and the text that spells it are one entry, unless the text could mean something else.
    #[inline]
    fn id(&mut self, cell: Cell<'a>, known: &mut HashTable<u32>, locale: &Locale) -> u32 {
        let stands_apart = |value: Option<Value>| match value {
            Some(Value::Number(number)) => number.fract() != 0.0,
            other => other == Some(Value::Missing),
        };
        let (value, text) = (cell.value(), locale.tidy(cell.into_text()));
        let is_same = |&id: &u32| {
            self.texts[id as usize] == text
                && stands_apart(self.value(id as usize)) == stands_apart(value)
        };
        let rehash = |&id: &u32| FxBuildHasher.hash_one(&self.texts[id as usize]);
        let entry = known.entry(FxBuildHasher.hash_one(&text), is_same, rehash);
        let id = *entry.or_insert(self.texts.len() as u32).get();
        if id as usize == self.texts.len() {
            if value.is_some() {
                self.values.resize(self.texts.len(), None);
                self.values.push(value);
            }
            self.texts.push(text);
        }
        id
    }

    /// The entry's value, unless it is only text.
    pub(crate) fn value(&self, id: usize) -> Option<Value> {
        self.values.get(id).copied().flatten()
    }

    /// Whether the entry would be missing in any column.
    pub(crate) fn is_missing(&self, id: usize, locale: &Locale) -> bool {
        match self.value(id) {
            Some(value) => locale.is_missing_value(value),
            None => locale.is_missing(&self.texts[id]),
        }
    }

    /// The entries that some row has.
    pub(crate) fn present(&self) -> impl Iterator<Item = Entry<'_>> {
        self.texts.iter().map(|text| &**text).enumerate().filter(|&(id, _)| self.counts[id] > 0)
    }

    /// The number of rows that have one of `entries`.
    pub(crate) fn cells<'w>(&self, entries: impl IntoIterator<Item = &'w Entry<'w>>) -> usize {
        entries.into_iter().map(|&(id, _)| self.counts[id]).sum()
    }

    /// For each row, the one of `values` that belongs to its text.
    pub(crate) fn spread<T: Copy>(&self, values: &[T]) -> Vec<T> {
        let mut cells = Vec::with_capacity(self.codes.len());
        for (rows, ids) in &self.chunks {
            let own = gather(values, ids);
            cells.extend(self.codes[rows.clone()].iter().map(|&code| own[usize::from(code)]));
        }
        cells
    }

    /// Each row's text.
    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.chunks.iter().flat_map(|(rows, ids)| {
            self.codes[rows.clone()].iter().map(|&code| ids[usize::from(code)] as usize)
        })
    }

    /// The first row that has the text `id`.
    pub(crate) fn first_row(&self, id: usize) -> usize {
        self.ids().position(|other| other == id).unwrap_or(0)
    }
}
