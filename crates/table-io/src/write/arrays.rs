//! Arrow arrays made from cells.

use std::sync::Arc;

use arrow_array::types::*;
use arrow_array::{
    ArrayRef, BooleanArray, DictionaryArray, Float32Array, Float64Array, Int32Array, Int64Array,
    LargeStringArray, PrimitiveArray, StringArray, StringViewArray, downcast_integer,
};
use arrow_schema::{ArrowError, DataType, TimeUnit};
use chrono::{NaiveDateTime, NaiveTime};

use crate::cell::{Cell, Value};
use crate::read::arrow::values::{is_text, per_second};
use crate::read::words::Words;
use crate::spelling::dates::{self, SECONDS_IN_A_DAY};

/// The whole number that `value` is, if it is small enough to be exact.
fn whole(value: f64) -> Option<i64> {
    (value.fract() == 0.0 && value.abs() <= (1u64 << 53) as f64).then_some(value as i64)
}

/// Floats with nulls for NaN, or integers if they `may_be_whole` and all are.
pub(super) fn numbers(values: Vec<f64>, may_be_whole: bool) -> ArrayRef {
    let known = || values.iter().map(|&value| (!value.is_nan()).then_some(value));
    if may_be_whole && known().flatten().all(|value| whole(value).is_some()) {
        return Arc::new(known().map(|value| whole(value?)).collect::<Int64Array>());
    }
    if known().any(|value| value.is_none()) {
        return Arc::new(known().collect::<Float64Array>());
    }
    Arc::new(Float64Array::from(values))
}

/// A column of few values. Text that `is_category` stays coded, as a dictionary.
pub(super) fn words(words: &Words, is_category: bool) -> Result<ArrayRef, ArrowError> {
    let cell =
        |id: usize| words.value(id).map_or(Cell::Text((&*words.texts[id]).into()), Cell::Typed);
    // In order, since the order in which the values were met depends on the number of threads.
    let mut ids: Vec<usize> =
        (0..words.texts.len()).filter(|&id| cell(id) != Cell::MISSING).collect();
    ids.sort_by_key(|&id| &words.texts[id]);
    let mut keys = vec![None; words.texts.len()];
    ids.iter().zip(0..).for_each(|(&id, key)| keys[id] = Some(key));
    let (keys, values) = (
        Int32Array::from(words.spread(&keys)),
        array_of(&ids.into_iter().map(cell).collect::<Vec<_>>()),
    );
    if is_category && is_text(values.data_type()) {
        return Ok(Arc::new(DictionaryArray::try_new(keys, values)?));
    }
    arrow_select::take::take(&values, &keys, None)
}

/// The cells in the first type that holds them all exactly. Text holds anything.
pub(super) fn array_of(cells: &[Cell]) -> ArrayRef {
    const MICROS: TimeUnit = TimeUnit::Microsecond;
    let first = cells.iter().find(|cell| **cell != Cell::MISSING).and_then(Cell::value);
    let kinds = match first {
        Some(Value::Number(_) | Value::Integer(_)) => vec![DataType::Int64, DataType::Float64],
        Some(Value::Bool(..)) => vec![DataType::Boolean],
        Some(Value::DateTime(_) | Value::Instant(_)) => {
            vec![DataType::Date32, DataType::Timestamp(MICROS, None)]
        }
        Some(Value::Time(_)) => vec![DataType::Time64(MICROS)],
        Some(Value::Duration(_)) => vec![DataType::Duration(MICROS)],
        Some(Value::Missing) | None => Vec::new(),
    };
    let mut arrays = kinds
        .into_iter()
        .chain([DataType::Utf8])
        .filter_map(|kind| array_in(&kind, cells.iter().map(Cell::borrowed)));
    arrays.next().expect("any cell can be text")
}

