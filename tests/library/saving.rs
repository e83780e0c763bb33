//! The model file.

use experiments::{Classifier, NamedLearner};
use nominal_core::{Model, Seed};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};

use crate::{dataset, fit};

fn saved(classifier: &Classifier) -> Vec<u8> {
    let mut file = Vec::new();
    classifier.save(&mut file).unwrap();
    file
}

#[test]
fn a_loaded_model_gives_exactly_the_scores_that_it_gave_in_memory() {
    let listed = NamedLearner::help().into_iter().map(|help| help.name);
    for model in listed.chain(["c45:prune=rep", "svm:kernel=linear", "svm:solver=linfa"]) {
        let names = if model == "id3" { ["weather", "contact-lenses"] } else { ["labor", "glass"] };
        for table in names.map(dataset) {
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
fn a_file_that_is_not_a_model_of_this_version_is_refused_in_words() {
    let file = saved(&fit("threshold", "c45", &dataset("weather")).model);
    let with = |changes: &[(&str, Value)]| {
        let mut model: Value = serde_json::from_slice(&file).unwrap();
        changes.iter().for_each(|(key, value)| model[key] = value.clone());
        model.to_string().into_bytes()
    };
    let cases = [
        (with(&[("format_version", json!(3))]), "upgrade evenhand"),
        (with(&[("format_version", json!(3)), ("model", json!("new"))]), "upgrade evenhand"),
        (with(&[("format_version", json!(0))]), "no valid format_version"),
        (with(&[("format", json!("other"))]), "not a model"),
        (with(&[("decision", json!({"factors": [1.0]}))]), "one positive factor for each class"),
        (
            with(&[("calibrator", json!({"factors": [1.0, 0.0]}))]),
            "one positive factor for each class",
        ),
        (file[..file.len() / 2].to_vec(), "damaged"),
        (b"outlook,play\nsunny,no\n".to_vec(), "not a model"),
        (b"{}".to_vec(), "not a model"),
        (Vec::new(), "not a model"),
        (b"[".repeat(100_000), "not a model"),
    ];
    for (bytes, phrase) in cases {
        let error = Classifier::load(&bytes).unwrap_err().to_string();
        assert!(error.contains(phrase), "no {phrase:?} in: {error}");
    }
}

/// Replaces, drops or doubles one random part of `value`.
fn damage(value: &mut Value, random: &mut nominal_core::Random) {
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
    let table = dataset("labor");
    for model in ["c45:prune=none", "forest:trees=2", "svm", "svm:kernel=linear"] {
        let whole: Value =
            serde_json::from_slice(&saved(&fit("threshold", model, &table).model)).unwrap();
        let mut refused = 0;
        for seed in 0..400 {
            let (mut file, random) = (whole.clone(), &mut Seed(seed).random());
            damage(if seed % 8 == 0 { &mut file } else { &mut file["model"] }, random);
            match Classifier::load(file.to_string().as_bytes()).and_then(|m| m.scores(&table)) {
                Ok(scores) => {
                    let sums_to_one = |row: &[f64]| (row.iter().sum::<f64>() - 1.0).abs() < 1e-5;
                    assert!(scores.iter().all(sums_to_one), "{model}, seed {seed}: {file}");
                }
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 100, "{model}: only {refused} were refused");
    }
}
