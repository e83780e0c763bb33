//! Reads the rows of delimited text into columns, in parallel chunks.
//!
//! A chunk is guessed to start after a line end. Where that turns out to lie inside a quoted cell,
//! the chunk is read again from the row at which the one before it really ended.

use std::ops::Range;

use nominal_core::limits;
use rayon::prelude::*;

use super::dictionary::Dictionary;
use super::index::RowIndex;
use super::split::{Fault, FaultKind, Splitter, cell_text, unquoted};
use crate::cell::Cell;
use crate::error::Result;
use crate::locale::Locale;
use crate::read::bytes::{line_ends, next_line};
use crate::read::columns::{self, CHUNK_ROWS, Cells, Plan, Seen, Sink};

/// Rows are cut this many cells at a time, then taken column by column while they are in the cache.
const BATCH_CELLS: usize = 2048;

/// The data rows of a text.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub(super) text: &'a [u8],
    pub(super) separator: u8,
    pub(super) start: usize,
    pub(super) width: usize,
}

/// One chunk's part of every column.
struct Job<'b> {
    offsets: &'b mut [u32],
    sinks: Vec<Sink<'b>>,
}

struct Outcome<'a> {
    rows: usize,
    /// Where the next chunk's first row starts.
    end: usize,
    is_tidy: bool,
    columns: Vec<Seen<'a>>,
}

impl<'a> Rows<'a> {
    /// Returns where the rows lie, and each column's cells.
    pub(super) fn scan(
        self,
        plans: &[Plan],
        locale: &Locale,
    ) -> Result<(RowIndex, Vec<Cells<'a>>)> {
        let (chunks, rooms) = self.divide()?;
        let room = rooms.iter().sum();
        let (mut columns, mut offsets) = (columns::allocate(plans, room)?, vec![0; room]);
        let jobs = columns::parts(&mut offsets, &rooms).zip(columns::sinks(&mut columns, &rooms));
        let mut jobs: Vec<Job> = jobs.map(|(offsets, sinks)| Job { offsets, sinks }).collect();

        let work = jobs.par_iter_mut().zip(&chunks).with_max_len(1);
        let guesses: Vec<_> =
            work.map(|(job, chunk)| self.run(job, chunk.clone(), locale)).collect();
        let (mut lengths, mut seen, mut position, mut is_tidy) =
            (Vec::new(), Vec::new(), self.start, true);
        let (mut firsts, mut rows) = (Vec::new(), 0);
        for ((guess, job), chunk) in guesses.into_iter().zip(&mut jobs).zip(chunks) {
            let is_right = position == chunk.start;
            let outcome = if is_right { guess } else { self.run(job, position..chunk.end, locale) };
            let outcome = outcome.map_err(|fault| fault.explain(self.text, self.separator))?;
            firsts.push((rows, position));
            (position, is_tidy) = (outcome.end, is_tidy && outcome.is_tidy);
            rows += outcome.rows;
            lengths.push(outcome.rows);
            seen.push(outcome.columns);
        }
        columns::close_gaps(&mut offsets, &rooms, &lengths);
        columns::settle(&mut columns, &rooms, &lengths, seen);
        Ok((RowIndex { offsets, chunks: firsts, is_tidy }, columns))
    }

    /// The bytes in which each chunk's rows start, and the most rows that it can have.
    fn divide(self) -> Result<(Vec<Range<usize>>, Vec<usize>)> {
        // A row takes at least a byte for each column.
        let Rows { text, separator, start, width } = self;
        let share = (text.len() - start) / (4 * rayon::current_num_threads());
        let size = share.max(1 << 16).min(CHUNK_ROWS * width);
        let after =
            |start: usize| (start < text.len()).then(|| start..next_line(text, start + size));
        let chunks: Vec<_> = std::iter::successors(after(start), |last| after(last.end)).collect();
        let room = |bytes: &Range<usize>| {
            let lines = line_ends(&text[bytes.clone()]) + usize::from(bytes.end == text.len());
            lines.min(bytes.len() / width + 1)
        };
        let rooms: Vec<usize> = chunks.par_iter().map(room).collect();
        if rooms.iter().sum::<usize>() > limits::ROWS {
            let (mut splitter, mut bounds, mut rows) =
                (Splitter::new(text, separator, start), Vec::new(), 0);
            while !splitter.is_done() {
                bounds.clear();
                self.cut_row(&mut splitter, &mut bounds)
                    .map_err(|fault| fault.explain(text, separator))?;
                rows += usize::from(!bounds.is_empty());
            }
            nominal_core::Error::check_limit(rows, limits::ROWS, "rows")?;
        }
        Ok((chunks, rooms))
    }

