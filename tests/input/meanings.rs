//! Cells that mean more than they spell: missing marks, units, dates and times.

use serde_json::{Value, json};

use crate::{Folder, column, inspect, names, notices, numbers_and, refused, says, table};

fn range(column: &Value) -> Value {
    json!([column["min"], column["max"]])
}

#[test]
fn the_marks_of_other_programs_are_missing_among_numbers() {
    for mark in [".", ".a", "NULL", "\\N", "<NA>", "None", "#DIV/0!", "#WERT!", "#NAME?", "Err:502"]
    {
        let mostly_missing = column(&[mark, mark, "1", mark, "5", mark], "");
        assert_eq!(
            (range(&mostly_missing), &mostly_missing["missing"]),
            (json!([1.0, 5.0]), &json!(4)),
            "{mark}"
        );
    }
    let words = column(&["#yes!", "None", "#REF!", "None", "#yes!"], "");
    assert_eq!(names(&words["categories"]), ["#yes!", "None"]);
}

#[test]
fn a_common_word_among_many_numbers_does_not_make_them_categories() {
    let cells = [numbers_and("-"), vec!["-".to_owned(); 40]].concat();
    refused(table("x", &cells), "", &["line 5", "--missing=-"]);
    assert_eq!(column(&cells, "--missing=-")["missing"], 41);
    let years = (1..=12).map(|years| years.to_string()).chain(vec!["none".to_owned(); 40]);
    assert_eq!(column(&years.collect::<Vec<_>>(), "")["type"], "nominal");
}

#[test]
fn a_point_that_may_group_thousands_is_asked_about() {
    let with_commas = |cells: &[&str]| table("x", cells).replace(';', ",");
    let amounts = ["950", "1.025", "700", "3.900"];
    for file in [table("x", &amounts), with_commas(&amounts), table("x", &["12.500", "48.250"])] {
        refused(file, "", &["may group thousands", "--decimal point", "--decimal comma"]);
    }
    assert_eq!(range(&column(&amounts, "--decimal comma")), json!([700.0, 3900.0]));
    assert_eq!(range(&column(&amounts, "--decimal point")), json!([1.025, 950.0]));
    for plain in [["1.125", "2.375", "3"], ["950", "1.025", "0.5"], ["1200", "1.025", "950"]] {
        assert_eq!(inspect(with_commas(&plain), "")["columns"][0]["type"], "numeric");
    }
    // Only a late row has the point.
    let late = [vec!["950"; 200], vec!["1.025"]].concat();
    refused(with_commas(&late), "", &["line 202", "--decimal"]);
}

#[test]
fn the_decimal_option_leaves_arff_alone() {
    let arff =
        "@relation r\n@attribute n numeric\n@attribute class {p,q}\n@data\n1.125,p\n2.375,q\n3,q\n";
    assert_eq!(range(&inspect(arff, "--decimal comma")["columns"][0]), json!([1.125, 3.0]));
}

#[test]
fn a_unit_that_a_column_shares_is_taken_off() {
    for (cells, low, high) in [
        (["$1,250.50", "-$3", "$ 20"], -3.0, 1250.5),
        (["1.250,50 €", "3 €", "NA"], 3.0, 1250.5),
        (["15.1%", "6.4 %", "100%"], 6.4, 100.0),
        (["1 month", "12 months", "24 months"], 1.0, 24.0),
        (["21.5 kg/m2", "30 kg/m2", "?"], 21.5, 30.0),
    ] {
        let summary = inspect(table("x", &cells), "");
        assert_eq!(range(&summary["columns"][0]), json!([low, high]), "{cells:?}");
        says(&notices(&summary), &["as amounts in", "--nominal x"]);
    }
    assert_eq!(column(&["4G", "5G", "4G", "4G"], "")["type"], "nominal");
    refused(table("x", &["$61,254", "$29,940"]), "", &["--decimal"]);
    let mixed: Vec<_> = numbers_and("1")
        .iter()
        .map(|n| format!("{n} {}", if n == "7" { "lb" } else { "kg" }))
        .collect();
    refused(table("x", &mixed), "", &["column \"x\"", "unit"]);
}

/// Loans with an amount and a rate, of which the dearest are late.
fn loans() -> String {
    let row = |n: usize| {
        format!("\"${},{}00\",{n}.5%,{}\n", 10 + n, n % 10, if n > 17 { "yes" } else { "no" })
    };
    format!("amount,rate,late\n{}", (0..24).map(row).collect::<String>())
}

#[test]
fn new_rows_have_the_unit_and_a_model_keeps_it() {
    let folder = Folder::with(loans());
    folder.ok("resample t.csv --method smote -o more.csv");
    let more = folder.read("more.csv");
    let made: Vec<&str> = more.strip_prefix(&loans()).unwrap().lines().collect();
    assert!(
        made.len() == 12 && made.iter().all(|row| row.starts_with('$') && row.ends_with("%,yes")),
        "{made:?}"
    );
    assert_eq!(range(&folder.inspect("more.csv")["columns"][0]), json!([10000.0, 33300.0]));

    folder.ok("train t.csv --model c45 -o model.json");
    folder.write("new.csv", "amount,rate\n$32000,22.5%\n11000,2\n");
    says(&folder.ok("predict model.json new.csv").out, &["22.5%,yes", "11000,2,no"]);
    folder.write("new.csv", "amount,rate\n€32000,0.225\n");
    folder
        .run("predict model.json new.csv")
        .fails(1, &["not an amount in \"$\"", "may be a fraction"]);
}

