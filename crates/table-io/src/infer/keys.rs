//! The columns that say something about a row without being learned from.

use rustc_hash::FxHashMap;

use super::interpreter::Interpreter;
use super::numbers::Because;
use crate::error::{Error, Result};
use crate::read::columns::Cells;

impl<'a> Interpreter<'a> {
    /// Whether each row is synthetic.
    pub(super) fn synthetic_marks(&self, cells: Cells<'a>) -> Result<Vec<bool>> {
        let words = self.words(cells);
        let mut marks = vec![false; words.texts.len()];
        for (id, text) in words.present() {
            marks[id] = match text.to_ascii_lowercase().as_str() {
                "synthetic" => true,
                "real" | "" | "?" => false,
                _ => {
                    let error = self.fault(&words, id, "is neither real nor synthetic");
                    return Err(
                        error.advise("rename the column if it does not mark synthetic rows")
                    );
                }
            };
        }
        Ok(words.spread(&marks))
    }

    /// Numbers the groups in the order that they first occur. A row without one is a group by itself.
    pub(super) fn groups(&self, cells: Cells<'a>) -> Vec<u32> {
        let (words, mut first_ids) = (self.words(cells), FxHashMap::default());
        // A sheet may hold one group both as a number and as text.
        let id = |(id, text)| {
            (!words.is_missing(id, self.locale)).then(|| *first_ids.entry(text).or_insert(id))
        };
        let ids: Vec<Option<usize>> = words.texts.iter().enumerate().map(id).collect();
        let (mut numbers, mut count) = (vec![None; ids.len()], 0);
        let mut fresh = || {
            count += 1;
            count - 1
        };
        let group = |id: Option<usize>| match id {
            Some(id) => *numbers[id].get_or_insert_with(&mut fresh),
            None => fresh(),
        };
        words.spread(&ids).into_iter().map(group).collect()
    }

    /// Each row's time: its number, or its date as days.
    pub(super) fn times(&mut self, cells: Cells<'a>) -> Result<Vec<f64>> {
        let times = self.numbers(cells, Because::Asked)?;
        let Some(row) = times.iter().position(|time| time.is_nan()) else { return Ok(times) };
        Err(Error::data("the row has no time, so it cannot be put before or after a split")
            .at(self.rows.place(row))
            .in_column(self.name)
            .advise("fill it in, or remove the row"))
    }
}
