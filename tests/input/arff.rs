//! ARFF and KEEL.

use serde_json::json;

use crate::{Folder, inspect, names, notices, refused, says};

const HEADER: &str = "% Comment\n@RELATION 'a b'\n\n@attribute size REAL % in cm\n\
                      @Attribute 'the kind' {'b, c', \"it's\", a}\n@attribute class { no, yes }\n@DATA\n";

/// The rows as CSV, with every class the same size so that none is added.
fn rows(arff: &str) -> String {
    Folder::with(arff).ok("resample t.csv --method random-over").out
}

#[test]
fn dense_rows_with_quotes_and_comments() {
    let arff = format!(
        "{HEADER}1.50, 'b, c', no\n% between\n\n?,'it\\'s',yes % after\n7\ta\tno\n7,?,yes,{{2}}\n"
    );
    assert_eq!(rows(&arff), "size,the kind,class\n1.50,\"b, c\",no\n?,it's,yes\n7,a,no\n7,?,yes\n");
    assert_eq!(names(&inspect(&arff, "")["columns"][1]["categories"]), ["b, c", "it's", "a"]);
}

#[test]
fn a_sparse_row_omits_zeros_and_first_categories() {
    let arff =
        format!("{HEADER}{{1 \"it's\", 2 yes}}\n{{}}\n{{0 4}}, {{0.5}}\n{{0 ?,1 'b, c',2 yes}}\n");
    assert_eq!(
        rows(&arff),
        "size,the kind,class\n0,it's,yes\n0,\"b, c\",no\n4,\"b, c\",no\n?,\"b, c\",yes\n"
    );
}

#[test]
fn strings_and_dates_are_set_aside_and_carried_along() {
    let header = "@relation out\n\n@attribute note string\n@attribute seen date 'yyyy-MM-dd HH:mm'\n\
                  @attribute size numeric\n@attribute class {no,yes}\n\n@data\n";
    let data = "'a b','2024-01-02 10:00',5,no,{3}\n'a b',?,9,no\nc,'2024-01-02 10:00',7,yes\n";
    let folder = Folder::with(format!("{header}{data}"));
    says(&notices(&folder.inspect("t.csv")), &["\"note\"", "--nominal seen"]);
    assert_eq!(folder.inspect("t.csv --nominal note")["columns"][0]["type"], "nominal");
    folder.ok("resample t.csv --method random-over -o out.arff");
    assert_eq!(folder.read("out.arff"), format!("{header}{data}?,?,7,yes\n"));
}

#[test]
fn keel() {
    let summary = inspect(
        "@relation r\n@attribute Class{positive, negative}\n@attribute Age integer[30,83]\n\
         @attribute Mass real [0.5, 9.0]\n@attribute Spare real [0, 1]\n@inputs Age, Mass\n@outputs Class\n\
         @data\nnegative, 38, 0.5, 0\npositive, <null>, 9.0, 1\nnegative, 30, 2, 1\n",
        "",
    );
    assert_eq!(
        summary["classes"],
        json!([{"name": "positive", "rows": 1}, {"name": "negative", "rows": 2}])
    );
    assert_eq!(summary["columns"][1]["missing"], 1);
    assert_eq!(summary["columns"][3]["type"], "set_aside");
}

#[test]
fn a_fault_names_its_line() {
    for (row, cause) in [
        ("1,d,no", "not among the declared values"),
        ("one,a,no", "not a finite number"),
        ("1,a", "2 cells"),
        ("1,'a,no", "quote"),
        ("{2 yes, 0 1}", "index"),
        ("{3 yes}", "index"),
        ("{0 1", "\"}\""),
        ("1,a,no,{-1}", "weight"),
    ] {
        refused(format!("{HEADER}2,a,yes\n% Comment\n{row}\n5,a,no\n"), "", &["line 10", cause]);
    }
    refused(HEADER.replace("REAL", "relational"), "", &["line 4", "relational"]);
    refused(HEADER.replace("yes }", "yes"), "", &["line 6", "\"class\""]);
    refused(HEADER.replace("@DATA", ""), "", &["@data"]);
    refused(HEADER, "", &["no rows"]);
}

#[test]
fn what_weka_reads_is_read() {
    let header = "@relation r\n@attribute a {x y} % two, at most\n@attribute n numeric\n@attribute class {p,q}\n@data\n";
    for data in ["x 1.5,p\ny,2.5 q\n", "x 1.5 p % one, two\ny 2.5 q\n", "x,1.5,p\ny,2.5,q\n\x1a"] {
        assert_eq!(rows(&format!("{header}{data}")), "a,n,class\nx,1.5,p\ny,2.5,q\n");
    }
    let header =
        "@relation r\n@attribute a {'','caf\\351','a\\fb\\013'}\n@attribute class {p,q}\n@data\n";
    let column = &inspect(format!("{header}'',p\n?,q\n'caf\\351',q\n"), "")["columns"][0];
    assert_eq!(names(&column["categories"]), ["", "café", "a\x0cb\x0b"]);
    assert_eq!(json!([column["categories"][0]["rows"], column["missing"]]), json!([1, 1]));
}

#[test]
fn a_row_of_no_weight_is_not_learned_from_and_is_written_again() {
    let folder = Folder::with(format!("{HEADER}99,a,no,{{0}}\n2,a,yes\n5,a,no\n"));
    let summary = folder.inspect("t.csv");
    assert_eq!(
        json!([summary["columns"][0]["max"], summary["rows_without_class"]]),
        json!([5.0, 0])
    );
    says(&notices(&summary), &["weight of 0", "line 8"]);
    folder.ok("resample t.csv --method random-over -o out.arff");
    says(&folder.read("out.arff"), &["99,a,no,{0}\n2,a,yes\n"]);
}
