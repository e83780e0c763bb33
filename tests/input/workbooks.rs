//! Workbooks in, and `.xlsx` out.

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet, XlsxError};
use serde_json::json;

use crate::{CLEAN, Folder, contents, inspect, notices, refused, says};

/// A sheet of notes, then a table that has a title and does not start in the corner.
fn workbook(last_size: &str) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook
        .add_worksheet()
        .set_name("Notes")
        .unwrap()
        .write_column(0, 0, ["Read me", "first"])
        .unwrap();
    let sheet = workbook.add_worksheet().set_name("Visits").unwrap();
    sheet.write(0, 1, "Visits in May").unwrap();
    sheet.write_row(2, 1, ["day", "paid", "size", "class"]).unwrap();
    let (day, format) =
        (ExcelDateTime::from_ymd(2024, 5, 3).unwrap(), Format::new().set_num_format("d/m/yy"));
    for row in 3..7 {
        sheet.write_with_format(row, 1, &day, &format).unwrap().write(row, 2, row > 4).unwrap();
        sheet.write(row, 3, f64::from(row) / 2.0).unwrap().write(row, 4, row % 2).unwrap();
    }
    sheet.write(6, 3, last_size).unwrap();
    workbook.save_to_buffer().unwrap()
}

#[test]
fn the_table_is_found_in_its_sheet() {
    let folder = Folder::with(workbook("9"));
    let expected = "day,paid,size,class\n2024-05-03,FALSE,1.5,1\n2024-05-03,FALSE,2,0\n\
                    2024-05-03,TRUE,2.5,1\n2024-05-03,TRUE,9,0\n";
    for options in ["", "--sheet visits", "--sheet 2 --skip 2"] {
        assert_eq!(
            folder.ok(&format!("resample t.csv --method random-over {options}")).out,
            expected
        );
    }
    says(&notices(&folder.inspect("t.csv")), &["\"Visits\"", "--sheet", "\"Notes\""]);
    folder.run("inspect t.csv --sheet June").fails(2, &["\"June\"", "\"Visits\""]);
}

#[test]
fn faults_name_the_row_of_the_sheet() {
    refused(workbook("big"), "--numeric size", &["line 7", "\"big\""]);
    refused(&workbook("9")[..900], "", &["not a readable .xlsx"]);
    refused(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "", &[".xls", "password"]);
}

#[test]
fn text_is_written_as_text_and_numbers_as_numbers() {
    let folder = Folder::with(CLEAN.replace("sunny", "=1+1"));
    folder.ok("resample t.csv --method random-over -o out.xlsx");
    let mut written: Xlsx<_> = calamine::open_workbook(folder.path("out.xlsx")).unwrap();
    let cells = written.worksheet_range("Sheet1").unwrap();
    assert_eq!(cells.rows().nth(1).unwrap(), ["=1+1".into(), Data::Float(0.5), "no".into()]);
    assert!(written.worksheet_formula("Sheet1").unwrap().is_empty());

    let as_csv = folder.ok("resample t.csv --method random-over").out;
    assert_eq!(contents(&folder.inspect("out.xlsx")), contents(&inspect(as_csv, "")));
}

#[test]
fn merged_cells_fill_their_ranges_and_hidden_columns_are_set_aside() {
    let folder = Folder::with_files();
    for name in ["sites.xlsx", "sites.xls", "sites.ods"] {
        let summary = folder.inspect(&format!("{name} --group site"));
        let columns = &summary["columns"];
        assert_eq!(
            json!([
                columns[0]["groups"],
                columns[1]["max"],
                summary["target"],
                columns[3]["reason"]
            ]),
            json!([2, 3.125, "sick", "it is hidden"]),
            "{name}"
        );
        says(&notices(&summary), &["1 hidden row"]);
        assert_eq!(folder.inspect(&format!("{name} --target helper"))["target"], "helper");
    }
}

/// A sheet with these names, in which `fill` writes each of twelve rows.
fn sheet(names: &[&str], fill: impl Fn(&mut Worksheet, u32) -> Result<(), XlsxError>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, names.iter().copied()).unwrap();
    for row in 1..=12 {
        fill(sheet, row).unwrap();
        sheet.write(row, names.len() as u16 - 1, u32::from(row % 4 == 0)).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn formulas_that_were_never_calculated_stop_the_run() {
    let folder = Folder::with_files();
    folder.run("inspect uncalculated.xlsx").fails(1, &["line 3", "\"dose\"", "save it once"]);
    folder.ok("inspect uncalculated.xlsx --ignore dose");
    let with_results = |result: fn(u32) -> u32| {
        sheet(&["x", "class"], |sheet, row| {
            sheet
                .write(row, 0, Formula::new("=MOD(ROW(),3)").set_result(result(row).to_string()))
                .map(drop)
        })
    };
    refused(with_results(|_| 0), "", &["line 2", "save it once"]);
    assert_eq!(inspect(with_results(|row| row % 3), "")["columns"][0]["max"], 2.0);
}

#[test]
fn the_decimal_option_applies_only_to_text() {
    let workbook = sheet(&["native", "typed", "class"], |sheet, row| {
        sheet
            .write(row, 0, f64::from(row % 3) + 0.375)?
            .write(row, 1, format!("{},250", row % 3 + 1))
            .map(drop)
    });
    let folder = Folder::with(workbook);
    folder.ok("resample t.csv --decimal comma --method random-over -o out.csv");
    for name in ["t.csv", "out.csv"] {
        let columns = &folder.inspect(&format!("{name} --decimal comma"))["columns"];
        assert_eq!(json!([columns[0]["max"], columns[1]["max"]]), json!([2.375, 3.25]), "{name}");
    }
}

#[test]
fn real_rows_keep_their_values_and_types() {
    let format = |pattern| Format::new().set_num_format(pattern);
    let folder =
        Folder::with(sheet(&["day", "paid", "lap", "span", "code", "class"], |sheet, row| {
            let n = f64::from(row);
            sheet.write_with_format(row, 0, 45_000.0 + n / 2.0, &format("d/m/yy h:mm"))?.write(
                row,
                1,
                row % 3 == 0,
            )?;
            sheet.write_with_format(row, 2, (58.0 + n / 8.0) / 86_400.0, &format("mm:ss.00"))?;
            sheet
                .write_with_format(row, 3, 1.0 + n / 4.0, &format("[h]:mm"))?
                .write(row, 4, format!("{}", row % 2))
                .map(drop)
        }));
    folder.ok("resample t.csv --method random-over -o out.xlsx");
    let cells = |name: &str| {
        let mut workbook: Xlsx<_> = calamine::open_workbook(folder.path(name)).unwrap();
        workbook.worksheet_range("Sheet1").unwrap().rows().map(<[Data]>::to_vec).collect::<Vec<_>>()
    };
    let (before, after) = (cells("t.csv"), cells("out.xlsx"));
    assert_eq!(after[..13], before);
    assert!(
        matches!(after[13][..], [Data::Empty, Data::Bool(_), Data::Empty, _, _, Data::Float(1.0)]),
        "{:?}",
        after[13]
    );
}
