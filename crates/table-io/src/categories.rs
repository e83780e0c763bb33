//! Finds the category that a cell spells, among categories that are already fixed.

use std::borrow::Cow;

use nominal_core::{Case, Code};
use rustc_hash::FxHashMap;

use crate::spelling::numbers::is_number;
use crate::spelling::words::{are_short, folded, is_error_value, is_missing_mark, trim};

pub(crate) struct Categories<'a> {
    exact: FxHashMap<&'a str, Code>,
    /// `None` where two categories share the key.
    loose: FxHashMap<Cow<'a, str>, Option<Code>>,
    case: Case,
    are_numbers: bool,
}

/// What a cell is to a list of [`Categories`].
pub(crate) enum Found {
    Known(Code),
    Missing,
    Unseen,
}

impl<'a> Categories<'a> {
    pub(crate) fn new(names: &'a [String], case: Option<Case>) -> Categories<'a> {
        let texts = || names.iter().map(String::as_str);
        let case = case.unwrap_or(if are_short(texts()) { Case::Keep } else { Case::Merge });
        let exact: FxHashMap<_, _> = texts().zip(0..=Code::MAX).collect();
        let mut loose = FxHashMap::default();
        for (name, code) in texts().zip(0..=Code::MAX) {
            let entry = loose.entry(folded(trim(name), case));
            entry.and_modify(|found| *found = None).or_insert(Some(code));
        }
        Categories { exact, loose, case, are_numbers: texts().all(is_number) }
    }

    /// Looks up a text that is not missing in every column.
    pub(crate) fn find(&self, text: &str) -> Found {
        let loose = || self.loose.get(&*folded(trim(text), self.case)).copied().flatten();
        match self.exact.get(text).copied().or_else(loose) {
            Some(code) => Found::Known(code),
            None if is_error_value(text) || self.are_numbers && is_missing_mark(text) => {
                Found::Missing
            }
            None => Found::Unseen,
        }
    }
}
