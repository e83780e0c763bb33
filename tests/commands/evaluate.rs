//! From a trained model to a decision: the summary, the card and `evaluate`.

use crate::runner::{Folder, says};
use crate::{dataset, json, repository_file, words};

/// A folder with every other row of `table` in `t.csv`, and the rest in `new.csv`.
fn halves(table: &str) -> Folder {
    let (header, rows) = table.split_once('\n').unwrap();
    let half = |first| {
        let rows = rows.lines().skip(first).step_by(2);
        [header].into_iter().chain(rows).map(|line| format!("{line}\n")).collect::<String>()
    };
    let folder = Folder::with(half(0));
    folder.write("new.csv", half(1));
    folder
}

#[test]
fn figures_match_scikit_learn() {
    let cases = json(&repository_file("tests/expected/evaluate.json"));
    assert_eq!(cases.as_array().unwrap().len(), 2);
    for case in cases.as_array().unwrap() {
        let folder = halves(&dataset(case["table"].as_str().unwrap()));
        folder.ok("train t.csv --model naive-bayes -o m.json");
        let positive = case["positive"].as_str().unwrap();
        let run = folder.ok(&format!(
            "evaluate m.json new.csv --json --cost miss=10,alarm=1 --positive {positive}"
        ));
        let found = json(&run.out);
        assert_eq!(found["confusion"], case["confusion"]);
        let near = |metric: &str, part: &str, expected: &serde_json::Value| {
            let figure = found["metrics"][metric][part].as_f64().unwrap();
            // Rounding can order two rows whose scores are tied.
            let tolerance = if metric.ends_with("auc") { 2e-4 } else { 1e-5 };
            assert!(
                (figure - expected.as_f64().unwrap()).abs() < tolerance,
                "{metric} {part}: {figure} for {expected}"
            );
        };
        case["metrics"]
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(metric, value)| near(metric, "value", value));
        for (metric, ends) in case["intervals"].as_object().unwrap() {
            near(metric, "low", &ends[0]);
            near(metric, "high", &ends[1]);
        }
    }
}

#[test]
fn a_model_is_held_to_what_training_promised() {
    let folder = halves(&dataset("pima"));
    let trained = folder.ok("train t.csv --model logistic --recall 0.8 -o m.json").err;
    says(&trained, &["when its score is above 0.", "recall: 8", "precision: ", "95% interval"]);
    let run = folder.ok("evaluate m.json new.csv");
    says(&words(&run.out), &["384 rows", "promised", "no worse than it promised"]);
    assert_eq!(run.err, "");

    let swapped =
        folder.read("new.csv").replace("positive", "other").replace("negative", "positive");
    folder.write("swapped.csv", swapped.replace("other", "negative"));
    says(&words(&folder.ok("evaluate m.json swapped.csv").out), &["clearly worse", "recall is 0."]);

    let run = folder.ok("evaluate m.json t.csv --json");
    says(&run.err, &["These rows are ones that the model was trained on"]);
    assert_eq!(json(&run.out)["share_trained_on"], 1.0);
    folder.run("evaluate m.json new.csv --positive maybe").fails(2, &["tested_positive"]);
    folder.run("evaluate m.json new.csv --report new.csv").fails(2, &["new.csv"]);
}

#[test]
fn a_model_of_format_1_can_be_evaluated() {
    let folder = Folder::with(dataset("labor"));
    folder.write("m.json", repository_file("tests/saved-models/1/forest.json"));
    let found = json(&folder.ok("evaluate m.json t.csv --json --report r.html").out);
    assert!(found["positive"] == "bad" && found["promised"].is_null());
    says(&folder.read("r.html"), &["The columns that matter", "wage-increase-first-year"]);
}

