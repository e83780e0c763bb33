//! Weka has no driver, and is timed as a whole process. It exits with 0 even when it fails, so a
//! run counts only if its results are there.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::harness::{Bench, Cost};
use super::tables::{HeldOut, column};

fn java(jars: &Path) -> Command {
    let mut command = Command::new("java");
    command.arg("-cp").arg(jars.join("*")).arg("--add-opens=java.base/java.lang=ALL-UNNAMED");
    command.arg(format!("-DWEKA_HOME={}", jars.display()));
    command
}

/// Grows a tree. If rows are held out, the answer is a column of their predicted classes.
pub(super) fn j48(
    bench: &Bench,
    jars: &Path,
    table: &str,
    is_held_out: bool,
) -> Result<(Cost, String)> {
    let mut command = java(jars);
    command.args(["weka.classifiers.trees.J48", "-t", table]);
    if is_held_out {
        command.args([
            "-split-percentage",
            &HeldOut::TRAINING_PERCENT.to_string(),
            "-preserve-order",
        ]);
        command.args(["-classifications", "weka.classifiers.evaluation.output.prediction.CSV"]);
    } else {
        command.args(["-no-cv", "-v"]);
    }
    let (cost, output) = (bench.measure(&command, None)?, bench.output()?);
    // A prediction is the class's number, a colon and its name.
    let cells = column(&output, "inst#", "predicted");
    let classes: Vec<&str> = cells.filter_map(|cell| Some(cell.split_once(':')?.1)).collect();
    ensure!(!classes.is_empty() || output.contains("Number of Leaves"), "Weka grew no tree");
    Ok((cost, format!("predicted\n{}", classes.join("\n"))))
}

/// Repeats ten-fold cross-validation of a forest. The answer is its accuracy.
///
/// Weka's experimenter cannot oversample, so all its forests grow on the smaller table.
pub(super) fn cross_validate(
    bench: &Bench,
    jars: &Path,
    table: &str,
    repeats: usize,
) -> Result<(Cost, String)> {
    let mut command = java(jars);
    command.args(["weka.experiment.Experiment", "-r", "-L", "1", "-U", &repeats.to_string()]);
    command.args(["-T", table, "-D", "weka.experiment.CSVResultListener -O -"]);
    command.args(["-P", "weka.experiment.CrossValidationResultProducer", "--", "-X", "10"]);
    command.args(["-W", "weka.experiment.ClassifierSplitEvaluator", "--", "-no-size"]);
    command.args(["-W", "weka.classifiers.trees.RandomForest", "--", "-num-slots", "0"]);
    let (cost, output) = (bench.measure(&command, None)?, bench.output()?);
    let cells = column(&output, "Key_Dataset", "Percent_correct");
    let percents = cells.map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    ensure!(percents.len() == 10 * repeats, "Weka skipped some folds");
    Ok((cost, (percents.iter().sum::<f64>() / percents.len() as f64 / 100.0).to_string()))
}
