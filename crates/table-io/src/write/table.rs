//! Renders a table that comes from no file.

use std::ops::Range;
use std::path::Path;

use super::maker::{Fill, Maker};
use super::output::{Dialect, Field, FieldKind, Output, origin_marks};
use super::{Quoter, end_row};
use crate::infer::ORIGIN;
use crate::spelling::Spelling;
use crate::{Decimal, ReadOptions, Result};
use nominal_core::{Code, Feature, Table};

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
        fields.push(field(&feature.name, FieldKind::of(feature, Decimal::Point)));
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
        let mut maker = Maker::new(&fills, &quoter);
        for row in rows {
            maker.push(out, row, &[]);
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
