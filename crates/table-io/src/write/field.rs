//! One column of the output.

use std::borrow::Cow;

use nominal_core::{Code, Column, DateOrder, Decimal, Feature, Kind, Measure};

use crate::cell::{Cell, Value};
use crate::locale::Locale;
use crate::read::header::Declared;
use crate::read::source::Source;
use crate::role::{FileColumn, Style};
use crate::spelling::numbers::Notation;
use crate::spelling::{dates, units};

pub(super) struct Field<'a> {
    /// Its cell in a header, which may be empty.
    pub(super) heading: Cow<'a, str>,
    pub(super) name: Cow<'a, str>,
    pub(super) kind: FieldKind<'a>,
    pub(super) style: Style,
    pub(super) fill: Fill<'a>,
    /// Whether it is from the source, so that the user's marks for a missing cell apply to it.
    is_read: bool,
    /// Whether text that spells a number is one, since no type says otherwise.
    pub(super) is_untyped: bool,
}

/// A column's type, for the formats that have types.
#[derive(Clone, Copy)]
pub(super) enum FieldKind<'a> {
    /// Numbers, which the style may give a unit.
    Number,
    /// Dates that were read as days, with any ARFF pattern that their text has.
    Days(&'a str),
    Category(&'a [String]),
    /// Text in this ARFF pattern.
    Date(&'a str),
    /// A column that is only carried along, and may hold anything.
    Carried,
}

/// Where the cells come from that are in no file.
pub(super) enum Fill<'a> {
    Numbers(Cow<'a, [f64]>),
    /// With each code's cell, and the first data row that has each, where the source has types.
    Codes {
        codes: Cow<'a, [Code]>,
        cells: Vec<Cell<'a>>,
        examples: Vec<Option<u32>>,
    },
    /// Dates as days, and whether to round them to whole ones.
    Days(&'a [f64], bool),
    Integers(Vec<u32>),
    /// Text that is ours and not the user's, which must not start a formula.
    Composed(&'a [String]),
    Constant(Cell<'static>),
    /// From the row that the new one grew from.
    Inherited,
}

impl<'a> Fill<'a> {
    pub(super) fn codes(codes: impl Into<Cow<'a, [Code]>>, names: &'a [String]) -> Fill<'a> {
        let cells = names.iter().map(|name| Cell::Text(name.into())).collect();
        Fill::Codes { codes: codes.into(), cells, examples: Vec::new() }
    }

    pub(super) fn feature(feature: &'a Feature, column: &'a Column) -> Fill<'a> {
        match column {
            Column::Numeric(values) => Fill::Numbers(values.into()),
            Column::Nominal(codes) => Fill::codes(codes, feature.categories()),
        }
    }
}

impl<'a> FieldKind<'a> {
    pub(super) fn of(feature: &'a Feature) -> FieldKind<'a> {
        match &feature.kind {
            Kind::Nominal(categories) => FieldKind::Category(categories),
            Kind::Numeric => FieldKind::Number,
        }
    }
}

impl<'a> Field<'a> {
    /// A column that is in no file.
    pub(super) fn new(
        name: impl Into<Cow<'a, str>>,
        kind: FieldKind<'a>,
        style: Style,
        fill: Fill<'a>,
    ) -> Field<'a> {
        let name = name.into();
        Field { heading: name.clone(), name, kind, style, fill, is_read: false, is_untyped: false }
    }

    /// The source's column at `at`, which is `feature` or else has the type that the file declares.
    pub(super) fn of(
        source: &'a Source,
        at: usize,
        column: &'a FileColumn,
        feature: Option<&'a Feature>,
    ) -> Field<'a> {
        let declared = &source.header.declared[at];
        let kind = match (feature, &column.style.measure, declared) {
            (_, Some(Measure::Days(_)), Declared::Date(pattern)) => FieldKind::Days(pattern),
            (_, Some(Measure::Days(_)), _) => FieldKind::Days(""),
            (Some(feature), ..) => FieldKind::of(feature),
            (.., Declared::Numeric) => FieldKind::Number,
            (.., Declared::Nominal(categories)) => FieldKind::Category(categories),
            (.., Declared::Date(pattern)) => FieldKind::Date(pattern),
            _ => FieldKind::Carried,
        };
        Field {
            heading: source.header.headings[at].as_str().into(),
            is_read: true,
            is_untyped: feature.is_none() && source.delimited().is_some(),
            ..Field::new(&column.name, kind, column.style.clone(), Fill::Constant(Cell::MISSING))
        }
    }

    /// The cell that the fill has at `row`. An inherited one is not the fill's to give.
    pub(super) fn filled(&self, row: usize) -> Cell<'_> {
        match &self.fill {
            Fill::Numbers(values) => match (Cell::number(values[row]), &self.style.measure) {
                (Cell::Typed(Value::Number(value)), Some(Measure::Unit(unit))) => Cell::Text(
                    units::with(&self.style.decimal.format(value, &mut zmij::Buffer::new()), unit)
                        .into(),
                ),
                (cell, _) => cell,
            },
            Fill::Days(values, _) if values[row].is_nan() => Cell::MISSING,
            &Fill::Days(values, are_whole) => {
                let at =
                    dates::from_days(if are_whole { values[row].round() } else { values[row] });
                // Times of day alone were read as parts of the first day.
                let is_time = !are_whole && (0.0..1.0).contains(&values[row]);
                at.map_or(Cell::MISSING, |at| {
                    Cell::Typed(if is_time { Value::Time(at.time()) } else { Value::DateTime(at) })
                })
            }
            Fill::Codes { codes, cells, .. } => {
                cells.get(usize::from(codes[row])).map_or(Cell::MISSING, Cell::borrowed)
            }
            Fill::Integers(values) => Cell::Typed(Value::Integer(values[row].into())),
            Fill::Composed(texts) => Cell::Text(texts[row].as_str().into()),
            Fill::Constant(cell) => cell.borrowed(),
            Fill::Inherited => Cell::MISSING,
        }
    }

    /// `cell` as a value of the column's type. Text that is none stays text.
    pub(super) fn typed<'c>(&self, cell: Cell<'c>, locale: &Locale) -> Cell<'c> {
        let text = match cell {
            Cell::Typed(value) if self.is_read && locale.is_missing_value(value) => {
                return Cell::MISSING;
            }
            Cell::Typed(_) => return cell,
            Cell::Text(text) => locale.tidy(text),
        };
        let is_numeric = matches!(self.kind, FieldKind::Number | FieldKind::Days(_));
        if locale.is_missing(&text) || is_numeric && locale.is_missing_number(&text) {
            return Cell::MISSING;
        }
        let (unit, order) = match &self.style.measure {
            Some(Measure::Unit(unit)) => (Some(unit), None),
            Some(Measure::Days(order)) => (None, *order),
            None => (None, None),
        };
        let value = match self.kind {
            FieldKind::Number => {
                self.style.decimal.parse_grouped(&units::without(&text, unit)).map(Value::Number)
            }
            FieldKind::Days(pattern) => {
                let date = dates::parse_declared(&text, pattern);
                let date =
                    date.or_else(|| dates::parse(&text, order.unwrap_or(DateOrder::DayFirst)));
                date.map(Value::DateTime).or_else(|| dates::parse_time(&text).map(Value::Time))
            }
            _ if self.is_untyped => exact_number(&text).map(Value::Number),
            _ => None,
        };
        value.map_or(Cell::Text(text), Cell::Typed)
    }
}

/// The number in `text`, if a spreadsheet would show the same digits, unlike `007` or a long code.
fn exact_number(text: &str) -> Option<f64> {
    let mark = Decimal::Point;
    mark.parse(text)
        .filter(|&value| text.len() <= 15 && mark.format(value, &mut zmij::Buffer::new()) == text)
}
