//! What gave a file's cells their meaning. A model keeps it, so that new rows are read as its
//! training rows were.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// How the cells of a training table were understood.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// The user's own spellings of a missing cell.
    pub missing: Vec<String>,
    /// The decimal mark, if the user gave one.
    pub decimal: Option<Decimal>,
    /// What the user chose for categories that differ only in case.
    pub case: Option<Case>,
    /// The numeric features whose cells were not plain numbers, by name.
    pub measures: BTreeMap<String, Measure>,
}

/// What the numbers of a column stand for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// Amounts of a unit that every cell spells out.
    Unit(Unit),
    /// Dates, as days since 1 January 1970, with the order that a date like `25/01/1973` showed.
    Days(Option<DateOrder>),
}

/// The text around a number, such as `$` before it or ` kg` after it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    /// What stands before the digits.
    pub before: String,
    /// What stands after them.
    pub after: String,
}

/// Which comes first in a date that ends with its year.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    /// As in `25/01/1973`.
    DayFirst,
    /// As in `01/25/1973`.
    MonthFirst,
}

/// What to do with categories such as `Yes` and `yes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Case {
    /// They are one category, under its commonest spelling.
    Merge,
    /// They are different categories.
    Keep,
}

impl Case {
    /// Each choice, after its name.
    pub const NAMES: [(&str, Case); 2] = [("merge", Case::Merge), ("keep", Case::Keep)];
}

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decimal {
    /// As in `12.5`.
    Point,
    /// As in `12,5`.
    Comma,
}

impl Decimal {
    /// Each mark, after its name.
    pub const NAMES: [(&str, Decimal); 2] = [("point", Decimal::Point), ("comma", Decimal::Comma)];
}
