//! What a sheet hides and merges, which calamine does not tell for every format.

use std::io::{BufReader, Cursor, Read};
use std::ops::Range;

use calamine::Sheets;
use quick_xml::events::{BytesStart, Event};

use super::load::{Workbook, damaged};
use crate::error::Result;

/// Rows and columns are counted from 0.
#[derive(Default)]
pub(super) struct Appearance {
    pub(super) hidden_columns: Vec<Range<u32>>,
    pub(super) hidden_rows: Vec<Range<u32>>,
    /// The rows and the columns of each merged cell.
    pub(super) merged: Vec<(Range<u32>, Range<u32>)>,
    /// Whether its writer left the formulas for a spreadsheet to work out. Saving clears this.
    pub(super) awaits_calculation: bool,
}

/// The appearance of the sheet at `position` in the workbook's list.
pub(super) fn of(workbook: &Workbook, bytes: &[u8], position: usize) -> Result<Appearance> {
    let mut appearance = Appearance::default();
    match workbook {
        Sheets::Xlsx(_) => appearance.read_xlsx(bytes, position)?,
        Sheets::Ods(_) => appearance.read_ods(bytes, position)?,
        Sheets::Xls(_) => appearance.read_xls(bytes, position)?,
        Sheets::Xlsb(_) => {}
    }
    Ok(appearance)
}

impl Appearance {
    fn read_xlsx(&mut self, bytes: &[u8], position: usize) -> Result<()> {
        let is_set =
            |tag: &BytesStart, key| matches!(attribute(tag, key).as_deref(), Some("1" | "true"));
        let (mut ids, mut part) = (Vec::new(), String::new());
        each_tag(bytes, "xl/workbook.xml", |name, tag| match name {
            "sheet" => ids.push(attribute(tag, "id")),
            "calcPr" => self.awaits_calculation = is_set(tag, "fullCalcOnLoad"),
            _ => {}
        })?;
        each_tag(bytes, "xl/_rels/workbook.xml.rels", |_, tag| {
            if let Some(target) = attribute(tag, "Target")
                .filter(|_| ids.get(position) == Some(&attribute(tag, "Id")))
            {
                part = target.strip_prefix('/').map_or(format!("xl/{target}"), String::from);
            }
        })?;
        let mut row = 0u32;
        each_tag(bytes, &part, |name, tag| match name {
            "col" if is_set(tag, "hidden") => {
                let (first, last) = (number(tag, "min", 1), number(tag, "max", 0));
                self.hidden_columns.push(first.saturating_sub(1)..last);
            }
            "row" => {
                row = number(tag, "r", row.saturating_add(1));
                self.hidden_rows.extend(is_set(tag, "hidden").then(|| row.saturating_sub(1)..row));
            }
            "mergeCell" => self.merged.extend(attribute(tag, "ref").as_deref().and_then(area)),
            _ => {}
        })
    }

    fn read_ods(&mut self, bytes: &[u8], position: usize) -> Result<()> {
        let is_hidden =
            |tag: &BytesStart| attribute(tag, "visibility").is_some_and(|is| is != "visible");
        let after = |last: &Range<u32>, count: u32| last.end..last.end.saturating_add(count);
        let (mut tables, mut columns, mut rows, mut cells) = (0, 0..0, 0..0, 0..0);
        each_tag(bytes, "content.xml", |name, tag| match name {
            "table" => tables += 1,
            _ if tables != position + 1 => {}
            "table-column" => {
                columns = after(&columns, number(tag, "number-columns-repeated", 1));
                self.hidden_columns.extend(is_hidden(tag).then(|| columns.clone()));
            }
            "table-row" => {
                (rows, cells) = (after(&rows, number(tag, "number-rows-repeated", 1)), 0..0);
                self.hidden_rows.extend(is_hidden(tag).then(|| rows.clone()));
            }
            "table-cell" | "covered-table-cell" => {
                cells = after(&cells, number(tag, "number-columns-repeated", 1));
                let span = |start: u32, key| start..start.saturating_add(number(tag, key, 1));
                let area = (
                    span(rows.start, "number-rows-spanned"),
                    span(cells.start, "number-columns-spanned"),
                );
                self.merged.extend((area.0.len() > 1 || area.1.len() > 1).then_some(area));
            }
            _ => {}
        })
    }