    /// Appends the bounds of a row, unless it is blank. Returns false if it dropped anything: that
    /// row, or empty cells past the table's width.
    #[inline]
    fn cut_row(self, splitter: &mut Splitter, bounds: &mut Vec<usize>) -> Result<bool, Fault> {
        let (offset, first, expected) = (splitter.position, bounds.len(), self.width);
        splitter.cut(bounds)?;
        let (row, found) = (&bounds[first..], bounds.len() - first - 1);
        let are_empty = |bounds| splitter.cells(bounds).all(|cell| cell_text(cell).is_empty());
        let first_byte = self.text[offset];
        if !first_byte.is_ascii_alphanumeric() && first_byte != b'-' && are_empty(row) {
            bounds.truncate(first);
            return Ok(false);
        }
        if found < expected || !are_empty(&row[expected..]) {
            return Err(Fault { offset, kind: FaultKind::Width { found, expected } });
        }
        bounds.truncate(first + expected + 1);
        Ok(found == expected)
    }

    fn run(
        self,
        job: &mut Job,
        bytes: Range<usize>,
        locale: &Locale,
    ) -> Result<Outcome<'a>, Fault> {
        let (text, stride) = (self.text, self.width + 1);
        let mut states: Vec<(Seen, Dictionary)> =
            job.sinks.iter().map(|_| Default::default()).collect();
        let mut splitter = Splitter::new(text, self.separator, bytes.start);
        let (mut bounds, mut rows, mut is_tidy) = (Vec::new(), 0, true);
        while splitter.position < bytes.end {
            bounds.clear();
            while splitter.position < bytes.end && bounds.len() < BATCH_CELLS.max(16 * stride) {
                is_tidy &= self.cut_row(&mut splitter, &mut bounds)?;
            }
            let batch = || bounds.chunks_exact(stride);
            for (offset, row) in job.offsets[rows..].iter_mut().zip(batch()) {
                // Rows start within a chunk's size of its start, and the limit on columns bounds that.
                *offset = (row[0] - bytes.start) as u32;
            }
            for (column, (sink, (seen, known))) in job.sinks.iter_mut().zip(&mut states).enumerate()
            {
                let spans = batch().map(|row| row[column]..row[column + 1] - 1);
                match sink {
                    Sink::Words(codes) => {
                        for (code, span) in codes[rows..].iter_mut().zip(spans) {
                            *code = known.code(text, span);
                        }
                    }
                    Sink::Numbers(values) if !seen.gave_up => {
                        for (value, span) in values[rows..].iter_mut().zip(spans) {
                            let cell = &text[span];
                            *value = locale
                                .plain_number(cell)
                                .unwrap_or_else(|| odd(cell, seen, locale));
                        }
                    }
                    _ => {}
                }
            }
            rows += batch().len();
        }
        let close =
            |(seen, known): (Seen<'a>, Dictionary<'a>)| Seen { cells: known.into_cells(), ..seen };
        let columns = states.into_iter().map(close).collect();
        Ok(Outcome { rows, end: splitter.position, is_tidy, columns })
    }
}

/// Reads a cell that is missing, padded, quoted or no number at all.
#[cold]
fn odd(cell: &[u8], seen: &mut Seen, locale: &Locale) -> f64 {
    if seen.missing.as_ref().is_some_and(|missing| missing.as_bytes() == cell) {
        return f64::NAN;
    }
    seen.number(Cell::Text(unquoted(cell)), locale)
}
