//! Translates rendered rows to an `.xlsx` workbook. Text is always a text cell, never a formula.

use std::io::{self, Write};

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook};

use super::output::{FieldKind, Output};
use crate::Decimal;

const SHEET_ROWS: usize = 1 << 20;
const SHEET_COLUMNS: usize = 1 << 14;

pub(super) fn write(output: &Output, sink: &mut dyn Write) -> io::Result<()> {
    let fits = nominal_core::Error::check_limit(output.rows + 1, SHEET_ROWS, "rows in a sheet")
        .and(nominal_core::Error::check_limit(
            output.fields.len(),
            SHEET_COLUMNS,
            "columns in a sheet",
        ));
    fits.map_err(io::Error::other)?;
    let mut workbook = Workbook::new();
    // The time of writing would make the bytes differ from run to run.
    let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(io::Error::other)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));

    let (sheet, spelling) = (workbook.add_worksheet(), output.dialect.spelling);
    sheet
        .write_row(0, 0, output.fields.iter().map(|field| field.heading))
        .map_err(io::Error::other)?;
    let mut buffer = zmij::Buffer::new();
    for rows in output.blocks() {
        output.each_row(rows, output.dialect.keeps_spaces, |row, cells| {
            for ((field, text), column) in output.fields.iter().zip(cells).zip(0..) {
                let number = match field.kind {
                    FieldKind::Number(_) if spelling.is_missing_number(text) => continue,
                    _ if spelling.is_missing(text) => continue,
                    FieldKind::Number(decimal) => spelling.number(text, decimal),
                    // Only if a spreadsheet shows the same digits, unlike `007` or a long code.
                    FieldKind::Carried if text.len() <= 15 => Decimal::Point
                        .parse(text)
                        .filter(|&value| Decimal::Point.format(value, &mut buffer) == *text),
                    _ => None,
                };
                let written = match number {
                    Some(value) => sheet.write_number(row as u32 + 1, column, value),
                    None => sheet.write_string(row as u32 + 1, column, &**text),
                };
                written.map_err(io::Error::other)?;
            }
            Ok(())
        })?;
    }
    sink.write_all(&workbook.save_to_buffer().map_err(io::Error::other)?)
}
