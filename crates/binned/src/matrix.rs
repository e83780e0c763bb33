//! The bins of many rows, column by column.

use std::ops::Range;

use nominal_core::{Column, Schema, columns_per_job, gather, slot};
use rayon::prelude::*;

use crate::{Scale, bin_numbers};

/// The rows that one step of a [`Sweep`](crate::Sweep) tests together.
pub const TILE: usize = 256;

/// A bin for each row and column.
///
/// The bytes of all columns lie in one allocation, a column after another, and each column is padded
/// to whole [`TILE`]s. The bins of a wide column do not fit in bytes, and are kept apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    rows: usize,
    /// The distance from one column's bytes to the next one's.
    pub(crate) stride: usize,
    pub(crate) bytes: Vec<u8>,
    /// Empty for each column that is not wide.
    wide: Vec<Vec<u16>>,
    scales: Vec<Scale>,
}

impl Matrix {
    /// Bins `rows` of `columns`, which follow `schema`. A nominal column's `cuts` are empty.
    pub fn new(
        schema: &Schema,
        columns: &[Column],
        cuts: &[Vec<f64>],
        rows: Range<usize>,
    ) -> Matrix {
        let scales = Scale::all(schema, cuts);
        Matrix::filled(rows.len(), &scales, |column, bytes, wide| match &columns[column] {
            Column::Numeric(values) => bin_numbers(&values[rows.clone()], &cuts[column], bytes),
            Column::Nominal(codes) => {
                let bins = codes[rows.clone()].iter().map(|&code| slot(code));
                if scales[column].is_wide() {
                    wide.extend(bins.map(|bin| bin as u16));
                } else {
                    bytes.iter_mut().zip(bins).for_each(|(byte, bin)| *byte = bin as u8);
                }
            }
        })
    }

    /// The matrix of `rows`, in that order.
    pub fn select(&self, rows: &[u32]) -> Matrix {
        Matrix::filled(rows.len(), &self.scales, |column, bytes, wide| {
            if self.scales[column].is_wide() {
                *wide = gather(self.wide(column), rows);
            } else {
                let from = self.bytes(column);
                bytes.iter_mut().zip(rows).for_each(|(byte, &row)| *byte = from[row as usize]);
            }
        })
    }

    fn filled(
        rows: usize,
        scales: &[Scale],
        fill: impl Fn(usize, &mut [u8], &mut Vec<u16>) + Sync,
    ) -> Matrix {
        // One more cache line keeps the columns from competing for the same cache sets.
        let stride = rows.next_multiple_of(TILE) + 64;
        let (mut bytes, mut wide) =
            (vec![0; stride * scales.len()], vec![Vec::new(); scales.len()]);
        let columns = bytes.par_chunks_mut(stride).zip(&mut wide).enumerate();
        columns
            .with_min_len(columns_per_job(stride))
            .for_each(|(column, (bytes, wide))| fill(column, &mut bytes[..rows], wide));
        Matrix { rows, stride, bytes, wide, scales: scales.to_vec() }
    }

    /// Appends an ordered column of so many `bins`, with the bin of each row in `cells`.
    pub fn push_ordered(&mut self, bins: usize, cells: impl IntoIterator<Item = u8>) {
        self.bytes.extend(cells);
        self.scales.push(Scale::Ordered(bins));
        self.bytes.resize(self.stride * self.scales.len(), 0);
        self.wide.push(Vec::new());
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Each column's scale.
    #[inline]
    pub fn scales(&self) -> &[Scale] {
        &self.scales
    }

    /// The bins of a column that is not wide.
    #[inline]
    pub fn bytes(&self, column: usize) -> &[u8] {
        &self.bytes[column * self.stride..][..self.rows]
    }

    /// The [`TILE`] of a column that begins at row `start`.
    #[inline(always)]
    pub(crate) fn tile(&self, column: usize, start: usize) -> &[u8; TILE] {
        self.bytes[column * self.stride + start..].first_chunk().expect("columns are whole tiles")
    }

    /// The bins of a wide column.
    #[inline]
    pub fn wide(&self, column: usize) -> &[u16] {
        &self.wide[column]
    }

    /// One cell's bin, in a column of any kind.
    #[inline]
    pub fn bin(&self, row: usize, column: usize) -> u16 {
        match self.scales[column] {
            Scale::Wide(_) => self.wide[column][row],
            _ => self.bytes(column)[row].into(),
        }
    }
}
