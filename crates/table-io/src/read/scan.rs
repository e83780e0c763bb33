//! Reads the rows of a source into columns, in parallel chunks.
//!
//! A chunk is guessed to start after a line end. Where that turns out to lie inside a quoted cell,
//! the chunk is read again from the row at which the one before it really ended.

use std::ops::Range;

use rayon::prelude::*;

use super::split::{Fault, FaultKind, Splitter, line_ends, next_line};
use super::words::{Chunked, Dictionary};
use super::{Format, RowIndex, Source};
use crate::spelling::is_digits;
use crate::{Error, Result};
use nominal_core::limits;

/// Fewer than the codes of a [`Dictionary`].
const CHUNK_ROWS: usize = 60_000;
/// Rows are cut this many cells at a time, then taken column by column while they are in the cache.
const BATCH_CELLS: usize = 2048;

/// How to read a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plan {
    Skip,
    /// As numbers if every cell is plainly a number or missing, and otherwise as words.
    Numbers,
    Words,
}

/// The cells of one column.
#[derive(Default)]
pub(crate) enum Cells<'a> {
    #[default]
    Skipped,
    /// The values, and the first missing cell's spelling.
    Numbers(Vec<f64>, Option<String>),
    Words(Chunked<'a>),
}

/// Returns where the rows lie, and each column's cells.
pub(crate) fn scan<'a>(source: &'a Source, plans: &[Plan]) -> Result<(RowIndex, Vec<Cells<'a>>)> {
    let chunks = divide(source)?;
    let (index, mut columns) = pass(source, &chunks, plans)?;
    if index.starts.is_empty() {
        return Err(Error::data("the file has a header but no rows"));
    }
    let again = |(plan, cells): (&Plan, &Cells)| match (plan, cells) {
        (Plan::Numbers, Cells::Skipped) => Plan::Words,
        _ => Plan::Skip,
    };
    let plans: Vec<Plan> = plans.iter().zip(&columns).map(again).collect();
    if plans.contains(&Plan::Words) {
        let read = columns.iter_mut().zip(pass(source, &chunks, &plans)?.1);
        read.filter(|(_, new)| matches!(new, Cells::Words(_))).for_each(|(old, new)| *old = new);
    }
    Ok((index, columns))
}

/// The bytes in which a chunk's rows start, and the most rows that it can have.
struct Chunk {
    bytes: Range<usize>,
    room: usize,
}

fn divide(source: &Source) -> Result<Vec<Chunk>> {
    // A row takes at least a byte for each column.
    let (text, width) = (source.text(), source.width());
    let share = (text.len() - source.body) / (4 * rayon::current_num_threads());
    let size = share.max(1 << 16).min(CHUNK_ROWS * width);
    let after = |start: usize| (start < text.len()).then(|| start..next_line(text, start + size));
    let ranges: Vec<_> =
        std::iter::successors(after(source.body), |last| after(last.end)).collect();
    let measure = |bytes: Range<usize>| {
        let lines = line_ends(&text[bytes.clone()]) + usize::from(bytes.end == text.len());
        Chunk { room: lines.min(bytes.len() / width + 1), bytes }
    };
    let chunks: Vec<Chunk> = ranges.into_par_iter().map(measure).collect();
    if chunks.iter().map(|chunk| chunk.room).sum::<usize>() > limits::ROWS {
        let (mut splitter, mut bounds, mut rows) = (source.splitter(source.body), Vec::new(), 0);
        while !splitter.is_done() {
            bounds.clear();
            cut_row(source, &mut splitter, &mut bounds).map_err(|fault| source.explain(fault))?;
            rows += usize::from(!bounds.is_empty());
        }
        nominal_core::Error::check_limit(rows, limits::ROWS, "rows")?;
    }
    Ok(chunks)
}

