//! Numbers with a currency sign, a per cent sign or a unit.

use std::borrow::Cow;

use nominal_core::Unit;

use super::numbers::is_number;

const CURRENCY_CODES: [&str; 18] = [
    "Rp", "Rp.", "Rs", "Rs.", "RM", "R$", "US$", "A$", "C$", "kr", "kr.", "USD", "EUR", "GBP",
    "CHF", "IDR", "INR", "VND",
];

/// A number, and the text around it.
pub(crate) struct Amount<'a> {
    before: &'a str,
    /// With its sign, which may have stood before a currency.
    pub(crate) number: Cow<'a, str>,
    after: &'a str,
}

impl<'a> Amount<'a> {
    /// Cuts text such as `-$12`, `12 kg`, `12%` or `(12)`. A letter before the number makes a code,
    /// such as `D1`, unless it names a currency.
    pub(crate) fn cut(text: &'a str) -> Option<Amount<'a>> {
        let is_digit = |c: char| c.is_ascii_digit();
        let (before, rest) = text.split_at(text.find(is_digit)?);
        let sign = before.trim_matches(['-', '\u{2212}', '+']);
        if sign.contains(['#', '<', '>'])
            || sign.contains(char::is_alphabetic) && !is_currency(sign)
        {
            return None;
        }
        let run = rest.find(|c| !is_digit(c) && !".,' \u{a0}\u{202f}".contains(c));
        let (digits, after) = rest.split_at(rest[..run.unwrap_or(rest.len())].rfind(is_digit)? + 1);
        let (before, digits) = match before.strip_suffix('.') {
            Some(short) if !CURRENCY_CODES.contains(&before) => {
                (short, &text[short.len()..text.len() - after.len()])
            }
            _ => (before, digits),
        };
        let is_negative = before.contains(['-', '\u{2212}']);
        let before = before.trim_matches(['-', '\u{2212}', '+']);
        let number = if is_negative { format!("-{digits}").into() } else { digits.into() };
        (after.chars().count() <= 12 && is_number(digits)).then_some(Amount {
            before,
            number,
            after,
        })
    }

    /// Like [`Amount::cut`], for text whose surroundings can only be a unit.
    pub(crate) fn parse(text: &'a str) -> Option<Amount<'a>> {
        let is_unit = |word: &str| {
            let starts_well = word.starts_with(|c: char| c.is_alphabetic() || "%‰°".contains(c));
            starts_well && !word.contains(char::is_whitespace) || is_currency(word)
        };
        Amount::cut(text).filter(|amount| match (amount.before.trim(), amount.after.trim()) {
            ("", after) => is_unit(after),
            (before, after) => is_currency(before) && (after.is_empty() || is_unit(after)),
        })
    }

    /// What amounts of one unit have in common.
    pub(crate) fn key(&self) -> (&'a str, &'a str) {
        key(self.before, self.after)
    }

    pub(crate) fn is_in(&self, unit: &Unit) -> bool {
        self.key() == key(&unit.before, &unit.after)
    }

    pub(crate) fn unit(&self) -> Unit {
        Unit { before: self.before.to_owned(), after: self.after.to_owned() }
    }
}

/// Spaces do not matter, nor the plural of a word such as `month`. The `s` of `ms` does.
fn key<'a>(before: &'a str, after: &'a str) -> (&'a str, &'a str) {
    let after = after.trim();
    (before.trim(), after.strip_suffix('s').filter(|word| word.len() > 1).unwrap_or(after))
}

fn is_currency(text: &str) -> bool {
    let is_sign = |c: char| matches!(c, '$' | '¢'..='¥' | '฿' | '\u{20a0}'..='\u{20c0}');
    let text = text.trim();
    text.strip_prefix(is_sign) == Some("") || CURRENCY_CODES.contains(&text)
}

pub(crate) fn is_money(unit: &Unit) -> bool {
    is_currency(&unit.before) || is_currency(&unit.after)
}

pub(crate) fn is_per_cent(unit: &Unit) -> bool {
    unit.after.trim() == "%"
}

/// The unit alone, for a message.
pub(crate) fn name(unit: &Unit) -> String {
    format!("{}{}", unit.before.trim(), unit.after).trim().to_owned()
}

/// The number in `text`, without `unit` if it has that.
pub(crate) fn without<'a>(text: &'a str, unit: Option<&Unit>) -> Cow<'a, str> {
    let amount = unit.and_then(|unit| Amount::parse(text).filter(|amount| amount.is_in(unit)));
    amount.map_or(text.into(), |amount| amount.number)
}

/// `number` with `unit` around it. Its sign stays with the digits, so that no formula starts.
pub(crate) fn with(number: &str, unit: &Unit) -> String {
    format!("{}{number}{}", unit.before, unit.after)
}
