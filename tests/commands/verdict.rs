//! Tables that could mislead a verdict. Those in verdict/ are generated.

use nominal_core::Seed;
use rand::RngExt;
use serde_json::Value;

use crate::{Folder, dataset, flagged, json, says, words};

fn compare(folder: &Folder, arguments: &str) -> Value {
    json(&folder.ok(&format!("compare {arguments} --json")).out)
}

fn mean(result: &Value, metric: &str) -> f64 {
    result["metrics"][metric]["mean"].as_f64().unwrap()
}

#[test]
fn the_tested_change_is_the_difference_of_the_means_when_folds_lack_a_class() {
    let cases = [
        (
            include_str!("verdict/class-by-patient.csv"),
            "--group patient --model svm -m weights",
            Some(0.081),
        ),
        (include_str!("verdict/six-rare-rows.csv"), "--model c45 -m smote", Some(0.025)),
        (include_str!("verdict/leave-one-out.csv"), "--model svm -m weights --folds 120", None),
    ];
    for (table, options, expected) in cases {
        let results = &compare(&Folder::with(table), &format!("t.csv {options}"))["results"];
        let gap = mean(&results[1], "balanced_accuracy") - mean(&results[0], "balanced_accuracy");
        let [low, change, high] =
            ["low", "mean", "high"].map(|key| results[1]["difference"][key].as_f64().unwrap());
        assert!(
            low < change && change < high && change == gap && gap > 0.0,
            "{options}: {results}"
        );
        assert!(
            expected.is_none_or(|expected| (change - expected).abs() < 5e-4),
            "{options}: {change}"
        );
    }
}

#[test]
fn many_small_wins_do_not_outweigh_larger_losses() {
    let folder = Folder::with("");
    let names: Vec<String> = (0..27).map(|at| format!("{at}.csv")).collect();
    for (at, name) in names.iter().enumerate() {
        let [gain, loss] =
            [include_str!("verdict/small-gain.csv"), include_str!("verdict/large-loss.csv")];
        folder.write(name, if at < 14 { gain } else { loss });
    }
    let options = format!("{} --model c45 -m random-under --repeats 1", names.join(" "));
    let ranking = &compare(&folder, &options)["rankings"][0];
    assert_eq!([&ranking["ranks"][1]["wins"], &ranking["ranks"][1]["losses"]], [14, 13]);
    assert!(ranking["winner"].is_null());
    says(ranking["text"].as_str().unwrap(), &["Clearly worse than doing nothing: random-under"]);
}

#[test]
fn pasted_noise_scores_no_better_than_chance() {
    let random = &mut Seed(1).random();
    for (is_nominal, pasted) in [(true, 600), (false, 600), (false, 180)] {
        let mut row = || {
            let cell = |_| match is_nominal {
                true => format!("c{},", random.random_range(0..4)),
                false => format!("{:.4},", random.random::<f64>()),
            };
            let cells: String = (0..10).map(cell).collect();
            cells + if random.random_bool(0.2) { "yes\n" } else { "no\n" }
        };
        let rows: Vec<String> = (0..600).map(|_| row()).collect();
        let folder = Folder::with(format!(
            "a,b,c,d,e,f,g,h,i,j,y\n{}{}",
            rows.concat(),
            rows[..pasted].concat()
        ));
        let run = |options: &str| {
            let run = folder.ok(&format!(
                "compare t.csv --model forest:trees=20 -m threshold --repeats 1 --json {options}"
            ));
            assert!(
                !run.err.contains("gives the class away") || !options.is_empty(),
                "{}",
                run.err
            );
            (json(&run.out), run.err)
        };
        let (document, notices) = run("");
        says(&notices, &[&format!("{pasted} repeated rows"), "--copies free"]);
        for result in document["results"].as_array().unwrap() {
            assert!((mean(result, "balanced_accuracy") - 0.5).abs() < 0.07, "{result}");
        }
        assert!(document["tables"][0]["best"].is_null());
        let (document, _) = run("--copies free");
        assert!(mean(&document["results"][0], "balanced_accuracy") > 0.6);
        says(document["tables"][0]["best"]["command"].as_str().unwrap(), &["--copies free"]);
    }
}

