use std::borrow::Cow;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::column::{columns_per_job, has_infinite};
use crate::text::quoted;
use crate::{Code, Column, Error, Feature, Kind, MISSING, Result, Schema};

/// Named columns without classes: rows for a model to score.
#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    features: Vec<Feature>,
    columns: Vec<Column>,
}

impl Features {
    /// Checks that each column fits its feature, and that all have the same length.
    pub fn new(features: Vec<Feature>, columns: Vec<Column>) -> Result<Features> {
        if columns.is_empty() || columns.len() != features.len() {
            return Err(Error::Shape("there must be a column for each feature".into()));
        }
        check_columns(&columns, &features, columns[0].rows())?;
        Ok(Features { features, columns })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns[0].rows()
    }

    /// The columns that `schema` names, in its order and its codes. A category that it lacks
    /// becomes a missing cell.
    pub fn columns_as(&self, schema: &Schema) -> Result<Cow<'_, [Column]>> {
        recode(&self.features, &self.columns, schema)
    }
}

pub(crate) fn recode<'a>(
    features: &[Feature],
    columns: &'a [Column],
    schema: &Schema,
) -> Result<Cow<'a, [Column]>> {
    if features == schema.features {
        return Ok(Cow::Borrowed(columns));
    }
    let ours = features.iter().zip(columns);
    let ours: FxHashMap<_, _> = ours.map(|pair| (&pair.0.name, pair)).collect();
    let recode = |wanted: &Feature| match (ours.get(&wanted.name), &wanted.kind) {
        (Some((_, column @ Column::Numeric(_))), Kind::Numeric) => Ok((*column).clone()),
        (Some((feature, Column::Nominal(codes))), Kind::Nominal(categories)) => {
            let theirs: FxHashMap<_, Code> = categories.iter().zip(0..=Code::MAX).collect();
            let new: Vec<_> = feature.categories().iter().map(|c| theirs.get(c)).collect();
            let recoded = |&code: &Code| new.get(usize::from(code)).copied().flatten();
            Ok(Column::Nominal(codes.iter().map(|c| *recoded(c).unwrap_or(&MISSING)).collect()))
        }
        (Some(_), _) => {
            Err(Error::Shape(format!("column {} has another type", quoted(&wanted.name))))
        }
        (None, _) => Err(Error::Shape(format!("column {} is absent", quoted(&wanted.name)))),
    };
    schema.features.iter().map(recode).collect()
}

/// Checks that each column fits its feature, and has so many `rows`.
pub(crate) fn check_columns(columns: &[Column], features: &[Feature], rows: usize) -> Result<()> {
    let pairs = columns.par_iter().zip(features).with_min_len(columns_per_job(rows));
    let first = pairs.find_map_first(|(column, feature)| {
        let fault = fault(column, feature, rows)?;
        Some(Error::Shape(format!("column {} {fault}", quoted(&feature.name))))
    });
    first.map_or(Ok(()), Err)
}

fn fault(column: &Column, feature: &Feature, rows: usize) -> Option<String> {
    match (column, &feature.kind) {
        _ if column.rows() != rows => Some(format!("has {} cells for {rows} rows", column.rows())),
        (Column::Nominal(codes), Kind::Nominal(categories)) => {
            // MISSING wraps round to zero, so one maximum checks every code.
            let top = codes.iter().map(|code| code.wrapping_add(1)).max().unwrap_or(0);
            (usize::from(top) > categories.len())
                .then(|| "has a code that names no category".into())
        }
        (Column::Numeric(values), Kind::Numeric) => {
            has_infinite(values).then(|| "has an infinite value".into())
        }
        _ => Some("is not of the schema's type".into()),
    }
}
