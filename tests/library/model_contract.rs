//! What every model promises. A model joins by being listed in `NamedLearner::help`.

use std::sync::atomic::{AtomicUsize, Ordering};

use experiments::{Classifier, Metric, NamedLearner};
use metrics::Curves;
use nominal_core::split::Folds;
use nominal_core::{
    AsIs, Code, Error, Model, Preparation, Prepared, Progress, Random, Sampler, Scores, Seed, Table,
};
use pipeline::Method;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::contract::awkward_tables;
use crate::leakage::shuffled;
use crate::{dataset, experiment, fit, near, on_threads, rows, run, saved, table};

/// The settings that take another path through a model.
const VARIANTS: [&str; 6] = [
    "c45:prune=rep",
    "svm:kernel=linear",
    "boost:trees=20",
    "forest:trees=20:balanced=true",
    "logistic:c=auto:shape=smooth",
    "logistic:shape=kernel",
];

fn models() -> impl Iterator<Item = &'static str> {
    NamedLearner::help().into_iter().map(|help| help.name).chain(VARIANTS)
}

/// Two classes with missing cells, and more classes. ID3 takes only nominal columns.
fn tables(model: &str) -> [Table; 2] {
    if model == "id3" { ["vote", "contact-lenses"] } else { ["labor", "glass"] }.map(dataset)
}

/// Nominal rows that all differ, with classes that have nothing to do with them.
fn noise() -> Table {
    let random = &mut Seed(3).random();
    table(&rows(400, |_| {
        let cells: String = (0..12).map(|_| format!("c{},", random.random_range(0..4))).collect();
        cells + if random.random_bool(0.25) { "rare" } else { "usual" }
    }))
}

#[track_caller]
fn check_sums(scores: &Scores, case: &str) {
    let is_sound = |row: &[f64]| {
        row.iter().all(|&score| score >= 0.0) && (row.iter().sum::<f64>() - 1.0).abs() < 1e-5
    };
    assert!(scores.iter().all(is_sound), "{case}");
}

#[test]
fn a_model_is_the_same_at_any_thread_count() {
    for model in models() {
        // The first is large enough to be cut into several jobs.
        let names = if model == "id3" { ["nursery", "car"] } else { ["page-blocks0", "glass"] };
        for name in names {
            let [one, three] = [1, 3].map(|threads| {
                on_threads(threads, || {
                    let table = dataset(name);
                    let trained = fit("none", model, &table).model;
                    (saved(&trained), trained.predict(&table))
                })
            });
            assert!(one == three, "{model} on {name}");
        }
    }
}

#[test]
fn a_loaded_model_gives_exactly_the_scores_that_it_gave_in_memory() {
    for model in models().chain(["svm:solver=linfa"]) {
        for table in tables(model) {
            for method in ["none", "weights", "smote+calibrate+threshold"] {
                let trained = fit(method, model, &table).model;
                let loaded = Classifier::load(&saved(&trained)).unwrap();
                assert!(loaded.predict(&table) == trained.predict(&table), "{model} with {method}");
                assert_eq!((loaded.method(), loaded.learner()), (method, model));
                assert!(saved(&loaded) == saved(&trained), "{model} with {method}");
            }
        }
    }
}

#[test]
fn awkward_tables_give_models_that_load_and_score() {
    for (name, table) in awkward_tables() {
        for model in models().filter(|&model| model != "id3") {
            let case = format!("{model} on {name}");
            let loaded = Classifier::load(&saved(&fit("none", model, &table).model));
            check_sums(&loaded.expect(&case).scores(&table).unwrap(), &case);
        }
    }
}

/// Replaces, drops or doubles one random part of `value`.
fn damage(value: &mut Value, random: &mut Random) {
    let goes_deeper = random.random_bool(0.9);
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let at = random.random_range(0..fields.len());
            damage(fields.values_mut().nth(at).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => {
            let at = random.random_range(0..items.len());
            match (goes_deeper, random.random()) {
                (true, _) => damage(&mut items[at], random),
                (false, true) => drop(items.remove(at)),
                (false, false) => items.push(items[at].clone()),
            }
        }
        _ => {
            let odd = json!([0, 1, 2, 7, -1, 65535, u32::MAX, 1e308, -1e308, 1e-320, null, "", []]);
            *value = odd.as_array().unwrap().choose(random).unwrap().clone();
        }
    }
}

