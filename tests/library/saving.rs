//! The model file.

use experiments::Classifier;
use serde_json::{Value, json};

use crate::{dataset, fit, saved};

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

#[test]
fn a_blend_is_refused_if_its_members_are_blends_or_do_not_match() {
    let file = |model, name| -> Value {
        serde_json::from_slice(&saved(&fit("none", model, &dataset(name)).model)).unwrap()
    };
    let whole = file("auto", "weather");
    let cases = [
        ("/members/1", whole["model"].clone(), "holds another blend"),
        ("/members/1", file("c45", "labor")["model"].take(), "different columns or classes"),
        ("/members", json!([]), "no members"),
        ("/names", json!(["boosting"]), "one name for each member"),
        ("/pooling/weights", json!([1.0]), "do not fit"),
    ];
    for (part, value, phrase) in cases {
        let mut file = whole.clone();
        *file["model"]["blend"].pointer_mut(part).unwrap() = value;
        let error = Classifier::load(file.to_string().as_bytes()).unwrap_err().to_string();
        assert!(error.contains(phrase), "no {phrase:?} in: {error}");
    }
}
