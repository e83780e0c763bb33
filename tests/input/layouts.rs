//! Separators, encodings, titles and headers.

use std::io::Write;

use assert_cmd::Command;

use crate::{BINARY, CLEAN, Folder, contents, inspect, names, notices, refused, says};

#[track_caller]
fn reads_as_clean(table: impl AsRef<[u8]>, options: &str) {
    let shown = String::from_utf8_lossy(table.as_ref()).into_owned();
    assert_eq!(contents(&inspect(table, options)), contents(&inspect(CLEAN, "")), "{shown}");
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    CLEAN.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn separators_and_decimal_commas() {
    for separator in [";", "\t", "|"] {
        reads_as_clean(CLEAN.replace(',', separator), "");
        reads_as_clean(CLEAN.replace(',', separator).replace('.', ","), "");
    }
    reads_as_clean(
        each_line(|line| format!("\"{}\"", line.replace(',', "\",\"").replace('.', ","))),
        "",
    );
    reads_as_clean(CLEAN.replace(',', ":"), "--separator :");
    reads_as_clean(CLEAN.replace(',', " "), "--separator space");
    refused(CLEAN.replace(',', ":"), "", &["one column", "--separator"]);
}

#[test]
fn line_ends_blank_rows_spaces_and_empty_columns() {
    reads_as_clean(CLEAN.replace('\n', "\r\n"), "");
    reads_as_clean(CLEAN.replace('\n', "\r"), "");
    reads_as_clean(CLEAN.trim_end(), "");
    reads_as_clean(CLEAN.replace('\n', "\n\n  \n,,\n"), "");
    reads_as_clean(CLEAN.replace(',', " ,\u{a0}"), "");
    reads_as_clean(each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))), "");
    reads_as_clean(CLEAN.replace('\n', ",,\n"), "");
    reads_as_clean(CLEAN.replace("no\n", "no,\n").replace("yes\n", "yes,\n"), "");
    reads_as_clean(CLEAN.replace("play\n", "play,\n"), "");
}

#[test]
fn a_title_is_skipped_with_a_notice() {
    for title in
        ["Weather\n", "Weather,,\n,,\n", "Weather, May\n\n", "# Weather\n# a, b, c, d\n", "sep=,\n"]
    {
        let table = format!("{title}{CLEAN}");
        reads_as_clean(&table, "");
        says(&notices(&inspect(&table, "")), &["Skipped", "--skip"]);
    }
    reads_as_clean(format!("Weather, by day, \"in May\n{CLEAN}"), "--skip 1");
}

#[test]
fn a_first_row_of_data_is_not_lost() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    refused(rows, "", &["line 1", "--no-header"]);
    refused("a,x,no\na,y,yes\nb,x,no\nb,y,no\n", "", &["--no-header"]);
    let summary = inspect(rows, "--no-header");
    assert_eq!(summary["rows"], 8);
    assert_eq!(names(&summary["columns"]), ["column1", "column2", "column3"]);
    assert_eq!(names(&inspect(rows, "--header")["columns"]), ["sunny", "0.5", "no"]);
}

#[test]
fn numbers_can_be_names() {
    for header in ["2019,2020,class", "0,1,2"] {
        let summary = inspect(format!("{header}\n5,8,0\n9,8,1\n5,3,0\n"), "");
        assert_eq!(names(&summary["columns"]).join(","), header);
        says(&notices(&summary), &["--no-header"]);
    }
}

#[test]
fn a_malformed_row_stops_the_run_at_its_line() {
    refused(CLEAN.replace("wet,?,no", "wet,no"), "", &["line 5", "2 cells", "3 columns"]);
    refused(CLEAN.replace("wet,?,no", "wet,3,5,no"), "", &["line 5", "4 cells"]);
    refused(CLEAN.replace("outlook,", ""), "", &["line 2", "3 cells", "2 columns"]);
    refused(CLEAN.replace("wet,?,no", "wet,?,\"no"), "", &["line 5", "quote"]);
    refused("a,b,class\n1,2,x\n1,2,3,y\n", "", &["line 3", "4 cells"]);
    refused("a,b,class\n1,2,3,y\n", "", &["line 2", "4 cells"]);
    refused("kind,sick\na,1\nb,0\na,1\nTotal,2\n", "", &["line 5", "totals"]);
    refused(CLEAN.repeat(2), "", &["line 10", "repeats the header"]);
}

