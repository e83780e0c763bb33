//! `.xlsx` in and out.

use calamine::{Data, Reader, Xlsx};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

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
