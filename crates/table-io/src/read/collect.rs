//! Gathers rows of cells into columns, for the formats that give one row at a time.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::columns::{self, CHUNK_ROWS, Cells, Distinct, Plan, Seen, Sink};
use crate::cell::Cell;
use crate::error::Result;
use crate::locale::Locale;

/// Numbers the distinct cells of one column in one chunk.
#[derive(Default)]
pub(super) struct Dictionary<'a>(FxHashMap<Cell<'a>, u16>);

impl<'a> Dictionary<'a> {
    #[inline]
    pub(super) fn code(&mut self, cell: Cell<'a>) -> u16 {
        let next = self.0.len() as u16;
        *self.0.entry(cell).or_insert(next)
    }

    /// The cell of each code.
    pub(super) fn into_cells(self) -> Vec<Cell<'a>> {
        let mut cells = vec![Cell::MISSING; self.0.len()];
        self.0.into_iter().for_each(|(cell, code)| cells[usize::from(code)] = cell);
        cells
    }
}

/// Reads `rows` in parallel. Each thread gets from `reader` a function that puts a row's cells in
/// an empty vector.
pub(crate) fn collect<'a, R: FnMut(usize, &mut Vec<Cell<'a>>) -> Result<()>>(
    rows: usize,
    plans: &[Plan],
    locale: &Locale,
    reader: impl Fn() -> R + Sync,
) -> Result<Vec<Cells<'a>>> {
    let length = (rows / (4 * rayon::current_num_threads())).clamp(1024, CHUNK_ROWS);
    let lengths: Vec<_> = (0..rows).step_by(length).map(|start| length.min(rows - start)).collect();
    let mut columns = columns::allocate(plans, rows)?;
    let read_chunk = |(chunk, mut sinks): (usize, Vec<Sink>)| {
        let mut states: Vec<(Seen, Dictionary)> =
            sinks.iter().map(|_| Default::default()).collect();
        let (mut read, mut cells) = (reader(), Vec::new());
        for row in 0..lengths[chunk] {
            read(chunk * length + row, &mut cells)?;
            for ((sink, (seen, known)), cell) in
                sinks.iter_mut().zip(&mut states).zip(cells.drain(..))
            {
                match sink {
                    Sink::Skip => {}
                    Sink::Numbers(values) => values[row] = seen.number(cell, locale),
                    Sink::Words(codes) => codes[row] = known.code(cell),
                }
            }
        }
        let close = |(seen, known): (Seen<'a>, Dictionary<'a>)| Seen {
            cells: Distinct::Cells(known.into_cells()),
            ..seen
        };
        Ok(states.into_iter().map(close).collect())
    };
    let sinks = columns::sinks(&mut columns, &lengths);
    // Collecting every result first makes the error the earliest row's at any thread count.
    let seen: Vec<Result<_>> = sinks.into_par_iter().enumerate().map(read_chunk).collect();
    let seen = seen.into_iter().collect::<Result<_>>()?;
    columns::settle(&mut columns, &lengths, &lengths, seen);
    Ok(columns)
}
