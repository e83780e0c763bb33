//! Checks that evenhand and a peer did the same job equally well.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};

use super::harness::{Bench, RESULT};
use super::job::Task;
use super::peer::{Peer, WEKA};
use super::predictions::Predictions;
use super::search;
use super::tables::{HeldOut, last_cell};
use super::verdict::Verdict;

/// imbalanced-learn's ADASYN rounds each row's share, and so misses its total by up to this much.
const SIZE_MARGIN: f64 = 0.05;
/// How far two cross-validated accuracies may lie apart. Each side deals its own folds.
const ACCURACY_MARGIN: f64 = 0.02;

type Sizes = BTreeMap<String, usize>;

/// Checks a job's answers, which have the form that driver.py describes.
pub(super) struct Judge<'a> {
    pub bench: &'a Bench,
    pub task: Task,
    pub table: &'a str,
    /// Models are judged when they have been trained again, without some rows.
    pub held_out: Option<HeldOut>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(bench: &'a Bench, task: Task, table: &'a str) -> Result<Judge<'a>> {
        let is_model = matches!(task, Task::Train(_) | Task::Predict(_));
        Ok(Judge {
            bench,
            task,
            table,
            held_out: is_model.then(|| bench.hold_out(table)).transpose()?,
        })
    }

    /// The answer of the `evenhand` command that has just been timed.
    pub(super) fn answer_of_command(&self) -> Result<String> {
        let bench = self.bench;
        match self.task {
            Task::Train(model) | Task::Predict(model) => {
                let train = format!("train {} --model {model} -o held-out.json", HeldOut::TRAIN);
                bench.measure(&bench.evenhand(&train), None)?;
                let predict = format!("predict held-out.json {}", HeldOut::TEST);
                bench.measure(&bench.evenhand(&predict), None)?;
                bench.output()
            }
            Task::Compare { .. } => {
                let json: serde_json::Value = serde_json::from_str(&bench.output()?)?;
                let mut results = json["results"].as_array().into_iter().flatten();
                let none = results.find(|result| result["method"] == "none");
                let accuracy = none.and_then(|none| none["metrics"]["accuracy"]["mean"].as_f64());
                Ok(accuracy.context("compare gave no accuracy")?.to_string())
            }
            _ => {
                let sizes = self.class_sizes(RESULT)?;
                Ok(sizes.iter().map(|(class, size)| format!("{class},{size}\n")).collect())
            }
        }
    }

    /// Describes evenhand's answer, and checks what needs no peer.
    pub(super) fn alone(&self, ours: &str) -> Result<Verdict> {
        match self.task {
            Task::Train(model) | Task::Predict(model) => self.predictions(ours).describe(model),
            Task::Compare { .. } => Ok(Verdict::unchecked(accuracy(ours)?.1)),
            Task::Read => {
                let sizes = parse_sizes(ours)?;
                Ok(Verdict::checked(rows(&sizes), sizes == self.class_sizes(self.table)?))
            }
            _ => {
                let (before, after) = (self.class_sizes(self.table)?, parse_sizes(ours)?);
                let largest = before.values().copied().max().unwrap_or(0);
                let due = before
                    .values()
                    .map(|&size| if 4 * size < 3 * largest { largest } else { size });
                Ok(Verdict::checked(rows(&after), due.eq(after.values().copied())))
            }
        }
    }

    /// Describes a peer's answer, and checks evenhand's against it.
    pub(super) fn against(&self, ours: &str, peer: Peer, theirs: &str) -> Result<Verdict> {
        match self.task {
            Task::Train(model) | Task::Predict(model) => {
                self.predictions(ours).against(&self.predictions(theirs), model, peer)
            }
            Task::Search(_) => {
                search::judge(&table_io::read_table(self.bench.folder.join(self.table))?, theirs)
            }
            // Weka's trees have a branch for each category, which makes its forest another model.
            Task::Compare { .. } if peer == WEKA => Ok(Verdict::unchecked(accuracy(theirs)?.1)),
            Task::Compare { .. } => {
                let ((ours, _), (theirs, words)) = (accuracy(ours)?, accuracy(theirs)?);
                Ok(Verdict::checked(words, (ours - theirs).abs() <= ACCURACY_MARGIN))
            }
            _ => same_sizes(ours, theirs),
        }
    }

    fn predictions<'p>(&'p self, csv: &'p str) -> Predictions<'p> {
        Predictions { csv, truth: self.held_out.as_ref().map_or(&[], |held_out| &held_out.truth) }
    }

    fn class_sizes(&self, file: &str) -> Result<Sizes> {
        let mut sizes = Sizes::new();
        for row in fs::read_to_string(self.bench.folder.join(file))?.lines().skip(1) {
            *sizes.entry(last_cell(row).into()).or_default() += 1;
        }
        Ok(sizes)
    }
}

fn parse_sizes(answer: &str) -> Result<Sizes> {
    let pairs = answer.lines().filter_map(|line| line.split_once(','));
    pairs.map(|(class, size)| Ok((class.into(), size.parse()?))).collect()
}

fn same_sizes(ours: &str, theirs: &str) -> Result<Verdict> {
    let (ours, theirs) = (parse_sizes(ours)?, parse_sizes(theirs)?);
    let is_near = |(&a, &b): (&usize, &usize)| a.abs_diff(b) as f64 <= SIZE_MARGIN * a as f64;
    let are_near = ours.values().zip(theirs.values()).all(is_near);
    Ok(Verdict::checked(rows(&theirs), ours.keys().eq(theirs.keys()) && are_near))
}

fn rows(sizes: &Sizes) -> String {
    Vec::from_iter(sizes.values().map(usize::to_string)).join(" + ") + " rows"
}

fn accuracy(answer: &str) -> Result<(f64, String)> {
    let share: f64 = answer.trim().parse().context("an accuracy is no number")?;
    Ok((share, format!("{:.2}% right", 100.0 * share)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_class_sizes_fail() {
        let passes = |theirs| same_sizes("a,100\nb,100", theirs).unwrap().passes.unwrap();
        assert!(passes("b,98\na,100") && !passes("b,80\na,100") && !passes("c,100\na,100"));
    }
}
