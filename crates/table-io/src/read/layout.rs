//! Finds the header among the first rows of delimited text or of a sheet.

use std::borrow::Cow;

use nominal_core::text::{counted, listed, quoted};
use nominal_core::{Notice, Reading, Remedy};
use rustc_hash::FxHashSet;

use super::header::no_header;
use crate::error::{Error, Result};
use crate::locale::Locale;
use crate::options::ReadOptions;
use crate::spelling::numbers::is_number;

pub(super) const SAMPLE_ROWS: usize = 100;

/// The first rows that are not blank. A position is a byte of text, or a row of a sheet.
pub(super) struct Sample<'a> {
    pub(super) rows: &'a [Row<'a>],
    /// The line that holds a position.
    pub(super) line_at: &'a dyn Fn(usize) -> usize,
    /// Whether a name occurs anywhere from a position on.
    pub(super) occurs_from: &'a dyn Fn(usize, &str) -> bool,
}

pub(super) struct Row<'a> {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) starts_quoted: bool,
    pub(super) cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell)
    }

    fn filled(&self) -> usize {
        self.texts().filter(|text| !text.is_empty()).count()
    }

    /// The number of cells, less the empty ones at the end.
    pub(super) fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

pub(super) fn wrong_width(found: usize, expected: usize) -> Error {
    Error::data(format!(
        "the row has {}, but the table has {expected} columns",
        counted(found, "cell")
    ))
}

/// How often the commonest of `widths` occurs, and that width: the larger on a tie.
pub(super) fn commonest(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut widths: Vec<usize> = widths.collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).map(|run| (run.len(), run[0])).max().unwrap_or((0, 0))
}

/// The headings, and the number of the sample's rows that lie above the data.
pub(super) fn find(
    sample: &Sample,
    options: &ReadOptions,
    notices: &mut Vec<Notice>,
) -> Result<(Vec<String>, usize)> {
    let rows = sample.rows;
    let Some(top) = rows.first() else { return Err(Error::data("the file has no rows")) };
    if top.texts().any(|text| text.contains('\0')) {
        return Err(Error::data("the first row holds zero bytes, so this is not a table of text")
            .remedy(Remedy::new("If it is UTF-16 from Windows", "encoding").to(["utf-16le"])));
    }
    let locale = Locale::new(options, &Reading::default(), &[]);
    let titles = if options.skip.is_some() { 0 } else { count_titles(rows, options, &locale) };
    let (first, below) = (&rows[titles], &rows[titles + 1..]);
    if titles > 0 {
        let lines = counted((sample.line_at)(first.start) - 1, "line");
        let title = quoted(top.texts().find(|text| !text.is_empty()).unwrap_or_default());
        let text = format!("Skipped {lines} above the table, starting with {title}.");
        notices.push(
            Notice::new("title-skipped", text)
                .remedy(Remedy::new("To say how many to skip", "skip")),
        );
    }
    if options.header == Some(false) {
        let width = rows[titles..].iter().map(Row::used).max().unwrap_or(0).min(first.cells.len());
        return Ok(((1..=width.max(1)).map(|number| format!("column{number}")).collect(), titles));
    }
    if options.header.is_none() && !has_row_names(first, below) {
        // A header that is repeated gets an error of its own.
        let below = below.split(|row| row.cells == first.cells).next().unwrap_or(below);
        check_header(sample, first, below, &locale, notices)?;
    }
    Ok((headings(first, below), titles + 1))
}

/// The number of rows above the first that spans the table.
fn count_titles(rows: &[Row], options: &ReadOptions, locale: &Locale) -> usize {
    if has_row_names(&rows[0], &rows[1..]) {
        return 0;
    }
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
        && (below.is_empty() || resembles_data(&rows[first], below, locale));
    first - usize::from(is_short_header)
}

/// Whether each row starts with a name that has no cell in the header, as R's `write.table` has it.
fn has_row_names(header: &Row, data: &[Row]) -> bool {
    let width = header.cells.len() + 1;
    let names = || data.iter().map(|row| row.cell(0));
    let numbers: Option<Vec<u64>> = names().map(|name| name.parse().ok()).collect();
    data.len() > 2
        && header.used() + 1 == width
        && data.iter().all(|row| row.cells.len() == width)
        && data.iter().any(|row| row.used() == width)
        && names().collect::<FxHashSet<_>>().len() == data.len()
        && (header.starts_quoted && data.iter().all(|row| row.starts_quoted)
            || numbers.is_some_and(|numbers| numbers.is_sorted()))
}

fn headings(header: &Row, data: &[Row]) -> Vec<String> {
    let mut headings: Vec<String> = header.texts().map(String::from).collect();
    if has_row_names(header, data) {
        headings.insert(0, String::new());
    }
    headings.truncate(data.iter().map(Row::used).fold(header.used(), usize::max));
    headings
}

/// Whether `name` is like the cells below it. `None` where that cannot be told.
fn fits_column(name: &str, column: usize, below: &[Row], locale: &Locale) -> Option<bool> {
    let cells = below.iter().map(|row| row.cell(column));
    let known: Vec<&str> = cells.filter(|text| !locale.is_missing_number(text)).collect();
    if name.is_empty() || known.is_empty() {
        return None;
    }
    if known.contains(&name) || locale.is_missing(name) {
        return Some(true);
    }
    if known.iter().all(|text| is_number(text)) {
        return Some(is_number(name) || locale.is_missing_number(name));
    }
    // A new word says little in a column where most words are new.
    (known.iter().collect::<FxHashSet<_>>().len() * 2 <= known.len()).then_some(false)
}

fn resembles_data(row: &Row, below: &[Row], locale: &Locale) -> bool {
    let votes =
        row.texts().enumerate().filter_map(|(at, name)| fits_column(name, at, below, locale));
    let (like, unlike): (Vec<bool>, Vec<bool>) = votes.partition(|&fits| fits);
    !like.is_empty() && like.len() >= unlike.len()
}

/// Stops where the header may be a row of data.
fn check_header(
    sample: &Sample,
    header: &Row,
    below: &[Row],
    locale: &Locale,
    notices: &mut Vec<Notice>,
) -> Result<()> {
    if !resembles_data(header, below, locale) {
        return Ok(());
    }
    // Years and wavelengths are names too. One name that is in no cell of the file shows that,
    // and so do the numbers that pandas gives to columns without names.
    let line = (sample.line_at)(header.start);
    let unlike = |&(at, name): &(usize, &str)| fits_column(name, at, below, locale) == Some(false);
    let is_new = |(_, name): (usize, &str)| !(sample.occurs_from)(header.end, name);
    let names = || header.texts().filter(|name| !name.is_empty());
    let are_distinct = names().collect::<FxHashSet<_>>().len() == header.filled();
    let are_positions =
        header.filled() > 2 && names().zip(0..).all(|(name, at)| name.parse() == Ok(at));
    if are_positions
        || are_distinct && header.texts().enumerate().filter(unlike).take(8).any(is_new)
    {
        let text = format!(
            "Line {line} was read as the column names, though it resembles the rows below it."
        );
        notices.push(Notice::new("header-in-doubt", text).remedy(no_header()));
        return Ok(());
    }
    Err(Error::data(format!("this looks like data, not column names: {}", listed(names())))
        .at_line(line)
        .remedy(no_header())
        .remedy(Remedy::new("If these are the names", "header")))
}
