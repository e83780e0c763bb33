//! A file's real rows, and then the synthetic ones.

use std::borrow::Cow;
use std::mem::discriminant;
use std::sync::LazyLock;

use nominal_core::{Changes, Code, Column, Decimal, gather};

use super::field::{Field, FieldKind, Fill};
use super::output::Output;
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::infer::assemble::Assembled;
use crate::read::source::Source;
use crate::role::{ORIGIN, Role, SOURCE_ROW, Style};

/// The values of `_origin`, for a real row and a synthetic one.
static MARKS: LazyLock<[String; 2]> = LazyLock::new(|| ["real".into(), "synthetic".into()]);

/// The column `_origin`, given whether each row is synthetic.
pub(super) fn origin_field(marks: impl Iterator<Item = bool>) -> Field<'static> {
    let fill = Fill::codes(marks.map(Code::from).collect::<Vec<_>>(), &*MARKS);
    Field::new(ORIGIN, FieldKind::Category(&*MARKS), Style::plain(Decimal::Point), fill)
}

pub(crate) fn output<'a>(
    source: &'a Source,
    data: &'a Assembled,
    changes: &'a Changes,
    provenance: bool,
) -> Result<Output<'a>> {
    let (table, Changes { kept, made, sources, .. }) = (&data.table, changes);
    let fits = |(new, real): (&Column, &Column)| {
        new.rows() == sources.len() && discriminant(new) == discriminant(real)
    };
    if made.len() != table.columns().len()
        || !made.iter().zip(table.columns()).all(fits)
        || kept.iter().chain(sources).any(|&row| row as usize >= table.rows())
    {
        return Err(Error::data("the changes are not to the table of this file"));
    }
    let (copied, parents): (Cow<[u32]>, Cow<[u32]>) = if table.rows() == source.rows() {
        (kept.into(), sources.into())
    } else {
        let in_file = sources.iter().map(|&row| data.data_row(row as usize) as u32);
        (rows_to_copy(source, data, kept).into(), in_file.collect())
    };
    let own = (0..data.columns.len()).map(|at| field(source, data, at, changes));
    let lacks = |role| provenance && data.columns.iter().all(|column| column.role != role);
    let mut added = Vec::new();
    if lacks(Role::Origin) {
        added.push(origin_field((0..copied.len() + parents.len()).map(|row| row >= copied.len())));
    }
    if lacks(Role::SourceRow) {
        let rows = copied.iter().chain(&*parents);
        let fill = Fill::Integers(rows.map(|row| row + 1).collect());
        added.push(Field::new(SOURCE_ROW, FieldKind::Number, Style::plain(Decimal::Point), fill));
    }
    Ok(Output {
        source: Some(source),
        locale: Cow::Borrowed(&source.locale),
        own: own.collect::<Result<_>>()?,
        added,
        copied,
        parents,
        made_weights: table.weights().map(|weights| gather(weights, sources)),
    })
}

/// The data rows that are `kept` of the table, and those that were never in it.
fn rows_to_copy(source: &Source, data: &Assembled, kept: &[u32]) -> Vec<u32> {
    let mut is_kept = vec![true; source.rows()];
    (0..data.table.rows()).for_each(|row| is_kept[data.data_row(row)] = false);
    kept.iter().for_each(|&row| is_kept[data.data_row(row as usize)] = true);
    (0..is_kept.len() as u32).filter(|&row| is_kept[row as usize]).collect()
}

/// The file's column at `at`, with its cells in the new rows.
fn field<'a>(
    source: &'a Source,
    data: &'a Assembled,
    at: usize,
    changes: &'a Changes,
) -> Result<Field<'a>> {
    let (schema, column) = (data.table.schema(), &data.columns[at]);
    let mut field = Field::of(source, at, column, column.feature(schema));
    let mut real_codes = None;
    field.fill = match column.role {
        Role::Feature(feature) => {
            match (&data.table.columns()[feature], &changes.made[feature], field.kind) {
                (Column::Numeric(real), Column::Numeric(new), FieldKind::Days(_)) => {
                    Fill::Days(new, real.iter().all(|days| days.is_nan() || days.fract() == 0.0))
                }
                (real, new, _) => {
                    real_codes =
                        if let Column::Nominal(codes) = real { Some(&codes[..]) } else { None };
                    Fill::feature(&schema.features[feature], new)
                }
            }
        }
        Role::Target => {
            (field.kind, real_codes) =
                (FieldKind::Category(&schema.classes), Some(data.table.labels()));
            field.is_untyped = !source.is_typed();
            Fill::codes(gather(data.table.labels(), &changes.sources), &schema.classes)
        }
        Role::Origin => {
            field.kind = FieldKind::Category(&*MARKS);
            Fill::Constant(Cell::Text(MARKS[1].as_str().into()))
        }
        Role::Group | Role::Time | Role::SourceRow => Fill::Inherited,
        Role::Ignored | Role::Aside(_) => Fill::Constant(Cell::MISSING),
    };
    // A new row's category has the type that a real row gives it: a number, a date or a truth value.
    if let (Fill::Codes { cells, examples, .. }, Some(codes), true) =
        (&mut field.fill, real_codes, source.is_typed())
    {
        *examples = vec![None; cells.len()];
        let (mut reader, mut row_cells) = (source.reader(), Vec::new());
        for (row, &code) in codes.iter().enumerate() {
            let Some(example @ None) = examples.get_mut(usize::from(code)) else { continue };
            *example = Some(data.data_row(row) as u32);
            reader.read(data.data_row(row), &mut row_cells)?;
            if let Some(value) = row_cells[at].value() {
                cells[usize::from(code)] = Cell::Typed(value);
            }
        }
    }
    Ok(field)
}
