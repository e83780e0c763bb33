//! Works out a table's separator, header and decimal mark from its first rows.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::Source;
use super::split::{Fault, FaultKind, Splitter, cell_text};
use crate::spelling::{Spelling, is_number};
use crate::{Decimal, Error, ReadOptions, Result};
use nominal_core::Notice;
use nominal_core::text::{counted, listed, quoted};

const SAMPLE_ROWS: usize = 100;
const SAMPLE_BYTES: usize = 1 << 18;

/// Where a table lies in its text, and how its first rows look.
pub(super) struct Layout {
    pub(super) headings: Vec<String>,
    pub(super) body: usize,
    pub(super) decimal: Decimal,
    pub(super) looks_numeric: Vec<bool>,
}

struct Row<'a> {
    start: usize,
    end: usize,
    cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell)
    }

    fn filled(&self) -> usize {
        self.texts().filter(|text| !text.is_empty()).count()
    }

    /// The number of cells, less the empty ones at the end.
    fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The first rows that are not blank, and the fault that cut them short.
fn sample(mut splitter: Splitter<'_>) -> (Vec<Row<'_>>, Option<Fault>) {
    let (mut rows, mut bounds, first) = (Vec::new(), Vec::new(), splitter.position);
    while !splitter.is_done()
        && rows.len() < SAMPLE_ROWS
        && (rows.len() < 10 || splitter.position - first < SAMPLE_BYTES)
    {
        let start = splitter.position;
        bounds.clear();
        if let Err(fault) = splitter.cut(&mut bounds) {
            return (rows, Some(fault));
        }
        let cells = splitter.cells(&bounds).map(|cell| cell_text(cell, false)).collect();
        let row = Row { start, end: splitter.position, cells };
        if row.used() > 0 {
            rows.push(row);
        }
    }
    (rows, None)
}

/// How often the commonest of `widths` occurs, and that width: the larger on a tie.
fn commonest(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut widths: Vec<usize> = widths.collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).map(|run| (run.len(), run[0])).max().unwrap_or((0, 0))
}

/// The separator that cuts the most rows to one width. A comma comes last, since it may well be
/// a decimal mark.
pub(super) fn guess_separator(text: &[u8], start: usize) -> u8 {
    let score = |&separator: &u8| {
        let (rows, fault) = sample(Splitter::new(text, separator, start));
        if fault.is_some_and(|fault| fault.kind == FaultKind::TooManyCells) {
            return (rows.len() + 1, usize::MAX);
        }
        commonest(rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1))
    };
    let scores = b",|;\t".iter().map(|separator| (score(separator), *separator));
    let best = scores.filter(|((rows, _), _)| *rows > 0).max_by_key(|(score, _)| *score);
    best.map_or(b',', |(_, separator)| separator)
}

pub(super) fn find(
    source: &Source,
    options: &ReadOptions,
    notices: &mut Vec<Notice>,
) -> Result<Layout> {
    let (rows, fault) = sample(source.splitter(source.body));
    if let Some(fault) = fault {
        return Err(source.explain(fault));
    }
    let Some(top) = rows.first() else { return Err(Error::data("the file has no rows")) };
    if top.texts().any(|text| text.contains('\0')) {
        return Err(Error::data("the first row holds zero bytes, so this is not a table of text")
            .advise("if it is UTF-16, pass --encoding utf-16le or --encoding utf-16be"));
    }
    let spelling = Spelling::new(options, Decimal::Point);
    let titles = if options.skip.is_some() { 0 } else { count_titles(&rows, options, &spelling) };
    let (first, below) = (&rows[titles], &rows[titles + 1..]);
    if titles > 0 {
        notices.push(Notice::new(
            "title-skipped",
            format!(
                "Skipped {} above the table, starting with {}. --skip sets how many to skip.",
                counted(source.line_at(first.start) - 1, "line"),
                quoted(top.texts().find(|text| !text.is_empty()).unwrap_or_default()),
            ),
        ));
    }
    if options.header.is_none() {
        // A header that is repeated gets an error of its own.
        let below = below.split(|row| row.cells == first.cells).next().unwrap_or(below);
        check_header(source, first, below, &spelling, notices)?;
    }
    let (headings, body, data) = if options.header == Some(false) {
        let data = &rows[titles..];
        let width = data.iter().map(Row::used).max().unwrap_or(0).min(first.cells.len());
        ((1..=width).map(|number| format!("column{number}")).collect(), first.start, data)
    } else {
        (headings(first, below), first.end, below)
    };
    let known = |column| {
        data.iter()
            .map(move |row| row.cell(column))
            .filter(|text| !spelling.is_missing_number(text))
    };
    let columns = || 0..Vec::<String>::len(&headings);
    let fits = |mark: Decimal, column| known(column).all(|text| mark.parse(text).is_some());
    let shows = |mark: Decimal| {
        columns()
            .any(|column| fits(mark, column) && known(column).any(|text| mark.is_proved_by(text)))
    };
    let commas = shows(Decimal::Comma) && !shows(Decimal::Point);
    let decimal = options.decimal.unwrap_or(if commas { Decimal::Comma } else { Decimal::Point });
    let looks_numeric = columns().map(|column| fits(decimal, column)).collect();
    Ok(Layout { headings, body, decimal, looks_numeric })
}

