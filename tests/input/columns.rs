//! What a column is taken to be.

use serde_json::json;

use crate::{CLEAN, Folder, column, inspect, names, notices, numbers_and, refused, says, table};

#[test]
fn missing_cells() {
    let numeric = column(&["1", "", "?", "NA", "N/A", "NaN", "null", "#N/A", "5"], "");
    assert_eq!(
        numeric,
        json!({"name": "x", "type": "numeric", "missing": 7, "min": 1.0, "max": 5.0, "mean": 3.0})
    );

    let countries = ["NA", "ZA", "", "?", "NA", "ZA"];
    assert_eq!(names(&column(&countries, "")["categories"]), ["NA", "ZA"]);
    assert_eq!(column(&countries, "")["missing"], 2);
    assert_eq!(column(&countries, "--missing NA")["missing"], 4);
    assert_eq!(column(&["1", "-999", "-999.0", "none", "5"], "--missing -999,none")["missing"], 3);
    assert_eq!(names(&column(&["1", "NA", "2", "1"], "--nominal x")["categories"]), ["1", "2"]);
}

#[test]
fn leading_zeros_make_codes() {
    let codes = ["007", "012", "007", "100"];
    let summary = inspect(table("x", &codes), "");
    assert_eq!(names(&summary["columns"][0]["categories"]), ["007", "012", "100"]);
    says(&notices(&summary), &["\"007\"", "--numeric x"]);
    assert_eq!(column(&codes, "--numeric x")["min"], 7.0);
}

#[test]
fn a_few_numbers_and_words_are_a_scale() {
    let scale = column(&["2", "4", "more", "2", "4", "2"], "");
    assert_eq!(names(&scale["categories"]), ["2", "4", "more"]);
    let mut rare_word = ["2", "4"].repeat(10);
    rare_word[3] = "more";
    refused(table("x", &rare_word), "", &["line 5", "\"more\""]);
}

#[test]
fn stray_text_among_numbers_stops_the_run() {
    for odd in ["about 5", "12 kg", "inf", "1e999"] {
        let ways = ["line 5", "column \"x\"", odd, "--nominal x", "--missing", "--ignore x"];
        refused(table("x", &numbers_and(odd)), "", &ways);
    }
    assert_eq!(column(&numbers_and("inf"), "--missing inf")["missing"], 1);
    assert_eq!(column(&numbers_and("inf"), "--nominal x")["type"], "nominal");
    assert_eq!(column(&numbers_and("inf"), "--ignore x")["type"], "set_aside");
}

#[test]
fn thousands_marks_are_never_guessed() {
    let cells = numbers_and("1,234");
    refused(table("x", &cells), "", &["line 5", "\"1,234\"", "--decimal", "--nominal x"]);
    assert_eq!(column(&cells, "--decimal point")["max"], 1234.0);
    assert_eq!(column(&cells, "--decimal comma")["max"], 30.0);
    assert_eq!(column(&["1,234", "0,5"], "")["max"], 1.234);

    for both_marks in ["1.234,5", "1,234.5", "1\u{a0}234,5", "1'234.5"] {
        assert_eq!(column(&["7", both_marks], "")["max"], 1234.5);
    }
    refused(table("x", &["7.5", "1.234,5"]), "", &["line 3", "--decimal"]);
    assert_eq!(column(&["1.234,5", "2 000", "7,5"], "--decimal comma")["max"], 2000.0);
    refused("a;b;class\n0,5;1.234;no\n1,5;980;yes\n", "", &["column \"b\"", "--decimal"]);
    refused(table("x", &["1.5", "2,5"]), "", &["line 3", "--decimal"]);
}

#[test]
fn spellings_of_a_category_are_merged() {
    let answers = ["Yes", "yes", "YES", "yes", "No", "No"];
    let summary = inspect(table("x", &answers), "");
    assert_eq!(
        summary["columns"][0]["categories"],
        json!([{"name": "No", "rows": 2}, {"name": "yes", "rows": 4}])
    );
    says(&notices(&summary), &["\"Yes\"", "--case keep"]);
    assert_eq!(names(&column(&answers, "--case keep")["categories"]), ["No", "YES", "Yes", "yes"]);

    let genotypes = ["AA", "Aa", "aa", "Aa"];
    refused(table("x", &genotypes), "", &["line 3", "--case merge", "--case keep"]);
    assert_eq!(names(&column(&genotypes, "--case keep")["categories"]), ["AA", "Aa", "aa"]);
    assert_eq!(names(&column(&genotypes, "--case merge")["categories"]), ["Aa"]);

    let accents = column(&["Huế", "Hue\u{302}\u{301}", "Huế", "Hue"], "");
    assert_eq!(names(&accents["categories"]), ["Hue", "Huế"]);
    let typed =
        column(&["no pay", "no\u{a0}pay", "ｎｏ pay", "no pay.", "no pay\0", "m²", "m2"], "");
    assert_eq!(names(&typed["categories"]), ["m2", "m²", "no pay"]);
}

