//! Turns the arrays of one column into its cells, with one copy.

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, PrimitiveArray, downcast_integer_array};
use arrow_schema::DataType;
use nominal_core::has_infinite;

use super::values::{cell, widen};
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::locale::Locale;
use crate::read::collect::Dictionary;
use crate::read::columns::{Cells, Chunked, Distinct, Seen};

/// [`Cells::Skipped`] if some cell is not plainly a number.
pub(super) fn numbers(
    arrays: impl Iterator<Item = Result<ArrayRef>>,
    rows: usize,
    locale: &Locale,
) -> Result<Cells<'static>> {
    let (mut values, mut seen) = (Vec::with_capacity(rows), Seen::default());
    for array in arrays {
        let (array, start) = (array?, values.len());
        if !locale.missing.is_empty() || !append_numbers(&array, &mut values) {
            values.extend((0..array.len()).map(|row| seen.number(cell(&array, row), locale)));
        } else if let Some(nulls) = array.nulls() {
            (!nulls.inner()).set_indices().for_each(|row| values[start + row] = f64::NAN);
        }
        if seen.gave_up || has_infinite(&values[start..]) {
            return Ok(Cells::Skipped);
        }
    }
    check_length(values.len(), rows)?;
    Ok(Cells::Numbers(values, seen.missing))
}

/// Appends an array of one of the common types whole, nulls and all. Says whether it was one.
#[allow(clippy::unnecessary_cast, reason = "the cast is written once for all integer types")]
fn append_numbers(array: &dyn Array, values: &mut Vec<f64>) -> bool {
    match array.data_type() {
        DataType::Float64 => values.extend_from_slice(array.as_primitive::<Float64Type>().values()),
        DataType::Float32 => values
            .extend(array.as_primitive::<Float32Type>().values().iter().map(|&value| widen(value))),
        _ => downcast_integer_array!(
            array => values.extend(array.values().iter().map(|&value| value as f64)),
            _ => return false,
        ),
    }
    true
}

/// Each array is a chunk.
pub(super) fn words(
    arrays: impl Iterator<Item = Result<ArrayRef>>,
    rows: usize,
) -> Result<Cells<'static>> {
    let mut column = Chunked { codes: Vec::with_capacity(rows), chunks: Vec::new() };
    for array in arrays {
        let (array, mut known) = (array?, Dictionary::default());
        let mut code = |row: usize| known.code(cell(&array, row));
        let keys: &dyn Array = array.as_any_dictionary_opt().map_or(&array, |array| array.keys());
        downcast_integer_array!(
            keys => append_codes(keys, &mut code, &mut column.codes),
            _ => column.codes.extend((0..array.len()).map(code)),
        );
        let cells = known.into_cells().into_iter().map(Cell::into_owned);
        column.chunks.push((array.len(), Distinct::Cells(cells.collect())));
    }
    check_length(column.codes.len(), rows)?;
    Ok(Cells::Words(column))
}

/// Appends the `code` of each row. A small key is looked up only where it first occurs.
fn append_codes<T: ArrowPrimitiveType>(
    keys: &PrimitiveArray<T>,
    code: &mut dyn FnMut(usize) -> u16,
    codes: &mut Vec<u16>,
) where
    usize: TryFrom<T::Native>,
{
    const UNSEEN: u16 = u16::MAX;
    const NULL: usize = 1024;
    let (mut known, nulls) = ([UNSEEN; NULL + 1], keys.nulls());
    codes.extend(keys.values().iter().enumerate().map(|(row, &key)| {
        let slot = match usize::try_from(key) {
            _ if nulls.is_some_and(|nulls| nulls.is_null(row)) => NULL,
            Ok(key) if key < NULL => key,
            _ => return code(row),
        };
        if known[slot] == UNSEEN {
            known[slot] = code(row);
        }
        known[slot]
    }));
}

fn check_length(found: usize, rows: usize) -> Result<()> {
    if found == rows {
        return Ok(());
    }
    Err(Error::data(format!("a column has {found} cells, but the file declares {rows} rows")))
}