/// Appends the bounds of a row, unless it is blank. Returns false if it dropped anything: that row,
/// or empty cells past the table's width.
#[inline]
fn cut_row(
    source: &Source,
    splitter: &mut Splitter,
    bounds: &mut Vec<usize>,
) -> Result<bool, Fault> {
    let (offset, first, expected) = (splitter.position, bounds.len(), source.width());
    splitter.cut(bounds)?;
    let (row, found) = (&bounds[first..], bounds.len() - first - 1);
    let are_empty = |bounds| splitter.cells(bounds).all(|cell| source.cell_text(cell).is_empty());
    let first_byte = source.text()[offset];
    let may_be_blank =
        !first_byte.is_ascii_alphanumeric() && first_byte != b'-' && source.format != Format::Arff;
    if may_be_blank && are_empty(row) {
        bounds.truncate(first);
        return Ok(false);
    }
    if found < expected || !are_empty(&row[expected..]) {
        return Err(Fault { offset, kind: FaultKind::Width { found, expected } });
    }
    bounds.truncate(first + expected + 1);
    Ok(found == expected)
}

/// Reads every chunk straight into its part of each column.
fn pass<'a>(
    source: &'a Source,
    chunks: &[Chunk],
    plans: &[Plan],
) -> Result<(RowIndex, Vec<Cells<'a>>)> {
    let room = chunks.iter().map(|chunk| chunk.room).sum();
    let mut starts = vec![0; room];
    let empty = |plan: &Plan| match plan {
        Plan::Skip => Cells::Skipped,
        Plan::Numbers => Cells::Numbers(vec![0.0; room], None),
        Plan::Words => Cells::Words(Chunked { codes: vec![0; room], chunks: Vec::new() }),
    };
    let mut columns: Vec<Cells> = plans.iter().map(empty).collect();

    let new_job = |starts| Job { starts, sinks: Vec::with_capacity(plans.len()) };
    let mut jobs: Vec<Job> = parts(&mut starts, chunks).map(new_job).collect();
    for column in &mut columns {
        let sinks: Vec<Sink> = match column {
            Cells::Skipped => chunks.iter().map(|_| Sink::Skip).collect(),
            Cells::Numbers(values, _) => parts(values, chunks).map(Sink::Numbers).collect(),
            Cells::Words(words) => parts(&mut words.codes, chunks).map(Sink::Words).collect(),
        };
        jobs.iter_mut().zip(sinks).for_each(|(job, sink)| job.sinks.push(sink));
    }
    let work = jobs.par_iter_mut().zip(chunks).with_max_len(1);
    let guesses: Vec<_> = work.map(|(job, chunk)| job.run(source, chunk.bytes.clone())).collect();
    let (mut outcomes, mut position) = (Vec::new(), source.body);
    for ((guess, job), chunk) in guesses.into_iter().zip(&mut jobs).zip(chunks) {
        let is_right = position == chunk.bytes.start;
        let outcome = if is_right { guess } else { job.run(source, position..chunk.bytes.end) };
        let outcome = outcome.map_err(|fault| source.explain(fault))?;
        position = outcome.end;
        outcomes.push(outcome);
    }

    let lengths: Vec<usize> = outcomes.iter().map(|outcome| outcome.rows).collect();
    close_gaps(&mut starts, chunks, &lengths);
    for (index, column) in columns.iter_mut().enumerate() {
        let mut seen = outcomes.iter_mut().map(|outcome| &mut outcome.columns[index]);
        match column {
            Cells::Skipped => {}
            Cells::Numbers(values, missing) => {
                close_gaps(values, chunks, &lengths);
                let gave_up = seen.any(|seen| {
                    *missing = missing.take().or(seen.missing.take());
                    seen.gave_up
                });
                if gave_up {
                    *column = Cells::Skipped;
                }
            }
            Cells::Words(words) => {
                close_gaps(&mut words.codes, chunks, &lengths);
                let cells = seen.map(|seen| seen.dictionary.take_cells());
                words.chunks = lengths.iter().copied().zip(cells).collect();
            }
        }
    }
    Ok((RowIndex { starts, is_tidy: outcomes.iter().all(|outcome| outcome.is_tidy) }, columns))
}

fn parts<'b, T>(mut rest: &'b mut [T], chunks: &[Chunk]) -> impl Iterator<Item = &'b mut [T]> {
    chunks.iter().filter_map(move |chunk| rest.split_off_mut(..chunk.room))
}

