//! Decides whether a column is numbers, categories or no feature at all.

use nominal_core::text::quoted;
use nominal_core::{Code, Decimal, Notice, limits};

use super::days::dates_or_times;
use super::interpreter::{FEW_VALUES, Interpreter, as_missing};
use super::numbers::{Because, shared_unit};
use super::requests::Wish;
use crate::error::{Cause, Result, leave_out};
use crate::read::columns::Cells;
use crate::read::header::Declared;
use crate::read::words::{Entry, Words};
use crate::role::Aside;
use crate::spelling::numbers::{Notation, is_digits, is_number};
use crate::spelling::words::{is_everyday, is_missing_mark};

/// What a column turned out to hold.
pub(super) enum Content {
    Numeric(Vec<f64>),
    Nominal(Vec<String>, Vec<Code>),
    /// Whole numbers that count the rows, which are a feature only if there is no other.
    Counter(Vec<f64>),
    Aside(Aside),
}

impl<'a> Interpreter<'a> {
    /// Reads a column that may be a feature. In a `survey`, too many categories are no error.
    pub(super) fn feature(
        &mut self,
        cells: Cells<'a>,
        wish: Wish,
        survey: bool,
    ) -> Result<Content> {
        let read = match (wish, self.declared, cells) {
            (Wish::Numeric, _, cells) => self.numbers(cells, Because::Asked).map(Content::Numeric),
            (Wish::Nominal, _, cells) | (_, Declared::Nominal(_), cells) => {
                self.nominal(&self.words(cells))
            }
            (Wish::NominalIfFeature, _, cells) | (_, Declared::Categorical, cells) => {
                self.nominal_if_feature(&self.words(cells))
            }
            (_, Declared::Numeric, cells) | (_, _, cells @ Cells::Numbers(..)) => {
                self.numbers(cells, Because::Asked).map(|values| self.numeric_if_feature(values))
            }
            (_, _, cells) => self.guess(&self.words(cells)),
        };
        match read {
            Err(error) if matches!(error.cause(), Cause::Table(_)) => {
                let is_let_pass = survey && wish != Wish::Nominal;
                let aside = is_let_pass.then(|| self.set_aside(Aside::TooManyCategories, false));
                aside.ok_or_else(|| error.remedy(leave_out(self.name)))
            }
            read => read,
        }
    }

    /// Gives the notice. An identifier that `repeats` probably names groups of rows.
    pub(super) fn set_aside(&mut self, reason: Aside, repeats: bool) -> Content {
        let source = self.rows.source;
        let keep = if source.looks_numeric[self.index] { "numeric" } else { "nominal" };
        let remedies = match reason {
            Aside::Empty if source.header.headings[self.index].is_empty() => {
                return Content::Aside(reason);
            }
            Aside::Date => vec![
                ("To test on later rows than were trained on", "time"),
                ("To read them as days", "numeric"),
                ("To read them as categories", "nominal"),
            ],
            Aside::TimeOfDay => {
                vec![("To read them as days", "numeric"), ("To read them as categories", "nominal")]
            }
            Aside::TooManyCategories => vec![("To go on without it", "ignore")],
            _ if repeats => vec![
                ("As its values repeat, to keep their rows together in every split", "group"),
                ("To keep it in", keep),
            ],
            _ => vec![("To keep it in", keep)],
        };
        let text = format!("Set aside the column {}: {reason}.", quoted(self.name));
        let remedies = remedies.into_iter().map(|(purpose, setting)| self.naming(purpose, setting));
        self.notices.push(remedies.fold(Notice::new("column-set-aside", text), Notice::remedy));
        Content::Aside(reason)
    }

    fn guess(&mut self, words: &Words) -> Result<Content> {
        let known = self.known(words);
        let texts = || known.iter().map(|&(_, text)| text);
        let padded = texts().find(|text| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]));
        if let Some(padded) = padded.filter(|_| texts().all(is_digits)) {
            let content = self.nominal_unless_distinct(words, &known)?;
            if matches!(content, Content::Nominal(..)) {
                let (name, padded) = (quoted(self.name), quoted(padded));
                let text = format!(
                    "Read the column {name} as categories, given the leading zero in {padded}."
                );
                let remedy = self.naming("To read it as numbers", "numeric");
                self.notices.push(Notice::new("leading-zeros", text).remedy(remedy));
            }
            return Ok(content);
        }
        if texts().all(is_number) {
            let values = self.amounts(words, &known, Because::Guessed)?;
            return Ok(self.numeric_if_feature(values));
        }
        if let Some(reason) = dates_or_times(&known) {
            return Ok(self.set_aside(reason, false));
        }
        if let Some(unit) = shared_unit(&known) {
            // Letters straight after a few numbers make names, such as `4G` and `5G`.
            let are_names = unit.before.is_empty() && unit.after.starts_with(char::is_alphabetic);
            if !are_names || known.len() > FEW_VALUES && padded.is_none() {
                return self.amounts(words, &known, Because::Guessed).map(Content::Numeric);
            }
        } else {
            self.check_not_spoilt_numbers(words, &known)?;
        }
        self.nominal_unless_distinct(words, &known)
    }

    fn numeric_if_feature(&mut self, values: Vec<f64>) -> Content {
        if *self.declared != Declared::Numeric && values.iter().all(|value| value.is_nan()) {
            return self.set_aside(Aside::Empty, false);
        }
        match self.identifier_of_numbers(&values) {
            Some((Aside::RowNumber, _)) => Content::Counter(values),
            Some((reason, repeats)) => self.set_aside(reason, repeats),
            None => Content::Numeric(values),
        }
    }

    fn nominal_unless_distinct(&mut self, words: &Words, known: &[Entry]) -> Result<Content> {
        let (values, cells) = (known.len(), words.cells(known));
        let is_named = self.is_named_identifier(values, cells);
        if is_named || self.are_distinct(values, cells) {
            return Ok(self.set_aside(Aside::Identifier, is_named && values < cells));
        }
        self.nominal(words)
    }

    /// Numbers read as categories are identifiers only where they would be as numbers.
    fn nominal_if_feature(&mut self, words: &Words) -> Result<Content> {
        let known = self.known(words);
        let aside = if known.is_empty() {
            Some((Aside::Empty, false))
        } else if known.iter().all(|(_, text)| is_number(text)) {
            let parse = |text: &_| Decimal::Point.parse(text).unwrap_or(f64::NAN);
            let values: Vec<f64> = words.texts.iter().map(|text| parse(text)).collect();
            let may_be =
                known.len() > FEW_VALUES || self.are_distinct(known.len(), words.cells(&known));
            may_be.then(|| self.identifier_of_numbers(&words.spread(&values))).flatten()
        } else if let Some(reason) = dates_or_times(&known) {
            Some((reason, false))
        } else {
            return self.nominal_unless_distinct(words, &known);
        };
        match aside {
            Some((reason, repeats)) => Ok(self.set_aside(reason, repeats)),
            None => self.nominal(words),
        }
    }

    fn nominal(&mut self, words: &Words) -> Result<Content> {
        let (categories, codes) = self.categories(words, limits::CATEGORIES, "categories")?;
        let is_doubtful = |name: &&String| is_missing_mark(name) && !is_everyday(name);
        if let Some(mark) = categories.iter().find(is_doubtful).filter(|_| !self.locale.is_literal)
        {
            let text =
                format!("{} is a category in the column {}.", quoted(mark), quoted(self.name));
            self.notices
                .push(Notice::new("missing-mark-as-category", text).remedy(as_missing(mark)));
        }
        Ok(Content::Nominal(categories, codes))
    }
}
