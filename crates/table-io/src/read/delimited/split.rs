//! Cuts delimited text into rows and cells, without copying it.
//!
//! Vector comparisons find the separators between plain cells, and `csv_core` reads quoted ones.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::ReadFieldResult;
use nominal_core::{Remedy, limits};
use wide::u8x32;

use crate::error::Error;
use crate::limits::long_cell;
use crate::read::bytes::{after_line_end, line_at, utf8};
use crate::read::header::Format;
use crate::read::layout::wrong_width;
use crate::spelling::words::trim;

/// Why a row could not be cut, and the byte at which the trouble starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub(super) offset: usize,
    pub(super) kind: FaultKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FaultKind {
    OpenQuote,
    BackslashQuote,
    LongCell,
    TooManyCells,
    Width { found: usize, expected: usize },
}

impl Fault {
    pub(super) fn explain(self, text: &[u8], separator: u8) -> Error {
        let error = match self.kind {
            FaultKind::OpenQuote => Error::data("a quote opens a cell and does not close it")
                .advise("close it, and write a quote inside a quoted cell as \"\""),
            FaultKind::BackslashQuote => {
                Error::data("a backslash escapes a quote, as R's write.table does by default")
                    .advise("write the quote as \"\", as write.csv and qmethod = \"double\" do")
            }
            FaultKind::LongCell => long_cell(),
            FaultKind::TooManyCells => {
                Error::past_limit("the number of columns", limits::COLUMNS.to_string())
            }
            FaultKind::Width { found, expected } => {
                let format = Format::Delimited(separator);
                wrong_width(found, expected)
                    .remedy(Remedy::new(format!("If this is not {format}"), "separator"))
                    .remedy(Remedy::new("If the table starts further down", "skip"))
            }
        };
        error.at_line(line_at(text, self.offset))
    }
}

/// A position in delimited text, at the start of a row.
pub(super) struct Splitter<'a> {
    text: &'a [u8],
    separator: u8,
    pub(super) position: usize,
    /// Built at the first quote, since most files have none.
    quoted: Option<Box<(csv_core::Reader, [u8; 256])>>,
}

impl<'a> Splitter<'a> {
    pub(super) fn new(text: &'a [u8], separator: u8, position: usize) -> Splitter<'a> {
        Splitter { text, separator, position, quoted: None }
    }

    pub(super) fn is_done(&self) -> bool {
        self.position >= self.text.len()
    }

    /// Cuts one row. It appends the start of each cell to `bounds`, then the row's end plus one,
    /// so that a cell is `bounds[i]..bounds[i + 1] - 1`, with its quotes and spaces.
    #[inline]
    pub(super) fn cut(&mut self, bounds: &mut Vec<usize>) -> Result<(), Fault> {
        let (text, start, first) = (self.text, self.position, bounds.len());
        bounds.push(start);
        let mut at = start;
        loop {
            let (separators, stops) = marks(text, at, self.separator);
            let mut before_stop = separators & (stops ^ stops.wrapping_sub(1));
            while before_stop != 0 {
                bounds.push(at + before_stop.trailing_zeros() as usize + 1);
                before_stop &= before_stop - 1;
            }
            if bounds.len() - first > limits::COLUMNS {
                return Err(Fault { offset: start, kind: FaultKind::TooManyCells });
            }
            at += stops.trailing_zeros() as usize;
            if stops == 0 {
                continue;
            }
            if text.get(at) != Some(&b'"') {
                break;
            }
            let opens = text[bounds[bounds.len() - 1]..at].iter().rev().all(|&byte| byte == b' ');
            at = if opens { self.end_of_quoted(at)? } else { at + 1 };
        }
        bounds.push(at + 1);
        self.position = after_line_end(text, at);
        let is_long = |cell: &[usize]| cell[1] - 1 - cell[0] > limits::CELL_BYTES;
        if at - start > limits::CELL_BYTES && bounds[first..].windows(2).any(is_long) {
            return Err(Fault { offset: start, kind: FaultKind::LongCell });
        }
        Ok(())
    }

    /// The cells that [`Splitter::cut`] marked in `bounds`.
    pub(super) fn cells<'b>(
        &self,
        bounds: &'b [usize],
    ) -> impl ExactSizeIterator<Item = &'a [u8]> + use<'a, 'b> {
        let text = self.text;
        bounds.windows(2).map(move |cell| &text[cell[0]..cell[1] - 1])
    }

    fn end_of_quoted(&mut self, start: usize) -> Result<usize, Fault> {
        // Most quoted cells end at the very next quote.
        let next = next_quote(self.text, start + 1).map(|at| at + 1);
        let ends_cell = |byte: &u8| [self.separator, b'\n', b'\r'].contains(byte);
        if let Some(end) = next.filter(|&end| self.text.get(end).is_some_and(ends_cell)) {
            return Ok(end);
        }
        let (reader, scratch) = &mut **self.quoted.get_or_insert_with(|| {
            Box::new((csv_core::ReaderBuilder::new().delimiter(self.separator).build(), [0; 256]))
        });
        reader.reset();
        let (mut end, mut hit_end_of_text) = (start, true);
        while end < self.text.len() {
            let (result, read, _) = reader.read_field(&self.text[end..], scratch);
            end += read;
            if matches!(result, ReadFieldResult::Field { .. }) {
                (end, hit_end_of_text) = (end - 1, false);
                break;
            }
        }
        // `csv_core` accepts anything, so a stray quote would swallow the rows after it.
        let cell = self.text[start..end].trim_ascii_end();
        if has_backslash_quote(cell) {
            return Err(Fault { offset: start, kind: FaultKind::BackslashQuote });
        }
        let quotes = || memchr::memchr_iter(b'"', cell).count();
        let runs_on = if cell.ends_with(b"\"") {
            hit_end_of_text && quotes() % 2 == 1
        } else {
            quotes() % 2 == 1 || memchr::memchr2(b'\n', b'\r', cell).is_some()
        };
        if runs_on { Err(Fault { offset: start, kind: FaultKind::OpenQuote }) } else { Ok(end) }
    }
}