/// The cells as an array of the type `kind`, unless it cannot hold one of them.
pub(super) fn array_in<'a>(
    kind: &DataType,
    cells: impl Iterator<Item = Cell<'a>>,
) -> Option<ArrayRef> {
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    let mut cells = cells.map(|cell| (cell != Cell::MISSING).then_some(cell));
    let cells: Maybe = &mut cells;
    let date =
        |value| if let Value::DateTime(at) | Value::Instant(at) = value { Some(at) } else { None };
    let stamp = |unit, value| {
        let at = NaiveDateTime::and_utc(&date(value)?);
        let fraction =
            i64::from(at.timestamp_subsec_nanos()) * per_second(unit) / per_second(Nanosecond);
        at.timestamp().checked_mul(per_second(unit))?.checked_add(fraction)
    };
    let ticks =
        |unit, days: f64| Some((days * SECONDS_IN_A_DAY * per_second(unit) as f64).round() as i64);
    let integer = |value: Value| {
        if let Value::Integer(value) = value { Some(value) } else { whole(value.number()?) }
    };
    macro_rules! integers {
        ($type:ty) => {
            primitive::<$type>(kind, cells, |value| i128::from(integer(value)?).try_into().ok())?
        };
    }
    Some(match *kind {
        DataType::Utf8 => {
            Arc::new(cells.map(|cell| cell.map(Cell::into_text)).collect::<StringArray>())
        }
        DataType::LargeUtf8 => {
            Arc::new(cells.map(|cell| cell.map(Cell::into_text)).collect::<LargeStringArray>())
        }
        DataType::Utf8View => {
            Arc::new(cells.map(|cell| cell.map(Cell::into_text)).collect::<StringViewArray>())
        }
        DataType::Boolean => Arc::new(convert::<_, BooleanArray>(cells, |value| {
            if let Value::Bool(value, _) = value { Some(value) } else { None }
        })?),
        DataType::Float64 => Arc::new(convert::<_, Float64Array>(cells, Value::number)?),
        DataType::Float32 => {
            Arc::new(convert::<_, Float32Array>(cells, |value| Some(value.number()? as f32))?)
        }
        DataType::Decimal128(_, scale) => {
            let factor = format!("1e{scale}").parse::<f64>().ok()?;
            primitive::<Decimal128Type>(kind, cells, |value| {
                Some((value.number()? * factor).round() as i128)
            })?
        }
        DataType::Date32 => primitive::<Date32Type>(kind, cells, |value| {
            date(value).filter(|at| at.time() == NaiveTime::MIN).map(|at| dates::days(at) as i32)
        })?,
        DataType::Timestamp(unit @ Second, _) => {
            primitive::<TimestampSecondType>(kind, cells, |at| stamp(unit, at))?
        }
        DataType::Timestamp(unit @ Millisecond, _) => {
            primitive::<TimestampMillisecondType>(kind, cells, |at| stamp(unit, at))?
        }
        DataType::Timestamp(unit @ Microsecond, _) => {
            primitive::<TimestampMicrosecondType>(kind, cells, |at| stamp(unit, at))?
        }
        DataType::Timestamp(unit @ Nanosecond, _) => {
            primitive::<TimestampNanosecondType>(kind, cells, |at| stamp(unit, at))?
        }
        DataType::Time64(unit @ Microsecond) => {
            primitive::<Time64MicrosecondType>(kind, cells, |value| {
                if let Value::Time(time) = value {
                    ticks(unit, dates::part_of_day(time))
                } else {
                    None
                }
            })?
        }
        DataType::Duration(unit @ Microsecond) => {
            primitive::<DurationMicrosecondType>(kind, cells, |days| ticks(unit, days.number()?))?
        }
        DataType::Duration(unit @ Nanosecond) => {
            primitive::<DurationNanosecondType>(kind, cells, |days| ticks(unit, days.number()?))?
        }
        _ => downcast_integer!(kind => (integers), _ => return None),
    })
}

/// Cells, with `None` for a missing one.
type Maybe<'i, 'a> = &'i mut dyn Iterator<Item = Option<Cell<'a>>>;

fn convert<T, A: FromIterator<Option<T>>>(
    cells: Maybe,
    native: impl Fn(Value) -> Option<T>,
) -> Option<A> {
    cells
        .map(|cell| cell.map_or(Some(None), |cell| cell.value().and_then(&native).map(Some)))
        .collect()
}

fn primitive<T: ArrowPrimitiveType>(
    kind: &DataType,
    cells: Maybe,
    native: impl Fn(Value) -> Option<T::Native>,
) -> Option<ArrayRef> {
    let array = PrimitiveArray::<T>::from_iter(convert::<_, Vec<_>>(cells, native)?);
    Some(Arc::new(array.with_data_type(kind.clone())))
}
