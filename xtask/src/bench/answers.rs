//! Checks that evenhand and a peer did the same job equally well.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, ensure};

use super::Bench;
use super::jobs::Task;
use super::peers::Peer;
use super::process::RESULT;
use super::tables::{HeldOut, last_cell};

/// How far evenhand's accuracy may fall below a peer's on the same rows.
const ACCURACY_MARGIN: f64 = 0.01;
/// The least share of predictions that two solvers of one SVM must have in common.
const SVM_AGREEMENT: f64 = 0.99;
/// imbalanced-learn's ADASYN rounds each row's share, and so misses its total by up to this much.
const SIZE_MARGIN: f64 = 0.05;

/// What evenhand made of a job.
pub(super) enum Answer {
    ClassSizes(BTreeMap<String, usize>),
    Predictions(HeldOut, Vec<String>),
    /// Cross-validated, without resampling.
    Accuracy(f64),
}

/// A few words on an answer, and whether it passed its check.
pub(super) type Verdict = (String, bool);

impl Answer {
    /// Reads what the timed command left behind. A model is trained again, without some rows.
    pub(super) fn of(bench: &Bench, task: Task, table: &str) -> Result<Answer> {
        match task {
            Task::Train(model) => {
                let held_out = bench.hold_out(table)?;
                let train = format!("train {} --model {model} -o held-out.json", HeldOut::TRAIN);
                bench.measure(&bench.evenhand(&train), None)?;
                let predict = format!("predict held-out.json {}", HeldOut::TEST);
                bench.measure(&bench.evenhand(&predict), None)?;
                let predicted =
                    column(&bench.output()?, "", "predicted").map(String::from).collect();
                Ok(Answer::Predictions(held_out, predicted))
            }
            Task::Compare { .. } => {
                let json: serde_json::Value = serde_json::from_str(&bench.output()?)?;
                let mut results = json["results"].as_array().into_iter().flatten();
                let none = results.find(|result| result["method"] == "none");
                let accuracy = none.and_then(|none| none["metrics"]["accuracy"]["mean"].as_f64());
                Ok(Answer::Accuracy(accuracy.context("compare gave no accuracy")?))
            }
            _ => {
                let mut sizes = BTreeMap::new();
                let text = fs::read_to_string(bench.folder.join(RESULT))?;
                text.lines()
                    .skip(1)
                    .for_each(|row| *sizes.entry(last_cell(row).into()).or_default() += 1);
                Ok(Answer::ClassSizes(sizes))
            }
        }
    }

    pub(super) fn verdict(&self) -> Result<Verdict> {
        Ok(match self {
            Answer::ClassSizes(sizes) => {
                (rows(sizes), sizes.values().min() == sizes.values().max())
            }
            Answer::Predictions(held_out, ours) => {
                (accuracy(agreement(ours, &held_out.truth)?), true)
            }
            Answer::Accuracy(ours) => (accuracy(*ours), true),
        })
    }

    /// Judges this answer against a peer's `lines`.
    pub(super) fn against(&self, task: Task, peer: Peer, lines: &[String]) -> Result<Verdict> {
        Ok(match (self, task) {
            (_, Task::Search(_)) => ("the search alone".into(), true),
            (Answer::ClassSizes(ours), _) => {
                let pairs = lines.iter().filter_map(|line| line.split_once(','));
                let theirs = pairs.map(|(class, size)| Ok((class.into(), size.parse()?)));
                let theirs: BTreeMap<String, usize> = theirs.collect::<Result<_>>()?;
                let is_near =
                    |(&a, &b): (&usize, &usize)| a.abs_diff(b) as f64 <= SIZE_MARGIN * a as f64;
                let are_near = ours.values().zip(theirs.values()).all(is_near);
                (rows(&theirs), ours.keys().eq(theirs.keys()) && are_near)
            }
            (Answer::Predictions(HeldOut { truth, .. }, ours), _) => {
                let (theirs, same) = (agreement(lines, truth)?, agreement(lines, ours)?);
                // C5.0 is another algorithm, which may be the better one on a table.
                let is_level =
                    agreement(ours, truth)? >= theirs - ACCURACY_MARGIN || peer == Peer::C50;
                let is_svm = matches!(task, Task::Train(model) if model.starts_with("svm"));
                let words = format!("{}, {:.2}% the same", accuracy(theirs), 100.0 * same);
                (words, is_level && (!is_svm || same >= SVM_AGREEMENT))
            }
            // The folds differ, and the peers read categories as numbers: shown, but not judged.
            (Answer::Accuracy(_), _) => (accuracy(lines.concat().parse()?), true),
        })
    }
}

fn rows(sizes: &BTreeMap<String, usize>) -> String {
    Vec::from_iter(sizes.values().map(usize::to_string)).join(" + ") + " rows"
}

fn accuracy(share: f64) -> String {
    format!("{:.2}% right", 100.0 * share)
}

fn agreement(a: &[String], b: &[String]) -> Result<f64> {
    ensure!(a.len() == b.len(), "there are {} predictions for {} rows", a.len(), b.len());
    Ok(a.iter().zip(b).filter(|(a, b)| a == b).count() as f64 / a.len() as f64)
}

/// The cells under `name`, in unquoted CSV whose header is the first line to begin with `start`.
pub(super) fn column<'a>(
    text: &'a str,
    start: &str,
    name: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let mut lines = text.lines();
    let header = lines.find(|line| line.starts_with(start)).unwrap_or_default();
    let place = header.split(',').position(|cell| cell == name);
    lines.filter_map(move |line| line.split(',').nth(place?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(wrong: std::ops::Range<usize>) -> Vec<String> {
        (0..200).map(|row| if wrong.contains(&row) { "b" } else { "a" }.into()).collect()
    }

    #[test]
    fn a_worse_or_different_model_fails() {
        let ours =
            Answer::Predictions(HeldOut { training_rows: 0, truth: classes(0..0) }, classes(0..10));
        let passes = |model, wrong| {
            ours.against(Task::Train(model), Peer::Intelex, &classes(wrong)).unwrap().1
        };
        assert!(passes("forest", 50..59) && !passes("forest", 50..57));
        assert!(passes("svm:c=1", 0..9) && !passes("svm:c=1", 50..60));
    }

    #[test]
    fn other_class_sizes_fail() {
        let ours = Answer::ClassSizes([("a".into(), 100), ("b".into(), 100)].into());
        let passes = |line: &str| {
            let lines = [line.into(), "a,100".into()];
            ours.against(Task::Resample("adasyn"), Peer::Imblearn, &lines).unwrap().1
        };
        assert!(passes("b,98") && !passes("b,80") && !passes("c,100"));
    }
}