/// Moves each chunk's rows up against the last one's, over the room that blank lines left unused.
fn close_gaps<T: Copy>(cells: &mut Vec<T>, chunks: &[Chunk], lengths: &[usize]) {
    let (mut from, mut to) = (0, 0);
    for (chunk, length) in chunks.iter().zip(lengths) {
        if from != to {
            cells.copy_within(from..from + length, to);
        }
        (from, to) = (from + chunk.room, to + length);
    }
    cells.truncate(to);
}

/// One chunk's part of every column.
struct Job<'b> {
    starts: &'b mut [usize],
    sinks: Vec<Sink<'b>>,
}

enum Sink<'b> {
    Skip,
    Numbers(&'b mut [f64]),
    Words(&'b mut [u16]),
}

struct Outcome<'a> {
    rows: usize,
    /// Where the next chunk's first row starts.
    end: usize,
    is_tidy: bool,
    columns: Vec<Seen<'a>>,
}

/// What a chunk learned about a column.
#[derive(Default)]
struct Seen<'a> {
    dictionary: Dictionary<'a>,
    missing: Option<String>,
    gave_up: bool,
}

impl Job<'_> {
    fn run<'a>(&mut self, source: &'a Source, bytes: Range<usize>) -> Result<Outcome<'a>, Fault> {
        let (text, stride) = (source.text(), source.width() + 1);
        let mut columns: Vec<Seen> = self.sinks.iter().map(|_| Seen::default()).collect();
        let (mut splitter, mut bounds, mut rows) = (source.splitter(bytes.start), Vec::new(), 0);
        let mut is_tidy = true;
        while splitter.position < bytes.end {
            bounds.clear();
            while splitter.position < bytes.end && bounds.len() < BATCH_CELLS.max(16 * stride) {
                is_tidy &= cut_row(source, &mut splitter, &mut bounds)?;
            }
            let batch = || bounds.chunks_exact(stride);
            self.starts[rows..].iter_mut().zip(batch()).for_each(|(start, row)| *start = row[0]);
            for (column, (sink, seen)) in self.sinks.iter_mut().zip(&mut columns).enumerate() {
                let spans = batch().map(|row| row[column]..row[column + 1] - 1);
                match sink {
                    Sink::Words(codes) => {
                        for (code, span) in codes[rows..].iter_mut().zip(spans) {
                            *code = seen.dictionary.code(text, span);
                        }
                    }
                    Sink::Numbers(values) if !seen.gave_up => {
                        for (value, span) in values[rows..].iter_mut().zip(spans) {
                            let cell = &text[span];
                            *value = plain_number(source, cell)
                                .unwrap_or_else(|| seen.odd(source, cell));
                        }
                    }
                    _ => {}
                }
            }
            rows += batch().len();
        }
        columns.iter_mut().for_each(|seen| seen.dictionary.close());
        Ok(Outcome { rows, end: splitter.position, is_tidy, columns })
    }
}

/// The number in a cell that holds nothing else, and starts with no needless zero.
#[inline]
fn plain_number(source: &Source, cell: &[u8]) -> Option<f64> {
    let value = match *cell {
        [digit @ b'0'..=b'9'] => f64::from(digit - b'0'),
        [b'0', b'0'..=b'9', ..] => return None,
        _ => source.spelling.decimal.parse_plain(cell)?,
    };
    (!source.spelling.stands_in(value)).then_some(value)
}

impl Seen<'_> {
    /// Reads a cell that is missing, padded or quoted, and gives the column up for any other.
    #[cold]
    fn odd(&mut self, source: &Source, cell: &[u8]) -> f64 {
        if self.missing.as_ref().is_some_and(|missing| missing.as_bytes() == cell) {
            return f64::NAN;
        }
        let text = source.cell_text(cell);
        if source.spelling.is_missing_number(&text) {
            self.missing.get_or_insert_with(|| text.into_owned());
            return f64::NAN;
        }
        let may_be_code = text.len() > 1 && text.starts_with('0') && is_digits(&text);
        let value = source.spelling.decimal.parse(&text).filter(|_| !may_be_code);
        self.gave_up |= value.is_none();
        value.unwrap_or(f64::NAN)
    }
}