#[test]
fn identifiers_are_set_aside() {
    let from = |cell: fn(usize) -> String, rows| (0..rows).map(cell).collect::<Vec<_>>();
    let (days, scattered) = (from(|row| format!("D{}", row + 1), 14), numbers_and("99"));
    for (name, cells, option) in [
        ("Day", &days, "--nominal Day"),
        ("name", &from(|row| format!("person {}", row % 28), 30), "--nominal name"),
        ("n", &from(|row| (row + 1).to_string(), 14), "--numeric n"),
        ("", &from(|row| row.to_string(), 14), "--numeric column1"),
        ("\"\"", &from(|row| format!("\"{}\"", row + 1), 14), "--numeric column1"),
        ("", &scattered, "--numeric column1"),
        ("PatientID", &scattered, "--numeric PatientID"),
    ] {
        let summary = inspect(table(name, cells), "");
        assert_eq!(summary["columns"][0]["type"], "set_aside", "{name}");
        says(&notices(&summary), &[option]);
        assert_eq!(inspect(table(name, cells), "--nominal all")["columns"][0]["type"], "set_aside");
        let resampled = table(name, cells) + &";red;yes\n".repeat(9);
        assert_eq!(inspect(resampled, "")["columns"][0]["type"], "set_aside");
        assert_eq!(inspect(table(name, cells), option)["columns"][0]["type"], option[2..9]);
    }
    assert_eq!(inspect(table("paid", &scattered), "")["columns"][0]["type"], "numeric");
    assert_eq!(column(&from(|row| format!("D{}", row % 13), 14), "")["type"], "nominal");
    assert_eq!(column(&from(|row| format!("D{}", row % 26), 30), "")["type"], "nominal");
    assert_eq!(column(&["", "?", ""], "")["reason"], "it has no values");

    let from_r = inspect("x,class\n1,5,no\n2,9,yes\n3,5,no\n", "");
    assert_eq!(names(&from_r["columns"]), ["column1", "x", "class"]);
    refused("id,class\n1,no\n2,yes\n3,no\n", "", &["no column is left", "--numeric"]);
}

#[test]
fn the_class_is_nominal() {
    let summary = inspect("x,class\n5,0\n9,1\n5,0.0\n7,NA\n8,\n", "");
    assert_eq!(summary["classes"], json!([{"name": "0", "rows": 2}, {"name": "1", "rows": 1}]));
    assert_eq!(summary["rows_without_class"], 2);
    says(&notices(&summary), &["2 rows without a class", "line 5"]);

    says(
        &notices(&inspect(CLEAN.replace("outlook", "Class"), "")),
        &["\"play\"", "--target Class"],
    );
    refused(CLEAN, "--target rain", &["\"rain\"", "continuous", "--target"]);
    refused(table("x", &numbers_and("99")), "--target x", &["continuous"]);
    assert_eq!(names(&inspect(CLEAN, "--target rain --nominal rain")["classes"]).len(), 7);
}

#[test]
fn options_name_columns_in_any_case() {
    assert_eq!(inspect(CLEAN, "--target OUTLOOK")["target"], "outlook");
    assert_eq!(inspect(table("x", &["a", "a", "b"]), "--ignore Class")["target"], "colour");
    assert_eq!(inspect(table("x", &["a", "a", "b"]), "--group class")["target"], "colour");
    assert_eq!(
        inspect(table("a,b", &["5", "5", "3"]), "--nominal a,b")["columns"][0]["type"],
        "nominal"
    );

    let folder = Folder::with(table("Colour", &["a", "a", "b"]));
    assert_eq!(folder.inspect("t.csv --target Colour")["target"], "Colour");
    folder.run("inspect t.csv --target COLOUR").fails(2, &["\"Colour\", \"colour\""]);
    folder.run("inspect t.csv --ignore clas").fails(2, &["--ignore", "did you mean \"class\""]);
    folder.run("inspect t.csv --nominal colour --numeric colour").fails(2, &["both"]);
}

#[test]
fn a_nominal_method_on_a_few_whole_numbers_gives_a_notice() {
    let folder = Folder::with(table("rooms", &["1", "2", "3", "2", "1"].repeat(5)));
    says(&folder.ok("resample t.csv --method smote-n").err, &["rooms", "--nominal"]);
}
