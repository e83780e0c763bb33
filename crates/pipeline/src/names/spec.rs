//! The `NAME[:key=value]...` spelling of methods and models.

use std::str::FromStr;

use nominal_core::{Error, Result};

/// A key and its default. The default is empty where the key does nothing unless it is given.
pub(crate) type Key = (&'static str, &'static str);

/// One line of the list of methods or models.
pub(crate) struct Entry<Build> {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) keys: &'static [&'static [Key]],
    pub(crate) build: Build,
}

/// What a method or model is called, what it does, and its keys.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Help {
    /// Its name.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Each key and its default, which is empty where there is none.
    pub keys: Vec<(&'static str, &'static str)>,
}

impl<Build> Entry<Build> {
    pub(crate) fn help(&self) -> Help {
        Help { name: self.name, summary: self.summary, keys: self.keys.concat() }
    }
}

/// The values given for one entry, over its defaults.
pub(crate) struct Values<'a> {
    given: Vec<(&'static str, &'a str)>,
    defaults: Vec<Key>,
}

/// Finds the entry that `spec` names, and checks its keys.
pub(crate) fn parse<'e, 's, Build>(
    what: &str,
    spec: &'s str,
    entries: &'e [Entry<Build>],
) -> Result<(&'e Entry<Build>, Values<'s>)> {
    let mut parts = spec.split(':').map(str::trim);
    let entry =
        Error::choose(what, parts.next().unwrap_or(""), entries.iter().map(|e| (e.name, e)))?;
    let mut values = Values { given: Vec::new(), defaults: entry.keys.concat() };
    for part in parts {
        let (key, value) = part.split_once('=').ok_or_else(|| {
            Error::Conflict(format!("{part:?} after {}: should be key=value", entry.name))
        })?;
        let keys = values.defaults.iter().map(|&(key, _)| (key, key));
        let key = Error::choose(&format!("{} key", entry.name), key.trim(), keys)?;
        if values.has(key) {
            return Err(Error::Conflict(format!("{key} is given twice")));
        }
        values.given.push((key, value.trim()));
    }
    Ok((entry, values))
}

/// Whether the `+` at this place joins two steps of a chain, unlike the one in `1e+3`.
pub(crate) fn is_joint(text: &str, at: usize) -> bool {
    !text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
}

/// A type that a key's value can have.
pub(crate) trait Value: FromStr {
    const EXPECTED: &str;
}

impl Value for usize {
    const EXPECTED: &str = "a positive whole number";
}

impl Value for f64 {
    const EXPECTED: &str = "a number";
}

/// A number that may be spelled as a ratio, such as `1/3`.
pub(crate) struct Fraction(pub(crate) f64);

impl FromStr for Fraction {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Fraction, Self::Err> {
        let (part, whole) = text.split_once('/').unwrap_or((text, "1"));
        Ok(Fraction(part.parse::<f64>()? / whole.parse::<f64>()?))
    }
}

impl Value for Fraction {
    const EXPECTED: &str = "a number or a fraction";
}

/// Whole numbers between slashes, such as `500/120`. There may be none.
pub(crate) struct Numbers(pub(crate) Vec<usize>);

impl FromStr for Numbers {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Numbers, Self::Err> {
        let parts = text.split('/').filter(|_| !text.is_empty());
        parts.map(|part| part.trim().parse()).collect::<Result<_, _>>().map(Numbers)
    }
}

impl Value for Numbers {
    const EXPECTED: &str = "whole numbers between slashes, such as 500/120";
}

/// A number, or `auto` to have it chosen.
pub(crate) struct OrAuto(pub(crate) Option<f64>);

impl FromStr for OrAuto {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<OrAuto, Self::Err> {
        (text != "auto").then(|| text.parse()).transpose().map(OrAuto)
    }
}

impl Value for OrAuto {
    const EXPECTED: &str = "a number or auto";
}

impl Value for bool {
    const EXPECTED: &str = "true or false";
}

impl Values<'_> {
    pub(crate) fn has(&self, key: &str) -> bool {
        self.given.iter().any(|&(name, _)| name == key)
    }

    fn text(&self, key: &str) -> &str {
        let mut pairs = self.given.iter().chain(&self.defaults);
        pairs.find(|&&(name, _)| name == key).map_or("", |&(_, value)| value)
    }

    pub(crate) fn get<T: Value>(&self, key: &'static str) -> Result<T> {
        self.text(key).parse().map_err(|_| {
            let value = format!("{:?}", self.text(key));
            Error::Parameter { name: key, value, expected: T::EXPECTED.into() }
        })
    }

    pub(crate) fn choice<T: Copy>(&self, key: &str, choices: &[(&'static str, T)]) -> Result<T> {
        Error::choose(key, self.text(key), choices.iter().copied())
    }

    /// Passes the key's value to `set`, if the key was given.
    pub(crate) fn apply<S, T: Value>(
        &self,
        key: &'static str,
        subject: S,
        set: impl FnOnce(S, T) -> Result<S>,
    ) -> Result<S> {
        Ok(if self.has(key) { set(subject, self.get(key)?)? } else { subject })
    }

    pub(crate) fn refuse_both(&self, a: &str, b: &str) -> Result<()> {
        if self.has(a) && self.has(b) {
            return Err(Error::Conflict(format!("give {a} or {b}, not both")));
        }
        Ok(())
    }
}
