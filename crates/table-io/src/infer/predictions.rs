//! Recognises the columns that were written with a model's predictions.

use nominal_core::Case;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::read::columns::{Cells, Plan};
use crate::read::source::Source;
use crate::read::words::Words;
use crate::role::{PREDICTED, REASON, SCORE};
use crate::spelling::numbers::is_digits;
use crate::spelling::words::folded;

/// The positions of such columns. Names alone do not tell, since a table may have a `score_math` of
/// its own: some value of `predicted` must be the class that a column of scores is named for.
pub(super) fn find(source: &Source) -> Result<Vec<usize>> {
    let (names, mut found) = (&source.header.names, Vec::new());
    let key = |text: &str| folded(text, Case::Merge).into_owned();
    for (at, name) in names.iter().enumerate() {
        let is_suffix =
            |rest: &&str| rest.is_empty() || rest.strip_prefix('_').is_some_and(is_digits);
        let Some(suffix) = name.strip_prefix(PREDICTED).filter(is_suffix) else { continue };
        let class_of = |column: usize| names[column].strip_prefix(SCORE)?.strip_suffix(suffix);
        if !(0..names.len()).any(|column| class_of(column).is_some()) {
            continue;
        }
        let mut plans = vec![Plan::Skip; names.len()];
        plans[at] = Plan::Words;
        let Cells::Words(column) = source.scan(&plans)?.swap_remove(at) else { continue };
        let words = Words::new(column, &source.locale, None);
        let classes: FxHashSet<String> = words.present().map(|(_, text)| key(text)).collect();
        let is_score =
            |&column: &usize| class_of(column).is_some_and(|class| classes.contains(&key(class)));
        let scores: Vec<usize> = (0..names.len()).filter(is_score).collect();
        if scores.is_empty() {
            continue;
        }
        // A class may never be predicted, so the rest are known by their place.
        let is_reason = |column: usize| {
            names[column].strip_prefix(REASON).is_some_and(|rest| rest.split('_').all(is_digits))
        };
        let following = (at + 1..names.len())
            .take_while(|&column| class_of(column).is_some() || is_reason(column));
        found.extend([at].into_iter().chain(scores).chain(following));
    }
    Ok(found)
}
