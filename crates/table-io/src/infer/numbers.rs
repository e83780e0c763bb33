//! Numbers that the scan could not read by itself, and text that only looks like numbers.

use rustc_hash::FxHashMap;

use super::{Interpreter, Topic};
use crate::error::argument;
use crate::read::Words;
use crate::spelling::is_number;
use crate::{Decimal, Result};
use nominal_core::text::quoted;

/// Up to this many values, a mix of numbers and words is a scale like `2, 4, more`.
const FEW_VALUES: usize = 10;

impl Interpreter<'_> {
    /// The column's values and its decimal mark. `is_guess` says that it could be nominal instead.
    pub(super) fn parse_numbers(
        &mut self,
        words: &Words,
        is_guess: bool,
    ) -> Result<(Vec<f64>, Decimal)> {
        let (spelling, known) = (&self.rows.source.spelling, self.known(words));
        let texts = || known.iter().map(|&(_, text)| text);
        let mut decimal = spelling.decimal;
        if !spelling.decimal_is_given
            && texts().all(|text| decimal.other().parse(text).is_some())
            && let Some(proof) = texts().find(|text| decimal.other().is_proved_by(text))
        {
            decimal = decimal.other();
            let (name, proof) = (quoted(self.name), quoted(proof));
            let notice =
                format!("Read the mark in {proof}, in the column {name}, as a decimal mark.");
            self.remarks.push((Topic::DecimalMark, notice));
        }
        if let Some(&(id, text)) = known.iter().find(|(_, text)| !is_number(text)) {
            let remedy = self.ways_past(text, is_guess);
            return Err(self.fault(words, id, "is not a finite number").advise(remedy));
        }
        let mut values = vec![f64::NAN; words.texts.len()];
        for &(id, text) in &known {
            values[id] = spelling.number(text, decimal).unwrap_or(f64::NAN);
        }
        // A cell that is plain under neither mark shows the trouble best.
        let unread = known.iter().filter(|&&(id, _)| values[id].is_nan());
        if let Some(&(id, text)) =
            unread.min_by_key(|(_, text)| decimal.other().parse(text).is_some())
        {
            let (cause, remedy) = if spelling.decimal_is_given {
                ("does not fit the mark that --decimal gives", "mend the cell")
            } else {
                let cause = "has a mark that may be decimal or may group thousands";
                (cause, "pass --decimal point (1,234.5) or --decimal comma (1.234,5)")
            };
            let remedy = format!("{remedy}, or {}", self.ways_past(text, is_guess));
            return Err(self.fault(words, id, cause).advise(remedy));
        }
        let missing = words.present().find(|(id, _)| values[*id].is_nan());
        self.missing = missing.map(|(_, text)| text.to_owned());
        Ok((words.spread(&values), decimal))
    }

    fn ways_past(&self, text: &str, is_guess: bool) -> String {
        let missing = format!("pass --missing {} if the cell is missing", argument(text));
        if !is_guess {
            return missing;
        }
        let (nominal, ignore) = (self.option("--nominal"), self.option("--ignore"));
        format!("{missing}, {nominal} if the column holds categories, or {ignore} to leave it out")
    }

    /// Stops at a column that is mostly numbers, or mostly numbers with one unit.
    pub(super) fn check_not_spoilt_numbers(
        &self,
        words: &Words,
        known: &[(usize, &str)],
    ) -> Result<()> {
        let stray = || known.iter().filter(|(_, text)| !is_number(text));
        let cells = |&(id, _): &(usize, &str)| words.counts[id];
        let (total, text): (usize, usize) =
            (known.iter().map(cells).sum(), stray().map(cells).sum());
        if known.len() <= FEW_VALUES && text * 10 >= total {
            return Ok(());
        }
        let mut by_unit = FxHashMap::default();
        for &(id, text) in stray() {
            if let Some(unit) = unit_of(text) {
                *by_unit.entry(unit).or_insert(0) += words.counts[id];
            }
        }
        let with_unit = by_unit.into_values().max().unwrap_or(0);
        let Some(&(id, first)) = stray().next().filter(|_| (total - text + with_unit) * 2 > total)
        else {
            return Ok(());
        };
        let cause = match unit_of(first) {
            Some(_) => "is not a plain number: it has a unit or a sign that must be removed",
            None => "is not a finite number, though most of the column is numbers",
        };
        Err(self.fault(words, id, cause).advise(self.ways_past(first, true)))
    }
}

/// What stands before and after the number in text such as `$12`, `12 kg`, `12%` or `(12)`.
fn unit_of(text: &str) -> Option<(&str, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (start, end) = (text.find(is_digit)?, text.rfind(is_digit)? + 1);
    let (before, after) = (text[..start].trim_matches([' ', '-', '+']), text[end..].trim_start());
    // A letter before a number makes a code, such as `D1`, unless it names a currency.
    let is_sign = !before.contains(char::is_alphabetic) && !before.contains(['#', '<', '>'])
        || ["Rp", "Rp.", "Rs", "R$", "US$", "USD", "EUR", "IDR"].contains(&before);
    (is_sign && after.chars().count() <= 8 && is_number(&text[start..end]))
        .then_some((before, after))
}