#[test]
fn flagging_everyone_is_shown_and_never_recommended() {
    // Each value has a few rare rows, so the best recall comes from flagging every row.
    let table = "on,rare\n".repeat(40)
        + &"off,rare\n".repeat(20)
        + &"on,usual\n".repeat(60)
        + &"off,usual\n".repeat(400);
    let folder = Folder::with(format!("flag,class\n{table}"));
    let options = "t.csv --model id3 --metric recall -m weights,threshold";
    let document = compare(&folder, options);
    assert_eq!(mean(&document["results"][2], "specificity"), 0.0);
    let table = &document["tables"][0];
    assert_eq!([&table["verdicts"][0]["winner"], &table["best"]["method"]], ["weights"; 2]);
    assert_eq!(table["flag_everyone"]["recall"]["mean"], 1.0);
    let out = words(&folder.ok(&format!("compare {options}")).out);
    says(&out, &["flag everyone 0.115 0.500", "flag no one 0.885 0.500", "its precision is 0.40"]);
    says(
        &out,
        &["threshold scores better than doing nothing, but is no better than flagging everyone"],
    );

    let document = compare(&folder, "t.csv --model id3 --metric recall -m threshold");
    assert!(
        document["tables"][0]["verdicts"][0]["command"].is_null()
            && document["tables"][0]["best"].is_null()
    );
}

#[test]
fn several_models_end_with_one_choice_and_its_command() {
    let folder = Folder::with(flagged());
    let options = "t.csv --model id3,c45,c45:min-leaf=100 -m weights";
    let best = &compare(&folder, options)["tables"][0]["best"];
    assert_eq!([&best["model"], &best["method"]], ["id3", "weights"]);
    assert_eq!(best["as_good"], serde_json::json!([{"model": "c45", "method": "weights"}]));
    let (out, command) =
        (folder.ok(&format!("compare {options}")).out, best["command"].as_str().unwrap());
    assert_eq!(out.lines().last().unwrap().trim(), command);
    says(
        &words(&out),
        &["Overall, the choice is id3 with weights", "As good within the noise: c45 with weights."],
    );

    // The command gives the same decisions, and the true chance: 15 of the 45 rows with the flag are rare.
    says(command, &["--method weights+calibrate+threshold"]);
    folder.ok(command.strip_prefix("evenhand ").unwrap());
    let predicted = folder.ok("predict model.json t.csv").out;
    let header: Vec<&str> = predicted.lines().next().unwrap().split(',').collect();
    let row: Vec<&str> =
        predicted.lines().find(|line| line.starts_with("on,")).unwrap().split(',').collect();
    let cell = |name| row[header.iter().position(|&it| it == name).unwrap()];
    assert_eq!(cell("predicted"), "rare");
    assert!((cell("score_rare").parse::<f64>().unwrap() - 1.0 / 3.0).abs() < 0.05, "{row:?}");
}

#[test]
fn a_goal_decides_the_verdict() {
    let folder = Folder::with(flagged());
    let document = compare(&folder, "t.csv --model id3 --cost miss=10,alarm=1");
    let (table, results) = (&document["tables"][0], document["results"].as_array().unwrap());
    assert!(results.iter().all(|result| result["method"] != "threshold"));
    // Flagging by the flag costs 30 false alarms, everyone 120, and no one 15 misses.
    let costs = [&results[0]["metrics"], &table["flag_everyone"], &table["flag_no_one"]];
    for (metrics, total) in costs.into_iter().zip([30.0, 120.0, 150.0]) {
        assert!((metrics["cost"]["mean"].as_f64().unwrap() - total / 135.0).abs() < 1e-12);
    }
    says(table["best"]["command"].as_str().unwrap(), &["--cost miss=10,alarm=1"]);

    // No cut is right about more than a third of the rows that it flags.
    let table = &compare(&folder, "t.csv --model id3 -m weights --precision 0.9")["tables"][0];
    assert!(table["best"].is_null() && table["verdicts"][0]["command"].is_null());
    says(
        table["verdicts"][0]["text"].as_str().unwrap(),
        &["Nothing meets the goal", "precision 0.333"],
    );
}

#[test]
fn another_method_can_be_the_baseline() {
    let folder = Folder::with(dataset("yeast4"));
    let document =
        compare(&folder, "t.csv --model c45 -m smote:k=3,5 --baseline random-under --repeats 1");
    let results = document["results"].as_array().unwrap();
    let methods: Vec<_> = results.iter().map(|result| &result["method"]).collect();
    assert_eq!(methods, ["none", "random-under", "smote:k=3", "smote:k=5"]);
    assert!(results[1]["difference"].is_null());
    for result in [&results[0], &results[2]] {
        let gap = mean(result, "balanced_accuracy") - mean(&results[1], "balanced_accuracy");
        assert_eq!(result["difference"]["mean"], gap);
    }
    says(
        document["tables"][0]["verdicts"][0]["text"].as_str().unwrap(),
        &["no method clearly beats random-under"],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_command_runs_when_a_name_has_a_line_break() {
    let folder = Folder::with(flagged().replace("class", "\"the\n100% class\""));
    let out =
        folder.shell("\"$0\" compare t.csv --model id3 -m weights --target 'the\n100% class'").out;
    let command = out.lines().last().unwrap().trim().strip_prefix("evenhand ").unwrap();
    let run = folder.shell(&format!("\"$0\" {command}"));
    assert_eq!(run.code, Some(0), "{command}: {}", run.err);
}
