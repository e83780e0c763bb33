//! One cell of any format: text, whose meaning must be worked out, or a value that has a type.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use chrono::{NaiveDateTime, NaiveTime};
use nominal_core::Decimal;

use crate::spelling::numbers::Notation;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell<'a> {
    Text(Cow<'a, str>),
    Typed(Value),
}

/// A value whose type the format records, so that no decimal mark or order of dates applies to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(all(feature = "xlsx", feature = "arrow")), allow(dead_code))]
pub(crate) enum Value {
    Missing,
    /// Always finite.
    Number(f64),
    Integer(i64),
    /// With the word that its format has for it.
    Bool(bool, &'static str),
    /// A plain date is one at midnight.
    DateTime(NaiveDateTime),
    /// A date and time in UTC.
    Instant(NaiveDateTime),
    Time(NaiveTime),
    /// In days.
    Duration(f64),
}

impl<'a> Cell<'a> {
    pub(crate) const MISSING: Cell<'static> = Cell::Typed(Value::Missing);

    /// An infinite number is the text `inf`, which is refused among numbers in every format.
    pub(crate) fn number(value: f64) -> Cell<'static> {
        match value {
            _ if value.is_finite() => Cell::Typed(Value::Number(value)),
            _ if value.is_nan() => Cell::MISSING,
            _ => Cell::Text(value.to_string().into()),
        }
    }

    pub(crate) fn value(&self) -> Option<Value> {
        if let Cell::Typed(value) = self { Some(*value) } else { None }
    }

    /// The cell as a name, or as text to write.
    #[inline]
    pub(crate) fn into_text(self) -> Cow<'a, str> {
        match self {
            Cell::Text(text) => text,
            Cell::Typed(value) => value.text(),
        }
    }

    pub(crate) fn borrowed(&self) -> Cell<'_> {
        match self {
            Cell::Text(text) => Cell::Text((&**text).into()),
            Cell::Typed(value) => Cell::Typed(*value),
        }
    }

    #[cfg(feature = "arrow")]
    pub(crate) fn into_owned(self) -> Cell<'static> {
        match self {
            Cell::Text(text) => Cell::Text(text.into_owned().into()),
            Cell::Typed(value) => Cell::Typed(value),
        }
    }
}

impl Value {
    /// The number that it is, unless it is a date, a time or a truth value.
    pub(crate) fn number(self) -> Option<f64> {
        match self {
            Value::Number(value) | Value::Duration(value) => Some(value),
            Value::Integer(value) => Some(value as f64),
            _ => None,
        }
    }

    pub(crate) fn text(self) -> Cow<'static, str> {
        match self {
            Value::Missing => "".into(),
            Value::Number(value) | Value::Duration(value) => {
                Decimal::Point.format(value, &mut zmij::Buffer::new()).into_owned().into()
            }
            Value::Integer(value) => value.to_string().into(),
            Value::Bool(_, word) => word.into(),
            Value::DateTime(at) if at.time() == NaiveTime::MIN => at.date().to_string().into(),
            Value::DateTime(at) => at.to_string().into(),
            Value::Instant(at) => format!("{at}+00:00").into(),
            Value::Time(time) => time.to_string().into(),
        }
    }
}

/// No value is NaN.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Value::Missing => {}
            // Adding zero turns -0 into 0, and the bits in which round numbers differ come first.
            Value::Number(value) | Value::Duration(value) => {
                (value + 0.0).to_bits().swap_bytes().hash(state);
            }
            Value::Integer(value) => value.hash(state),
            Value::Bool(value, _) => value.hash(state),
            Value::DateTime(at) | Value::Instant(at) => at.hash(state),
            Value::Time(time) => time.hash(state),
        }
    }
}
