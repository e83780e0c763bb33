//! Methods and models by name.

use experiments::{Method, NamedLearner};
use nominal_core::{Seed, Table};

use crate::{dataset, resample};

#[test]
fn a_methods_listed_defaults_are_the_ones_that_it_uses() {
    let table = dataset("credit-g").select(&(0..300).collect::<Vec<_>>());
    // Here a class has 0.7 times the rows of the largest and another 0.8, either side of `threshold`.
    let sizes = [("a", 40), ("b", 32), ("c", 28)];
    let near_threshold =
        sizes.map(|(class, size)| crate::rows(size, |row| format!("{row},{class}")));
    for table in [table, crate::table(&near_threshold.concat()), dataset("ecoli3")] {
        for help in Method::help() {
            let usual = resample(help.name, &table);
            for (key, default) in help.keys.iter().filter(|(_, default)| !default.is_empty()) {
                let typed = format!("{}:{key}={default}", help.name);
                assert!(resample(&typed, &table) == usual, "{typed}");
            }
        }
    }
}

#[test]
fn every_key_of_a_method_changes_what_it_does() {
    let table = dataset("abalone9-18");
    for help in Method::help() {
        let usual = resample(help.name, &table);
        for (key, _) in help.keys {
            let value = match key {
                "scale" => "false",
                "gap" => "column",
                "counts" if help.name == "random-under" => "50/30",
                "counts" => "700/700",
                "classes" => "",
                "k" | "m" | "clusters" | "percent" => "9",
                _ => "0.05",
            };
            let typed = format!("{}:{key}={value}", help.name);
            assert!(resample(&typed, &table) != usual, "{typed}");
        }
    }
}

fn learned(model: &str, table: &Table) -> String {
    let fitted = model.parse::<NamedLearner>().unwrap().learner().fit(table, Seed(1)).unwrap();
    serde_json::to_string(&fitted.model).unwrap()
}

#[test]
fn a_models_listed_defaults_are_the_ones_that_it_uses() {
    // Only a large table tells a third from a figure near it.
    let (large, small) = (dataset("nursery"), dataset("labor"));
    for help in NamedLearner::help() {
        let is_tree = help.keys.iter().any(|&(key, _)| key == "prune");
        let table = if is_tree { &large } else { &small };
        for &(key, default) in help.keys.iter().filter(|(_, default)| !default.is_empty()) {
            let pruning = match key {
                "confidence" | "raising" => ":prune=pessimistic",
                "holdout" | "strict" => ":prune=rep",
                "z" => ":prune=pre",
                _ => "",
            };
            let usual = format!("{}{pruning}", help.name);
            let typed = format!("{usual}:{key}={default}");
            assert!(learned(&typed, table) == learned(&usual, table), "{typed}");
        }
    }
}

#[test]
fn a_fault_in_a_name_or_a_key_is_explained() {
    let methods = [
        ("smoet", "did you mean \"smote\"?"),
        ("smote+", "there is no method \"\""),
        ("smote:bta=1", "did you mean \"beta\"?"),
        ("none:k=1", "it takes none"),
        ("smote:counts=5/x", "whole numbers between slashes"),
        ("smote:counts=5/5:beta=1", "not both"),
        ("smote:k", "should be key=value"),
        ("smote:k=2:k=3", "k is given twice"),
        ("smote:k=0", "k must be from 1 to 1000, not 0"),
        ("smote:k=-1", "k must be a positive whole number"),
        ("smote:beta=nan", "beta must be from 0 to 1"),
        ("smote:percent=inf", "percent must be above 0"),
        ("smote:beta=1:percent=5", "not both"),
        ("smote:gap=colum", "did you mean \"column\"?"),
        ("borderline-smote:m=0", "m must be from 1 to 1000"),
        ("de:cr=1.1", "cr must be from 0 to 1"),
        ("enn:q=0", "q must be above 0"),
        ("weights+smote", "come last"),
    ];
    let models = [
        ("C4.5", "did you mean \"c45\"?"),
        ("c45:holdout=0.5", "only applies with prune=rep"),
        ("c45:prune=rep:holdout=1", "holdout must be"),
        ("c45:prune=rep:holdout=1/0", "holdout must be"),
        ("id3:prune=pre:z=1:level=0.9", "not both"),
        ("forest:trees=0", "trees must be"),
        ("svm:c=0", "c must be"),
    ];
    let methods = methods.map(|(text, phrase)| (text.parse::<Method>().unwrap_err(), phrase));
    let models = models.map(|(text, phrase)| (text.parse::<NamedLearner>().unwrap_err(), phrase));
    for (error, phrase) in methods.into_iter().chain(models) {
        assert!(error.to_string().contains(phrase), "no {phrase:?} in: {error}");
    }
}

#[test]
fn a_plus_in_a_number_does_not_start_a_step() {
    let table = dataset("ecoli3");
    assert!(
        resample("smote:percent=2e+2+enn", &table) == resample("smote:percent=200+enn", &table)
    );
}

#[test]
fn a_table_without_rows_is_refused_or_returned_but_never_a_panic() {
    let empty = dataset("weather").select(&[]);
    for help in NamedLearner::help() {
        let learner: NamedLearner = help.name.parse().unwrap();
        assert!(learner.learner().fit(&empty, Seed(1)).is_err(), "{}", help.name);
    }
    for help in Method::help() {
        let resampled =
            nominal_core::Sampler::resample(&help.name.parse::<Method>().unwrap(), &empty, Seed(1));
        assert_eq!(resampled.map_or(0, |resampled| resampled.table.rows()), 0, "{}", help.name);
    }
}

#[test]
fn a_bare_value_after_a_comma_sweeps_the_last_key() {
    let cases = [
        ("adasyn-n:k=3,5,7", "adasyn-n:k=3 adasyn-n:k=5 adasyn-n:k=7"),
        ("smote:k=3, 5,none,enn", "smote:k=3 smote:k=5 none enn"),
        ("smote:gap=row,column+enn", "smote:gap=row+enn smote:gap=column+enn"),
        ("smote:percent=1e+2,2e+2", "smote:percent=1e+2 smote:percent=2e+2"),
        ("de:k=3,5:cr=0.5,1", "de:k=3:cr=0.5 de:k=3:cr=1 de:k=5:cr=0.5 de:k=5:cr=1"),
    ];
    for (list, expected) in cases {
        let methods = Method::list(list).unwrap();
        assert_eq!(methods.iter().map(Method::name).collect::<Vec<_>>().join(" "), expected);
    }
    let models = pipeline::NamedLearner::list("c45:prune=rep,none,forest").unwrap();
    let [sweep] = &pipeline::Sweep::among(models.iter().map(|it| it.name()))[..] else { panic!() };
    assert_eq!((&*sweep.pattern, &*sweep.key), ("c45:prune=*", "prune"));
    assert_eq!(sweep.members[1], ("none".into(), "c45:prune=none".into()));

    let huge = format!("de:k={0}:percent={0}", ["1"; 40].join(","));
    for (list, cause) in [("smote:k=3,adasin", "adasyn"), ("smote,5", "method"), (&huge, "1000")] {
        let error = Method::list(list).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