/// The number of rows above the first that spans the table.
fn count_titles(rows: &[Row], options: &ReadOptions, spelling: &Spelling) -> usize {
    // Notes at the top may outnumber the rows of a small table, so the lower half sets the width.
    let lower = &rows[rows.len() / 2..];
    let (_, used) = commonest(lower.iter().map(Row::used));
    let (_, width) = commonest(lower.iter().map(|row| row.cells.len()));
    let is_comment = |row: &Row| row.cell(0).starts_with('#') && row.cells.len() != width;
    if options.header == Some(false) {
        // A row of data may be nearly empty, so only a line of a single cell is safe to skip.
        let is_title = |row: &Row| row.cells.len() < width.min(2) || is_comment(row);
        return rows.iter().position(|row| !is_title(row)).unwrap_or(0);
    }
    let spans = |&at: &usize| {
        let (row, next) = (&rows[at], rows.get(at + 1));
        // Two rows of one width are a table even if wider rows follow, which are then the fault.
        let is_wide = row.used() >= used || next.is_some_and(|next| next.used() == row.used());
        is_wide && row.filled() * 2 > used && !is_comment(row)
    };
    let first = (0..rows.len()).find(spans).unwrap_or(0);
    // A header with too few names is no title, or the first row of data would take its place.
    let below = &rows[first + 1..];
    let is_short_header = first > 0
        && rows[first - 1].filled() > 1
        && !is_comment(&rows[first - 1])
        && (below.is_empty() || resembles_data(&rows[first], below, spelling));
    first - usize::from(is_short_header)
}

fn headings(header: &Row, data: &[Row]) -> Vec<String> {
    let mut headings: Vec<String> = header.texts().map(String::from).collect();
    // R's `write.table` gives its row numbers no cell in the header.
    let is_numbered = |(row, number): (&Row, usize)| {
        row.used() == header.used() + 1 && row.cell(0) == number.to_string()
    };
    if data.len() > 2 && header.used() == headings.len() && data.iter().zip(1..).all(is_numbered) {
        headings.insert(0, String::new());
    }
    headings.truncate(data.iter().map(Row::used).fold(header.used(), usize::max));
    headings
}

/// Whether `name` is like the cells below it. `None` where that cannot be told.
fn fits_column(name: &str, column: usize, below: &[Row], spelling: &Spelling) -> Option<bool> {
    let cells = below.iter().map(|row| row.cell(column));
    let known: Vec<&str> = cells.filter(|text| !spelling.is_missing_number(text)).collect();
    if name.is_empty() || known.is_empty() {
        return None;
    }
    if known.contains(&name) || spelling.is_missing(name) {
        return Some(true);
    }
    if known.iter().all(|text| is_number(text)) {
        return Some(is_number(name) || spelling.is_missing_number(name));
    }
    // A new word says little in a column where most words are new.
    (known.iter().collect::<FxHashSet<_>>().len() * 2 <= known.len()).then_some(false)
}

fn resembles_data(row: &Row, below: &[Row], spelling: &Spelling) -> bool {
    let votes =
        row.texts().enumerate().filter_map(|(at, name)| fits_column(name, at, below, spelling));
    let (like, unlike): (Vec<bool>, Vec<bool>) = votes.partition(|&fits| fits);
    !like.is_empty() && like.len() >= unlike.len()
}

/// Stops where the header may be a row of data.
fn check_header(
    source: &Source,
    header: &Row,
    below: &[Row],
    spelling: &Spelling,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    if !resembles_data(header, below, spelling) {
        return Ok(());
    }
    // Years and wavelengths are names too. One name that is in no cell of the file shows that,
    // and so do the numbers that pandas gives to columns without names.
    let (rest, line) = (&source.text()[header.end..], source.line_at(header.start));
    let unlike =
        |&(at, name): &(usize, &str)| fits_column(name, at, below, spelling) == Some(false);
    let is_new = |(_, name): (usize, &str)| memchr::memmem::find(rest, name.as_bytes()).is_none();
    let names = || header.texts().filter(|name| !name.is_empty());
    let are_distinct = names().collect::<FxHashSet<_>>().len() == header.filled();
    let are_positions =
        header.filled() > 2 && names().zip(0..).all(|(name, at)| name.parse() == Ok(at));
    if are_positions
        || are_distinct && header.texts().enumerate().filter(unlike).take(8).any(is_new)
    {
        notices.push(Notice::new(
            "header-in-doubt",
            format!(
                "Line {line} was read as the column names, though it resembles the rows below it. \
             Pass --no-header if it is data."
            ),
        ));
        return Ok(());
    }
    Err(Error::data(format!("this looks like data, not column names: {}", listed(names())))
        .at_line(line)
        .advise("pass --no-header if it is data, or --header if these are the names"))
}
