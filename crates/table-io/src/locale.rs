//! The conventions of one file: its decimal mark, and what counts as a missing cell.

use std::borrow::Cow;

use nominal_core::{Case, Decimal, Reading};

use crate::cell::{Cell, Value};
use crate::options::ReadOptions;
use crate::spelling::numbers::Notation;
use crate::spelling::units::Amount;
use crate::spelling::words::{is_missing_mark, trim};

/// Why a file is taken to have its decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// Nothing in its first rows shows one.
    Assumed,
    /// Its first rows show it.
    Shown,
    /// The user gave it when the model was trained, and this file does not show the other.
    Remembered,
    /// The user gave it.
    Given,
    /// The format allows no other.
    Fixed,
}

#[derive(Clone, Debug)]
pub(crate) struct Locale {
    pub(crate) decimal: Decimal,
    pub(crate) basis: Basis,
    pub(crate) case: Option<Case>,
    /// Whether text is only ever itself, as in ARFF, which quotes the spaces that belong to a
    /// value and has a missing cell that is not text.
    pub(crate) is_literal: bool,
    /// The user's spellings of a missing cell.
    pub(crate) missing: Vec<String>,
    /// Those of them that are numbers, so that `-999` covers `-999.0`.
    missing_numbers: Vec<f64>,
}

impl Locale {
    /// The options, then what the first cells of each column show, then what a model `remembers`.
    pub(crate) fn new(options: &ReadOptions, remembers: &Reading, head: &[Vec<Cell>]) -> Locale {
        let missing = options.missing.iter().chain(&remembers.missing);
        let mut locale = Locale {
            decimal: Decimal::Point,
            basis: Basis::Assumed,
            case: options.case.or(remembers.case),
            is_literal: false,
            missing: missing.map(|text| trim(text).to_owned()).collect(),
            missing_numbers: Vec::new(),
        };
        (locale.decimal, locale.basis) =
            match (options.decimal, locale.shown(head), remembers.decimal) {
                (Some(given), ..) => (given, Basis::Given),
                (_, Some(shown), remembered) if remembered != Some(shown) => (shown, Basis::Shown),
                (.., Some(remembered)) => (remembered, Basis::Remembered),
                _ => (Decimal::Point, Basis::Assumed),
            };
        let number = |text: &String| Decimal::Point.parse(text).or(Decimal::Comma.parse(text));
        locale.missing_numbers = locale.missing.iter().filter_map(number).collect();
        locale
    }

    /// For cells that are only what they are.
    pub(crate) fn plain() -> Locale {
        Locale::new(&ReadOptions::default(), &Reading::default(), &[]).literal()
    }

    /// The same, for a format whose text is literal and whose numbers have points.
    pub(crate) fn literal(self) -> Locale {
        Locale { decimal: Decimal::Point, basis: Basis::Fixed, is_literal: true, ..self }
    }

    /// The decimal mark that some column proves, if none proves the other.
    fn shown(&self, head: &[Vec<Cell>]) -> Option<Decimal> {
        let shows = |mark: Decimal| {
            head.iter().any(|column| {
                let mut is_proved = false;
                let fits = self.known_texts(column).all(|text| {
                    let text = Amount::parse(text).map_or(text.into(), |amount| amount.number);
                    is_proved = is_proved || mark.is_proved_by(&text);
                    mark.parse(&text).is_some()
                });
                fits && is_proved
            })
        };
        match (shows(Decimal::Point), shows(Decimal::Comma)) {
            (true, false) => Some(Decimal::Point),
            (false, true) => Some(Decimal::Comma),
            _ => None,
        }
    }

    fn known_texts<'a>(&self, cells: &'a [Cell]) -> impl Iterator<Item = &'a str> {
        let text =
            |cell: &'a Cell| if let Cell::Text(text) = cell { Some(trim(text)) } else { None };
        cells.iter().filter_map(text).filter(|text| !self.is_missing_number(text))
    }

    /// Whether `cells` are all plain numbers, or missing.
    pub(crate) fn are_numbers(&self, cells: &[Cell]) -> bool {
        let mut values = cells.iter().filter_map(Cell::value);
        values.all(|value| value == Value::Missing || value.number().is_some())
            && self.known_texts(cells).all(|text| self.decimal.parse(text).is_some())
    }

    /// `text` without the spaces around it, unless they belong to it.
    #[inline]
    pub(crate) fn tidy<'a>(&self, text: Cow<'a, str>) -> Cow<'a, str> {
        match text {
            _ if self.is_literal => text,
            Cow::Borrowed(text) => trim(text).into(),
            Cow::Owned(text) if trim(&text).len() == text.len() => text.into(),
            Cow::Owned(text) => trim(&text).to_owned().into(),
        }
    }

    /// Whether `text` is missing in any column.
    #[inline]
    pub(crate) fn is_missing(&self, text: &str) -> bool {
        let is_missing_number = || self.decimal.parse(text).is_some_and(|n| self.stands_in(n));
        matches!(text, "" | "?") && !self.is_literal
            || self.missing.iter().any(|missing| missing == text)
            || (!self.missing_numbers.is_empty() && is_missing_number())
    }

    /// Whether `value` is missing in any column.
    pub(crate) fn is_missing_value(&self, value: Value) -> bool {
        match value.number() {
            Some(number) => self.stands_in(number),
            None if value == Value::Missing => true,
            None => !self.missing.is_empty() && self.is_missing(&value.text()),
        }
    }

    /// Whether `text` is missing in a column of numbers.
    pub(crate) fn is_missing_number(&self, text: &str) -> bool {
        self.is_missing(text) || is_missing_mark(text)
    }

    /// Whether the user has said that `number` stands in for a missing cell.
    #[inline]
    pub(crate) fn stands_in(&self, number: f64) -> bool {
        self.missing_numbers.contains(&number)
    }

    /// The number in `text`, unless its meaning could depend on the rest of its column: a needless
    /// zero may make it a code, and a point before three digits may group thousands.
    #[inline]
    pub(crate) fn plain_number(&self, text: &[u8]) -> Option<f64> {
        let value = match *text {
            [digit @ b'0'..=b'9'] => f64::from(digit - b'0'),
            // From "00" to "09". One comparison is predictable, where one for each byte is not.
            [a, b, ..] if matches!(u16::from_be_bytes([a, b]), 0x3030..=0x3039) => return None,
            [.., _, b'.', _, _, _] if self.basis == Basis::Assumed => return None,
            _ => self.decimal.parse_plain(text)?,
        };
        (!self.stands_in(value)).then_some(value)
    }
}
