//! The cells of one sheet that are not empty, with their types.

use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

use calamine::{Data, DataRef, ExcelDateTime, Reader, Sheets};
use chrono::{NaiveDate, NaiveTime};
use nominal_core::DateOrder;
use rustc_hash::FxHashSet;

use crate::cell::{Cell, Value};
use crate::error::{Error, Result};
use crate::limits::check_memory;
use crate::spelling::dates::{self, SECONDS_IN_A_DAY};
use crate::spelling::words::trim;

pub(super) type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub(super) fn damaged(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    Error::damaged("a readable .xlsx or .ods workbook", error)
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) row: u32,
    pub(super) column: u32,
    /// A formula without a saved result is [`Value::Missing`].
    content: Content,
    pub(super) is_formula: bool,
}

#[derive(Clone, Debug)]
enum Content {
    /// Shared, since a workbook can repeat a long text in many cells at no cost.
    Text(Arc<str>),
    Typed(Value),
}

impl Entry {
    pub(super) fn cell(&self) -> Cell<'_> {
        match &self.content {
            Content::Text(text) => Cell::Text((&**text).into()),
            Content::Typed(value) => Cell::Typed(*value),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    /// By row, and then by column.
    pub(super) entries: Vec<Entry>,
    texts: FxHashSet<Arc<str>>,
}

impl Grid {
    /// The sheet `name` without its first `skip` rows.
    pub(super) fn load(workbook: &mut Workbook, name: &str, skip: usize) -> Result<Grid> {
        let mut grid = Grid::default();
        if let Sheets::Xlsx(xlsx) = workbook {
            // Cell by cell, since one stray cell in a far corner would make a whole range huge.
            let mut reader = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
            while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
                let is_formula = cell.formula.is_some();
                match cell.value {
                    DataRef::SharedString(text) => {
                        grid.add(cell.pos, Cell::Text(text.into()), is_formula)?
                    }
                    value => grid.add(cell.pos, convert(&value.into()), is_formula)?,
                }
            }
        } else {
            let range = workbook.worksheet_range(name).map_err(damaged)?;
            let formulas = workbook.worksheet_formula(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                grid.add((top + row as u32, left + column as u32), convert(data), false)?;
            }
            let (top, left) = formulas.start().unwrap_or_default();
            for (row, column, _) in formulas.used_cells() {
                let at = (top + row as u32, left + column as u32);
                if matches!(range.get_value(at), None | Some(Data::Empty)) {
                    grid.add(at, Cell::MISSING, true)?;
                }
            }
        }
        grid.entries.retain(|entry| entry.row as usize >= skip);
        grid.sort();
        Ok(grid)
    }

    fn add(&mut self, (row, column): (u32, u32), cell: Cell, is_formula: bool) -> Result<()> {
        let content = match cell {
            Cell::Typed(Value::Missing) if !is_formula => return Ok(()),
            Cell::Typed(value) => Content::Typed(value),
            Cell::Text(text) if trim(&text).is_empty() => return Ok(()),
            Cell::Text(text) => {
                Content::Text(self.texts.get(&*text).cloned().unwrap_or_else(|| {
                    let text = Arc::<str>::from(text);
                    self.texts.insert(text.clone());
                    text
                }))
            }
        };
        self.push(Entry { row, column, content, is_formula })
    }

    pub(super) fn push(&mut self, entry: Entry) -> Result<()> {
        if self.entries.len() == self.entries.capacity() {
            check_memory(2 * size_of_val(&self.entries[..]) as u64, "the sheet")?;
        }
        self.entries.push(entry);
        Ok(())
    }

    /// Of two entries in one place, the later is read last, and so is the one that counts.
    pub(super) fn sort(&mut self) {
        if !self.entries.is_sorted_by_key(|entry| (entry.row, entry.column)) {
            self.entries.sort_by_key(|entry| (entry.row, entry.column));
        }
    }

    /// The rows that are not blank.
    pub(super) fn rows(&self) -> impl Iterator<Item = &[Entry]> {
        self.entries.chunk_by(|a, b| a.row == b.row)
    }

    /// From the first column that is used to the last.
    pub(super) fn columns(&self) -> Range<usize> {
        let used = || self.entries.iter().map(|entry| entry.column as usize);
        used().min().unwrap_or(0)..used().max().map_or(0, |last| last + 1)
    }
}

fn convert(data: &Data) -> Cell<'_> {
    let value = match data {
        Data::Empty => Value::Missing,
        Data::String(text) => return Cell::Text(text.into()),
        Data::Error(error) => return Cell::Text(error.to_string().into()),
        Data::Float(value) => return Cell::number(*value),
        Data::Int(value) => Value::Integer(*value),
        Data::Bool(value) => Value::Bool(*value, if *value { "TRUE" } else { "FALSE" }),
        Data::DateTime(at) => {
            return from_serial(at).map_or_else(|| Cell::number(at.as_f64()), Cell::Typed);
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => {
            let date = dates::parse(text, DateOrder::DayFirst).map(Value::DateTime);
            return date.or_else(|| from_period(text)).map_or(Cell::Text(text.into()), Cell::Typed);
        }
    };
    Cell::Typed(value)
}

fn from_serial(at: &ExcelDateTime) -> Option<Value> {
    if at.is_duration() && at.as_f64().is_finite() {
        return Some(Value::Duration(at.as_f64()));
    }
    // Excel's calendar ends with the year 9999.
    let days = Some(at.as_f64()).filter(|days| (0.0..2_958_466.0).contains(days))?;
    let (year, month, day, hour, minute, second, milli) = at.to_ymd_hms_milli();
    let time =
        NaiveTime::from_hms_milli_opt(hour.into(), minute.into(), second.into(), milli.into())?;
    if days < 1.0 {
        return Some(Value::Time(time));
    }
    Some(Value::DateTime(
        NaiveDate::from_ymd_opt(year.into(), month.into(), day.into())?.and_time(time),
    ))
}

/// OpenDocument spells times of day and durations alike, as in `PT13H05M00S`.
fn from_period(text: &str) -> Option<Value> {
    let (hours, rest) = text.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    if let Some(time) = dates::parse_time(&format!("{hours}:{minutes}:{seconds}")) {
        return Some(Value::Time(time));
    }
    let [hours, minutes, seconds] = [hours, minutes, seconds].map(|part| part.parse::<f64>().ok());
    let days = (hours? * 3600.0 + minutes? * 60.0 + seconds?) / SECONDS_IN_A_DAY;
    days.is_finite().then_some(Value::Duration(days))
}
