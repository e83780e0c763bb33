//! How numbers, missing cells and categories are spelled.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Case, Decimal, ReadOptions};
use nominal_core::Code;

impl Decimal {
    pub(super) fn other(self) -> Decimal {
        match self {
            Decimal::Point => Decimal::Comma,
            Decimal::Comma => Decimal::Point,
        }
    }

    fn symbol(self) -> char {
        match self {
            Decimal::Point => '.',
            Decimal::Comma => ',',
        }
    }

    /// A finite number with no marks but this one.
    #[inline]
    pub(super) fn parse_plain(self, text: &[u8]) -> Option<f64> {
        let value: f64 = match self {
            Decimal::Point => fast_float2::parse(text).ok()?,
            Decimal::Comma => {
                let mut buffer = [0; 64];
                let swapped = buffer.get_mut(..text.len())?;
                for (to, &from) in swapped.iter_mut().zip(text) {
                    *to = match from {
                        b',' => b'.',
                        b'.' => b',',
                        other => other,
                    };
                }
                fast_float2::parse(swapped).ok()?
            }
        };
        value.is_finite().then_some(value)
    }

    /// Like [`Decimal::parse_plain`], and takes the typographic minus sign too.
    pub(super) fn parse(self, text: &str) -> Option<f64> {
        match text.strip_prefix('\u{2212}') {
            Some(size) => self.parse_plain(size.as_bytes()).map(|size| -size),
            None => self.parse_plain(text.as_bytes()),
        }
    }

    /// Like [`Decimal::parse`], and takes thousands grouped by the other mark, spaces or `'`.
    pub(super) fn parse_grouped(self, text: &str) -> Option<f64> {
        self.parse(text).or_else(|| {
            let marks = [self.other().symbol(), ' ', '\u{a0}', '\u{202f}', '\''];
            let (whole, fraction) = text.split_once(self.symbol()).unwrap_or((text, ""));
            let mut groups = whole.trim_start_matches(['-', '+', '\u{2212}']).split(marks);
            let first = groups.next()?;
            let grouped = (1..=3).contains(&first.len())
                && is_digits(first)
                && !first.starts_with('0')
                && groups.all(|group| group.len() == 3 && is_digits(group))
                && !fraction.contains(marks);
            if grouped { self.parse(&text.replace(marks, "")) } else { None }
        })
    }

    /// Whether `text` is a number with this mark and none with the other, as `12,5` is and
    /// `1,234` is not.
    pub(super) fn is_proved_by(self, text: &str) -> bool {
        self.parse(text).is_some() && self.other().parse_grouped(text).is_none()
    }

    /// The shortest text that reads back as `value`, with no trailing zeros.
    pub(super) fn format(self, value: f64, buffer: &mut zmij::Buffer) -> Cow<'_, str> {
        self.respell(buffer.format(value))
    }

    /// Brings a number from [`zmij`] to the spelling of [`Decimal::format`].
    #[inline]
    pub(super) fn respell(self, digits: &str) -> Cow<'_, str> {
        let text = if digits == "-0.0" { "0" } else { digits.strip_suffix(".0").unwrap_or(digits) };
        match self {
            Decimal::Point => text.into(),
            Decimal::Comma => text.replace('.', ",").into(),
        }
    }
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `text` is a number under either decimal mark.
pub(super) fn is_number(text: &str) -> bool {
    let parses = |decimal: Decimal| decimal.parse_grouped(text).is_some();
    !text.starts_with(char::is_alphabetic) && (parses(Decimal::Point) || parses(Decimal::Comma))
}

/// Whether `text` is missing among numbers. Among words it may mean Namibia or "no allergy".
pub(super) fn is_not_available(text: &str) -> bool {
    ["NA", "N/A", "NaN", "null", "#N/A"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Drops white space, and the invisible characters that exports leave, from both ends.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}'))
}

/// A key that spellings of one name share: composed and decomposed accents, plain and no-break
/// spaces, narrow and full-width letters, and `1` and `1.0`. Unless case is kept, so do upper and
/// lower case, and a word with and without a full stop.
pub(super) fn folded(text: &str, case: Case) -> Cow<'_, str> {
    let whole = text.strip_suffix(".0").filter(|whole| is_digits(whole.trim_start_matches('-')));
    let text = whole.unwrap_or(text);
    let narrow = |c: char| match c {
        '\u{a0}' | '\u{202f}' | '\u{3000}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    };
    let text: Cow<str> =
        if text.is_ascii() { text.into() } else { text.nfc().map(narrow).collect() };
    if case == Case::Keep {
        return text;
    }
    let word = text.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic));
    word.unwrap_or(&text).to_lowercase().into()
}

