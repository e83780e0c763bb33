//! Rendered rows, and the choice of the format that they go out in.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use super::{Quoter, arff, write_file};
use crate::read::{Declared, Source, Splitter, cell_text};
use crate::spelling::Spelling;
use crate::{Decimal, Result};
use nominal_core::{Feature, Kind};

/// One column of the output.
pub(super) struct Field<'a> {
    /// Its cell in a CSV header, which may be empty.
    pub(super) heading: &'a str,
    pub(super) name: &'a str,
    pub(super) kind: FieldKind<'a>,
}

impl<'a> Field<'a> {
    /// The source's columns. One whose kind is not given keeps the type that ARFF declared for it.
    pub(super) fn all_of(source: &'a Source, kinds: Vec<Option<FieldKind<'a>>>) -> Vec<Field<'a>> {
        let field = |(column, kind): (usize, Option<_>)| {
            let kind = kind.unwrap_or(match source.declared(column) {
                Some(Declared::Numeric) => FieldKind::Number(Decimal::Point),
                Some(Declared::Nominal(categories)) => FieldKind::Category(categories),
                Some(Declared::Date(pattern)) => FieldKind::Date(pattern),
                Some(Declared::Text) | None => FieldKind::Carried,
            });
            Field { heading: &source.headings[column], name: &source.names[column], kind }
        };
        kinds.into_iter().enumerate().map(field).collect()
    }
}

/// A column's type, for the formats that have types.
#[derive(Clone, Copy)]
pub(super) enum FieldKind<'a> {
    Number(Decimal),
    Category(&'a [String]),
    /// With its ARFF pattern.
    Date(&'a str),
    /// A column that is only carried along, and may hold anything.
    Carried,
}

impl FieldKind<'_> {
    pub(super) fn of(feature: &Feature, decimal: Decimal) -> FieldKind<'_> {
        match &feature.kind {
            Kind::Nominal(categories) => FieldKind::Category(categories),
            Kind::Numeric => FieldKind::Number(decimal),
        }
    }
}

/// The values of `_origin`, for a real row and a synthetic one.
pub(super) fn origin_marks() -> [String; 2] {
    ["real".to_owned(), "synthetic".to_owned()]
}

/// How the rendered rows are spelled.
#[derive(Clone, Copy)]
pub(super) struct Dialect<'a> {
    pub(super) separator: u8,
    /// The separator for a file named `.csv`.
    pub(super) csv_separator: u8,
    pub(super) spelling: &'a Spelling,
    pub(super) keeps_spaces: bool,
    pub(super) byte_order_mark: bool,
}

impl Dialect<'_> {
    pub(super) fn of(source: &Source) -> Dialect<'_> {
        Dialect {
            separator: source.separator,
            csv_separator: if source.is_named_tsv { b',' } else { source.separator },
            spelling: &source.spelling,
            keeps_spaces: source.keeps_spaces(),
            byte_order_mark: source.needs_byte_order_mark(),
        }
    }
}

/// A table that is ready to be written.
pub(super) struct Output<'a> {
    pub(super) fields: Vec<Field<'a>>,
    pub(super) dialect: Dialect<'a>,
    pub(super) rows: usize,
    /// Appends these rows as delimited text, each with its line end.
    pub(super) render: &'a (dyn Fn(Range<usize>, &mut Vec<u8>) + Sync),
    /// A row's weight, which only ARFF can hold.
    pub(super) weight: &'a (dyn Fn(usize) -> f64 + Sync),
}

