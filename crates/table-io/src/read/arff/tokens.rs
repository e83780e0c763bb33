//! The values on one line of an ARFF file.

use std::borrow::Cow;

use crate::{Error, Result};
use nominal_core::text::quoted;

/// What is left of a line.
pub(super) struct Tokens<'a> {
    rest: &'a str,
}

/// A name or a cell.
pub(super) struct Value<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) is_quoted: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(line: &'a str) -> Tokens<'a> {
        Tokens { rest: line }
    }

    /// Whether only a comment is left, if that.
    pub(super) fn is_done(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty() || self.rest.starts_with('%')
    }

    pub(super) fn is_at(&mut self, mark: char) -> bool {
        !self.is_done() && self.rest.starts_with(mark)
    }

    /// Steps over `mark`, if it comes next.
    pub(super) fn take(&mut self, mark: char) -> bool {
        let found = self.is_at(mark);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    pub(super) fn expect(&mut self, mark: char) -> Result<()> {
        if self.take(mark) { Ok(()) } else { Err(self.unexpected(&format!("\"{mark}\""))) }
    }

    pub(super) fn expect_end(&mut self) -> Result<()> {
        if self.is_done() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found =
            if self.rest.is_empty() { "the end of the line".into() } else { quoted(self.rest) };
        Error::data(format!("expected {wanted}, but found {found}"))
    }

    /// A value that ends at a space, unless it is quoted.
    pub(super) fn word(&mut self) -> Result<Value<'a>> {
        self.value(true)
    }

    /// The values up to a brace or the end of the line. Spaces separate them if commas do not.
    pub(super) fn list(&mut self, mut each: impl FnMut(Value<'a>) -> Result<()>) -> Result<()> {
        let spaces_separate = !self.rest.contains(',');
        while !(self.is_done() || self.is_at('{') || self.is_at('}')) {
            each(self.value(spaces_separate)?)?;
            self.take(',');
        }
        Ok(())
    }

    pub(super) fn value(&mut self, ends_at_space: bool) -> Result<Value<'a>> {
        self.rest = self.rest.trim_start();
        if let Some(quote @ ('\'' | '"')) = self.rest.chars().next() {
            return Ok(Value { text: self.unquote(quote)?.into(), is_quoted: true });
        }
        let ends =
            |c: char| matches!(c, ',' | '{' | '}' | '%') || ends_at_space && c.is_whitespace();
        let (text, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(Value { text: text.trim_end().into(), is_quoted: false })
    }

    fn unquote(&mut self, quote: char) -> Result<String> {
        let (mut text, mut chars) = (String::new(), self.rest[1..].chars());
        while let Some(next) = chars.next() {
            if next == quote {
                self.rest = chars.as_str();
                return Ok(text);
            }
            if next != '\\' {
                text.push(next);
                continue;
            }
            text.extend(chars.next().map(|escaped| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }));
        }
        Err(Error::data("a quote opens a value and does not close it"))
    }
}
