//! Renders a file's rows from their own text, each with its predicted class and its scores.

use std::ops::Range;
use std::path::Path;

use super::output::{Dialect, Field, FieldKind, Output};
use super::{Quoter, end_row};
use crate::infer::find_name;
use crate::read::Cursor;
use crate::{Error, Result, Unlabelled};
use nominal_core::{Code, Scores};

pub(crate) fn predictions(
    data: &Unlabelled,
    scores: &Scores,
    predicted: &[Code],
    out: Option<&Path>,
) -> Result<()> {
    let (source, classes, rows) = (&data.source, &data.schema.classes, data.index.starts.len());
    if scores.rows() != rows || predicted.len() != rows || scores.classes() != classes.len() {
        return Err(Error::data("the scores are not for the rows of this file"));
    }
    let mut kinds = vec![None; source.width()];
    if let [target] = find_name(&source.names, &data.schema.target)[..] {
        kinds[target] = Some(FieldKind::Category(classes));
    }
    for (feature, &(column, decimal)) in data.schema.features.iter().zip(&data.places) {
        kinds[column] = Some(FieldKind::of(feature, decimal));
    }
    let (mut fields, decimal) = (Field::all_of(source, kinds), source.spelling.decimal);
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
        let (mut cursor, mut buffer) = (Cursor::new(source, &data.index), zmij::Buffer::new());
        for row in rows {
            quoter.push_verbatim(out, cursor.text(row));
            quoter.push_cell(out, &classes[usize::from(predicted[row])]);
            scores
                .row(row)
                .iter()
                .for_each(|&score| quoter.push_number(out, buffer.format(score), decimal));
            end_row(out);
        }
    };
    let weight = |row| source.weight(row);
    Output { fields, dialect: Dialect::of(source), rows, render: &render, weight: &weight }
        .write(out)
}
