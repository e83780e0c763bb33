//! Categories and classes, from a column's distinct texts.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Interpreter, Topic};
use crate::read::{Declared, Words};
use crate::spelling::{are_short, folded, is_number};
use crate::{Case, Decimal, Error, Result};
use nominal_core::text::{listed, quoted};
use nominal_core::{Code, MISSING, limits};

impl Interpreter<'_> {
    /// The column's categories, of which there may be `limit`, and each row's code.
    pub(super) fn categories(
        &mut self,
        words: &Words,
        limit: usize,
        things: &str,
    ) -> Result<(Vec<String>, Vec<Code>)> {
        let (source, mut codes) = (self.rows.source, vec![MISSING; words.texts.len()]);
        let mut known: Vec<_> =
            words.present().filter(|(_, text)| !source.spelling.is_missing(text)).collect();
        let names: Vec<&str> = if let Some(Declared::Nominal(declared)) =
            source.declared(self.index)
        {
            let is_category = |name: &&str| !source.spelling.is_missing(name);
            let names: Vec<&str> =
                declared.iter().map(String::as_str).filter(is_category).collect();
            let code_of: FxHashMap<&str, Code> = names.iter().copied().zip(0..=Code::MAX).collect();
            for (id, text) in known {
                codes[id] = *code_of.get(text).ok_or_else(|| {
                    let cause =
                        format!("is not among the declared values: {}", listed(names.clone()));
                    self.fault(words, id, &cause)
                        .advise("add it to the @attribute line, or to --missing")
                })?;
            }
            names
        } else {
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
        let missing = words.present().find(|&(id, _)| codes[id] == MISSING);
        self.missing = missing.map(|(_, text)| text.to_owned());
        Ok((names.into_iter().map(String::from).collect(), words.spread(&codes)))
    }

    /// The spellings of each category, the commonest first, with the categories in byte order.
    fn group_spellings(
        &mut self,
        words: &Words,
        known: &[(usize, &str)],
    ) -> Result<Vec<Vec<usize>>> {
        let (case, text) = (self.rows.source.spelling.case, |id: usize| &*words.texts[id]);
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
                let remedy = "pass --case merge if they are one category, or --case keep if not";
                return Err(self.fault(words, id, &cause).advise(remedy));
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
            let option = if differs_in_case { " --case keep tells them apart." } else { "" };
            let name = quoted(self.name);
            let notice = format!("Read {others} as {kept} in the column {name}{more}.{option}");
            self.remarks.push((Topic::Spellings, notice));
        }
        Ok(groups)
    }

    /// The classes and each row's label, which is [`MISSING`] for a row without a class.
    /// `is_vouched` says that the user has called the column nominal.
    pub(crate) fn classes(
        &mut self,
        words: &Words,
        is_vouched: bool,
    ) -> Result<(Vec<String>, Vec<Code>)> {
        let is_declared =
            matches!(self.rows.source.declared(self.index), Some(Declared::Nominal(_)));
        if !is_vouched && !is_declared {
            self.check_looks_like_classes(words)?;
        }
        self.categories(words, limits::CLASSES, "classes")
    }

    fn check_looks_like_classes(&self, words: &Words) -> Result<()> {
        let known = self.known(words);
        let (values, cells) =
            (known.len(), known.iter().map(|&(id, _)| words.counts[id]).sum::<usize>());
        let looks = if known.iter().all(|(_, text)| is_number(text)) {
            let is_whole =
                |text| Decimal::Point.parse(text).is_some_and(|value| value.fract() == 0.0);
            let is_continuous = if known.iter().all(|(_, text)| is_whole(text)) {
                values > 20 && values * 5 > cells || values > 10 && values * 2 > cells
            } else {
                values > 10 || values > 2 && values * 2 > cells
            };
            is_continuous.then_some("continuous")
        } else {
            (values > 10 && self.is_distinct(words, &known)).then_some("like an identifier")
        };
        let Some(looks) = looks else { return Ok(()) };
        let vouch = match values {
            ..=limits::CLASSES => {
                format!(", or pass {} if these are classes", self.option("--nominal"))
            }
            _ => format!(" (the limit is {} classes)", limits::CLASSES),
        };
        Err(Error::data(format!("the class looks {looks}, with {values} values in {cells} rows"))
            .in_column(self.name)
            .advise(format!("name the class column with --target{vouch}")))
    }
}
