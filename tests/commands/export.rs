//! `evenhand compare --export`.

use std::collections::BTreeMap;

use metrics::{Goal, Metric, evaluate};
use nominal_core::Scores;

use crate::{Folder, dataset, flagged, says};

fn records(folder: &Folder, name: &str) -> Vec<Vec<String>> {
    let text = folder.read(&format!("out/{name}"));
    let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    reader.into_deserialize().map(Result::unwrap).collect()
}

fn mean(figures: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    metrics::significance::mean(figures.flatten())
}

/// A figure from the exported scores alone, with the steps that docs/evaluation.md gives.
fn recomputed(scores: &[Vec<String>], method: &str, metric: Metric, positive: &str) -> Option<f64> {
    let classes: Vec<&str> = scores[0][7..].iter().map(|name| &name["score_".len()..]).collect();
    let code = |name: &str| classes.iter().position(|&class| class == name).unwrap() as u16;
    let is_by_fold = matches!(metric, Metric::RocAuc | Metric::PrAuc);
    let mut repeats: BTreeMap<&str, BTreeMap<&str, Vec<&Vec<String>>>> = BTreeMap::new();
    for row in scores.iter().filter(|row| row[1] == method) {
        let fold = if is_by_fold { &row[3] } else { "all" };
        repeats.entry(&row[2]).or_default().entry(fold).or_default().push(row);
    }
    let figure = |rows: &Vec<&Vec<String>>| {
        let [labels, decided] =
            [5, 6].map(|at| rows.iter().map(|row| code(&row[at])).collect::<Vec<_>>());
        let values = rows.iter().flat_map(|row| &row[7..]).map(|score| score.parse().unwrap());
        let (scores, goal) =
            (Scores::new(classes.len(), values.collect()), Goal::of(metric, code(positive)));
        evaluate(&labels, &scores, &decided, goal, None).unwrap().metrics[&metric]
            .map(|it| it.value)
    };
    mean(repeats.values().map(|folds| mean(folds.values().map(figure))))
}

#[test]
fn every_figure_of_each_matrix_follows_from_the_exported_scores() {
    let folder = Folder::with(flagged());
    folder.write("glass.csv", dataset("glass"));
    let options = "--model c45 -m threshold,smote:k=3,5 --folds 4 --repeats 2 --export out --json";
    let document = crate::json(&folder.ok(&format!("compare t.csv glass.csv {options}")).out);
    let scores = ["t", "glass"].map(|name| records(&folder, &format!("scores-{name}.csv")));
    for metric in Metric::ALL {
        let matrix = records(&folder, &format!("matrix-c45-{metric}.csv"));
        assert_eq!(matrix[0], ["table", "none", "threshold", "smote:k=3", "smote:k=5"]);
        assert_eq!(matrix.len(), 3);
        for (table, (row, scores)) in matrix[1..].iter().zip(&scores).enumerate() {
            let positive = document["tables"][table]["positive"].as_str().unwrap();
            for (method, cell) in matrix[0].iter().zip(row).skip(1) {
                let (shown, found) =
                    (cell.parse::<f64>().ok(), recomputed(scores, method, metric, positive));
                let agree = shown.zip(found).map_or(shown == found, |(a, b)| (a - b).abs() < 1e-12);
                assert!(agree, "{metric} of {method} on {}: {shown:?} and {found:?}", row[0]);
            }
        }
    }
    // A row's number leads back to its line of the table.
    let table = dataset("glass");
    let lines: Vec<&str> = table.lines().collect();
    assert!(
        scores[1][1..].iter().all(|row| lines[row[4].parse::<usize>().unwrap()].ends_with(&row[5]))
    );
    assert_eq!(scores[1].len() - 1, 214 * 2 * 4);

    let methods = folder.read("out/methods.txt");
    says(
        &methods,
        &["seed 1", "2 × 4-fold", "smote:k=3 (Chawla et al., 2002), with the defaults beta=1"],
    );
    says(&folder.read("out/methods.tex"), &[r"smote:k=3~\cite{chawla2002}"]);
    let sources = folder.read("out/references.bib");
    assert!(sources.contains("{chawla2002,") && !sources.contains("{he2008,"));
    for chart in
        ["ranks-c45-balanced_accuracy", "sweep-smote-k-with-c45", "roc-glass-c45", "change-t-c45"]
    {
        assert!(folder.read(&format!("out/{chart}.svg")).starts_with("<svg"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_stay_text() {
    let folder = Folder::with(flagged());
    folder.write(r"=a_%&\<b>.csv", flagged().replace("rare", "\"r,<&\""));
    folder.shell(r#""$0" compare t.csv '=a_%&\<b>.csv' --model id3 -m weights --export out"#);
    assert_eq!(records(&folder, "matrix-id3-f1.csv")[2][0], r"'=a_%&\<b>.csv");
    assert!(records(&folder, "scores-a_-b.csv").iter().any(|row| row[5] == "r,<&"));
    says(
        &folder.read("out/matrix-id3-f1.tex"),
        &[r"=a\_\%\&\textbackslash{}\textless{}b\textgreater{} & "],
    );
}

#[test]
fn an_export_never_replaces_an_input() {
    let folder = Folder::with("");
    folder.write("classes.csv", flagged());
    let run = folder.run("compare classes.csv --model id3 -m weights --export .");
    says(&run.err, &["overwrite an input"]);
    assert_eq!(folder.read("classes.csv"), flagged());
}
