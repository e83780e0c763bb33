//! Numbers that the scan could not read by itself, and text that only looks like numbers.

use std::borrow::Cow;

use nominal_core::text::quoted;
use nominal_core::{Decimal, Measure, Notice, Remedy, Unit};
use rustc_hash::FxHashMap;

use super::interpreter::{FEW_VALUES, Interpreter, as_missing};
use crate::cell::Value;
use crate::error::{Error, Result, leave_out};
use crate::locale::Basis;
use crate::read::columns::Cells;
use crate::read::header::Format;
use crate::read::words::{Entry, Words};
use crate::spelling::numbers::{Notation, is_number};
use crate::spelling::units::{self, Amount};

/// Why a column is read as numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Because<'m> {
    /// It looks like them, though it could be nominal instead.
    Guessed,
    /// An option or the file's header says so.
    Asked,
    /// A model has it as a numeric feature, which was in this measure.
    Trained(Option<&'m Measure>),
}

/// An entry's number as text, without any unit.
type Digits<'w> = (usize, Cow<'w, str>);

impl<'a> Interpreter<'a> {
    /// Reads a column as numbers, whatever it looks like. Dates become days.
    pub(super) fn numbers(&mut self, cells: Cells<'a>, because: Because) -> Result<Vec<f64>> {
        let Cells::Numbers(mut values, missing) = cells else {
            let words = self.words(cells);
            let known = self.known(&words);
            return match because {
                Because::Trained(Some(&Measure::Days(order))) => self.days(&words, &known, order),
                Because::Asked if self.starts_with_date(&known) => self.days(&words, &known, None),
                _ => self.amounts(&words, &known, because),
            };
        };
        self.style.missing = missing;
        if let Some(kept) = self.rows.kept {
            kept.iter().enumerate().for_each(|(row, &from)| values[row] = values[from as usize]);
            values.truncate(kept.len());
        }
        Ok(values)
    }

    /// Reads numbers that may have a unit.
    pub(super) fn amounts(
        &mut self,
        words: &Words,
        known: &[Entry],
        because: Because,
    ) -> Result<Vec<f64>> {
        let unit = self.unit(words, known, because)?;
        let (mut values, mut spelled) = (vec![f64::NAN; words.texts.len()], Vec::new());
        for &(id, text) in known {
            let number = match words.value(id) {
                Some(Value::Bool(value, _)) => Some(value.into()),
                value => value.and_then(Value::number),
            };
            match number {
                Some(number) => values[id] = number,
                None => spelled.push((id, units::without(text, unit.as_ref()))),
            }
        }
        if let Some(&(id, _)) = spelled.iter().find(|(_, digits)| !is_number(digits)) {
            let cause = match &unit {
                Some(unit) => format!("is not an amount in {}", quoted(&units::name(unit))),
                None => "is not a finite number".into(),
            };
            return Err(self.ways_past(self.fault(words, id, &cause), &words.texts[id], because));
        }
        let may_group = self.choose_mark(&spelled, unit.as_ref().is_some_and(units::is_money));
        let mark = self.style.decimal;
        for (id, digits) in &spelled {
            let value = if may_group { mark.parse_grouped(digits) } else { mark.parse(digits) };
            values[*id] = value.unwrap_or(f64::NAN);
        }
        // A cell that is plain under neither mark shows the trouble best.
        let unread = spelled.iter().filter(|(id, _)| values[*id].is_nan());
        let unread = unread.min_by_key(|(_, digits)| mark.other().parse(digits).is_some());
        if let Some(&(id, _)) = unread.or_else(|| self.groups_thousands(&spelled)) {
            return Err(self.ways_past(self.mark_fault(words, id), &words.texts[id], because));
        }
        values
            .iter_mut()
            .filter(|value| self.locale.stands_in(**value))
            .for_each(|value| *value = f64::NAN);
        self.note_missing(words, |id| values[id].is_nan());
        self.style.measure = unit.map(Measure::Unit);
        Ok(words.spread(&values))
    }

