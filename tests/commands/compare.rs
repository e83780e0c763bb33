//! `evenhand compare`.

use serde_json::Value;

use crate::{Folder, dataset, flagged, json, noise, says, words};

const QUICK: &str = "--folds 3 --repeats 1";
const FOREST: &str = "--model forest:trees=15 --folds 4 --repeats 1";

fn compare(folder: &Folder, arguments: &str) -> Value {
    json(&folder.ok(&format!("compare {arguments} --json")).out)
}

/// The values of `keys` in each result, with spaces between.
fn listed(document: &Value, keys: &[&str]) -> Vec<String> {
    let entry = |entry: &Value| {
        keys.iter().map(|&key| entry[key].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ")
    };
    document["results"].as_array().unwrap().iter().map(entry).collect()
}

fn mean(document: &Value, result: usize, metric: &str) -> f64 {
    document["results"][result]["metrics"][metric]["mean"].as_f64().unwrap()
}

#[test]
fn json_has_an_entry_for_each_table_method_model_and_protocol() {
    let folder = Folder::with(flagged());
    folder.write("u.csv", dataset("weather"));
    let options =
        "--method weights,adasyn-n:k=3 --model id3,c45:min-leaf=1 --resample-before-split";
    let document = compare(&folder, &format!("t.csv u.csv {options} --folds 3"));
    let mut expected = Vec::new();
    for table in ["t.csv rare", "u.csv no"] {
        for model in ["id3", "c45:min-leaf=1"] {
            let honest = ["none", "weights", "adasyn-n:k=3"];
            expected.extend(honest.map(|method| format!("{table} {model} {method} in-fold")));
            expected.push(format!("{table} {model} adasyn-n:k=3 before-split"));
        }
    }
    assert_eq!(listed(&document, &["data", "positive", "model", "method", "protocol"]), expected);

    let metrics = &document["results"][0]["metrics"];
    let names = "accuracy balanced_accuracy g_mean mcc recall f1 roc_auc pr_auc";
    for name in names.split(' ') {
        assert!(metrics[name]["mean"].is_f64() && metrics[name]["sd"].is_f64(), "{name}");
    }
    assert_eq!(
        metrics["precision"],
        serde_json::json!({"mean": null, "sd": null, "low": null, "high": null})
    );
    assert!((mean(&document, 0, "accuracy") - 120.0 / 135.0).abs() < 1e-12);
    assert_eq!(document["rankings"].as_array().unwrap().len(), 2);
}

#[test]
fn the_default_methods_follow_the_columns() {
    let cases = [("weather", "smote-n adasyn-n adasyn-knn"), ("labor", "smote adasyn dec")];
    for (table, synthetic) in cases {
        let document = compare(&Folder::with(dataset(table)), "t.csv");
        let expected = format!("none weights threshold random-over random-under {synthetic} none");
        assert_eq!(listed(&document, &["method"]).join(" "), expected);
        assert_eq!(
            listed(&document, &["model", "protocol"]),
            [&["forest in-fold"; 8][..], &["auto in-fold"]].concat()
        );
        assert_eq!(["folds", "repeats"].map(|key| &document["tables"][0][key]), [10, 3]);
    }
}

#[test]
fn positive_and_metric_decide_what_is_measured_and_who_wins() {
    let folder = Folder::with(flagged());
    let cases = [
        ("", 1.0, Some("weights")),
        ("--metric accuracy", 1.0, None),
        ("--metric recall", 1.0, Some("weights")),
        ("--metric recall --positive usual", 0.75, None),
    ];
    for (options, recall, winner) in cases {
        let document = compare(&folder, &format!("t.csv --method weights --model id3 {options}"));
        assert_eq!(mean(&document, 1, "recall"), recall, "{options}");
        assert_eq!(document["tables"][0]["verdicts"][0]["winner"].as_str(), winner, "{options}");
    }
}

#[test]
fn a_group_stays_on_one_side_and_is_no_feature() {
    let folder = Folder::with(noise(800, 4));
    let area = |options| {
        mean(&compare(&folder, &format!("t.csv --method none {FOREST} {options}")), 0, "roc_auc")
    };
    assert!(area("--ignore site --copies free") > 0.95);
    assert!(area("--group site") < 0.62);
    folder.write("few.csv", noise(8, 4));
    says(&folder.ok("compare few.csv --group site --model c45").err, &["fall from 10 to 8"]);
    folder.ok("train few.csv --group site -o model.json");
    assert!(!folder.read("model.json").contains("site"));
}

#[test]
fn oversampled_noise_scores_no_better_than_chance_if_marked_and_gets_a_warning_if_not() {
    let folder = Folder::with(noise(1200, 1));
    for method in ["random-over", "smote"] {
        let after = |options: &str| {
            folder.ok(&format!(
                "resample t.csv --ignore site --method {method} {options} -o out.csv"
            ));
            let run =
                folder.ok(&format!("compare out.csv --ignore site --method none {FOREST} --json"));
            (mean(&json(&run.out), 0, "roc_auc"), run.err)
        };
        let (area, notices) = after("--provenance");
        assert!(area < 0.6 && !notices.contains("already oversampled"), "{method}: {area}");
        says(&notices, &["600 rows", "synthetic"]);
        let (area, notices) = after("");
        // Copies are kept together, but a row between two others cannot be traced to them.
        assert_eq!(area > 0.62, method == "smote", "{method}: {area}");
        says(&notices, &["already oversampled"]);
    }
}

#[test]
fn resampling_before_the_split_is_labelled_and_decides_nothing() {
    let options = format!("--ignore site --method random-over --resample-before-split {FOREST}");
    let out = Folder::with(noise(400, 1)).ok(&format!("compare t.csv {options}")).out;
    says(
        &words(&out),
        &["in-fold before-split (inflated)", "no method clearly beats doing nothing"],
    );
}

#[test]
fn the_text_fits_100_columns_and_ends_with_the_verdict() {
    let folder = Folder::with(flagged());
    let other = format!("{}.csv", "a-long-name".repeat(4));
    folder.write(&other, flagged().replace("rare", &"rare".repeat(10)));
    let long = "borderline-smote:k=7:m=12:beta=0.95:threshold=0.8:gap=column:scale=false+tomek:q=2";
    let options = format!("--method weights,{long} --model id3 --resample-before-split {QUICK}");
    let out = folder.ok(&format!("compare t.csv {other} {options}")).out;
    for line in out.lines().filter(|line| !line.starts_with("  evenhand train")) {
        assert!(line.chars().count() <= 100, "{line}");
    }
    says(&words(&out), &["The positive class is \"rare\"", "undef.", "mean rank"]);
    assert!(out.starts_with("Mean balanced accuracy on each table with id3"), "{out}");
    assert!(out.rsplit("\n\n").next().unwrap().starts_with("Verdict: Over 2 tables"), "{out}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_verdicts_command_trains_the_winner() {
    let folder = Folder::with("");
    let table =
        flagged().replace(',', ";").replace("class", "the class").replace("rare", "it's rare");
    folder.write("my table.csv", table);
    let options = r#"--target "the class" --positive "it's rare" --metric f1 --seed 5"#;
    let script = format!(r#""$0" compare "my table.csv" --method threshold --model id3 {options}"#);
    let out = folder.shell(&script).out;
    says(&words(&out), &["threshold is best"]);
    let command = out.lines().last().unwrap().trim().strip_prefix("evenhand ").unwrap();
    let run = folder.shell(&format!(r#""$0" {command}"#));
    assert_eq!(run.code, Some(0), "{command}: {}", run.err);
    let model = json(&folder.read("model.json"));
    assert_eq!((&model["method"], &model["seed"]), (&"threshold".into(), &5.into()));
    says(&folder.ok("show model.json").out, &["flag = on: it's rare"]);
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let folder = Folder::with(dataset("glass"));
    let options = format!("--model forest:trees=5,svm --resample-before-split {QUICK} --json");
    let [alone, together] =
        [1, 4].map(|threads| folder.ok(&format!("compare t.csv {options} --threads {threads}")));
    assert!(alone.out == together.out && alone.err == together.err);
}

#[test]
fn a_method_model_or_table_that_fails_leaves_the_other_results() {
    let folder = Folder::with(flagged());
    folder.write("numeric.csv", dataset("labor"));
    let cases: [(_, &[&str], _); 3] = [
        ("t.csv --model c45 --method smote:percent=1e12,weights", &["smote:percent=1e12"], "limit"),
        ("t.csv numeric.csv --model id3,c45 --method none", &["none"], "numeric"),
        ("absent.csv t.csv --model c45 --method weights", &[], "absent.csv"),
    ];
    for (arguments, failed, cause) in cases {
        let run = folder.run(&format!("compare {arguments} {QUICK} --json"));
        let document = json(&run.out);
        let (good, bad): (Vec<&Value>, Vec<&Value>) =
            document["results"].as_array().unwrap().iter().partition(|r| r["error"].is_null());
        assert_eq!(bad.iter().map(|result| &result["method"]).collect::<Vec<_>>(), failed);
        assert!(good.len() >= 2 && good.iter().all(|r| r["metrics"]["accuracy"]["mean"].is_f64()));
        let text = folder.run(&format!("compare {arguments} {QUICK}"));
        assert_eq!([run.code, text.code], [Some(1); 2]);
        says(&words(&text.out), &[cause, "ailed", "Verdict"]);
        says(&run.err, &[cause]);
    }
}

#[test]
fn training_on_a_marked_file_can_give_the_model_that_was_compared() {
    let folder = Folder::with(flagged());
    folder.ok("resample t.csv --method random-over --provenance -o marked.csv");
    let model = |options: &str| folder.ok(&format!("train {options}")).out;
    let document = compare(&folder, "marked.csv --method weights --model id3");
    let verdict = &document["tables"][0]["verdicts"][0];
    says(verdict["command"].as_str().unwrap(), &["--real-only"]);
    says(verdict["text"].as_str().unwrap(), &["recall goes from 0.00 to 1.00"]);
    assert_eq!(model("marked.csv --model c45 --real-only"), model("t.csv --model c45"));
    assert_ne!(model("marked.csv --model c45"), model("t.csv --model c45"));
    // These hold rows out, which the synthetic rows were built from.
    for options in ["", "--model c45 --method threshold", "--model c45:prune=rep"] {
        assert_eq!(model(&format!("marked.csv {options}")), model(&format!("t.csv {options}")));
    }
}