impl Output<'_> {
    /// Writes in the format that the extension of `out` names.
    pub(super) fn write(&self, out: Option<&Path>) -> Result<()> {
        let name = out.and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let plain = name.rsplit_once('.').filter(|(_, last)| last.eq_ignore_ascii_case("gz"));
        let (stem, extension) =
            plain.map_or(&*name, |(plain, _)| plain).rsplit_once('.').unwrap_or_default();
        let write = |sink: &mut dyn Write| match extension.to_ascii_lowercase().as_str() {
            "arff" => arff::write(self, stem, sink),
            #[cfg(feature = "xlsx")]
            "xlsx" => super::workbook::write(self, sink),
            #[cfg(not(feature = "xlsx"))]
            "xlsx" => Err(io::Error::other("writing a workbook needs the cargo feature `xlsx`")),
            "xls" | "ods" | "parquet" | "json" => {
                Err(io::Error::other("tables are written as .csv, .tsv, .arff or .xlsx"))
            }
            "tsv" | "tab" => self.write_delimited(b'\t', true, sink),
            "csv" => self.write_delimited(self.dialect.csv_separator, true, sink),
            other => self.write_delimited(self.dialect.separator, !other.is_empty(), sink),
        };
        write_file(out, |sink| if plain.is_some() { gzip(sink, write) } else { write(sink) })
    }

    fn write_delimited(
        &self,
        separator: u8,
        is_file: bool,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let quoter = Quoter::new(separator);
        let mut header =
            Vec::from(if is_file && self.dialect.byte_order_mark { "\u{feff}" } else { "" });
        quoter.push_row(&mut header, self.fields.iter().map(|field| field.heading));
        sink.write_all(&header)?;
        if separator == self.dialect.separator {
            return self.write_blocks(sink, |rows, text| {
                (self.render)(rows, text);
                Ok(())
            });
        }
        self.write_blocks(sink, |rows, text| {
            self.each_row(rows, true, |_, cells| {
                quoter.push_row(text, cells.iter());
                Ok(())
            })
        })
    }

    /// The rows, in runs that are each worth handing to a thread.
    pub(super) fn blocks(&self) -> Vec<Range<usize>> {
        let length = (16_384 / self.fields.len()).max(1);
        (0..self.rows).step_by(length).map(|start| start..self.rows.min(start + length)).collect()
    }

    /// Renders a few blocks in parallel while the few before them are being written.
    fn write_blocks(
        &self,
        sink: &mut dyn Write,
        render: impl Fn(Range<usize>, &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let wave = 4 * rayon::current_num_threads();
        let (mut ready, mut next) = (vec![Vec::new(); wave], vec![Vec::new(); wave]);
        for blocks in self.blocks().chunks(wave).chain([&[][..]]) {
            let mut rendered = Ok(());
            rayon::in_place_scope(|scope| {
                let work = next.par_iter_mut().zip(blocks).map(|(slot, rows)| {
                    // The slots share cache lines, which threads would fight over at every cell.
                    let mut text = std::mem::take(slot);
                    render(rows.clone(), &mut text).map(|()| *slot = text)
                });
                scope.spawn(|_| rendered = work.collect());
                ready.iter_mut().try_for_each(|text| sink.write_all(text).map(|()| text.clear()))
            })?;
            rendered?;
            std::mem::swap(&mut ready, &mut next);
        }
        Ok(())
    }

    /// Calls `visit` with the number and the cells of each of `rows`.
    pub(super) fn each_row(
        &self,
        rows: Range<usize>,
        keep_spaces: bool,
        mut visit: impl FnMut(usize, &[Cow<str>]) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut text = Vec::new();
        (self.render)(rows.clone(), &mut text);
        let mut splitter = Splitter::new(&text, self.dialect.separator, 0);
        let (mut bounds, mut cells) = (Vec::new(), Vec::new());
        for row in rows {
            bounds.clear();
            splitter
                .cut(&mut bounds)
                .map_err(|fault| io::Error::other(crate::Error::from(fault)))?;
            cells.clear();
            cells.extend(splitter.cells(&bounds).map(|cell| cell_text(cell, keep_spaces)));
            visit(row, &cells)?;
        }
        Ok(())
    }
}

#[cfg(feature = "gzip")]
fn gzip(
    sink: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut encoder = flate2::write::GzEncoder::new(sink, flate2::Compression::default());
    write(&mut encoder)?;
    encoder.finish().map(drop)
}

#[cfg(not(feature = "gzip"))]
fn gzip(_: &mut dyn Write, _: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    Err(io::Error::other("writing gzip needs the cargo feature `gzip`"))
}