    /// The unit to take off the cells.
    fn unit(&mut self, words: &Words, known: &[Entry], because: Because) -> Result<Option<Unit>> {
        let is_fraction =
            |&(_, text): &Entry| self.locale.decimal.parse(text).is_some_and(|n| n.abs() <= 1.0);
        let is_zero = |&(_, text): &Entry| text == "0";
        // A spreadsheet holds 15% as 0.15, so only the sign tells which is meant.
        let per_cent = |column: &Self, id, cause| {
            Err(column
                .fault(words, id, cause)
                .advise("write the column as the training table had it"))
        };
        match (because, shared_unit(known)) {
            (Because::Trained(Some(Measure::Unit(unit))), _) => {
                match known.iter().find(|entry| !is_zero(entry)) {
                    Some(&(id, _)) if units::is_per_cent(unit) && known.iter().all(is_fraction) => {
                        per_cent(
                            self,
                            id,
                            "may be a fraction, and the model was trained on percentages such as 15%",
                        )
                    }
                    _ => Ok(Some(unit.clone())),
                }
            }
            (Because::Trained(_), Some(unit)) if units::is_per_cent(&unit) => per_cent(
                self,
                known[0].0,
                "is a percentage, and the model was trained on plain numbers",
            ),
            (_, Some(unit)) => {
                let (name, sign) = (quoted(self.name), quoted(&units::name(&unit)));
                let notice =
                    Notice::new("unit", format!("Read the column {name} as amounts in {sign}."));
                let remedy = (because == Because::Guessed)
                    .then(|| self.naming("To read it as categories", "nominal"));
                self.notices.push(remedy.into_iter().fold(notice, Notice::remedy));
                Ok(Some(unit))
            }
            (_, None) => Ok(None),
        }
    }

    /// Sets the column's decimal mark, and says whether the other may group thousands. It may if the
    /// user gave the mark, if some cell has both, or in money, which is trusted not to have three decimals.
    fn choose_mark(&mut self, spelled: &[Digits], is_money: bool) -> bool {
        let (mark, basis) = (self.locale.decimal, self.locale.basis);
        if matches!(basis, Basis::Given | Basis::Fixed) {
            return basis == Basis::Given;
        }
        let texts = || spelled.iter().map(|(_, digits)| &**digits);
        let has_both =
            |mark: Decimal, text: &str| text.contains(mark.symbol()) && mark.parse(text).is_none();
        // A cell that fits only this mark, if all fit it, and whether they group thousands.
        let proof = |mark: Decimal| {
            let proof = texts().find(|text| mark.other().parse_grouped(text).is_none())?;
            let groups = is_money || texts().any(|text| has_both(mark, text));
            let fits =
                |text| if groups { mark.parse_grouped(text) } else { mark.parse(text) }.is_some();
            texts().all(fits).then_some((proof, groups))
        };
        if let Some((proof, groups)) = proof(mark.other()) {
            self.style.decimal = mark.other();
            let (name, proof) = (quoted(self.name), quoted(proof));
            let text = format!(
                "Took {proof}, in the column {name}, to show that its decimal mark is {:?}.",
                mark.other().symbol()
            );
            self.notices.push(Notice::new("decimal-mark", text));
            return groups;
        }
        basis == Basis::Remembered
            || is_money && basis == Basis::Shown
            || proof(mark).is_some_and(|(_, groups)| groups)
    }

