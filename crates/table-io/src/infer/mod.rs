//! Decides what each column is, and turns its cells into numbers or codes.

mod categories;
mod identifier;
mod numbers;
mod roles;
mod rows;

use std::fmt;

pub(super) use roles::{
    ORIGIN, Request, SOURCE_ROW, Wish, doubt_about_target, find_name, requests,
};

pub(super) use rows::Rows;

use super::error::argument;
use super::read::{Cells, Declared, Words};
use super::spelling::{is_digits, is_not_available, is_number};
use super::{Decimal, Error, Result};
use nominal_core::gather;
use nominal_core::text::quoted;
use nominal_core::{Code, Notice};

/// Why a column takes no part in learning, though no option left it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aside {
    /// Nearly every row has a value of its own.
    Identifier,
    /// Its whole numbers count the rows.
    RowNumber,
    /// ARFF declares it a string.
    Text,
    /// ARFF declares it a date.
    Date,
    /// Every cell is missing.
    Empty,
}

impl fmt::Display for Aside {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Aside::Identifier => "it looks like an identifier",
            Aside::RowNumber => "it counts the rows",
            Aside::Text => "it is free text",
            Aside::Date => "it holds dates",
            Aside::Empty => "it has no values",
        })
    }
}

/// What a column turned out to hold.
pub(super) enum Content {
    Numeric(Vec<f64>, Decimal),
    Nominal(Vec<String>, Vec<Code>),
    Aside(Aside),
}

/// The kinds of notice about a column. Only the first few of each kind are shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Aside,
    LeadingZeros,
    DecimalMark,
    Spellings,
    NotAvailable,
    Unseen,
}

/// A notice about one column.
pub(super) type Remark = (Topic, String);

/// Orders the notices about columns by topic, and cuts each topic short.
pub(super) fn summarise(mut remarks: Vec<Remark>, notices: &mut Vec<Notice>) {
    const SHOWN: usize = 5;
    remarks.sort_by_key(|(topic, _)| *topic);
    for topic in remarks.chunk_by(|a, b| a.0 == b.0) {
        let shown = if topic.len() > SHOWN + 1 { SHOWN } else { topic.len() };
        notices
            .extend(topic[..shown].iter().map(|(_, notice)| Notice::new("column-reading", notice)));
        if topic.len() > shown {
            notices.push(Notice::new(
                "more-columns",
                format!("{} more columns were treated likewise.", topic.len() - shown),
            ));
        }
    }
}

