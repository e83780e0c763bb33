//! Renders a file's real rows from their own text, and then the synthetic ones.

use std::ops::Range;
use std::path::Path;

use super::maker::{Fill, Maker};
use super::output::{Dialect, Field, FieldKind, Output, origin_marks};
use super::{Quoter, end_row};
use crate::infer::{ORIGIN, SOURCE_ROW};
use crate::read::Cursor;
use crate::{Dataset, Decimal, Error, FileColumn, Result, Role};
use nominal_core::{Origin, Resampled, Table};

pub(crate) fn resampled(
    data: &Dataset,
    resampled: &Resampled,
    provenance: bool,
    out: Option<&Path>,
) -> Result<()> {
    let (source, table, origins) = (&data.source, &resampled.table, &resampled.origins);
    let is_ours = |origin: &Origin| origin.row() < data.table().rows();
    if table.schema() != data.table().schema()
        || origins.len() != table.rows()
        || !origins.iter().all(is_ours)
    {
        return Err(Error::data("the resampled table does not come from this file"));
    }
    let (copied, made) = rows_to_write(data, origins);
    let (quoter, marks) = (Quoter::new(source.separator), origin_marks());
    let (kinds, fills): (Vec<_>, Vec<_>) =
        data.columns().iter().map(|column| plan_column(column, table, &marks, &quoter)).unzip();
    let mut fields = Field::all_of(source, kinds);
    let mut append = |role, name, kind| {
        let is_wanted = provenance && data.columns().iter().all(|column| column.role != role);
        fields.extend(is_wanted.then_some(Field { heading: name, name, kind }));
        is_wanted
    };
    let adds_origin = append(Role::Origin, ORIGIN, FieldKind::Category(&marks));
    let adds_source_row = append(Role::SourceRow, SOURCE_ROW, FieldKind::Number(Decimal::Point));
    let finish = |out: &mut Vec<u8>, mark: &str, data_row: usize| {
        if adds_origin {
            quoter.push_cell(out, mark);
        }
        if adds_source_row {
            quoter.push_verbatim(out, (data_row + 1).to_string().as_bytes());
        }
        end_row(out);
    };
    let inherits = fills.iter().any(|fill| matches!(fill, Fill::Inherited));

    let render = |rows: Range<usize>, out: &mut Vec<u8>| {
        let (mut cursor, mut maker) =
            (Cursor::new(source, &data.index), Maker::new(&fills, &quoter));
        for &row in copied.iter().take(rows.end).skip(rows.start) {
            quoter.push_verbatim(out, cursor.text(row as usize));
            finish(out, &marks[0], row as usize);
        }
        // The row before, and where its text starts.
        let mut last: Option<(usize, usize)> = None;
        let among_made = |row: usize| row.saturating_sub(copied.len());
        for &row in &made[among_made(rows.start)..among_made(rows.end)] {
            let (row, start) = (row as usize, out.len());
            let repeats = |&(before, _): &(usize, usize)| {
                origins[before] == origins[row]
                    && table.columns().iter().all(|column| column.key(before) == column.key(row))
            };
            if let Some((_, text)) = last.replace((row, start)).filter(repeats) {
                out.extend_from_within(text..);
                continue;
            }
            let data_row = data.data_row(origins[row].row()) - 1;
            let cells = if inherits { cursor.cells(data_row).collect() } else { Vec::new() };
            maker.push(out, row, &cells);
            finish(out, &marks[1], data_row);
        }
    };
    let weight = |row: usize| match copied.get(row) {
        Some(&data_row) => source.weight(data_row as usize),
        None => table.weight(made[row - copied.len()] as usize),
    };
    let rows = copied.len() + made.len();
    Output { fields, dialect: Dialect::of(source), rows, render: &render, weight: &weight }
        .write(out)
}

/// The file's rows to copy, and the resampled table's rows to make.
fn rows_to_write(data: &Dataset, origins: &[Origin]) -> (Vec<u32>, Vec<u32>) {
    let (mut is_kept, mut made) = (vec![true; data.data_rows()], Vec::new());
    (0..data.table().rows()).for_each(|row| is_kept[data.data_row(row) - 1] = false);
    for (row, origin) in (0..).zip(origins) {
        match origin {
            Origin::Real(_) => is_kept[data.data_row(origin.row()) - 1] = true,
            Origin::Synthetic(_) => made.push(row),
        }
    }
    ((0..is_kept.len() as u32).filter(|&row| is_kept[row as usize]).collect(), made)
}

/// A column's type if the table knows it, and what a synthetic row holds there.
fn plan_column<'a>(
    column: &'a FileColumn,
    table: &'a Table,
    marks: &'a [String; 2],
    quoter: &Quoter,
) -> (Option<FieldKind<'a>>, Fill<'a>) {
    let (schema, missing) = (table.schema(), column.missing.as_deref().unwrap_or(""));
    match column.role {
        Role::Feature(at) => (
            Some(FieldKind::of(&schema.features[at], column.decimal)),
            Fill::feature(
                &schema.features[at],
                &table.columns()[at],
                column.decimal,
                missing,
                quoter,
            ),
        ),
        Role::Target => (
            Some(FieldKind::Category(&schema.classes)),
            Fill::codes(table.labels(), &schema.classes, missing, quoter),
        ),
        Role::Origin => (Some(FieldKind::Category(marks)), Fill::Constant(&marks[1])),
        Role::Group | Role::SourceRow => (None, Fill::Inherited),
        Role::Ignored | Role::Aside(_) => (None, Fill::Constant("")),
    }
}
