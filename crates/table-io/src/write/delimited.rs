//! Writes CSV and TSV. A real row from such a file is copied from its own text.

use std::io::{self, Write};
use std::ops::Range;

use nominal_core::{Code, Decimal};
use rayon::prelude::*;

use super::field::{Field, FieldKind, Fill};
use super::output::Output;
use super::quoter::{Quoter, end_row};
use crate::cell::{Cell, Value};
use crate::error::Result;

/// A copy of a fixed length takes one instruction, and any other a call.
const STRIDE: usize = 16;

/// Only a file, as opposed to a pipe, gets the byte-order mark that its source had.
pub(super) fn write(
    output: &Output,
    separator: u8,
    is_file: bool,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let text = output.source.and_then(|source| source.delimited());
    let has_mark = is_file && text.is_some_and(|text| text.needs_byte_order_mark());
    let (renderer, mut header) =
        (Renderer::new(output, separator), Vec::from(if has_mark { "\u{feff}" } else { "" }));
    output.fields().for_each(|field| renderer.quoter.push_cell(&mut header, &field.heading));
    end_row(&mut header);
    sink.write_all(&header)?;

    // A few blocks are rendered in parallel while the few before them are being written.
    let wave = 4 * rayon::current_num_threads();
    let (mut ready, mut next) = (vec![Vec::new(); wave], vec![Vec::new(); wave]);
    for blocks in output.blocks().chunks(wave).chain([&[][..]]) {
        let mut rendered = Ok(());
        rayon::in_place_scope(|scope| {
            let work = next.par_iter_mut().zip(blocks).map(|(slot, rows)| {
                // The slots share cache lines, which threads would fight over at every cell.
                let mut text = std::mem::take(slot);
                renderer.render(rows.clone(), &mut text).map(|()| *slot = text)
            });
            scope.spawn(|_| rendered = work.collect());
            ready.iter_mut().try_for_each(|text| sink.write_all(text).map(|()| text.clear()))
        })?;
        rendered?;
        std::mem::swap(&mut ready, &mut next);
    }
    Ok(())
}

struct Renderer<'a> {
    output: &'a Output<'a>,
    quoter: Quoter,
    /// The text of a missing cell that has none of its own.
    missing: &'static str,
    own: Vec<Speller<'a>>,
    added: Vec<Speller<'a>>,
}

/// A field's fill, made ready to be spelled quickly.
enum Speller<'a> {
    /// With the decimal mark and the spelling of a missing cell.
    Numbers(&'a [f64], Decimal, &'a str),
    /// With the length and the padded text of each code's cell, and last of a missing one's.
    Codes(&'a [Code], Vec<(usize, Vec<u8>)>),
    Other(&'a Field<'a>),
}

impl<'a> Renderer<'a> {
    fn new(output: &'a Output, separator: u8) -> Renderer<'a> {
        let has_question = |field: &Field| matches!(field.kind, FieldKind::Category(names) if names.iter().any(|name| name == "?"));
        let missing =
            if output.locale.is_literal && !output.fields().any(has_question) { "?" } else { "" };
        let quoter = Quoter::new(separator);
        let speller = |field: &'a Field| {
            let missing = field.style.missing.as_deref().unwrap_or(missing);
            let padded = |name: &str| {
                let mut cell = Vec::with_capacity(STRIDE);
                quoter.push_cell(&mut cell, name);
                let length = cell.len();
                cell.resize(length.max(STRIDE), 0);
                (length, cell)
            };
            match &field.fill {
                Fill::Numbers(values) if field.style.measure.is_none() => {
                    Speller::Numbers(values, field.style.decimal, missing)
                }
                Fill::Codes { codes, cells, .. } => {
                    let names = cells
                        .iter()
                        .map(|cell| cell.borrowed().into_text())
                        .chain([missing.into()]);
                    Speller::Codes(codes, names.map(|name| padded(&name)).collect())
                }
                _ => Speller::Other(field),
            }
        };
        let (own, added) =
            (output.own.iter().map(speller).collect(), output.added.iter().map(speller).collect());
        Renderer { output, quoter, missing, own, added }
    }

