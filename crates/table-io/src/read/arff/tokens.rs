//! The values on one line of an ARFF file.

use std::borrow::Cow;

use nominal_core::text::quoted;

use crate::error::{Error, Result};

/// What is left of a line.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    rest: &'a str,
}

/// A name or a cell.
pub(super) struct Token<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) is_quoted: bool,
}

/// What ends a value that has no quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    /// As in KEEL's files, whose values may hold spaces.
    Comma,
    /// As Weka reads it.
    CommaOrSpace,
}

/// Weka takes every control character for a space.
pub(super) fn is_space(byte: u8) -> bool {
    byte <= b' '
}

impl<'a> Tokens<'a> {
    pub(super) fn new(line: &'a str) -> Tokens<'a> {
        Tokens { rest: line }
    }

    /// The next byte that is not a space, unless only a comment is left.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<u8> {
        self.rest = &self.rest[self.rest.bytes().take_while(|&byte| is_space(byte)).count()..];
        self.rest.bytes().next().filter(|&byte| byte != b'%')
    }

    /// Steps over `mark`, if it comes next.
    #[inline]
    pub(super) fn take(&mut self, mark: u8) -> bool {
        let found = self.peek() == Some(mark);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    pub(super) fn expect(&mut self, mark: u8) -> Result<()> {
        if self.take(mark) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("\"{}\"", char::from(mark))))
        }
    }

    pub(super) fn expect_end(&mut self) -> Result<()> {
        if self.peek().is_none() { Ok(()) } else { Err(self.unexpected("the end of the line")) }
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let found =
            if self.rest.is_empty() { "the end of the line".into() } else { quoted(self.rest) };
        Error::data(format!("expected {wanted}, but found {found}"))
    }

    /// A value that ends at a space, unless it is quoted.
    pub(super) fn word(&mut self) -> Result<Token<'a>> {
        self.value(Until::CommaOrSpace)
    }

    /// The values up to a brace or the end of the line. Says whether there was a comma among them.
    pub(super) fn list(&mut self, until: Until, mut each: impl FnMut(Token<'a>)) -> Result<bool> {
        let mut has_comma = false;
        while !matches!(self.peek(), None | Some(b'{' | b'}')) {
            each(self.value(until)?);
            has_comma |= self.take(b',');
        }
        Ok(has_comma)
    }

    #[inline]
    pub(super) fn value(&mut self, until: Until) -> Result<Token<'a>> {
        if let Some(quote @ (b'\'' | b'"')) = self.peek() {
            return Ok(Token { text: self.unquote(quote)?, is_quoted: true });
        }
        let ends = |byte: u8| {
            matches!(byte, b',' | b'{' | b'}' | b'%')
                || until == Until::CommaOrSpace && is_space(byte)
        };
        let (text, rest) =
            self.rest.split_at(self.rest.bytes().position(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(Token { text: text.trim_ascii_end().into(), is_quoted: false })
    }

    fn unquote(&mut self, quote: u8) -> Result<Cow<'a, str>> {
        let (mut text, mut rest) = (Cow::Borrowed(""), &self.rest[1..]);
        while let Some(at) = rest.bytes().position(|byte| byte == quote || byte == b'\\') {
            text += &rest[..at];
            if rest.as_bytes()[at] == quote {
                self.rest = &rest[at + 1..];
                return Ok(text);
            }
            let Some((escaped, after)) = unescape(&rest[at + 1..]) else { break };
            text.to_mut().push(escaped);
            rest = after;
        }
        Err(Error::data("a quote opens a value and does not close it"))
    }
}

/// The character that the text after a backslash stands for, as Java's `StreamTokenizer` reads it
/// for Weka, and the text after that.
fn unescape(text: &str) -> Option<(char, &str)> {
    let first = text.chars().next()?;
    let most = if first <= '3' { 3 } else { 2 };
    let digits = text.bytes().take(most).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
    if let Ok(code) = u8::from_str_radix(&text[..digits], 8) {
        return Some((code.into(), &text[digits..]));
    }
    let escaped = match first {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        other => other,
    };
    Some((escaped, &text[first.len_utf8()..]))
}
