//! Categories, from a column's distinct texts.

use std::cmp::Reverse;

use nominal_core::text::{listed, quoted};
use nominal_core::{Case, Code, MISSING, Notice, Remedy};
use rustc_hash::FxHashMap;

use super::interpreter::{Interpreter, as_missing};
use crate::error::{Error, Result};
use crate::read::header::Declared;
use crate::read::words::{Entry, Words};
use crate::spelling::numbers::is_number;
use crate::spelling::words::{are_short, folded, is_error_value};

impl Interpreter<'_> {
    /// The column's categories, of which there may be `limit`, and each row's code.
    pub(super) fn categories(
        &mut self,
        words: &Words,
        limit: usize,
        things: &str,
    ) -> Result<(Vec<String>, Vec<Code>)> {
        let mut codes = vec![MISSING; words.texts.len()];
        let mut known: Vec<_> =
            words.present().filter(|&(id, _)| !words.is_missing(id, self.locale)).collect();
        let names: Vec<&str> = if let Declared::Nominal(declared) = self.declared {
            let is_category = |name: &&str| !self.locale.is_missing(name);
            let names: Vec<&str> =
                declared.iter().map(String::as_str).filter(is_category).collect();
            let code_of: FxHashMap<&str, Code> = names.iter().copied().zip(0..=Code::MAX).collect();
            for (id, text) in known {
                codes[id] = *code_of.get(text).ok_or_else(|| {
                    let cause =
                        format!("is not among the declared values: {}", listed(names.clone()));
                    self.fault(words, id, &cause)
                        .advise("add it to the @attribute line")
                        .remedy(as_missing(text))
                })?;
            }
            names
        } else {
            known.retain(|(_, text)| !is_error_value(text));
            let others = self.known(words);
            if !others.is_empty() && others.iter().all(|(_, text)| is_number(text)) {
                known = others;
            }
            let groups = self.group_spellings(words, &known)?;
            for (ids, code) in groups.iter().zip(0..MISSING) {
                ids.iter().for_each(|&id| codes[id] = code);
            }
            groups.iter().map(|ids| &*words.texts[ids[0]]).collect()
        };
        let within = nominal_core::Error::check_limit(names.len(), limit, things);
        within.map_err(|error| Error::from(error).in_column(self.name))?;
        self.note_missing(words, |id| codes[id] == MISSING);
        Ok((names.into_iter().map(String::from).collect(), words.spread(&codes)))
    }

    /// The spellings of each category, the commonest first, with the categories in byte order.
    fn group_spellings(&mut self, words: &Words, known: &[Entry]) -> Result<Vec<Vec<usize>>> {
        let (case, text) = (self.locale.case, |id: usize| &*words.texts[id]);
        let (mut groups, mut group_of) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        let must_ask = case.is_none() && are_short(known.iter().map(|&(_, text)| text));
        for &(id, spelling) in known {
            let key = folded(spelling, case.unwrap_or(Case::Merge));
            let group = *group_of.entry(key).or_insert(groups.len());
            groups.resize(groups.len().max(group + 1), Vec::new());
            if let Some(&other) = groups[group].first()
                && must_ask
                && folded(text(other), Case::Keep) != folded(spelling, Case::Keep)
            {
                let cause = format!("differs only in case from {}", quoted(text(other)));
                return Err(self
                    .fault(words, id, &cause)
                    .remedy(Remedy::new("If they are one category", "case").to(["merge"]))
                    .remedy(keep_case()));
            }
            groups[group].push(id);
        }
        for ids in &mut groups {
            ids.sort_by_key(|&id| Reverse(words.counts[id]));
        }
        groups.sort_unstable_by_key(|ids| text(ids[0]));

        let mut merged = groups.iter().filter(|ids| ids.len() > 1);
        if let Some(ids) = merged.next() {
            let (others, kept) =
                (listed(ids[1..].iter().map(|&id| text(id))), quoted(text(ids[0])));
            let more =
                if merged.next().is_some() { ", and merged other spellings likewise" } else { "" };
            let differs_in_case =
                folded(text(ids[0]), Case::Keep) != folded(text(ids[1]), Case::Keep);
            let text =
                format!("Read {others} as {kept} in the column {}{more}.", quoted(self.name));
            let notice = Notice::new("spellings-merged", text);
            self.notices.push(if differs_in_case { notice.remedy(keep_case()) } else { notice });
        }
        Ok(groups)
    }
}

fn keep_case() -> Remedy {
    Remedy::new("To tell them apart", "case").to(["keep"])
}
