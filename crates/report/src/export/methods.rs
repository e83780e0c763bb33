//! The methods paragraph: what was run and how it was tested, with the sources to cite.

use experiments::{Comparison, Method, NamedLearner, Protocol, Scheme};
use nominal_core::text::{counted, plain};
use pipeline::Help;

use super::latex::escaped;
use crate::findings::{goal, in_a_sentence, splits};
use crate::study::{Study, distinct};

/// Entries are set apart by an empty line.
const BIBLIOGRAPHY: &str = include_str!("sources.bib");

/// Each source's key in [`BIBLIOGRAPHY`], how a sentence cites it, and the methods and models that
/// come from it.
const SOURCES: &[(&str, &str, &[&str])] = &[
    ("chawla2002", "Chawla et al., 2002", &["smote", "smote-n"]),
    ("he2008", "He et al., 2008", &["adasyn", "adasyn-n", "adasyn-knn"]),
    ("kurniawati2017", "Kurniawati, 2017", &["adasyn-n", "adasyn-knn"]),
    ("han2005", "Han et al., 2005", &["borderline-smote"]),
    ("bunkhumpornpat2009", "Bunkhumpornpat et al., 2009", &["safe-level-smote"]),
    ("pham2018", "Pham et al., 2018", &["de", "dec", "cluster-clean"]),
    ("batista2004", "Batista et al., 2004", &["random-over", "random-under"]),
    ("tomek1976", "Tomek, 1976", &["tomek"]),
    ("wilson1972", "Wilson, 1972", &["enn"]),
    ("kubat1997", "Kubat and Matwin, 1997", &["one-sided"]),
    ("laurikkala2001", "Laurikkala, 2001", &["ncr"]),
    ("platt1999", "Platt, 1999", &["calibrate"]),
    ("quinlan1986", "Quinlan, 1986", &["id3"]),
    ("quinlan1993", "Quinlan, 1993", &["c45"]),
    ("breiman2001", "Breiman, 2001", &["forest", "auto"]),
    ("friedman2001", "Friedman, 2001", &["boost", "auto"]),
    ("cortes1995", "Cortes and Vapnik, 1995", &["svm"]),
    ("cover1967", "Cover and Hart, 1967", &["knn"]),
    ("nadeau2003", "Nadeau and Bengio, 2003", &[]),
    ("holm1979", "Holm, 1979", &[]),
    ("demsar2006", "Demšar, 2006", &[]),
];