    /// An entry such as `1.025`, if nothing shows that the point is decimal and something suggests
    /// that it is not: whole numbers such as `950` beside it, or semicolons between the cells.
    fn groups_thousands<'s, 'w>(&self, spelled: &'s [Digits<'w>]) -> Option<&'s Digits<'w>> {
        let can_group = |(_, digits): &Digits| Decimal::Comma.parse_grouped(digits).is_some();
        if self.locale.basis != Basis::Assumed || !spelled.iter().all(can_group) {
            return None;
        }
        let size = |(_, digits): &Digits| Decimal::Point.parse(digits).map_or(0.0, f64::abs);
        let (marked, whole): (Vec<_>, Vec<_>) =
            spelled.iter().partition(|(_, digits)| digits.contains('.'));
        let smallest = marked.iter().copied().map(size).reduce(f64::min)?;
        let largest = whole.into_iter().map(size).fold(0.0, f64::max);
        let has_semicolons = self.rows.source.header.format == Format::Delimited(b';');
        let is_likely = largest < 1000.0 && (has_semicolons || largest > 10.0 * smallest);
        (is_likely && self.style.decimal == Decimal::Point).then(|| marked[0])
    }

    fn mark_fault(&self, words: &Words, id: usize) -> Error {
        if matches!(self.locale.basis, Basis::Given | Basis::Fixed) {
            return self.fault(words, id, "does not fit the decimal mark").advise("mend the cell");
        }
        self.fault(words, id, "has a mark that may be decimal or may group thousands")
            .remedy(Remedy::new("If numbers are written like 1,234.5", "decimal").to(["point"]))
            .remedy(Remedy::new("If they are written like 1.234,5", "decimal").to(["comma"]))
    }

    fn ways_past(&self, error: Error, text: &str, because: Because) -> Error {
        let error = if is_number(text) || Amount::parse(text).is_some() {
            error
        } else {
            error.remedy(as_missing(text))
        };
        if because != Because::Guessed {
            return error;
        }
        error
            .remedy(self.naming("If the column holds categories", "nominal"))
            .remedy(leave_out(self.name))
    }

    /// Stops at a column that is mostly numbers, with or without one unit, or whose many numbers
    /// stand beside only a word or two.
    pub(super) fn check_not_spoilt_numbers(&self, words: &Words, known: &[Entry]) -> Result<()> {
        // A column with no number among its first values is plain text, and may have millions of them.
        let has_number = |&(_, text): &Entry| is_number(text) || Amount::cut(text).is_some();
        if !known.iter().take(1000).any(has_number) {
            return Ok(());
        }
        let stray: Vec<&Entry> = known.iter().filter(|(_, text)| !is_number(text)).collect();
        let (total, text) = (words.cells(known), words.cells(stray.iter().copied()));
        if known.len() <= FEW_VALUES && text * 10 >= total {
            return Ok(());
        }
        let mut by_unit = FxHashMap::default();
        for &&(id, text) in &stray {
            if let Some(amount) = Amount::cut(text) {
                *by_unit.entry(amount.key()).or_insert(0) += words.counts[id];
            }
        }
        let with_unit = by_unit.into_values().max().unwrap_or(0);
        let is_spoilt = (total - text + with_unit) * 2 > total
            || stray.len() <= 2 && known.len() - stray.len() > 2 * FEW_VALUES;
        // Where most cells have a unit, the one that has no number at all is the likeliest fault.
        let first = stray
            .iter()
            .min_by_key(|(_, text)| with_unit * 2 > total && Amount::cut(text).is_some());
        let Some(&&(id, first)) = first.filter(|_| is_spoilt) else { return Ok(()) };
        let (fault, cause) = (|cause| self.fault(words, id, cause), Amount::cut(first));
        let error = match cause {
            Some(_) => fault("has a unit or a sign that is not the whole column's")
                .remedy(as_missing(first)),
            None => fault("is not a finite number, though the column has many"),
        };
        Err(self.ways_past(error, first, Because::Guessed))
    }
}

/// The unit that every entry has.
pub(super) fn shared_unit(known: &[Entry]) -> Option<Unit> {
    let unit = Amount::parse(known.first()?.1)?.unit();
    let has_it = |&(_, text): &Entry| {
        !is_number(text) && Amount::parse(text).is_some_and(|amount| amount.is_in(&unit))
    };
    known.iter().all(has_it).then_some(unit)
}
