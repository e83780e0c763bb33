//! Renders the rows of a table, of a resampled file and of predictions as delimited text.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use super::output::{Dialect, Field, FieldKind, Output};
use super::{Quoter, end_row};
use crate::io::infer::{ORIGIN, SOURCE_ROW, find_name};
use crate::io::read::{Declared, Source};
use crate::io::spelling::Spelling;
use crate::io::{Dataset, Decimal, Error, FileColumn, ReadOptions, Result, Role, Unlabelled};
use crate::{Code, Column, Feature, Kind, Origin, Resampled, Scores, Table};

/// Writes `table` as CSV, TSV, ARFF or `.xlsx`, by the extension of `path`, with the class last.
///
/// Synthetic rows are marked in a further column, `_origin`. Only ARFF keeps the weights, the order
/// of the categories, and the type of a nominal column of digits.
pub fn write_table(table: &Table, path: impl AsRef<Path>) -> Result<()> {
    let (schema, marks, quoter) = (table.schema(), origin_marks(), Quoter::new(b','));
    let mut names = schema.features.iter().flat_map(Feature::categories).chain(&schema.classes);
    let missing = if names.any(|name| name == "?") { "" } else { "?" };
    let mut spelling = Spelling::new(&ReadOptions::default(), Decimal::Point);
    spelling.missing = vec![missing.to_owned()];

    let field = |name, kind| Field { heading: name, name, kind };
    let (mut fields, mut fills) = (Vec::new(), Vec::new());
    for (feature, column) in schema.features.iter().zip(table.columns()) {
        fields.push(field(&feature.name, kind_of(feature, Decimal::Point)));
        fills.push(Fill::feature(feature, column, Decimal::Point, missing, &quoter));
    }
    fields.push(field(&schema.target, FieldKind::Category(&schema.classes)));
    fills.push(Fill::codes(table.labels(), &schema.classes, missing, &quoter));
    let origins: Vec<Code> = (0..table.rows()).map(|row| table.is_synthetic(row).into()).collect();
    if origins.contains(&1) {
        fields.push(field(ORIGIN, FieldKind::Category(&marks)));
        fills.push(Fill::codes(&origins, &marks, missing, &quoter));
    }
    let render = |rows: Range<usize>, out: &mut Vec<u8>| {
        for row in rows {
            fills.iter().for_each(|fill| fill.push(out, row, &quoter));
            end_row(out);
        }
    };
    let dialect = Dialect {
        separator: b',',
        csv_separator: b',',
        spelling: &spelling,
        keeps_spaces: true,
        byte_order_mark: false,
    };
    let weight = |row| table.weight(row);
    Output { fields, dialect, rows: table.rows(), render: &render, weight: &weight }
        .write(Some(path.as_ref()))
}

pub(in crate::io) fn resampled(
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
    let (quoter, marks, separator) =
        (Quoter::new(source.separator), origin_marks(), source.separator);
    let (kinds, fills): (Vec<_>, Vec<_>) =
        data.columns().iter().map(|column| plan_column(column, table, &marks, &quoter)).unzip();
    let mut fields = carried_fields(source, kinds);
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
            write!(out, "{}{}", data_row + 1, char::from(separator))
                .expect("a vector takes any bytes");
        }
        end_row(out);
    };
    let inherits = fills.iter().any(|fill| matches!(fill, Fill::Inherited));

    let render = |rows: Range<usize>, out: &mut Vec<u8>| {
        let (mut splitter, mut bounds) = (source.splitter(0), Vec::new());
        for &row in copied.iter().take(rows.end).skip(rows.start) {
            out.extend_from_slice(source.recut(
                &mut splitter,
                data.starts[row as usize],
                &mut bounds,
            ));
            out.push(separator);
            finish(out, &marks[0], row as usize);
        }
        // The row before, and where its text starts.
        let mut last: Option<(usize, usize)> = None;
        for &row in
            &made[rows.start.saturating_sub(copied.len())..rows.end.saturating_sub(copied.len())]
        {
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
            if inherits {
                source.recut(&mut splitter, data.starts[data_row], &mut bounds);
            }
            for (column, fill) in fills.iter().enumerate() {
                if let Fill::Inherited = fill {
                    out.extend(splitter.cells(&bounds[column..]).next().unwrap_or_default());
                }
                fill.push(out, row, &quoter);
            }
            finish(out, &marks[1], data_row);
        }
    };
    let weight = |row: usize| match copied.get(row) {
        Some(&data_row) => source.weight(data_row as usize),
        None => table.weight(made[row - copied.len()] as usize),
    };
    let rows = copied.len() + made.len();
    Output { fields, dialect: dialect_of(source), rows, render: &render, weight: &weight }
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
            Some(kind_of(&schema.features[at], column.decimal)),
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