/// Whether a quoted cell makes sense only if a backslash escapes a quote in it.
fn has_backslash_quote(cell: &[u8]) -> bool {
    let inside = cell[1..].strip_suffix(b"\"").unwrap_or(&cell[1..]);
    let mut runs = inside.chunk_by(|a, b| a == b);
    memchr::memmem::find(inside, b"\\\"").is_some()
        && runs.any(|run| run[0] == b'"' && run.len() % 2 == 1)
}

/// One bit for each of the 32 bytes from `at`: the separators, and the quotes and line ends.
/// The text is taken to end with a line end.
#[inline]
fn marks(text: &[u8], at: usize, separator: u8) -> (u32, u32) {
    let block = u8x32::new(text[at..].first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [b'\n'; 32];
        padded[..text.len() - at].copy_from_slice(&text[at..]);
        padded
    }));
    let is = |byte| block.simd_eq(u8x32::splat(byte));
    (is(separator).to_bitmask(), (is(b'\n') | is(b'\r') | is(b'"')).to_bitmask())
}

/// Cells are short, so one block is tried before a search is set up.
#[inline]
fn next_quote(text: &[u8], at: usize) -> Option<usize> {
    match marks(text, at, b'"').0 {
        0 => memchr::memchr(b'"', &text[at..]).map(|found| at + found),
        quotes => Some(at + quotes.trailing_zeros() as usize),
    }
}

/// What a cell says: without its quotes, and without the spaces around it.
pub(super) fn cell_text(cell: &[u8]) -> Cow<'_, str> {
    match unquoted(cell) {
        Cow::Borrowed(text) => trim(text).into(),
        Cow::Owned(text) => trim(&text).to_owned().into(),
    }
}

/// A cell without its quotes.
pub(super) fn unquoted(cell: &[u8]) -> Cow<'_, str> {
    let spaces = cell.iter().take_while(|&&byte| byte == b' ').count();
    match &cell[spaces..] {
        [b'"', inside @ .., b'"'] if !inside.contains(&b'"') => utf8(inside).into(),
        quoted @ [b'"', ..] => undouble(quoted).into(),
        _ => utf8(cell).into(),
    }
}

fn undouble(cell: &[u8]) -> String {
    thread_local! {
        // Building a reader costs as much as reading a thousand cells. No byte of UTF-8 is 0xFF.
        static READER: RefCell<csv_core::Reader> =
            RefCell::new(csv_core::ReaderBuilder::new().delimiter(0xFF).build());
    }
    let mut text = vec![0; cell.len()];
    let (_, _, length) = READER.with_borrow_mut(|reader| {
        reader.reset();
        reader.read_field(cell, &mut text)
    });
    utf8(&text[..length]).to_owned()
}