/// Whether case may be the meaning of such names, as with the genotypes `Aa` and `AA`.
pub(super) fn are_short<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    names.all(|name| name.nfc().nth(2).is_none())
}

/// The spellings of one file.
#[derive(Clone, Debug)]
pub(super) struct Spelling {
    pub(super) decimal: Decimal,
    /// Whether the user gave the decimal mark, so that any other mark groups thousands.
    pub(super) decimal_is_given: bool,
    pub(super) case: Option<Case>,
    /// `?` and the user's spellings.
    pub(super) missing: Vec<String>,
    /// The user's spellings that are numbers, so that `-999` covers `-999.0`.
    missing_numbers: Vec<f64>,
}

impl Spelling {
    pub(super) fn new(options: &ReadOptions, guess: Decimal) -> Spelling {
        let decimal = options.decimal.unwrap_or(guess);
        let given = || options.missing.iter().map(|text| trim(text));
        Spelling {
            decimal,
            decimal_is_given: options.decimal.is_some(),
            case: options.case,
            missing: given().chain(["?"]).map(String::from).collect(),
            missing_numbers: given().filter_map(|text| decimal.parse(text)).collect(),
        }
    }

    /// The number in a cell of a numeric column whose mark is `decimal`.
    pub(super) fn number(&self, text: &str, decimal: Decimal) -> Option<f64> {
        if self.decimal_is_given { decimal.parse_grouped(text) } else { decimal.parse(text) }
    }

    /// Whether `text` is missing in any column.
    pub(super) fn is_missing(&self, text: &str) -> bool {
        let is_missing_number = || self.decimal.parse(text).is_some_and(|n| self.stands_in(n));
        text.is_empty()
            || self.missing.iter().any(|missing| missing == text)
            || (!self.missing_numbers.is_empty() && is_missing_number())
    }

    /// Whether `text` is missing in a column of numbers.
    pub(super) fn is_missing_number(&self, text: &str) -> bool {
        self.is_missing(text) || is_not_available(text)
    }

    /// Whether the user has said that `number` stands in for a missing cell.
    #[inline]
    pub(super) fn stands_in(&self, number: f64) -> bool {
        self.missing_numbers.contains(&number)
    }
}

/// Finds the category that a cell spells, among categories that are already fixed.
pub(super) struct Categories<'a> {
    exact: FxHashMap<&'a str, Code>,
    /// `None` where two categories share the key.
    loose: FxHashMap<Cow<'a, str>, Option<Code>>,
    case: Case,
    are_numbers: bool,
    spelling: &'a Spelling,
}

/// What a cell is to a list of [`Categories`].
pub(super) enum Found {
    Known(Code),
    Missing,
    Unseen,
}

impl<'a> Categories<'a> {
    pub(super) fn new(names: &'a [String], spelling: &'a Spelling) -> Categories<'a> {
        let texts = || names.iter().map(String::as_str);
        let case =
            spelling.case.unwrap_or(if are_short(texts()) { Case::Keep } else { Case::Merge });
        let exact: FxHashMap<_, _> = texts().zip(0..=Code::MAX).collect();
        let mut loose = FxHashMap::default();
        for (name, code) in texts().zip(0..=Code::MAX) {
            let entry = loose.entry(folded(trim(name), case));
            entry.and_modify(|found| *found = None).or_insert(Some(code));
        }
        Categories { exact, loose, case, are_numbers: texts().all(is_number), spelling }
    }

    pub(super) fn find(&self, text: &str) -> Found {
        if self.spelling.is_missing(text) {
            return Found::Missing;
        }
        let loose = || self.loose.get(&*folded(trim(text), self.case)).copied().flatten();
        match self.exact.get(text).copied().or_else(loose) {
            Some(code) => Found::Known(code),
            None if self.are_numbers && is_not_available(text) => Found::Missing,
            None => Found::Unseen,
        }
    }
}
