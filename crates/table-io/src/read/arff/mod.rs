//! ARFF, dense or sparse, and KEEL's dialect of it.

mod declarations;
mod tokens;

use std::ops::Range;

use nominal_core::text::quoted;
use nominal_core::{Decimal, limits};
use rayon::prelude::*;

use self::declarations::Declarations;
use self::tokens::{Token, Tokens, Until, is_space};
use super::bytes::{Text, line_at, next_line, utf8};
use super::header::{Declared, Header};
use super::layout::wrong_width;
use crate::cell::{Cell, Value};
use crate::error::{Error, Result};
use crate::limits::check_size;
use crate::spelling::numbers::Notation;

#[derive(Debug)]
pub(crate) struct Arff {
    text: Text,
    /// Where each data row's line lies.
    lines: Vec<Range<usize>>,
    /// What each column holds where a sparse row leaves it out.
    omitted: Vec<Cell<'static>>,
    weights: Option<Vec<f64>>,
}

/// The lines that are neither blank nor comments, without the spaces before them.
fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
    let after = |end: usize| {
        let start = end + text[end..].iter().position(|&byte| !is_space(byte))?;
        Some(start..next_line(text, start))
    };
    std::iter::successors(after(0), move |line| after(line.end))
        .filter(|line| text[line.start] != b'%')
}

pub(super) fn is_arff(text: &[u8]) -> bool {
    let first =
        lines(text).next().and_then(|line| text[line].split(u8::is_ascii_whitespace).next());
    first.is_some_and(|word| {
        word.eq_ignore_ascii_case(b"@relation") || word.eq_ignore_ascii_case(b"@attribute")
    })
}

impl Arff {
    pub(super) fn open(text: Text) -> Result<(Header, Arff)> {
        let (header, lines) = {
            let (mut lines, mut declarations) = (lines(&text), Declarations::default());
            loop {
                let line = lines.next().ok_or_else(|| Error::data("the file has no @data line"))?;
                let added = declarations.add(utf8(text[line.clone()].trim_ascii_end()));
                if added.map_err(|error| error.at_line(line_at(&text, line.start)))? {
                    break;
                }
            }
            nominal_core::Error::check_limit(lines.clone().count(), limits::ROWS, "rows")?;
            (declarations.into_header()?, lines.collect::<Vec<_>>())
        };
        let sparse = lines.iter().filter(|line| text[line.start] == b'{').count();
        let filled_in = sparse as u64 * (header.width() * size_of::<f64>()) as u64;
        check_size(filled_in, "the sparse table, once filled in,")?;

        let omitted = header.declared.iter().map(|declared| match declared {
            Declared::Numeric => Cell::Typed(Value::Integer(0)),
            Declared::Nominal(names) => {
                names.first().map_or(Cell::MISSING, |name| Cell::Text(name.clone().into()))
            }
            _ => Cell::MISSING,
        });
        let arff = Arff { text, lines, omitted: omitted.collect(), weights: None };
        Ok((header, Arff { weights: arff.find_weights(), ..arff }))
    }

    /// A malformed row counts once here, since the scan will stop at it.
    fn find_weights(&self) -> Option<Vec<f64>> {
        let weight = |cells: &mut Vec<_>, row: usize| {
            let line = &self.text[self.lines[row].clone()];
            memchr::memchr(b'{', &line[1..])?;
            self.parse(row, cells).ok()?
        };
        let weights = || (0..self.rows()).into_par_iter().map_init(Vec::new, weight);
        let is_weighted = weights().any(|weight| weight.is_some());
        is_weighted.then(|| weights().map(|weight| weight.unwrap_or(1.0)).collect())
    }

    pub(super) fn rows(&self) -> usize {
        self.lines.len()
    }

    pub(super) fn line(&self, row: usize) -> usize {
        line_at(&self.text, self.lines[row].start)
    }

    pub(super) fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    pub(super) fn read<'a>(&'a self, row: usize, cells: &mut Vec<Cell<'a>>) -> Result<()> {
        self.parse(row, cells).map(drop).map_err(|error| error.at_line(self.line(row)))
    }

    /// Puts a row's cells in `cells`, and returns its weight if it has one.
    fn parse<'a>(&'a self, row: usize, cells: &mut Vec<Cell<'a>>) -> Result<Option<f64>> {
        let line = utf8(&self.text[self.lines[row].clone()]);
        let mut tokens = Tokens::new(line);
        cells.clear();
        if tokens.take(b'{') {
            self.parse_sparse(&mut tokens, cells)?;
        } else {
            tokens = self.parse_dense(tokens, cells)?;
        }
        let is_long =
            |cell: &Cell| matches!(cell, Cell::Text(text) if text.len() > limits::CELL_BYTES);
        if line.len() > limits::CELL_BYTES && cells.iter().any(is_long) {
            return Err(crate::limits::long_cell());
        }
        tokens.take(b',');
        let weight = tokens.take(b'{').then(|| weight(&mut tokens)).transpose()?;
        tokens.expect_end().map(|()| weight)
    }

    /// Spaces separate the values where commas alone give too few.
    fn parse_dense<'a>(&self, line: Tokens<'a>, cells: &mut Vec<Cell<'a>>) -> Result<Tokens<'a>> {
        let mut found = 0;
        for until in [Until::Comma, Until::CommaOrSpace] {
            let mut tokens = line;
            cells.clear();
            tokens.list(until, |token| cells.push(cell(token)))?;
            if cells.len() == self.omitted.len() {
                return Ok(tokens);
            }
            found = if found > 1 { found } else { cells.len() };
        }
        Err(wrong_width(found, self.omitted.len()))
    }

    fn parse_sparse<'a>(
        &'a self,
        tokens: &mut Tokens<'a>,
        cells: &mut Vec<Cell<'a>>,
    ) -> Result<()> {
        let width = self.omitted.len();
        let fill_to = |cells: &mut Vec<Cell<'a>>, end: usize| {
            cells.extend(self.omitted[cells.len()..end].iter().map(Cell::borrowed));
        };
        while !matches!(tokens.peek(), None | Some(b'}')) {
            let word = tokens.word()?.text;
            let index = word.parse().ok().filter(|index| (cells.len()..width).contains(index));
            let index = index.ok_or_else(|| {
                Error::data(format!(
                    "{} cannot be the next index of this sparse row",
                    quoted(&word)
                ))
                .advise(format!("indices rise, from 0 to at most {}", width - 1))
            })?;
            fill_to(cells, index);
            cells.push(cell(tokens.word()?));
            tokens.take(b',');
        }
        fill_to(cells, width);
        tokens.expect(b'}')
    }
}

fn cell(token: Token<'_>) -> Cell<'_> {
    let is_missing = !token.is_quoted && matches!(&*token.text, "" | "?" | "<null>");
    if is_missing { Cell::MISSING } else { Cell::Text(token.text) }
}

fn weight(tokens: &mut Tokens) -> Result<f64> {
    let text = tokens.word()?.text;
    tokens.expect(b'}')?;
    let weight = Decimal::Point.parse(&text).filter(|&weight| weight >= 0.0);
    weight.ok_or_else(|| {
        Error::data(format!("a row's weight must be 0 or more, not {}", quoted(&text)))
    })
}
