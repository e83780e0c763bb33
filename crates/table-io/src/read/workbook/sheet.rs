//! The table in a sheet.

use std::ops::Range;

use nominal_core::text::counted;
use nominal_core::{Notice, limits};

use super::appearance::Appearance;
use super::load::{Entry, Grid};
use crate::cell::{Cell, Value};
use crate::error::Result;
use crate::options::ReadOptions;
use crate::read::header::{Flaw, Format, Header};
use crate::read::layout::{self, Row, SAMPLE_ROWS, Sample, wrong_width};
use crate::role::{Aside, Role};
use crate::spelling::words::trim;

#[derive(Debug)]
pub(crate) struct Sheet {
    /// Only the cells of the data rows.
    entries: Vec<Entry>,
    /// Where each row starts among them, and where the last one ends.
    starts: Vec<usize>,
    /// The sheet's columns that the table has.
    columns: Range<usize>,
}

impl Sheet {
    pub(super) fn new(
        name: &str,
        mut grid: Grid,
        appearance: &Appearance,
        options: &ReadOptions,
        notices: &mut Vec<Notice>,
    ) -> Result<(Header, Sheet)> {
        let used = grid.columns();
        nominal_core::Error::check_limit(used.len(), limits::COLUMNS, "columns")?;
        let (headings, first_row) = find_header(&grid, &used, options, notices)?;
        let mut header = Header::new(Format::Sheet(name.to_owned()), headings)?;
        let columns = used.start..used.start + header.width();
        grid.entries.retain(|entry| entry.row as usize >= first_row);
        header.flaws = uncalculated(&grid, &columns, appearance.awaits_calculation);
        fill_merged(&mut grid, &columns, appearance)?;

        for (role, column) in header.roles.iter_mut().zip(columns.clone()) {
            if appearance.hidden_columns.iter().any(|hidden| hidden.contains(&(column as u32))) {
                *role = Some(Role::Aside(Aside::Hidden));
            }
        }
        let numbers: Vec<u32> = grid.rows().map(|row| row[0].row).collect();
        let hidden = appearance.hidden_rows.iter().map(|rows| among(&numbers, rows).len()).sum();
        if hidden > 0 {
            let text = format!("Read {} like any other.", counted(hidden, "hidden row"));
            notices.push(Notice::new("hidden-rows", text));
        }
        let mut starts = vec![0];
        grid.rows().for_each(|row| starts.push(starts[starts.len() - 1] + row.len()));
        Ok((header, Sheet { entries: grid.entries, starts, columns }))
    }

    /// The first cells of each column.
    pub(crate) fn head(&self) -> Result<Vec<Vec<Cell<'_>>>> {
        let (mut columns, mut cells) = (vec![Vec::new(); self.columns.len()], Vec::new());
        for row in 0..self.rows().min(SAMPLE_ROWS) {
            self.read(row, &mut cells)?;
            columns.iter_mut().zip(cells.drain(..)).for_each(|(column, cell)| column.push(cell));
        }
        Ok(columns)
    }

    pub(crate) fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn line(&self, row: usize) -> usize {
        self.entries[self.starts[row]].row as usize + 1
    }

    pub(crate) fn read<'a>(&'a self, row: usize, cells: &mut Vec<Cell<'a>>) -> Result<()> {
        cells.resize(self.columns.len(), Cell::MISSING);
        for entry in &self.entries[self.starts[row]..self.starts[row + 1]] {
            let at = entry.column as usize - self.columns.start;
            let too_wide = || wrong_width(at + 1, self.columns.len()).at_line(self.line(row));
            *cells.get_mut(at).ok_or_else(too_wide)? = entry.cell();
        }
        Ok(())
    }
}

/// The headings, and the sheet's row, from 0, at which the data starts.
fn find_header(
    grid: &Grid,
    used: &Range<usize>,
    options: &ReadOptions,
    notices: &mut Vec<Notice>,
) -> Result<(Vec<String>, usize)> {
    let text = |entry: &Entry| trim(&entry.cell().into_text()).to_owned();
    let row = |entries: &[Entry]| {
        let mut cells = vec!["".into(); used.len()];
        entries
            .iter()
            .for_each(|entry| cells[entry.column as usize - used.start] = text(entry).into());
        let start = entries[0].row as usize;
        Row { start, end: start + 1, starts_quoted: false, cells }
    };
    let rows: Vec<Row> = grid.rows().take(SAMPLE_ROWS).map(row).collect();
    let occurs_from = |row: usize, name: &str| {
        grid.entries.iter().any(|entry| entry.row as usize >= row && text(entry) == name)
    };
    let sample = Sample { rows: &rows, line_at: &|row| row + 1, occurs_from: &occurs_from };
    let (headings, above) = layout::find(&sample, options, notices)?;
    Ok((headings, rows[..above].last().map_or(0, |row| row.end)))
}

/// The columns with formulas that were never worked out. Some libraries save no result for a
/// formula, and others save zero and ask the spreadsheet to calculate on opening.
fn uncalculated(grid: &Grid, columns: &Range<usize>, awaits_calculation: bool) -> Vec<Flaw> {
    #[derive(Clone, Default)]
    struct Formulas {
        first: Option<u32>,
        first_empty: Option<u32>,
        has_result: bool,
    }
    let mut found = vec![Formulas::default(); columns.len()];
    for entry in grid.entries.iter().filter(|entry| entry.is_formula) {
        let Some(column) = found.get_mut(entry.column as usize - columns.start) else { continue };
        column.first.get_or_insert(entry.row);
        match entry.cell().value() {
            Some(Value::Missing) => _ = column.first_empty.get_or_insert(entry.row),
            value => column.has_result |= value.and_then(Value::number) != Some(0.0),
        }
    }
    let flaw = |(column, formulas): (usize, Formulas)| {
        let are_zeros = awaits_calculation && !formulas.has_result;
        let row = formulas.first_empty.or(formulas.first.filter(|_| are_zeros))?;
        let cause = "the formula has not been calculated; open the workbook in a spreadsheet and save it once";
        Some(Flaw { column, line: Some(row as usize + 1), cause: cause.into() })
    };
    found.into_iter().enumerate().filter_map(flaw).collect()
}

/// Gives every cell of a merged range the value of its first, in the rows that are not blank.
/// A range across the whole table is a note or a subheading, and stays one cell.
fn fill_merged(grid: &mut Grid, columns: &Range<usize>, appearance: &Appearance) -> Result<()> {
    let (known, numbers) =
        (grid.entries.len(), grid.rows().map(|row| row[0].row).collect::<Vec<_>>());
    for (rows, across) in &appearance.merged {
        let across = across.start..across.end.min(columns.end as u32);
        let place = |entry: &Entry| (entry.row, entry.column);
        let first = grid.entries[..known].binary_search_by_key(&(rows.start, across.start), place);
        let (Ok(first), true) = (first, across.len() < columns.len().max(2)) else { continue };
        for &row in among(&numbers, rows) {
            for column in across.clone() {
                let mut entry = grid.entries[first].clone();
                (entry.row, entry.column) = (row, column);
                grid.push(entry)?;
            }
        }
    }
    grid.sort();
    Ok(())
}

/// The part of the rising `numbers` that lies in `range`.
fn among<'a>(numbers: &'a [u32], range: &Range<u32>) -> &'a [u32] {
    let rest = &numbers[numbers.partition_point(|&number| number < range.start)..];
    &rest[..rest.partition_point(|&number| number < range.end)]
}
