//! The work on one column. The files beside this one each add one kind of reading to it.

use nominal_core::text::quoted;
use nominal_core::{Notice, Remedy};

use super::rows::Rows;
use crate::error::Error;
use crate::locale::Locale;
use crate::read::columns::Cells;
use crate::read::header::Declared;
use crate::read::words::{Entry, Words};
use crate::role::Style;
use crate::spelling::words::is_missing_mark;

/// Up to this many values, a column may be a scale like `2, 4, more`, or a handful of categories.
pub(super) const FEW_VALUES: usize = 10;

pub(super) struct Interpreter<'a> {
    pub(super) rows: Rows<'a>,
    pub(super) index: usize,
    pub(super) name: &'a str,
    pub(super) declared: &'a Declared,
    pub(super) locale: &'a Locale,
    /// How the column turns out to spell its cells.
    pub(super) style: Style,
    pub(super) notices: Vec<Notice>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(rows: Rows<'a>, index: usize) -> Interpreter<'a> {
        let (header, locale) = (&rows.source.header, &rows.source.locale);
        let (name, declared) = (&header.names[index], &header.declared[index]);
        let style = Style::plain(locale.decimal);
        Interpreter { rows, index, name, declared, locale, style, notices: Vec::new() }
    }

    /// The cells of a column that was scanned as words.
    pub(super) fn words(&self, cells: Cells<'a>) -> Words<'a> {
        let Cells::Words(column) = cells else { unreachable!("the column was scanned as words") };
        Words::new(column, self.locale, self.rows.kept)
    }

    /// The entries that are not missing, even among numbers.
    pub(super) fn known<'w>(&self, words: &'w Words) -> Vec<Entry<'w>> {
        let is_known =
            |&(id, text): &Entry| !words.is_missing(id, self.locale) && !is_missing_mark(text);
        words.present().filter(is_known).collect()
    }

    /// Notes how the first entry that `is_missing` is spelled.
    pub(super) fn note_missing(&mut self, words: &Words, is_missing: impl Fn(usize) -> bool) {
        let first = words
            .present()
            .find(|&(id, text)| is_missing(id) && !(text.is_empty() && words.value(id).is_some()));
        self.style.missing = first.map(|(_, text)| text.to_owned());
    }

    /// An error at the first cell that has the text `id`.
    pub(super) fn fault(&self, words: &Words, id: usize, cause: &str) -> Error {
        let cause = format!("{} {cause}", quoted(&words.texts[id]));
        Error::data(cause).at(self.rows.place(words.first_row(id))).in_column(self.name)
    }

    /// The remedy of naming this column in `setting`.
    pub(super) fn naming(&self, purpose: &str, setting: &'static str) -> Remedy {
        Remedy::new(purpose, setting).to([self.name])
    }
}

/// The remedy of reading `text` as a missing cell. No one would type a long one.
pub(super) fn as_missing(text: &str) -> Remedy {
    Remedy::new("If such a cell is missing", "missing").to((text.len() <= 60).then_some(text))
}

/// Adds the notices about columns to `all`, kind by kind, and cuts each kind short.
pub(super) fn summarise(mut notices: Vec<Notice>, all: &mut Vec<Notice>) {
    const SHOWN: usize = 5;
    notices.sort_by_key(|notice| notice.kind);
    for alike in notices.chunk_by(|a, b| a.kind == b.kind) {
        let shown = if alike.len() > SHOWN + 1 { SHOWN } else { alike.len() };
        all.extend_from_slice(&alike[..shown]);
        if alike.len() > shown {
            let text = format!("{} more columns were treated likewise.", alike.len() - shown);
            all.push(Notice::new("more-columns", text));
        }
    }
}