#[test]
fn the_card_counts_real_rows_and_names_stay_text() {
    let rows = [("<b>on,<i>\n", 38), ("<b>on,no\n", 128), ("off,<i>\n", 4), ("off,no\n", 830)];
    let table =
        "</td>,<script>\n".to_owned() + &rows.map(|(row, count)| row.repeat(count)).concat();
    let folder = Folder::with(table);
    folder.ok("train t.csv --model rules --method random-over -o m.json");
    let expected = "IF </td> = <b>on THEN <script> = <i> (38 of 166 rows are <i>, 23%)\n\
                    OTHERWISE <script> = no (4 of 834 rows are <i>, 0.5%)\n";
    assert_eq!(folder.ok("show m.json").out, expected);
    let card = folder.ok("show m.json --as card").out;
    // Every fold finds the same rule, so its sensitivity is 38 of 42, with Wilson's interval.
    says(&card, &["38 of 166", "&lt;/td&gt; = &lt;b&gt;on", "<b>90%</b></td><td>78% to 96%"]);
    folder.ok("evaluate m.json t.csv --report r.html");
    for page in [card, folder.read("r.html")] {
        assert!(!["<script", "<i>", "<b>on"].iter().any(|markup| page.contains(markup)), "{page}");
    }
}

#[test]
fn show_sums_up_any_model_and_names_the_one_for_a_form() {
    let folder = halves(&dataset("pima"));
    folder.ok("train t.csv -o m.json");
    let summary = folder.ok("show m.json").out;
    says(&summary, &["Members", "boosting", "Figures on 384 held-out", "importance\nplas "]);
    folder.run("show m.json --as tree").fails(2, &["--model c45"]);
    folder.run("show m.json --as card").fails(2, &["--model rules"]);
}

#[test]
fn a_call_list_is_sorted_and_gives_reasons() {
    // A row is rare if it is on the monthly plan, and more often so if it joined late.
    let rows = [
        ("monthly,2024-05-01,rare\n", 18),
        ("monthly,2024-05-01,usual\n", 2),
        ("monthly,2020-01-09,rare\n", 10),
        ("monthly,2020-01-09,usual\n", 30),
        ("yearly,2024-05-01,usual\n", 100),
        ("yearly,2020-01-09,usual\n", 100),
    ];
    let folder = Folder::with(
        "=plan,joined,class\n".to_owned() + &rows.map(|(row, count)| row.repeat(count)).concat(),
    );
    folder.ok("train t.csv --model c45 --numeric joined -o m.json");
    folder.write("new.csv", "id,=plan,joined\na,yearly,2024-05-01\nb,monthly,2020-01-09\nc,monthly,2024-05-01\nd,monthly,2020-01-09\n");
    let expected = "id,=plan,joined,predicted,score_rare,score_usual,reason_1,reason_2\n\
                    c,monthly,2024-05-01,rare,0.9,0.1,'=plan = monthly,joined = 2024-05-01\n\
                    b,monthly,2020-01-09,usual,0.25,0.75,'=plan = monthly,\n";
    assert_eq!(folder.ok("predict m.json new.csv --top 2 --reasons 2").out, expected);
    let ids = |options: &str| {
        let out = folder.ok(&format!("predict m.json new.csv {options}")).out;
        out.lines().skip(1).map(|line| &line[..1]).collect::<String>()
    };
    assert_eq!(
        ["--top 99", "--top 2 --positive usual", "--reasons 1"].map(ids),
        ["cbda", "ab", "abcd"]
    );
    folder.run("predict m.json new.csv --top 0").fails(2, &["--top"]);
}

#[test]
fn a_model_of_format_1_gives_a_call_list() {
    let folder = Folder::with(dataset("labor"));
    folder.write("m.json", repository_file("tests/saved-models/1/c45.json"));
    let run = folder.ok("predict m.json t.csv --top 1 --reasons 1");
    says(&run.out, &[",bad,bad,", ",wage-increase-first-year = 2"]);
    says(&run.err, &["\"bad\" is taken as the rarest", "--positive"]);
}

#[test]
fn predict_notices_a_change_of_unit() {
    let table = |scale: usize| {
        (0..100).map(move |row| format!("{},{}\n", (40 + row / 2) * scale, ["no", "yes"][row / 80]))
    };
    let folder = Folder::with("weight,class\n".to_owned() + &table(1).collect::<String>());
    folder.write("grams.csv", "weight,class\n".to_owned() + &table(1000).collect::<String>());
    folder.ok("train t.csv --model logistic -o m.json");
    assert_eq!(folder.ok("predict m.json t.csv").err, "");
    says(
        &folder.ok("predict m.json grams.csv").err,
        &["\"weight\" runs from 40000 to 89000, against 40 to 89"],
    );
}
