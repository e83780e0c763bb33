//! Brings one sheet of an `.xlsx` workbook to delimited text.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::bytes::check_size;
use super::source::Converted;
use crate::{Decimal, Error, ReadOptions, Result};
use nominal_core::text::{listed, quoted};
use nominal_core::{Notice, limits};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(error: impl Display) -> Error {
    Error::data(format!("this is not a readable .xlsx workbook: {error}"))
}

/// Returns the name of the sheet that was read, and its rows.
pub(super) fn read(
    bytes: &[u8],
    options: &ReadOptions,
    notices: &mut Vec<Notice>,
) -> Result<(String, Converted)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let sizes = (0..archive.len()).filter_map(|part| Some(archive.by_index_raw(part).ok()?.size()));
    check_size(sizes.fold(0, u64::saturating_add), "the decompressed workbook")?;

    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let skip = options.skip.unwrap_or(0);
    if let Some(wanted) = &options.sheet {
        let name = find_sheet(&workbook.sheet_names(), wanted)?;
        return convert(&mut workbook, &name, skip).map(|(rows, _)| (name, rows));
    }
    let sheets = workbook.sheets_metadata().iter();
    let shown =
        sheets.filter(|s| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
    let names: Vec<String> = shown.map(|sheet| sheet.name.clone()).collect();
    // A sheet of notes has one column, so the first with more is the table.
    let mut chosen = None;
    for name in &names {
        let (rows, width) = convert(&mut workbook, name, skip)?;
        let is_table = width > 1 && rows.lines.len() > 1;
        if is_table || chosen.is_none() {
            chosen = Some((name.clone(), rows));
        }
        if is_table {
            break;
        }
    }
    let (name, rows) = chosen.ok_or_else(|| Error::data("the workbook has no visible sheet"))?;
    if names.len() > 1 {
        let others = listed(names.iter().filter(|other| **other != name).map(String::as_str));
        notices.push(Notice::new(
            "sheet-chosen",
            format!("Read the sheet {}. --sheet picks another: {others}.", quoted(&name)),
        ));
    }
    Ok((name, rows))
}

fn find_sheet(names: &[String], wanted: &str) -> Result<String> {
    let by_name = names.iter().find(|name| name.to_lowercase() == wanted.to_lowercase());
    let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    by_name.or_else(by_number).cloned().ok_or_else(|| {
        Error::usage(format!("--sheet names {}, but there is no such sheet", quoted(wanted)))
            .advise(format!("the sheets are {}", listed(names.iter().map(String::as_str))))
    })
}

/// The sheet's rows from its first used column to its last, and how many columns that is.
fn convert(workbook: &mut Workbook, name: &str, skip: usize) -> Result<(Converted, usize)> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut cells, mut size) = (Vec::new(), 0);
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let ((row, column), text) = (cell.get_position(), text_of(cell.get_value()));
        if row as usize >= skip && !text.is_empty() {
            size += text.len() as u64;
            cells.push((row as usize, column as usize, text));
        }
    }
    cells.sort_by_key(|&(row, column, _)| (row, column));
    let columns = || cells.iter().map(|&(_, column, _)| column);
    let left = columns().min().unwrap_or(0);
    let width = columns().max().map_or(0, |right| right + 1 - left);
    nominal_core::Error::check_limit(width, limits::COLUMNS, "columns")?;
    let rows = || cells.chunk_by(|a, b| a.0 == b.0);
    check_size(size + rows().count() as u64 * width as u64, "the sheet")?;

    let (mut writer, mut lines) = (csv::Writer::from_writer(Vec::new()), Vec::new());
    for row in rows() {
        let mut record = vec![""; width];
        row.iter().for_each(|(_, column, text)| record[column - left] = text);
        lines.push((writer.get_ref().len(), row[0].0 + 1));
        writer.write_record(record).map_err(damaged)?;
        writer.flush()?;
    }
    Ok((Converted { text: writer.into_inner().map_err(damaged)?, lines }, width))
}

fn text_of<'a>(value: &DataRef<'a>) -> Cow<'a, str> {
    let number = |value| Decimal::Point.format(value, &mut zmij::Buffer::new()).into_owned();
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone().into()
        }
        DataRef::Bool(value) => if *value { "TRUE" } else { "FALSE" }.into(),
        DataRef::Error(error) => error.to_string().into(),
        DataRef::Int(value) => value.to_string().into(),
        DataRef::Float(value) => number(*value).into(),
        // Excel's calendar ends with the year 9999.
        DataRef::DateTime(time)
            if time.is_duration() || !(0.0..2_958_466.0).contains(&time.as_f64()) =>
        {
            number(time.as_f64()).into()
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let clock = format!("{hour:02}:{minute:02}:{second:02}");
            match time.as_f64() {
                days if days < 1.0 => clock.into(),
                days if days.fract() == 0.0 => date.into(),
                _ => format!("{date} {clock}").into(),
            }
        }
    }
}