pub(in crate::io) fn predictions(
    data: &Unlabelled,
    scores: &Scores,
    out: Option<&Path>,
) -> Result<()> {
    let (source, classes, rows) = (&data.source, &data.schema.classes, data.starts.len());
    if scores.iter().len() != rows || scores.row(0).len() != classes.len() {
        return Err(Error::data("the scores are not for the rows of this file"));
    }
    let mut kinds = vec![None; source.width()];
    if let [target] = find_name(&source.names, &data.schema.target)[..] {
        kinds[target] = Some(FieldKind::Category(classes));
    }
    for (feature, &(column, decimal)) in data.schema.features.iter().zip(&data.places) {
        kinds[column] = Some(kind_of(feature, decimal));
    }
    let (mut fields, decimal) = (carried_fields(source, kinds), source.spelling.decimal);
    let added = [FieldKind::Category(classes)]
        .into_iter()
        .chain(std::iter::repeat(FieldKind::Number(decimal)));
    fields.extend(data.added.iter().zip(added).map(|(name, kind)| Field {
        heading: name,
        name,
        kind,
    }));

    let quoter = Quoter::new(source.separator);
    let render = |rows: Range<usize>, out: &mut Vec<u8>| {
        let (mut splitter, mut bounds) = (source.splitter(0), Vec::new());
        for row in rows {
            out.extend_from_slice(source.recut(&mut splitter, data.starts[row], &mut bounds));
            out.push(source.separator);
            quoter.push_cell(out, &classes[usize::from(Scores::best(scores.row(row)))]);
            scores.row(row).iter().for_each(|&score| quoter.push_number(out, score, decimal));
            end_row(out);
        }
    };
    let weight = |row| source.weight(row);
    Output { fields, dialect: dialect_of(source), rows, render: &render, weight: &weight }
        .write(out)
}

/// The values of `_origin`, for a real row and a synthetic one.
fn origin_marks() -> [String; 2] {
    ["real".to_owned(), "synthetic".to_owned()]
}

fn kind_of(feature: &Feature, decimal: Decimal) -> FieldKind<'_> {
    match &feature.kind {
        Kind::Nominal(categories) => FieldKind::Category(categories),
        Kind::Numeric => FieldKind::Number(decimal),
    }
}

/// The source's columns. One whose kind is not given keeps the type that ARFF declared for it.
fn carried_fields<'a>(source: &'a Source, kinds: Vec<Option<FieldKind<'a>>>) -> Vec<Field<'a>> {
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

fn dialect_of(source: &Source) -> Dialect<'_> {
    Dialect {
        separator: source.separator,
        csv_separator: if source.is_named_tsv { b',' } else { source.separator },
        spelling: &source.spelling,
        keeps_spaces: source.keeps_spaces(),
        byte_order_mark: source.needs_byte_order_mark(),
    }
}

/// Where a row that is in no file gets one of its cells.
enum Fill<'a> {
    /// With the decimal mark and the spelling of a missing cell.
    Numbers(&'a [f64], Decimal, &'a str),
    /// With the finished cell for each code, and last for a missing one.
    Codes(&'a [Code], Vec<Vec<u8>>),
    Constant(&'a str),
    /// The caller copies the cell of the row that this one grew from.
    Inherited,
}

impl<'a> Fill<'a> {
    fn feature(
        feature: &Feature,
        column: &'a Column,
        decimal: Decimal,
        missing: &'a str,
        quoter: &Quoter,
    ) -> Self {
        match column {
            Column::Numeric(values) => Fill::Numbers(values, decimal, missing),
            Column::Nominal(codes) => Fill::codes(codes, feature.categories(), missing, quoter),
        }
    }

    fn codes(codes: &'a [Code], names: &[String], missing: &str, quoter: &Quoter) -> Self {
        let finished = |name| {
            let mut cell = Vec::new();
            quoter.push_cell(&mut cell, name);
            cell
        };
        Fill::Codes(
            codes,
            names.iter().map(String::as_str).chain([missing]).map(finished).collect(),
        )
    }

    /// Appends the cell and a separator.
    #[inline]
    fn push(&self, out: &mut Vec<u8>, row: usize, quoter: &Quoter) {
        match self {
            Fill::Numbers(values, _, missing) if values[row].is_nan() => {
                quoter.push_cell(out, missing)
            }
            Fill::Numbers(values, decimal, _) => quoter.push_number(out, values[row], *decimal),
            Fill::Codes(codes, cells) => {
                out.extend_from_slice(&cells[usize::from(codes[row]).min(cells.len() - 1)])
            }
            Fill::Constant(text) => quoter.push_cell(out, text),
            Fill::Inherited => quoter.push_cell(out, ""),
        }
    }
}