#[test]
fn one_message_names_every_column_in_doubt() {
    let names: Vec<String> = (1..=8).map(|number| format!("c{number}")).collect();
    let row = |cell: &String| format!("{}{}\n", format!("{cell},").repeat(8), cell.len());
    let file = format!(
        "{},class\n{}",
        names.join(","),
        numbers_and("some").iter().map(row).collect::<String>()
    );
    let run = Folder::with(file).run("inspect t.csv");
    run.fails(
        1,
        &[
            "\"c1\"",
            "\"c6\"",
            "\"c7\", \"c8\"",
            "--missing some.",
            "--ignore c1,c2,c3,c4,c5,c6,c7,c8",
        ],
    );
    assert_eq!(run.err.lines().count(), 1);
}

#[test]
fn dates_are_set_aside_or_read_as_days() {
    // 2 January 1970 is day 1, and 25 January is day 24.
    for dates in [
        ["1970-01-02", "1970-01-25"],
        ["1970/01/02", "1970-01-25T01:00:00+01:00"],
        ["02/01/1970", "25/01/1970"],
        ["1/2/1970 12:00 AM", "1/25/1970 0:00"],
        ["2.1.1970", "25.1.1970"],
        ["2 January 1970", "25-Jan-1970"],
        ["Jan 2, 1970", "25JAN1970"],
    ] {
        let cells = [dates[0], dates[1], "NA", dates[0]];
        let summary = inspect(table("x", &cells), "");
        assert_eq!(summary["columns"][0]["reason"], "it holds dates", "{dates:?}");
        says(&notices(&summary), &["--numeric x"]);
        assert_eq!(range(&column(&cells, "--numeric x")), json!([1.0, 24.0]), "{dates:?}");
    }
    assert_eq!(column(&["1.2.10", "4-4-2", "1.2.10", "4-4-2"], "")["type"], "nominal");
}

#[test]
fn day_and_month_are_never_guessed() {
    for (cells, cause) in [
        (["01/01/2024", "01/02/2024"], "day or its month first"),
        (["25/01/2024", "01/25/2024"], "another order"),
        (["25/01/2024", "25/01/24"], "century"),
        (["2024-01-25", "soon"], "not a date"),
    ] {
        refused(table("x", &cells), "--numeric x", &["line 3", cause]);
        refused(table("x", &cells), "--time x", &["line 3", cause]);
    }
}

#[test]
fn a_model_reads_dates_as_it_learned_them_and_new_rows_get_dates() {
    let row = |day: usize| format!("{day:02}/03/2024,{}\n", if day > 20 { "yes" } else { "no" });
    let folder = Folder::with(format!(
        "seen,late\n{}",
        (1..=28).map(|n| row(n * 3 % 29)).collect::<String>()
    ));
    folder.ok("train t.csv --numeric seen --model c45 -o model.json");
    // With the month first, these would be the other way round.
    folder.write("new.csv", "seen\n01/04/2024\n04/01/2024\n2024-03-25\n");
    let out = folder.ok("predict model.json new.csv").out;
    says(&out, &["01/04/2024,yes", "04/01/2024,no", "2024-03-25,yes"]);
    folder.write("new.csv", "seen\n45000\n");
    folder.run("predict model.json new.csv").fails(1, &["not a date"]);

    for name in ["out.csv", "out.arff", "out.xlsx", "out.parquet"] {
        folder.ok(&format!("resample t.csv --numeric seen --method smote -o {name}"));
        let summary = folder.inspect(&format!("{name} --numeric seen"));
        assert_eq!(
            (range(&summary["columns"][0]), &summary["rows"]),
            (json!([19783.0, 19810.0]), &json!(40)),
            "{name}"
        );
    }
}

#[test]
fn the_time_is_no_feature_and_every_row_needs_one() {
    let times = ["2024-03-02", "2024-03-01 10:00", "2024-03-03", "2024-03-04", "2024-03-05"];
    let folder = Folder::with(table("x", &times));
    assert_eq!(
        folder.inspect("t.csv --time x")["columns"][0],
        json!({"name": "x", "type": "time"})
    );
    let out = folder.ok("resample t.csv --time x --method random-over").out;
    assert!(
        [times[1], times[3]].iter().any(|time| out.lines().last().unwrap().starts_with(time)),
        "{out}"
    );
    refused(table("x", &["5", "", "7"]), "--time x", &["line 3", "no time"]);
    folder.run("inspect t.csv --time x --group x").fails(2, &["both"]);
}
