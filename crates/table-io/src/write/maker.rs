//! Spells the rows that are in no file.

use super::Quoter;
use crate::Decimal;
use nominal_core::{Code, Column, Feature};

/// A copy of a fixed length takes one instruction, and any other a call.
const STRIDE: usize = 16;

/// Where a new row gets one of its cells.
pub(super) enum Fill<'a> {
    /// With the decimal mark and the spelling of a missing cell.
    Numbers(&'a [f64], Decimal, &'a str),
    /// With the length and the padded text of each code's cell, and last of a missing one's.
    Codes(&'a [Code], Vec<(usize, Vec<u8>)>),
    Constant(&'a str),
    /// From the row that it grew from.
    Inherited,
}

impl<'a> Fill<'a> {
    pub(super) fn feature(
        feature: &Feature,
        column: &'a Column,
        decimal: Decimal,
        missing: &'a str,
        quoter: &Quoter,
    ) -> Fill<'a> {
        match column {
            Column::Numeric(values) => Fill::Numbers(values, decimal, missing),
            Column::Nominal(codes) => Fill::codes(codes, feature.categories(), missing, quoter),
        }
    }

    pub(super) fn codes(
        codes: &'a [Code],
        names: &[String],
        missing: &str,
        quoter: &Quoter,
    ) -> Fill<'a> {
        let padded = |name| {
            let mut cell = Vec::with_capacity(STRIDE);
            quoter.push_cell(&mut cell, name);
            let length = cell.len();
            cell.resize(length.max(STRIDE), 0);
            (length, cell)
        };
        Fill::Codes(codes, names.iter().map(String::as_str).chain([missing]).map(padded).collect())
    }
}

/// One thread's means of spelling rows.
pub(super) struct Maker<'a> {
    fills: &'a [Fill<'a>],
    quoter: &'a Quoter,
    numeric: Vec<(&'a [f64], zmij::Buffer)>,
}

impl<'a> Maker<'a> {
    pub(super) fn new(fills: &'a [Fill<'a>], quoter: &'a Quoter) -> Maker<'a> {
        let numeric = fills.iter().filter_map(|fill| match fill {
            Fill::Numbers(values, ..) => Some((*values, zmij::Buffer::new())),
            _ => None,
        });
        Maker { fills, quoter, numeric: numeric.collect() }
    }

    /// Appends each cell of `row` and a separator. `source` has the cells to inherit.
    pub(super) fn push(&mut self, out: &mut Vec<u8>, row: usize, source: &[&[u8]]) {
        // Reading digits straight after writing them stalls the CPU, so all are written first.
        let numeric = self.numeric.iter_mut();
        let digits: Vec<&str> =
            numeric.map(|(values, buffer)| buffer.format(values[row])).collect();
        let (mut digits, quoter) = (digits.into_iter(), self.quoter);
        for (column, fill) in self.fills.iter().enumerate() {
            match fill {
                Fill::Numbers(values, decimal, missing) => match digits.next() {
                    Some(digits) if !values[row].is_nan() => {
                        quoter.push_number(out, digits, *decimal)
                    }
                    _ => quoter.push_cell(out, missing),
                },
                Fill::Codes(codes, cells) => {
                    let (length, cell) = &cells[usize::from(codes[row]).min(cells.len() - 1)];
                    let end = out.len() + length;
                    match <&[u8; STRIDE]>::try_from(&cell[..]) {
                        Ok(short) => out.extend_from_slice(short),
                        Err(_) => out.extend_from_slice(cell),
                    }
                    out.truncate(end);
                }
                Fill::Constant(text) => quoter.push_cell(out, text),
                Fill::Inherited => quoter.push_verbatim(out, source[column]),
            }
        }
    }
}