/// The work on one column, and what it notes on the way.
pub(super) struct Interpreter<'a> {
    rows: Rows<'a>,
    index: usize,
    name: &'a str,
    /// How the column first spells a missing cell.
    pub(super) missing: Option<String>,
    pub(super) remarks: Vec<Remark>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(rows: Rows<'a>, index: usize) -> Interpreter<'a> {
        Interpreter {
            rows,
            index,
            name: &rows.source.names[index],
            missing: None,
            remarks: Vec::new(),
        }
    }

    /// The cells of a column that was scanned as words.
    pub(super) fn words(&self, cells: Cells<'a>) -> Words<'a> {
        let Cells::Words(column) = cells else { unreachable!("the column was scanned as words") };
        Words::new(column, self.rows.source, self.rows.kept)
    }

    /// An error at the first cell that has the text `id`.
    pub(super) fn fault(&self, words: &Words, id: usize, cause: &str) -> Error {
        let line = self.rows.line(words.first_row(id));
        let cause = format!("{} {cause}", quoted(&words.texts[id]));
        Error::data(cause).at_line(line).in_column(self.name)
    }

    /// The option `flag` as it would be typed for this column.
    fn option(&self, flag: &str) -> String {
        format!("{flag} {}", argument(self.name))
    }

    /// Reads a column as numbers, whatever it looks like.
    pub(super) fn numbers(&mut self, cells: Cells<'a>) -> Result<(Vec<f64>, Decimal)> {
        let Cells::Numbers(values, missing) = cells else {
            return self.parse_numbers(&self.words(cells), false);
        };
        self.missing = missing;
        let values = if let Some(kept) = self.rows.kept { gather(&values, kept) } else { values };
        Ok((values, self.rows.source.spelling.decimal))
    }

    /// Reads a column that may be a feature.
    pub(super) fn feature(&mut self, cells: Cells<'a>, wish: Wish) -> Result<Content> {
        let (source, is_named) = (self.rows.source, matches!(wish, Wish::Nominal | Wish::Numeric));
        let content = match (wish, source.declared(self.index), cells) {
            (Wish::Numeric, _, cells) => {
                let (values, decimal) = self.numbers(cells)?;
                Content::Numeric(values, decimal)
            }
            (_, Some(Declared::Text), _) if !is_named => Content::Aside(Aside::Text),
            (_, Some(Declared::Date(_)), _) if !is_named => Content::Aside(Aside::Date),
            (Wish::Nominal, _, cells) | (_, Some(Declared::Nominal(_)), cells) => {
                self.nominal(&self.words(cells))?
            }
            (Wish::NominalIfFeature, _, cells) => {
                self.nominal_unless_identifier(&self.words(cells))?
            }
            (Wish::Guess, Some(_), cells) | (Wish::Guess, _, cells @ Cells::Numbers(..)) => {
                let (values, decimal) = self.numbers(cells)?;
                self.numeric_unless_identifier(values, decimal)
            }
            (Wish::Guess, None, cells) => self.guess(&self.words(cells))?,
        };
        let is_nameless = source.headings[self.index].is_empty();
        match content {
            Content::Aside(Aside::Empty) if is_nameless => {}
            Content::Aside(reason) => {
                let is_numeric = reason == Aside::RowNumber || source.looks_numeric[self.index];
                let option = self.option(if is_numeric { "--numeric" } else { "--nominal" });
                let name = quoted(self.name);
                let notice =
                    format!("Set aside the column {name}: {reason}. {option} keeps it in.");
                self.remarks.push((Topic::Aside, notice));
            }
            _ => {}
        }
        Ok(content)
    }

    /// The entries that are not missing, even among numbers.
    fn known<'w>(&self, words: &'w Words) -> Vec<(usize, &'w str)> {
        let spelling = &self.rows.source.spelling;
        words.present().filter(|(_, text)| !spelling.is_missing_number(text)).collect()
    }

    fn guess(&mut self, words: &Words) -> Result<Content> {
        let known = self.known(words);
        let texts = || known.iter().map(|&(_, text)| text);
        let padded = texts().find(|text| text.len() > 1 && text.starts_with('0'));
        if let Some(padded) = padded.filter(|_| texts().all(is_digits)) {
            let content = self.nominal_unless_distinct(words, &known)?;
            if matches!(content, Content::Nominal(..)) {
                let (name, padded, option) =
                    (quoted(self.name), quoted(padded), self.option("--numeric"));
                let notice = format!(
                    "Read the column {name} as categories, given the leading zero in {padded}. \
                     {option} reads it as numbers."
                );
                self.remarks.push((Topic::LeadingZeros, notice));
            }
            return Ok(content);
        }
        if texts().all(is_number) {
            let (values, decimal) = self.parse_numbers(words, true)?;
            return Ok(self.numeric_unless_identifier(values, decimal));
        }
        self.check_not_spoilt_numbers(words, &known)?;
        self.nominal_unless_distinct(words, &known)
    }

    fn numeric_unless_identifier(&self, values: Vec<f64>, decimal: Decimal) -> Content {
        if self.rows.source.declarations.is_none() && values.iter().all(|value| value.is_nan()) {
            return Content::Aside(Aside::Empty);
        }
        self.identifier_of_numbers(&values)
            .map_or(Content::Numeric(values, decimal), Content::Aside)
    }

    fn nominal_unless_distinct(
        &mut self,
        words: &Words,
        known: &[(usize, &str)],
    ) -> Result<Content> {
        if self.is_distinct(words, known) {
            Ok(Content::Aside(Aside::Identifier))
        } else {
            self.nominal(words)
        }
    }

    /// Numbers read as categories are identifiers only where they would be as numbers.
    fn nominal_unless_identifier(&mut self, words: &Words) -> Result<Content> {
        let known = self.known(words);
        let aside = if known.is_empty() {
            Some(Aside::Empty)
        } else if !self.is_distinct(words, &known) {
            None
        } else if known.iter().all(|(_, text)| is_number(text)) {
            let parse = |text: &_| Decimal::Point.parse(text).unwrap_or(f64::NAN);
            let values: Vec<f64> = words.texts.iter().map(|text| parse(text)).collect();
            self.identifier_of_numbers(&words.spread(&values))
        } else {
            Some(Aside::Identifier)
        };
        aside.map_or_else(|| self.nominal(words), |reason| Ok(Content::Aside(reason)))
    }

    fn nominal(&mut self, words: &Words) -> Result<Content> {
        let (categories, codes) =
            self.categories(words, nominal_core::limits::CATEGORIES, "categories")?;
        if let Some(word) = categories.iter().find(|name| is_not_available(name))
            && self.rows.source.declarations.is_none()
        {
            let (name, option) = (quoted(self.name), argument(word));
            let notice = format!(
                "{} is a category in the column {name}. --missing {option} reads it as missing.",
                quoted(word)
            );
            self.remarks.push((Topic::NotAvailable, notice));
        }
        Ok(Content::Nominal(categories, codes))
    }
}