/// Stretches of text, each with the keys of the sources that are cited after it.
#[derive(Default)]
pub(super) struct Paragraph(Vec<(String, Vec<&'static str>)>);

impl Paragraph {
    pub(super) fn of(study: &Study, first: &Comparison) -> Paragraph {
        let (mut it, tables) = (Paragraph::default(), &study.comparisons);
        let outcomes = || tables.iter().flat_map(|table| &table.outcomes);
        it.say(
            format!(
                "We used evenhand {} with seed {}. The methods were ",
                study.version, first.seed
            ),
            &[],
        );
        it.list(distinct(outcomes().map(|outcome| &*outcome.method)), &Method::help());
        it.say(". The models were ", &[]);
        it.list(distinct(outcomes().map(|outcome| &*outcome.model)), &NamedLearner::help());
        it.say(format!(". {} ", protocol(tables)), &[]);
        if outcomes().any(|outcome| outcome.protocol == Protocol::BeforeSplit) {
            it.say("Figures marked before-split come from resampling the whole table first, which leaks test rows into training; they take no part in any test. ", &[]);
        }
        if let Some(goal) = goal(first.aim) {
            it.say(format!("Each decision was tuned on training rows for {goal}. "), &[]);
        }
        it.say(
            format!(
                "Figures pool the test folds of a repeat, except the areas under curves, which average them, \
                 and are then averaged over the repeats. On each table, each method's {} was compared with \
                 that of {} by a two-sided t-test whose jackknife variance was corrected for overlapping \
                 training sets",
                first.metric.in_words(),
                in_a_sentence(&first.baseline)
            ),
            &["nadeau2003"],
        );
        it.say(", at the 5% level after Holm's correction", &["holm1979"]);
        if study.contests().next().is_some() {
            it.say(". Over the tables, we used Wilcoxon's signed-rank test with the same correction, and Friedman's test with Nemenyi's critical difference", &["demsar2006"]);
        }
        it.say(".", &[]);
        it
    }

    fn say(&mut self, text: impl Into<String>, keys: &[&'static str]) {
        self.0.push((text.into(), keys.to_vec()));
    }

    /// Each name, with the defaults of the keys that it does not give, and its sources.
    fn list(&mut self, names: Vec<&str>, known: &[Help]) {
        for (at, name) in names.into_iter().enumerate() {
            let (mut defaults, mut keys) = (Vec::new(), Vec::new());
            for step in name.split('+') {
                let mut words = step.split([':', '=']).map(str::trim);
                let Some(help) =
                    words.next().and_then(|it| known.iter().find(|help| help.name == it))
                else {
                    continue;
                };
                let given: Vec<&str> = words.step_by(2).collect();
                let rest = help
                    .keys
                    .iter()
                    .filter(|(key, value)| !value.is_empty() && !given.contains(key));
                defaults.extend(rest.map(|(key, value)| format!("{key}={value}")));
                keys.extend(SOURCES.iter().filter(|it| it.2.contains(&help.name)).map(|it| it.0));
            }
            self.say(format!("{}{name}", if at > 0 { "; " } else { "" }), &distinct(keys));
            if !defaults.is_empty() {
                self.say(format!(", with the defaults {}", defaults.join(", ")), &[]);
            }
        }
    }

    fn written(&self, text: impl Fn(&str) -> String, cite: impl Fn(&[&str]) -> String) -> String {
        let part = |(words, keys): &(String, Vec<&str>)| match keys.is_empty() {
            true => text(words),
            false => text(words) + &cite(keys),
        };
        self.0.iter().map(part).collect::<String>() + "\n"
    }

    pub(super) fn text(&self) -> String {
        let cite = |keys: &[&str]| {
            let sources = SOURCES.iter().filter(|source| keys.contains(&source.0));
            format!(" ({})", sources.map(|source| source.1).collect::<Vec<_>>().join("; "))
        };
        self.written(|text| plain(text).into(), cite)
    }

    pub(super) fn latex(&self) -> String {
        self.written(escaped, |keys| format!("~\\cite{{{}}}", keys.join(",")))
    }

    /// The entries that it cites.
    pub(super) fn bibtex(&self) -> String {
        let keys = || self.0.iter().flat_map(|(_, keys)| keys);
        let is_cited = |entry: &&str| keys().any(|key| entry.contains(&format!("{{{key},")));
        BIBLIOGRAPHY.trim_end().split("\n\n").filter(is_cited).collect::<Vec<_>>().join("\n\n")
            + "\n"
    }
}

fn protocol(tables: &[Comparison]) -> String {
    let each = distinct(tables.iter().map(splits)).into_iter().map(|how| {
        format!(
            "{how} on {}",
            counted(tables.iter().filter(|it| splits(it) == how).count(), "table")
        )
    });
    let schemes =
        distinct(tables.iter().map(|table| table.scheme)).into_iter().map(|scheme| match scheme {
            Scheme::Stratified => " Folds were stratified by class.",
            Scheme::Grouped => {
                " Grouped folds were stratified, with each group or set of copied rows in one fold."
            }
            Scheme::Forward => {
                " In forward validation, each period was tested by a model of the earlier rows."
            }
            Scheme::Given => "",
        });
    format!(
        "All were tested on the same splits: {}.{} Resampling, scaling and tuning saw only the training \
         rows of each split, and every test row was real.",
        each.collect::<Vec<_>>().join(", and "),
        schemes.collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_source_has_an_entry_and_names_what_exists() {
        let names: Vec<_> =
            [Method::help(), NamedLearner::help()].concat().iter().map(|it| it.name).collect();
        for (key, _, cited_by) in SOURCES {
            let entry = Paragraph(vec![(String::new(), vec![key])]).bibtex();
            assert_eq!(entry.matches('@').count(), 1, "{key}");
            assert!(cited_by.iter().all(|name| names.contains(name)), "{key}");
        }
    }
}
