//! The cells of Arrow's arrays.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, downcast_dictionary_array, downcast_integer_array};
use arrow_schema::{DataType, TimeUnit};
use chrono::{DateTime, NaiveTime, TimeDelta};

use crate::cell::{Cell, Value};
use crate::spelling::dates::SECONDS_IN_A_DAY;

pub(crate) fn is_text(kind: &DataType) -> bool {
    matches!(kind, DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View)
}

pub(super) fn is_readable(kind: &DataType) -> bool {
    match kind {
        DataType::Dictionary(_, values) => is_readable(values),
        DataType::Interval(_) => false,
        DataType::Null | DataType::Boolean => true,
        _ => kind.is_numeric() || kind.is_temporal() || is_text(kind),
    }
}

/// The cell at `row`, which is missing in an array that is not readable.
pub(crate) fn cell(array: &dyn Array, row: usize) -> Cell<'_> {
    if array.is_null(row) {
        return Cell::MISSING;
    }
    let decimal = |text: String| Cell::number(text.parse().unwrap_or(f64::NAN));
    match array.data_type() {
        DataType::Utf8 => Cell::Text(array.as_string::<i32>().value(row).into()),
        DataType::LargeUtf8 => Cell::Text(array.as_string::<i64>().value(row).into()),
        DataType::Utf8View => Cell::Text(array.as_string_view().value(row).into()),
        DataType::Float64 => Cell::number(array.as_primitive::<Float64Type>().value(row)),
        DataType::Float32 => Cell::number(widen(array.as_primitive::<Float32Type>().value(row))),
        DataType::Float16 => Cell::number(array.as_primitive::<Float16Type>().value(row).into()),
        DataType::Decimal32(..) => {
            decimal(array.as_primitive::<Decimal32Type>().value_as_string(row))
        }
        DataType::Decimal64(..) => {
            decimal(array.as_primitive::<Decimal64Type>().value_as_string(row))
        }
        DataType::Decimal128(..) => {
            decimal(array.as_primitive::<Decimal128Type>().value_as_string(row))
        }
        DataType::Decimal256(..) => {
            decimal(array.as_primitive::<Decimal256Type>().value_as_string(row))
        }
        DataType::Boolean => {
            let value = array.as_boolean().value(row);
            Cell::Typed(Value::Bool(value, if value { "True" } else { "False" }))
        }
        kind if kind.is_temporal() => temporal(array, row).map_or(Cell::MISSING, Cell::Typed),
        kind if kind.is_integer() => downcast_integer_array!(
            array => integer(array.value(row).into()),
            _ => unreachable!("the type is an integer"),
        ),
        _ => downcast_dictionary_array!(
            array => array.key(row).map_or(Cell::MISSING, |key| cell(array.values(), key)),
            _ => Cell::MISSING,
        ),
    }
}

fn integer(value: i128) -> Cell<'static> {
    value.try_into().map_or_else(
        |_| Cell::Text(value.to_string().into()),
        |value| Cell::Typed(Value::Integer(value)),
    )
}

/// The number that `value` prints as, and so the one in the same table's CSV: 0.1 and not
/// 0.10000000149.
#[inline]
pub(super) fn widen(value: f32) -> f64 {
    fast_float2::parse(zmij::Buffer::new().format(value)).unwrap_or(value.into())
}

/// How many of `unit` make a second.
pub(crate) fn per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1_000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    }
}

/// `None` for a date that no calendar holds.
fn temporal(array: &dyn Array, row: usize) -> Option<Value> {
    use DataType::{Date32, Date64, Duration, Time32, Time64, Timestamp};
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    fn count<T: ArrowPrimitiveType<Native: Into<i64>>>(array: &dyn Array, row: usize) -> i64 {
        array.as_primitive::<T>().value(row).into()
    }
    let (count, unit) = match *array.data_type() {
        Date32 => (count::<Date32Type>(array, row) * SECONDS_IN_A_DAY as i64, Second),
        Date64 => (count::<Date64Type>(array, row), Millisecond),
        Timestamp(unit @ Second, _) => (count::<TimestampSecondType>(array, row), unit),
        Timestamp(unit @ Millisecond, _) => (count::<TimestampMillisecondType>(array, row), unit),
        Timestamp(unit @ Microsecond, _) => (count::<TimestampMicrosecondType>(array, row), unit),
        Timestamp(unit @ Nanosecond, _) => (count::<TimestampNanosecondType>(array, row), unit),
        Time32(unit @ Second) => (count::<Time32SecondType>(array, row), unit),
        Time32(unit @ Millisecond) => (count::<Time32MillisecondType>(array, row), unit),
        Time64(unit @ Microsecond) => (count::<Time64MicrosecondType>(array, row), unit),
        Time64(unit @ Nanosecond) => (count::<Time64NanosecondType>(array, row), unit),
        Duration(unit @ Second) => (count::<DurationSecondType>(array, row), unit),
        Duration(unit @ Millisecond) => (count::<DurationMillisecondType>(array, row), unit),
        Duration(unit @ Microsecond) => (count::<DurationMicrosecondType>(array, row), unit),
        Duration(unit @ Nanosecond) => (count::<DurationNanosecondType>(array, row), unit),
        _ => return None,
    };
    let (ticks, nanos) = (per_second(unit), per_second(Nanosecond) / per_second(unit));
    let span = TimeDelta::new(count.div_euclid(ticks), (count.rem_euclid(ticks) * nanos) as u32)?;
    let date = || DateTime::UNIX_EPOCH.naive_utc().checked_add_signed(span);
    match array.data_type() {
        Duration(_) => Some(Value::Duration(span.as_seconds_f64() / SECONDS_IN_A_DAY)),
        Time32(_) | Time64(_) => Some(Value::Time(NaiveTime::MIN + span)),
        Timestamp(_, Some(_)) => date().map(Value::Instant),
        _ => date().map(Value::DateTime),
    }
}
