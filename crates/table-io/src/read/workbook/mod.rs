//! Workbooks: `.xlsx`, `.xls`, `.xlsb` and `.ods`.

mod appearance;
mod load;
mod sheet;

use std::io::Cursor;

use calamine::{Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx};
use nominal_core::text::{listed, quoted};
use nominal_core::{Notice, Remedy};

use self::load::{Grid, Workbook, damaged};
pub(crate) use self::sheet::Sheet;
use super::header::Header;
use crate::error::{Error, Result};
use crate::limits::check_size;
use crate::options::ReadOptions;

pub(super) fn open(
    bytes: &[u8],
    options: &ReadOptions,
    notices: &mut Vec<Notice>,
) -> Result<(Header, Sheet)> {
    let mut workbook = open_workbook(bytes)?;
    let (names, skip) = (workbook.sheet_names(), options.skip.unwrap_or(0));
    let (at, grid) = match &options.sheet {
        Some(wanted) => {
            let at = find_sheet(&names, wanted)?;
            (at, Grid::load(&mut workbook, &names[at], skip)?)
        }
        None => first_table(&mut workbook, skip, notices)?,
    };
    let appearance = appearance::of(&workbook, bytes, at)?;
    Sheet::new(&names[at], grid, &appearance, options, notices)
}

fn open_workbook(bytes: &[u8]) -> Result<Workbook<'_>> {
    let file = Cursor::new(bytes);
    if !bytes.starts_with(b"PK") {
        let locked = "a readable .xls workbook without a password";
        return Xls::new(file).map(Sheets::Xls).map_err(|error| Error::damaged(locked, error));
    }
    let mut archive = zip::ZipArchive::new(file.clone()).map_err(damaged)?;
    let sizes = (0..archive.len()).filter_map(|part| Some(archive.by_index_raw(part).ok()?.size()));
    check_size(sizes.fold(0, u64::saturating_add), "the decompressed workbook")?;
    if archive.index_for_name("content.xml").is_some() {
        Ods::new(file).map(Sheets::Ods).map_err(damaged)
    } else if archive.index_for_name("xl/workbook.bin").is_some() {
        Xlsb::new(file).map(Sheets::Xlsb).map_err(damaged)
    } else {
        Xlsx::new(file).map(Sheets::Xlsx).map_err(damaged)
    }
}

fn find_sheet(names: &[String], wanted: &str) -> Result<usize> {
    let by_name = names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase());
    let by_number = || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < names.len());
    by_name.or_else(by_number).ok_or_else(|| {
        Error::usage(format!("there is no sheet {}", quoted(wanted)))
            .advise(format!("the sheets are {}", listed(names.iter().map(String::as_str))))
    })
}

/// The position and the cells of the first visible sheet that is more than a column of notes.
fn first_table(
    workbook: &mut Workbook,
    skip: usize,
    notices: &mut Vec<Notice>,
) -> Result<(usize, Grid)> {
    let sheets = workbook.sheets_metadata().iter().enumerate();
    let shown =
        sheets.filter(|(_, s)| s.typ == SheetType::WorkSheet && s.visible == SheetVisible::Visible);
    let shown: Vec<(usize, String)> = shown.map(|(at, sheet)| (at, sheet.name.clone())).collect();
    let mut chosen = None;
    for (at, name) in &shown {
        let grid = Grid::load(workbook, name, skip)?;
        let is_table = grid.columns().len() > 1 && grid.rows().nth(1).is_some();
        if is_table || chosen.is_none() {
            chosen = Some((*at, name, grid));
        }
        if is_table {
            break;
        }
    }
    let (at, name, grid) =
        chosen.ok_or_else(|| Error::data("the workbook has no visible sheet"))?;
    if shown.len() > 1 {
        let others = listed(shown.iter().filter(|other| other.0 != at).map(|other| &*other.1));
        let text = format!("Read the sheet {}, and not {others}.", quoted(name));
        notices.push(
            Notice::new("sheet-chosen", text).remedy(Remedy::new("To pick another", "sheet")),
        );
    }
    Ok((at, grid))
}