    fn render(&self, rows: Range<usize>, out: &mut Vec<u8>) -> Result<()> {
        let (output, mut reader, mut cells) = (self.output, self.output.reader(), Vec::new());
        let text = output.source.and_then(|source| source.delimited());
        let mut cursor =
            text.filter(|text| text.separator == self.quoter.separator()).map(|text| text.cursor());
        let mut buffers = output.fields().map(|_| zmij::Buffer::new()).collect::<Vec<_>>();
        // Where the text of the made row before lies.
        let mut last: Option<Range<usize>> = None;
        for row in rows {
            match (output.copied.get(row), &mut cursor) {
                (Some(&data_row), Some(cursor)) => {
                    self.quoter.push_verbatim(out, cursor.text(data_row as usize))
                }
                (Some(&data_row), None) => {
                    reader.read_source(data_row, &mut cells)?;
                    output
                        .own
                        .iter()
                        .zip(cells.drain(..))
                        .for_each(|(field, cell)| self.push(out, field, cell));
                }
                (None, _) => {
                    let (made, start) = (row - output.copied.len(), out.len());
                    if let Some(text) = last.take().filter(|_| self.are_alike(made - 1, made)) {
                        out.extend_from_within(text);
                    } else {
                        reader.read_parent(made, &mut cells)?;
                        self.push_filled(out, &self.own, made, &cells, &mut buffers);
                    }
                    last = Some(start..out.len());
                }
            }
            self.push_filled(out, &self.added, row, &[], &mut buffers);
            end_row(out);
        }
        Ok(())
    }

    /// Whether two made rows have the same text, as the copies of one row do.
    fn are_alike(&self, a: usize, b: usize) -> bool {
        self.output.parents[a] == self.output.parents[b]
            && self.own.iter().all(|speller| match speller {
                Speller::Numbers(values, ..) => values[a].to_bits() == values[b].to_bits(),
                Speller::Codes(codes, _) => codes[a] == codes[b],
                Speller::Other(field) => field.filled(a) == field.filled(b),
            })
    }

    /// Appends each fill's cell at `row`, and a separator. `parent` has the cells to inherit.
    #[inline]
    fn push_filled(
        &self,
        out: &mut Vec<u8>,
        spellers: &[Speller],
        row: usize,
        parent: &[Cell],
        buffers: &mut [zmij::Buffer],
    ) {
        // Reading digits straight after writing them stalls the CPU, so several are written first.
        const GROUP: usize = 16;
        for (group, (spellers, buffers)) in
            spellers.chunks(GROUP).zip(buffers.chunks_mut(GROUP)).enumerate()
        {
            let mut digits = [""; GROUP];
            for ((speller, buffer), digits) in spellers.iter().zip(buffers).zip(&mut digits) {
                if let Speller::Numbers(values, ..) = speller {
                    *digits = buffer.format(values[row]);
                }
            }
            for (at, (speller, digits)) in spellers.iter().zip(digits).enumerate() {
                match speller {
                    Speller::Numbers(values, _, missing) if values[row].is_nan() => {
                        self.quoter.push_cell(out, missing)
                    }
                    Speller::Numbers(_, decimal, _) => {
                        self.quoter.push_number(out, digits, *decimal)
                    }
                    Speller::Codes(codes, cells) => {
                        let (length, cell) = &cells[usize::from(codes[row]).min(cells.len() - 1)];
                        let end = out.len() + length;
                        match <&[u8; STRIDE]>::try_from(&cell[..]) {
                            Ok(short) => out.extend_from_slice(short),
                            Err(_) => out.extend_from_slice(cell),
                        }
                        out.truncate(end);
                    }
                    Speller::Other(field) => match field.fill {
                        Fill::Inherited => {
                            self.push(out, field, parent[group * GROUP + at].borrowed())
                        }
                        Fill::Composed(texts) => self.quoter.push_composed(out, &texts[row]),
                        _ => self.push(out, field, field.filled(row)),
                    },
                }
            }
        }
    }

    fn push(&self, out: &mut Vec<u8>, field: &Field, cell: Cell) {
        match cell {
            Cell::Typed(Value::Missing) => {
                self.quoter.push_cell(out, field.style.missing.as_deref().unwrap_or(self.missing))
            }
            Cell::Typed(Value::Number(value)) if !matches!(field.kind, FieldKind::Category(_)) => {
                self.quoter.push_number(
                    out,
                    zmij::Buffer::new().format(value),
                    field.style.decimal,
                );
            }
            cell => self.quoter.push_cell(out, &cell.into_text()),
        }
    }
}
