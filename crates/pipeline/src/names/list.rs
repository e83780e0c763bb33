//! Lists of methods or models, in which a key may be swept: `smote,adasyn-n:k=3,5,7`.

use std::ops::Range;

use nominal_core::{Error, Result};

use super::spec::{Help, is_joint};

/// The most methods or models that one list may come to.
const MOST: usize = 1000;

/// Each name in `list`, with its sweeps written out. What follows a comma is another value for the
/// last key, unless it starts with one of the `known` names.
pub(super) fn expand(list: &str, known: &[Help]) -> Result<Vec<String>> {
    let mut items: Vec<String> = Vec::new();
    for item in list.split(',').map(str::trim) {
        let start = item.split([':', '+']).next().unwrap_or("").trim();
        let is_word = |text: &str| text.trim().starts_with(char::is_alphabetic);
        let takes_it = |last: &&mut String| {
            let value = values(last).last().filter(|value| value.end == last.len());
            // A word after a number is a name that is misspelt.
            value.is_some_and(|value| is_word(&last[value]) || !is_word(item))
        };
        match items.last_mut().filter(takes_it) {
            Some(last) if known.iter().all(|help| help.name != start) => {
                *last += &format!(",{item}")
            }
            _ => items.push(item.into()),
        }
    }
    let mut names = Vec::new();
    items.reverse();
    while let Some(item) = items.pop() {
        match values(&item).find(|value| item[value.clone()].contains(',')) {
            Some(at) => items.extend(item[at.clone()].rsplit(',').map(|it| with(&item, &at, it))),
            None => names.push(item),
        }
        Error::check("a list's length", names.len(), names.len() <= MOST, "at most 1000")?;
    }
    Ok(names)
}

/// Where the value of each key is.
fn values(name: &str) -> impl Iterator<Item = Range<usize>> + use<> {
    let value = |(equals, _): (usize, _)| {
        let mut ends = name.match_indices([':', '+']).filter(|&(at, _)| at > equals);
        let end = ends.find(|&(at, mark)| mark == ":" || is_joint(name, at));
        equals + 1..end.map_or(name.len(), |end| end.0)
    };
    name.match_indices('=').map(value).collect::<Vec<_>>().into_iter()
}

fn with(name: &str, at: &Range<usize>, value: &str) -> String {
    format!("{}{value}{}", &name[..at.start], &name[at.end..])
}

/// Methods or models that differ only in the value of one key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sweep {
    /// Their name, with `*` for the value.
    pub pattern: String,
    /// The key.
    pub key: String,
    /// Each value, and the name that has it.
    pub members: Vec<(String, String)>,
}

impl Sweep {
    /// The sweeps among `names`, which are all different.
    pub fn among<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Sweep> {
        let mut sweeps: Vec<Sweep> = Vec::new();
        for name in names {
            for at in values(name) {
                let (pattern, value) = (with(name, &at, "*"), name[at.clone()].trim());
                let member = (value.into(), name.into());
                let key = name[..at.start - 1].rsplit(':').next().unwrap_or("").trim().into();
                match sweeps.iter_mut().find(|sweep| sweep.pattern == pattern) {
                    Some(sweep) => sweep.members.push(member),
                    None => sweeps.push(Sweep { pattern, key, members: vec![member] }),
                }
            }
        }
        sweeps.retain(|sweep| sweep.members.len() > 1);
        sweeps
    }
}