    /// An `.xls` workbook is a stream of records, each a kind, a length and that many bytes.
    fn read_xls(&mut self, bytes: &[u8], position: usize) -> Result<()> {
        const END: u32 = 0x000a;
        const COLUMN_INFO: u32 = 0x007d;
        const SHEET: u32 = 0x0085;
        const MERGED_CELLS: u32 = 0x00e5;
        const ROW: u32 = 0x0208;
        let mut stream = Vec::new();
        if let Ok(mut file) = cfb::CompoundFile::open(Cursor::new(bytes))
            && let Ok(mut workbook) =
                file.open_stream("Workbook").or_else(|_| file.open_stream("Book"))
        {
            workbook.read_to_end(&mut stream)?;
        }
        let word = |data: &[u8], at: usize| {
            data.get(2 * at..)
                .and_then(<[u8]>::first_chunk)
                .map_or(0, |&pair| u32::from(u16::from_le_bytes(pair)))
        };
        let records = |start: usize| {
            let mut rest = stream.get(start..).unwrap_or_default();
            std::iter::from_fn(move || {
                let head = rest.split_off(..4)?;
                Some((word(head, 0), rest.split_off(..word(head, 1) as usize)?))
            })
            .take_while(|&(kind, _)| kind != END)
        };
        let sheet = records(0).filter(|&(kind, _)| kind == SHEET).nth(position);
        let Some((_, sheet)) = sheet else { return Ok(()) };
        for (kind, data) in records((word(sheet, 0) | word(sheet, 1) << 16) as usize) {
            let span = |first: usize, last: usize| word(data, first)..word(data, last) + 1;
            match kind {
                COLUMN_INFO if word(data, 4) & 1 != 0 => self.hidden_columns.push(span(0, 1)),
                ROW if word(data, 6) & 0x20 != 0 => self.hidden_rows.push(span(0, 0)),
                MERGED_CELLS => {
                    let starts = (1..data.len() / 2).step_by(4);
                    self.merged.extend(starts.map(|at| (span(at, at + 1), span(at + 2, at + 3))));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// Calls `visit` with each opening tag in one part of a zip archive, if it has that part.
fn each_tag(bytes: &[u8], part: &str, mut visit: impl FnMut(&str, &BytesStart)) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let Ok(file) = archive.by_name(part) else { return Ok(()) };
    let (mut reader, mut buffer) =
        (quick_xml::Reader::from_reader(BufReader::new(file)), Vec::new());
    reader.config_mut().check_end_names = false;
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) | Event::Empty(tag) => visit(tag.local_name().as_ref(), &tag),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(tag: &BytesStart, key: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|found| found.key.local_name().as_ref() == key);
    found.map(|found| found.value.into_owned())
}

fn number(tag: &BytesStart, key: &str, default: u32) -> u32 {
    attribute(tag, key).and_then(|text| text.parse().ok()).unwrap_or(default)
}

/// The rows and the columns of an area such as `A2:B5`.
fn area(text: &str) -> Option<(Range<u32>, Range<u32>)> {
    let corner = |text: &str| {
        let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let add = |sum: u32, c: char| sum.checked_mul(26)?.checked_add(c.to_digit(36)? - 9);
        Some((digits.parse::<u32>().ok()?, letters.chars().try_fold(0, add)?))
    };
    let (first, last) = text.split_once(':')?;
    let ((top, left), (bottom, right)) = (corner(first)?, corner(last)?);
    Some((top.checked_sub(1)?..bottom, left.checked_sub(1)?..right))
}
