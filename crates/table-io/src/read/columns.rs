//! Columns as a source gives them: numbers, or codes into each chunk's distinct cells.
//!
//! Rows are read in chunks, in parallel, and each chunk writes straight into its own part of every
//! column. A chunk numbers the distinct cells that it meets, so that each is examined only once.

use std::borrow::Cow;

use crate::cell::{Cell, Value};
use crate::error::Result;
use crate::limits::check_memory;
use crate::locale::Locale;

/// The most rows in a chunk, which is fewer than there are codes.
pub(super) const CHUNK_ROWS: usize = 60_000;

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

/// Each row's code, and each chunk's number of rows and distinct cells.
#[derive(Default)]
pub(crate) struct Chunked<'a> {
    pub(super) codes: Vec<u16>,
    pub(crate) chunks: Vec<(usize, Distinct<'a>)>,
}

/// The cell of each of a chunk's codes.
pub(crate) enum Distinct<'a> {
    Cells(Vec<Cell<'a>>),
    /// As delimited text spells them, which takes half the room, with the function that unquotes one.
    Spelled(Vec<&'a [u8]>, fn(&[u8]) -> Cow<str>),
}

impl Default for Distinct<'_> {
    fn default() -> Self {
        Distinct::Cells(Vec::new())
    }
}

impl<'a> Distinct<'a> {
    pub(super) fn len(&self) -> usize {
        match self {
            Distinct::Cells(cells) => cells.len(),
            Distinct::Spelled(cells, _) => cells.len(),
        }
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell<'a>> {
        (0..self.len()).map(move |code| match self {
            Distinct::Cells(cells) => cells[code].clone(),
            Distinct::Spelled(cells, unquote) => Cell::Text(unquote(cells[code])),
        })
    }
}

/// One chunk's part of a column.
pub(super) enum Sink<'b> {
    Skip,
    Numbers(&'b mut [f64]),
    Words(&'b mut [u16]),
}

/// What a chunk learned about a column.
#[derive(Default)]
pub(super) struct Seen<'a> {
    pub(super) cells: Distinct<'a>,
    pub(super) missing: Option<String>,
    /// Whether a column that was to be numbers must be read again as words.
    pub(super) gave_up: bool,
}

impl Seen<'_> {
    /// Reads a cell that is a plain number or missing, and gives the column up for any other.
    pub(super) fn number(&mut self, cell: Cell, locale: &Locale) -> f64 {
        let value = match cell {
            Cell::Typed(value) if locale.is_missing_value(value) => {
                self.missing = self.missing.take().or(value.number().map(|_| value.text().into()));
                return f64::NAN;
            }
            Cell::Typed(value) => Value::number(value),
            Cell::Text(text) => {
                let text = locale.tidy(text);
                let value = locale.plain_number(text.as_bytes());
                if value.is_none() && locale.is_missing_number(&text) {
                    self.missing.get_or_insert_with(|| text.into_owned());
                    return f64::NAN;
                }
                value
            }
        };
        self.gave_up |= value.is_none();
        value.unwrap_or(f64::NAN)
    }
}

/// The bytes that `rows` take under `plans`.
pub(super) fn size(plans: &[Plan], rows: usize) -> u64 {
    let bytes = |plan: &Plan| match plan {
        Plan::Skip => 0,
        Plan::Numbers => size_of::<f64>(),
        Plan::Words => size_of::<u16>(),
    };
    plans.iter().map(bytes).sum::<usize>() as u64 * rows as u64
}

/// Empty columns with `room` for that many rows.
pub(super) fn allocate<'a>(plans: &[Plan], room: usize) -> Result<Vec<Cells<'a>>> {
    check_memory(size(plans, room), "the table")?;
    let empty = |plan: &Plan| match plan {
        Plan::Skip => Cells::Skipped,
        Plan::Numbers => Cells::Numbers(vec![0.0; room], None),
        Plan::Words => Cells::Words(Chunked { codes: vec![0; room], chunks: Vec::new() }),
    };
    Ok(plans.iter().map(empty).collect())
}

/// For each chunk, its part of every column. `rooms` are the most rows that each can have.
pub(super) fn sinks<'b>(columns: &'b mut [Cells], rooms: &[usize]) -> Vec<Vec<Sink<'b>>> {
    let mut chunks: Vec<_> = rooms.iter().map(|_| Vec::with_capacity(columns.len())).collect();
    for column in columns {
        let sinks: Vec<Sink> = match column {
            Cells::Skipped => rooms.iter().map(|_| Sink::Skip).collect(),
            Cells::Numbers(values, _) => parts(values, rooms).map(Sink::Numbers).collect(),
            Cells::Words(words) => parts(&mut words.codes, rooms).map(Sink::Words).collect(),
        };
        chunks.iter_mut().zip(sinks).for_each(|(chunk, sink)| chunk.push(sink));
    }
    chunks
}

pub(super) fn parts<'b, T>(
    mut rest: &'b mut [T],
    rooms: &[usize],
) -> impl Iterator<Item = &'b mut [T]> {
    rooms.iter().filter_map(move |&room| rest.split_off_mut(..room))
}

/// Finishes the columns, given each chunk's number of rows and what it saw in each column.
/// One that was given up becomes [`Cells::Skipped`].
pub(super) fn settle<'a>(
    columns: &mut [Cells<'a>],
    rooms: &[usize],
    lengths: &[usize],
    mut seen: Vec<Vec<Seen<'a>>>,
) {
    for (index, column) in columns.iter_mut().enumerate() {
        let mut seen = seen.iter_mut().map(|chunk| std::mem::take(&mut chunk[index]));
        match column {
            Cells::Skipped => {}
            Cells::Numbers(values, missing) => {
                close_gaps(values, rooms, lengths);
                let gave_up = seen.any(|seen| {
                    *missing = missing.take().or(seen.missing);
                    seen.gave_up
                });
                if gave_up {
                    *column = Cells::Skipped;
                }
            }
            Cells::Words(words) => {
                close_gaps(&mut words.codes, rooms, lengths);
                words.chunks = lengths.iter().copied().zip(seen.map(|seen| seen.cells)).collect();
            }
        }
    }
}

/// Moves each chunk's rows up against the last one's, over the room that blank lines left unused.
pub(super) fn close_gaps<T: Copy>(cells: &mut Vec<T>, rooms: &[usize], lengths: &[usize]) {
    let (mut from, mut to) = (0, 0);
    for (room, length) in rooms.iter().zip(lengths) {
        if from != to {
            cells.copy_within(from..from + length, to);
        }
        (from, to) = (from + room, to + length);
    }
    cells.truncate(to);
}