#[test]
fn a_file_that_is_no_table_says_why() {
    refused(CLEAN.replace("rain", "outlook"), "", &["\"outlook\" is repeated"]);
    refused("", "", &["no rows"]);
    refused("outlook,rain,play\n", "", &["no rows"]);
    refused(CLEAN.replace("yes", "no"), "", &["one class", "\"play\""]);
    Folder::with("").run("inspect absent.csv").fails(1, &["absent.csv"]);
}

#[test]
fn encodings() {
    reads_as_clean(format!("\u{feff}{CLEAN}"), "");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    reads_as_clean(utf16(&format!("\u{feff}{CLEAN}")), "");
    reads_as_clean(utf16(CLEAN), "--encoding utf-16le");
    refused(utf16(CLEAN), "", &["--encoding"]);

    let latin = b"drink,class\ntea,a\ncaf\xe9,b\ntea,a\n";
    refused(latin, "", &["line 3", "--encoding"]);
    assert_eq!(
        names(&inspect(latin, "--encoding windows-1252")["columns"][0]["categories"]),
        ["café", "tea"]
    );
    Folder::with(latin).run("inspect t.csv --encoding klingon").fails(2, &["klingon"]);
}

#[test]
fn gzip_and_standard_input() {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(CLEAN.as_bytes()).unwrap();
    let packed = encoder.finish().unwrap();
    reads_as_clean(&packed, "");
    refused(&packed[..packed.len() - 12], "", &["gzip"]);

    let piped =
        Folder::with("").finish(Command::new(BINARY).args(["inspect", "-"]).write_stdin(packed));
    says(&piped.out, &["standard input: 8 rows"]);
}

#[test]
fn an_encoding_under_another_name_gets_the_one_that_works() {
    for (given, standard) in [
        ("latin-1", "latin1"),
        ("cp932", "shift_jis"),
        ("utf-8-sig", "utf-8"),
        ("utf_16_le", "utf-16le"),
        ("euc_kr", "euc-kr"),
    ] {
        Folder::with(CLEAN)
            .run(&format!("inspect t.csv --encoding {given}"))
            .fails(2, &[&format!("--encoding {standard}.")]);
    }
}

#[test]
fn r_writes_row_names_without_a_heading() {
    let rows = [
        ("7", "0.5", "a b", "no"),
        ("2", "1.5", "c", "yes"),
        ("Fiat 128", "0.5", "c", "no"),
        ("9", "4", "c", "no"),
    ];
    for gap in [" ", "\t", ","] {
        let row =
            |(name, x, kind, class)| format!("\"{name}\"{gap}{x}{gap}\"{kind}\"{gap}\"{class}\"\n");
        let summary =
            inspect(format!("\"x\"{gap}\"kind\"{gap}\"class\"\n{}", rows.map(row).concat()), "");
        assert_eq!(names(&summary["columns"]), ["column1", "x", "kind", "class"]);
        assert_eq!(names(&summary["columns"][2]["categories"]), ["a b", "c"]);
    }
    for cell in [r#""5\" pipe""#, r#""5\"""#, r#""a \"b\" c""#] {
        refused(format!("x,class\n1,{cell}\n2,\"b\"\n"), "", &["line 2", "backslash", "write.csv"]);
    }
    assert_eq!(
        names(&inspect("x,class\n5,\"C:\\\"\n2,\"a\\\"\"b\"\n", "")["classes"]),
        ["C:\\", "a\\\"b"]
    );
}

#[test]
fn orange_declares_types_and_roles_below_the_names() {
    let rows = "yes\t1\t0.5\tAnn\nno\t2\t7\tBo\nno\t1\t0.5\tBo\n";
    for types in ["discrete\tdiscrete\tcontinuous\tstring", "no yes\td\tc\ts"] {
        let summary =
            inspect(format!("sick\tzone\tdose\tname\n{types}\nclass\t\t\tmeta\n{rows}"), "");
        let types = [0, 1, 2, 3].map(|at| summary["columns"][at]["type"].clone());
        assert_eq!(
            (types, &summary["rows"]),
            (["class", "nominal", "numeric", "set_aside"].map(Into::into), &3.into())
        );
    }
    assert_eq!(inspect("a\tclass\nd\tc\nc\tc\nd\td\n", "")["rows"], 3);
}
