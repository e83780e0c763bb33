//! `evenhand train`, `show` and `predict`.

use crate::{Folder, dataset, flagged, repository_file, says, words};

fn shown(table: &str, training: &str, showing: &str) -> String {
    let folder = Folder::with(table);
    folder.ok(&format!("train t.csv {training} -o model.json"));
    folder.ok(&format!("show model.json {showing}")).out
}

#[test]
fn trees_are_shown_as_weka_prints_them() {
    let cases = [
        ("c45", "--model c45", "labor"),
        ("c45", "--model c45", "soybean"),
        ("c45", "--model c45 --method none", "balance-scale"),
        ("c45-unpruned", "--model c45:prune=none", "glass"),
        ("id3", "--model id3", "contact-lenses"),
    ];
    for (folder, options, name) in cases {
        let expected = repository_file(&format!("tests/expected/{folder}/{name}.txt"));
        assert_eq!(shown(&dataset(name), options, "--as tree"), expected, "{folder}/{name}");
    }
}

#[test]
fn rules_count_real_rows_once_each_whatever_the_method() {
    let rules = "IF flag = off THEN class = usual (support 90, confidence 100.0%)\n\
                 IF flag = on THEN class = rare (support 45, confidence 33.3%)\n";
    for model in ["id3", "id3:prune=rep"] {
        for method in ["random-over", "random-under", "weights"] {
            let options = format!("--model {model} --method {method}");
            assert_eq!(shown(&flagged(), &options, "--as rules"), rules, "{options}");
        }
    }
    let marked = Folder::with(flagged()).ok("resample t.csv --method smote-n --provenance").out;
    for options in ["--model c45", "--model c45 --method weights", "--model c45:prune=pre"] {
        assert_eq!(shown(&marked, options, "--as rules"), rules, "{options}");
    }
}

#[test]
fn every_form_shows_a_leafs_class_after_the_threshold() {
    for form in ["tree", "rules", "dot", "svg"] {
        let names_rare = |method| {
            let options = format!("--model id3 --method {method}");
            shown(&flagged(), &options, &format!("--as {form}")).contains("rare")
        };
        assert!(names_rare("threshold") && !names_rare("none"), "{form}");
    }
}

#[test]
fn other_models_are_summed_up() {
    let cases: [(_, &[&str]); 3] = [
        ("", &["blend of", "model auto", "boosting", "factor for rare"]),
        ("--model forest:trees=7", &["forest of 7 trees", "column importance flag 1.0000"]),
        ("--model svm --method threshold", &["support vectors", "factor for rare"]),
    ];
    for (options, phrases) in cases {
        says(&words(&shown(&flagged(), options, "")), phrases);
    }
}

#[test]
fn train_explains_its_splits_and_warns_of_a_class_that_it_never_predicts() {
    // Quinlan's figures for the root: the entropy, then outlook's gain, split information and ratio.
    let run =
        Folder::with(dataset("weather")).ok("train t.csv --model c45 --explain -o model.json");
    says(&words(&run.err), &["0.940", "0.246", "1.577", "0.156"]);
    says(
        &Folder::with(flagged()).ok("train t.csv --model c45 -o model.json").err,
        &["never predicts class \"rare\""],
    );
}

#[test]
fn every_model_predicts_whatever_the_order_of_the_columns() {
    let rows = [("red,big,rare\n", 12), ("blue,big,usual\n", 24), ("blue,small,usual\n", 24)];
    let folder =
        Folder::with("colour,size,class\n".to_owned() + &rows.map(|(r, n)| r.repeat(n)).concat());
    folder.write(
        "new.csv",
        "size,note,colour\nbig,a,red\nsmall,b,blue\n?,c,red\nbig,d,?\nbig,e,green\n",
    );
    for model in ["c45", "id3", "c45:prune=rep", "id3:prune=pre", "forest:trees=20", "svm"] {
        for method in ["none", "weights", "threshold", "smote-n+enn"] {
            let case = format!("--model {model} --method {method}");
            folder.ok(&format!("train t.csv {case} -o model.json"));
            let run = folder.ok("predict model.json new.csv");
            let rows: Vec<Vec<&str>> =
                run.out.lines().map(|row| row.split(',').collect()).collect();
            assert_eq!(rows[0].join(","), "size,note,colour,predicted,score_rare,score_usual");
            assert_eq!([rows[1][3], rows[2][3], rows[3][3]], ["rare", "usual", "rare"], "{case}");
            assert_eq!(rows[4][3..], rows[5][3..], "{case}: an unseen category is a missing cell");
            says(&run.err, &["\"green\""]);
            for row in &rows[1..] {
                let [rare, usual] = [4, 5].map(|at| row[at].parse::<f64>().unwrap());
                assert!((rare + usual - 1.0).abs() < 1e-5, "{case}: {row:?}");
                assert_eq!(row[3] == "rare", rare >= usual, "{case}: {row:?}");
            }
        }
    }
}

#[test]
fn a_model_and_its_predictions_do_not_depend_on_the_threads() {
    let folder = Folder::with(dataset("credit-g"));
    for model in ["c45", "forest:trees=10", "svm"] {
        let [alone, together] = [1, 4].map(|threads| {
            let options = format!("--model {model} --method adasyn+threshold --threads {threads}");
            folder.ok(&format!("train t.csv {options} -o model.json"));
            let predicted = folder.ok(&format!("predict model.json t.csv --threads {threads}")).out;
            (folder.read("model.json"), predicted)
        });
        assert!(alone == together, "{model}");
        assert_eq!(alone.1.lines().count(), 1001);
    }
}
