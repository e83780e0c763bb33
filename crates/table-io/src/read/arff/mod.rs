//! Brings ARFF, dense or sparse, and KEEL's dialect of it to delimited text.

mod header;
mod tokens;

pub(crate) use header::Declared;
use header::Header;
use tokens::{Tokens, Value};

use super::bytes::check_size;
use super::source::Converted;
use super::split::{next_line, utf8};
use crate::write::Quoter;
use crate::{Decimal, Error, Result};
use nominal_core::limits;
use nominal_core::text::quoted;

/// What an ARFF file says beyond its names and cells.
#[derive(Debug)]
pub(crate) struct Declarations {
    pub(crate) types: Vec<Declared>,
    /// KEEL's class column.
    pub(crate) output: Option<usize>,
    /// The columns that KEEL lists as neither input nor output.
    pub(crate) unlisted: Vec<usize>,
    /// Each row's weight, if any row has one.
    pub(crate) weights: Option<Vec<f64>>,
    /// How the converted text spells a missing cell: `?`, unless that is also a category.
    pub(crate) missing: &'static str,
}

/// The lines that are neither blank nor comments, with their numbers.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let after = |start: usize| (start < text.len()).then(|| start..next_line(text, start));
    let all = std::iter::successors(after(0), move |line| after(line.end));
    let numbered = (1..).zip(all.map(|line| text[line].trim_ascii()));
    numbered.filter(|(_, line)| !matches!(line, [] | [b'%', ..]))
}

pub(super) fn is_arff(text: &[u8]) -> bool {
    let first = lines(text).next().and_then(|(_, line)| line.split(u8::is_ascii_whitespace).next());
    first.is_some_and(|word| {
        word.eq_ignore_ascii_case(b"@relation") || word.eq_ignore_ascii_case(b"@attribute")
    })
}

/// Returns the names of the columns, the other declarations, and the rows.
pub(super) fn read(text: &[u8]) -> Result<(Vec<String>, Declarations, Converted)> {
    let (mut lines, mut header) = (lines(text), Header::default());
    loop {
        let (number, line) =
            lines.next().ok_or_else(|| Error::data("the file has no @data line"))?;
        if header.add(utf8(line)).map_err(|error| error.at_line(number))? {
            break;
        }
    }
    let mut rows = Rows::new(&header.types);
    let (count, sparse) = lines.clone().fold((0, 0), |(count, sparse), (_, line)| {
        (count + 1, sparse + u64::from(line.starts_with(b"{")))
    });
    nominal_core::Error::check_limit(count, limits::ROWS, "rows")?;
    let filled_in: usize = rows.omitted.iter().map(|cell| cell.len() + size_of::<f64>()).sum();
    check_size(sparse.saturating_mul(filled_in as u64), "the sparse table, once filled in,")?;

    let (mut starts, mut weights) = (Vec::with_capacity(count), None);
    rows.text.reserve(text.len());
    for (row, (number, line)) in lines.enumerate() {
        starts.push((rows.text.len(), number));
        if let Some(weight) = rows.add(line).map_err(|error| error.at_line(number))? {
            weights.get_or_insert_with(|| vec![1.0; count])[row] = weight;
        }
        rows.text.push(b'\n');
    }
    let (missing, converted) = (rows.missing, Converted { text: rows.text, lines: starts });
    let (output, unlisted) = keel_roles(&header);
    Ok((
        header.names,
        Declarations { types: header.types, output, unlisted, weights, missing },
        converted,
    ))
}

/// KEEL's lists are followed only where they match its attributes, which they do not always.
fn keel_roles(header: &Header) -> (Option<usize>, Vec<usize>) {
    let positions: rustc_hash::FxHashMap<_, _> = header.names.iter().zip(0..).collect();
    let find = |name| positions.get(name).copied();
    let output = header.outputs.last().and_then(find);
    let inputs: Option<Vec<usize>> = header.inputs.iter().map(find).collect();
    let (Some(class), Some(inputs @ [_, ..])) = (output, inputs.as_deref()) else {
        return (output, Vec::new());
    };
    let mut listed = vec![false; header.names.len()];
    inputs.iter().chain([&class]).for_each(|&column| listed[column] = true);
    (output, (0..listed.len()).filter(|&column| !listed[column]).collect())
}

/// The converted text so far.
struct Rows<'a> {
    text: Vec<u8>,
    quoter: Quoter,
    missing: &'static str,
    /// What each column holds where a sparse row leaves it out.
    omitted: Vec<&'a str>,
}

impl<'a> Rows<'a> {
    fn new(types: &'a [Declared]) -> Rows<'a> {
        let has_mark = |declared: &Declared| match declared {
            Declared::Nominal(names) => names.iter().any(|name| name == "?"),
            _ => false,
        };
        let missing = if types.iter().any(has_mark) { "" } else { "?" };
        let omitted = types.iter().map(|declared| match declared {
            Declared::Numeric => "0",
            Declared::Nominal(categories) => categories.first().map_or(missing, String::as_str),
            Declared::Text | Declared::Date(_) => missing,
        });
        Rows { text: Vec::new(), quoter: Quoter::new(b','), missing, omitted: omitted.collect() }
    }

    /// Converts one line, and returns its weight if it has one.
    fn add(&mut self, line: &[u8]) -> Result<Option<f64>> {
        // A line with none of ARFF's own marks is delimited text already.
        let is_mark = |byte| matches!(byte, 0..=b' ' | b'\'' | b'"' | b'{' | b'}' | b'%' | b'<');
        if !self.missing.is_empty() && !line.iter().fold(false, |seen, &byte| seen | is_mark(byte))
        {
            self.text.extend_from_slice(line);
            return Ok(None);
        }
        let mut tokens = Tokens::new(utf8(line));
        if tokens.take('{') {
            self.add_sparse(&mut tokens)?;
        } else {
            tokens.list(|value| {
                self.add_value(&value);
                Ok(())
            })?;
        }
        self.text.pop_if(|last| *last == b',');
        tokens.take(',');
        let weight = tokens.take('{').then(|| weight(&mut tokens)).transpose()?;
        tokens.expect_end().map(|()| weight)
    }

    fn add_sparse(&mut self, tokens: &mut Tokens) -> Result<()> {
        let (mut next, width) = (0, self.omitted.len());
        while !tokens.is_done() && !tokens.is_at('}') {
            let word = tokens.word()?.text;
            let index = word.parse().ok().filter(|index| (next..width).contains(index));
            let index = index.ok_or_else(|| {
                Error::data(format!(
                    "{} cannot be the next index of this sparse row",
                    quoted(&word)
                ))
                .advise(format!("indices rise, from 0 to at most {}", width - 1))
            })?;
            (next..index).for_each(|column| self.add_cell(self.omitted[column]));
            self.add_value(&tokens.word()?);
            tokens.take(',');
            next = index + 1;
        }
        (next..width).for_each(|column| self.add_cell(self.omitted[column]));
        tokens.expect('}')
    }

    fn add_value(&mut self, value: &Value) {
        let is_missing = !value.is_quoted && matches!(&*value.text, "?" | "<null>");
        self.add_cell(if is_missing { self.missing } else { &value.text });
    }

    fn add_cell(&mut self, text: &str) {
        self.quoter.push_cell(&mut self.text, text);
    }
}

fn weight(tokens: &mut Tokens) -> Result<f64> {
    let text = tokens.word()?.text;
    tokens.expect('}')?;
    let weight = Decimal::Point.parse(&text).filter(|&weight| weight > 0.0);
    weight.ok_or_else(|| {
        Error::data(format!("a row's weight must be positive, not {}", quoted(&text)))
    })
}
