//! The examples and lists at the end of each `--help`.

use pipeline::{Help, Method, NamedLearner};

pub(crate) const MAIN: &str = "\
Example:
  evenhand inspect survey.csv
  evenhand train survey.csv --recall 0.9 -o model.json
  evenhand compare survey.csv --recall 0.9 --report report.html
  evenhand predict model.json new.csv --top 200 --reasons 3 -o calls.xlsx";

pub(crate) const INSPECT: &str = "\
Example:
  evenhand inspect survey.csv --target outcome --nominal region,grade";

pub(crate) const SHOW: &str = "\
Example:
  evenhand show model.json --as rules
  evenhand show model.json --as svg -o tree.svg
  evenhand show rules.json --as card -o card.html";

pub(crate) const PREDICT: &str = "\
Example:
  evenhand predict model.json new.csv -o predicted.csv
  evenhand predict model.json new.csv --top 200 --reasons 3 -o calls.xlsx";

pub(crate) const EVALUATE: &str = "\
Example:
  evenhand evaluate model.json next-quarter.csv --report check.html";

pub(crate) const MANUAL: &str = "\
Example:
  evenhand manual share && man share/man/evenhand.1";

pub(crate) fn compare() -> String {
    format!(
        "{}\n{}\nExample:
  evenhand compare survey.csv
  evenhand compare a.csv b.csv --method adasyn-n:k=7,smote+enn --model c45,svm --report out.html",
        methods(|_| true),
        models()
    )
}

pub(crate) fn resample() -> String {
    format!(
        "{}\nExample:
  evenhand resample survey.csv --method adasyn-n:k=5:beta=0.9 --provenance -o balanced.csv",
        methods(Method::resamples)
    )
}

pub(crate) fn train() -> String {
    format!(
        "{}\n{}\nExample:
  evenhand train survey.csv --model c45:prune=rep --method smote-n -o model.json",
        methods(|_| true),
        models()
    )
}

fn methods(shown: fn(&Method) -> bool) -> String {
    let mut entries = Method::help();
    entries.retain(|entry| entry.name.parse().is_ok_and(|method| shown(&method)));
    list("Methods, as NAME[:key=value]..., chained with +:", &entries)
}

fn models() -> String {
    list("Models, as NAME[:key=value]...:", &NamedLearner::help())
}

fn list(heading: &str, entries: &[Help]) -> String {
    let mut text = format!("{heading}\n");
    for Help { name, summary, keys } in entries {
        text += &format!("  {name:18}{summary}\n");
        let key = |&(key, default): &(&str, &str)| {
            if default.is_empty() { key.into() } else { format!("{key}={default}") }
        };
        for line in keys.chunks(6) {
            text +=
                &format!("{:22}{}\n", "", line.iter().map(key).collect::<Vec<String>>().join(" "));
        }
    }
    text
}
