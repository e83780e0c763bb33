//! Writes an `.xlsx` workbook. Text is always a text cell, never a formula.

use std::io::{self, Write};

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};
use nominal_core::Measure;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::output::Output;
use crate::cell::{Cell, Value};
use crate::error::Error;
use crate::read::header;
use crate::spelling::dates;

const SHEET_ROWS: usize = 1 << 20;
const SHEET_COLUMNS: usize = 1 << 14;

/// Each row goes to a temporary file as soon as it is complete, so memory does not grow with the rows.
pub(super) fn write(output: &Output, sink: &mut (dyn Write + Send)) -> io::Result<()> {
    let check = |count, limit, things| {
        nominal_core::Error::check_limit(count, limit, things).map_err(Error::from)
    };
    check(output.rows() + 1, SHEET_ROWS, "rows in a sheet")?;
    check(output.width(), SHEET_COLUMNS, "columns in a sheet")?;
    let mut workbook = Workbook::new();
    // The time of writing would make the bytes differ from run to run.
    let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(to_io)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));

    let (sheet, formats) =
        (workbook.add_worksheet_with_constant_memory().map_err(to_io)?, Formats::new());
    sheet.write_row(0, 0, output.fields().map(|field| &*field.heading)).map_err(to_io)?;
    let is_sheet = output
        .source
        .is_some_and(|source| matches!(source.header.format, header::Format::Sheet(_)));
    let (mut reader, mut cells) = (output.reader(), Vec::new());
    for row in 0..output.rows() {
        reader.read(row, &mut cells)?;
        for ((field, cell), column) in output.fields().zip(cells.drain(..)).zip(0..) {
            // A sheet's own cells keep their types, and an amount keeps its unit.
            let is_final = is_sheet && column < output.own.len() as u16
                || matches!(field.style.measure, Some(Measure::Unit(_)));
            let cell = if is_final { cell } else { field.typed(cell, &output.locale) };
            formats.write(sheet, row as u32 + 1, column, cell).map_err(to_io)?;
        }
    }
    workbook.save_to_writer(sink).map_err(to_io)
}

fn to_io(error: XlsxError) -> io::Error {
    if let XlsxError::IoError(error) = error { error } else { io::Error::other(error) }
}

/// A spreadsheet tells dates and times from numbers only by their formats.
struct Formats {
    date: Format,
    /// To the second, and to the millisecond.
    date_time: [Format; 2],
    time: [Format; 2],
    duration: Format,
}

impl Formats {
    fn new() -> Formats {
        let format = |pattern| Format::new().set_num_format(pattern);
        Formats {
            date: format("yyyy-mm-dd"),
            date_time: ["yyyy-mm-dd hh:mm:ss", "yyyy-mm-dd hh:mm:ss.000"].map(format),
            time: ["hh:mm:ss", "hh:mm:ss.000"].map(format),
            duration: format("[h]:mm:ss"),
        }
    }

    fn write(
        &self,
        sheet: &mut Worksheet,
        row: u32,
        column: u16,
        cell: Cell,
    ) -> Result<(), XlsxError> {
        let precision = |time: NaiveTime| usize::from(time.nanosecond() != 0);
        // Excel counts days from here, apart from the first months of 1900, where it has a day too many.
        let epoch =
            NaiveDate::from_ymd_opt(1899, 12, 30).map_or(0.0, |date| dates::days(date.into()));
        let (number, format) = match cell.value() {
            Some(Value::Missing) => return Ok(()),
            Some(Value::Bool(value, _)) => {
                return sheet.write_boolean(row, column, value).map(drop);
            }
            Some(Value::Number(value)) => return sheet.write_number(row, column, value).map(drop),
            // A spreadsheet keeps 15 digits.
            Some(Value::Integer(value)) if value.unsigned_abs() < 10u64.pow(15) => {
                return sheet.write_number(row, column, value as f64).map(drop);
            }
            Some(Value::Duration(days)) => (days, &self.duration),
            Some(Value::Time(time)) => (dates::part_of_day(time), &self.time[precision(time)]),
            Some(Value::DateTime(at) | Value::Instant(at))
                if ((1900, 3)..(10_000, 1)).contains(&(at.year(), at.month())) =>
            {
                let is_date = at.time() == NaiveTime::MIN;
                (
                    dates::days(at) - epoch,
                    if is_date { &self.date } else { &self.date_time[precision(at.time())] },
                )
            }
            _ => return sheet.write_string(row, column, cell.into_text()).map(drop),
        };
        sheet.write_number_with_format(row, column, number, format).map(drop)
    }
}
