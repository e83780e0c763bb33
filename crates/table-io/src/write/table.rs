//! A table that comes from no file.

use std::borrow::Cow;
use std::path::Path;

use nominal_core::{Decimal, Table};

use super::field::{Field, FieldKind, Fill};
use super::output::Output;
use super::resampled::origin_field;
use super::save::save;
use crate::error::Result;
use crate::locale::Locale;
use crate::role::Style;

/// Writes `table` in the format that the extension of `path` names, with the class last.
///
/// Synthetic rows are marked in a further column, `_origin`. Only ARFF keeps the weights and the order
/// of the categories, and CSV and workbooks forget that a column of digits is nominal.
pub fn write_table(table: &Table, path: impl AsRef<Path>) -> Result<()> {
    let (schema, style) = (table.schema(), Style::plain(Decimal::Point));
    let mut own = Vec::new();
    for (feature, column) in schema.features.iter().zip(table.columns()) {
        own.push(Field::new(
            &feature.name,
            FieldKind::of(feature),
            style.clone(),
            Fill::feature(feature, column),
        ));
    }
    let labels = Fill::codes(table.labels(), &schema.classes);
    own.push(Field::new(
        &schema.target,
        FieldKind::Category(&schema.classes),
        style.clone(),
        labels,
    ));
    let marks = (0..table.rows()).map(|row| table.is_synthetic(row));
    let output = Output {
        source: None,
        locale: Cow::Owned(Locale::plain()),
        own,
        added: (table.real_rows() < table.rows())
            .then(|| origin_field(marks))
            .into_iter()
            .collect(),
        copied: Cow::Borrowed(&[]),
        parents: (0..table.rows() as u32).collect(),
        made_weights: table.weights().map(Vec::from),
    };
    save(&output, Some(path.as_ref()))
}
