//! Pictures of trees.

use std::io;

use nominal_core::{Learner, Seed, Table};
use report::tree::{write_dot, write_svg};
use table_io::read_table;
use trees::{Tree, TreeLearner};
use unicode_width::UnicodeWidthStr;

type Writer = fn(&Tree, Option<trees::Decide>, &mut dyn io::Write) -> io::Result<()>;

fn dataset(name: &str) -> Table {
    read_table(format!("{}/../../datasets/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn picture(write: Writer, table: &Table, decide: Option<trees::Decide>) -> String {
    let (tree, mut out) = (TreeLearner::c45().fit(table, Seed(1)).unwrap().model, Vec::new());
    write(&tree, decide, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn number(tag: &str, name: &str) -> f64 {
    tag.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
}

/// The left, top, right and bottom of each label, in a monospace font of size 13.
fn labels(svg: &str) -> Vec<[f64; 4]> {
    let bounds = |element: &str| {
        let (tag, text) = element.split("</text>").next().unwrap().split_once('>').unwrap();
        let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"");
        let (x, y) = (number(tag, "x"), number(tag, "y"));
        [x, y - 12.0, x + text.width() as f64 * 13.0 * 0.61, y + 3.0]
    };
    svg.split("<text").skip(1).map(bounds).collect()
}

#[test]
fn dot_has_an_edge_for_each_branch() {
    let dot =
        picture(write_dot, &dataset("labor"), Some(&|scores| (2.0 * scores[1] > scores[0]).into()));
    let lines: Vec<_> =
        dot.lines().skip(4).map(|line| line.split([',', ']']).next().unwrap().trim()).collect();
    let expected = [
        r#"n0 [label="wage-increase-first-year""#,
        r#"n0 -> n1 [label="<= 2.5""#,
        r#"n1 [label="bad: 13 of 15 (87%)""#,
        r#"n0 -> n2 [label="> 2.5""#,
        r#"n2 [label="statutory-holidays""#,
        r#"n2 -> n3 [label="<= 10""#,
        r#"n3 [label="good: 4 of 10 (40%)""#,
        r#"n2 -> n4 [label="> 10""#,
        r#"n4 [label="good: 27 of 28 (96%)""#,
        "subgraph cluster_legend {",
    ];
    assert_eq!(lines[..expected.len()], expected);
    assert!(dot.contains(r#"[label="predicts good""#) && dot.contains("real training rows"));
}

#[test]
fn no_label_overlaps_another_or_leaves_the_picture() {
    for name in ["weather", "credit-g", "car"] {
        let svg = picture(write_svg, &dataset(name), None);
        let labels = labels(&svg);
        assert!(labels.len() > 15 && svg.contains(">predicts "));
        for (at, a) in labels.iter().enumerate() {
            assert!(a[0] > 0.0 && a[1] > 0.0, "{name}");
            assert!(a[2] < number(&svg, "width") && a[3] < number(&svg, "height"), "{name}");
            let is_apart = |b: &[f64; 4]| a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1];
            assert!(labels[..at].iter().all(is_apart), "{name}, label {at}");
        }
    }
}

#[test]
fn leaves_count_real_rows_and_those_without_any_are_left_out() {
    // Weighted, 3 bad rows outweigh 10 good ones. Only synthetic rows are of kind c.
    let kinds = ["a"; 13].into_iter().chain(["b"; 30]).chain(["c"; 5]);
    let classes = ["bad"; 3].into_iter().chain(["good"; 40]).chain(["bad"; 5]);
    let table = Table::builder().nominal("kind", kinds).target("loan", classes).unwrap();
    let weights = table.labels().iter().map(|&label| if label == 0 { 11.0 } else { 1.0 }).collect();
    let marks = (0..48).map(|row| row >= 43).collect();
    let table = table.with_weights(weights).unwrap().with_synthetic(marks).unwrap();
    for text in [write_dot, write_svg].map(|write| picture(write, &table, None)) {
        assert!(text.contains("bad: 3 of 13 (23%)") && text.contains("good: 30 of 30"), "{text}");
        assert!(!text.contains("= c") && text.contains("One leaf that no real row"), "{text}");
    }
}

#[test]
fn a_tree_of_one_leaf_is_one_box() {
    let table = Table::builder().numeric("x", [1.0, 2.0]).target("class", ["a", "b"]).unwrap();
    assert!(picture(write_dot, &table, None).contains("n0 [label=\"a: 1 of 2 (50%)\""));
    assert_eq!(labels(&picture(write_svg, &table, None)).len(), 4);
}

#[test]
fn names_stay_text() {
    let cells = ["<b>&lt;", "<b>&lt;", "\"];\\N\0\u{ffff}", "\"];\\N\0\u{ffff}"];
    let table = Table::builder().nominal("</text>", cells).target("</title>\0", cells).unwrap();
    let svg = picture(write_svg, &table, None);
    assert!(svg.contains(">&lt;/text&gt;<") && svg.contains("= &lt;b&gt;&amp;lt;<"), "{svg}");
    assert!(!svg.contains(['\0', '\u{ffff}']) && svg.matches("</title>").count() == 1, "{svg}");
    let dot = picture(write_dot, &table, None);
    assert!(
        dot.contains(r#"label="= <b>&amp;lt;""#) && dot.contains(r#"= \"];\\N\\u{0}"#),
        "{dot}"
    );
}

#[test]
fn a_deep_tree_needs_little_stack() {
    let table = Table::builder().numeric("x", (0..2000).map(f64::from));
    let table = table.target("class", (0..2000).map(|row| ["a", "b"][row % 2])).unwrap();
    let table = table.with_weights(vec![100.0; 2000]).unwrap();
    let draw = move || [write_dot, write_svg].map(|write| picture(write, &table, None));
    let thread = std::thread::Builder::new().stack_size(128 << 10).spawn(draw).unwrap();
    let [dot, svg] = thread.join().unwrap();
    assert_eq!((dot.matches(" -> ").count(), labels(&svg).len()), (3998, 8002));
}
