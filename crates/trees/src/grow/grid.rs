//! The columns that have few enough values to be counted: every nominal one, and some numeric.

use std::borrow::Cow;

use nominal_core::{Code, Column, MISSING, Table};
use rayon::prelude::*;

use super::sorted::{Cell, Scale};
use crate::parallel::PARALLEL_CELLS;
use crate::route::Member;

/// Where one column is stored and counted.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub column: u32,
    /// Its place in a row of the [`Grid`].
    pub place: u32,
    /// Its first counter. It has one for each value, then one for missing cells.
    pub first: u32,
    pub values: u16,
    pub is_numeric: bool,
}

/// Categories and ranks row by row, so that a deep node reads one cache line for a row, not one
/// for each cell. A missing cell has the code after the last value.
pub(super) struct Grid {
    codes: Vec<Code>,
    pub columns: Vec<Slots>,
    pub counters: usize,
}

impl Grid {
    /// Takes from `lists` the numeric columns that are cheaper to count than to keep in order.
    pub(super) fn new(table: &Table, scales: &[Scale], lists: &mut [Vec<Cell>]) -> Grid {
        let (mut columns, mut sources, mut counters) = (Vec::new(), Vec::new(), 0);
        for (column, cells) in table.columns().iter().enumerate() {
            let (codes, values) = match (cells, scales[column].len()) {
                (Column::Nominal(codes), _) => {
                    (Cow::from(codes), table.schema().features[column].categories().len())
                }
                // Counting costs each node a step for every value and class, however few its rows.
                (_, values) if values > 48 || values * table.classes() > 1024 => continue,
                (_, values) => {
                    let mut ranks = vec![MISSING; table.rows()];
                    for cell in std::mem::take(&mut lists[column]) {
                        ranks[cell.row()] = cell.rank() as Code;
                    }
                    (Cow::from(ranks), values)
                }
            };
            columns.push(Slots {
                column: column as u32,
                place: sources.len() as u32,
                first: counters as u32,
                values: values as u16,
                is_numeric: matches!(cells, Column::Numeric(_)),
            });
            sources.push((codes, values as Code));
            counters += values + 1;
        }
        const BLOCK: usize = 256;
        let width = sources.len().max(1);
        let mut codes = vec![0; table.rows() * sources.len()];
        let blocks = codes.par_chunks_mut(BLOCK * width).enumerate();
        blocks.with_min_len(PARALLEL_CELLS / (BLOCK * width) + 1).for_each(|(number, block)| {
            for (place, (source, missing)) in sources.iter().enumerate() {
                let rows = block.chunks_exact_mut(width).zip(&source[number * BLOCK..]);
                rows.for_each(|(row, &code)| row[place] = code.min(*missing));
            }
        });
        Grid { codes, columns, counters }
    }

    #[inline]
    fn row(&self, member: &Member) -> &[Code] {
        &self.codes[member.row as usize * self.columns.len()..][..self.columns.len()]
    }

    #[inline]
    pub(super) fn code(&self, member: &Member, slots: &Slots) -> usize {
        usize::from(self.row(member)[slots.place as usize])
    }

    /// Adds each member's weight to the counter of its cell in each of `columns`.
    pub(super) fn count(&self, members: &[Member], columns: &[Slots], counters: &mut [f64]) {
        let counter = |slots: &Slots, row: &[Code]| usize::from(row[slots.place as usize]);
        // Four rows at a time share the look-up of each column, and wait for memory together.
        let (fours, rest) = members.as_chunks::<4>();
        for four in fours {
            let rows = [0, 1, 2, 3].map(|at| (self.row(&four[at]), four[at].weight));
            for slots in columns {
                for (row, weight) in rows {
                    counters[slots.first as usize + counter(slots, row)] += weight;
                }
            }
        }
        for member in rest {
            let row = self.row(member);
            for slots in columns {
                counters[slots.first as usize + counter(slots, row)] += member.weight;
            }
        }
    }
}