#[test]
fn a_damaged_model_is_refused_or_still_gives_scores() {
    for model in models() {
        let [table, _] = tables(model);
        let bytes = saved(&fit("threshold", model, &table).model);
        assert!(Classifier::load(&bytes[..bytes.len() / 2]).is_err(), "{model}");
        let whole: Value = serde_json::from_slice(&bytes).unwrap();
        let (tries, mut refused) = ((10_000_000 / bytes.len() as u64).clamp(80, 400), 0);
        for seed in 0..tries {
            let (mut file, random) = (whole.clone(), &mut Seed(seed).random());
            damage(if seed % 8 == 0 { &mut file } else { &mut file["model"] }, random);
            match Classifier::load(file.to_string().as_bytes()).and_then(|m| m.scores(&table)) {
                Ok(scores) => check_sums(&scores, &format!("{model}, seed {seed}")),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > tries / 4, "{model}: only {refused} of {tries} were refused");
    }
}

#[test]
fn with_shuffled_labels_no_model_beats_chance() {
    for model in models() {
        let table = if model == "id3" { noise() } else { shuffled("credit-g") };
        let comparison = run(&experiment(&["none"], &[model], 3, 1), &table);
        // The area's standard error is 0.02 on credit-g, and 0.033 on the noise.
        let tolerance = if model == "id3" { 0.1 } else { 0.07 };
        near(comparison.outcomes[0].mean(Metric::RocAuc).unwrap(), 0.5, tolerance, model);
    }
}

/// The ROC AUC of the scores that `model` tunes itself on. It is near 0.5 on noise unless rows leak.
fn inner_area(model: &str, table: &Table, preparation: &dyn Preparation) -> f64 {
    let named: NamedLearner = model.parse().unwrap();
    let folds = named.learner().inner_folds(table, Seed(1));
    let held_out = named.learner().fit_out_of_fold(table, preparation, &folds, Seed(1)).unwrap().1;
    assert!(held_out.rows.iter().all(|&row| !table.is_synthetic(row as usize)), "{model}");
    let is_first = held_out.labels(table).into_iter().map(|label: Code| label == 0);
    Curves::new(held_out.scores.of_class(0).zip(is_first).collect()).unwrap().roc_auc
}

#[test]
fn no_made_row_and_no_copy_of_a_held_out_row_reaches_an_inner_fold() {
    let (noise, copying) = (noise(), "random-over".parse::<Method>().unwrap());
    let marked = copying.resample(&noise, Seed(1)).unwrap().table;
    let sources: Vec<u32> = (0..1200).map(|row| row / 3).collect();
    let copies = noise.select(&sources);
    // Copies that nothing marks do lift the area, so the checks below can fail.
    assert!(inner_area("forest", &copies, &AsIs) > 0.9);
    let grouped = copies.with_groups(sources).unwrap();
    for model in models() {
        near(inner_area(model, &noise, &copying), 0.5, 0.12, &format!("{model}, resampling"));
        near(inner_area(model, &marked, &AsIs), 0.5, 0.12, &format!("{model}, marked rows"));
        near(inner_area(model, &grouped, &AsIs), 0.5, 0.12, &format!("{model}, grouped copies"));
    }
}

/// Cancels the work when it is asked for rows, and counts how often that is.
struct Cancelling(AtomicUsize);

impl Preparation for Cancelling {
    fn apply<'t>(&'t self, table: &'t Table, seed: Seed) -> nominal_core::Result<Prepared<'t>> {
        self.0.fetch_add(1, Ordering::Relaxed);
        table.progress().cancel();
        AsIs.apply(table, seed)
    }
}

#[test]
fn a_fit_that_is_cancelled_stops_there() {
    for model in models() {
        let named: NamedLearner = model.parse().unwrap();
        let (learner, cancelling) = (named.learner(), Cancelling(0.into()));
        let watched = || noise().with_progress(&Progress::default());
        let fitted = learner.fit_prepared(&watched(), &cancelling, Seed(1));
        assert_eq!(fitted.err(), Some(Error::Cancelled), "{model}");
        let folds = Folds::inner(&watched(), 3, Seed(1));
        let fitted = learner.fit_out_of_fold(&watched(), &cancelling, &folds, Seed(1));
        assert_eq!(fitted.err(), Some(Error::Cancelled), "{model}");
        assert_eq!(cancelling.0.into_inner(), 2, "{model}");
    }
}
