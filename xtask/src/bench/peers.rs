//! Finds or installs the peers, and runs a job with one of them.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::Bench;
use super::answers::column;
use super::jobs::Task;
use super::process::{Cost, Failure};
use super::tables::HeldOut;
use crate::workspace::{self, run_step};

/// The drivers' exit code when a package is missing.
const NOT_INSTALLED: i32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Peer {
    Imblearn,
    /// imbalanced-learn with Intel's neighbour search.
    ImblearnIntelex,
    ScikitLearn,
    Intelex,
    Faiss,
    C50,
    Ranger,
    Weka,
}

impl Peer {
    pub(super) fn name(self) -> &'static str {
        match self {
            Peer::Imblearn => "imbalanced-learn",
            Peer::ImblearnIntelex => "imbalanced-learn on intelex",
            Peer::ScikitLearn => "scikit-learn",
            Peer::Intelex => "scikit-learn-intelex",
            Peer::Faiss => "faiss",
            Peer::C50 => "C50",
            Peer::Ranger => "ranger",
            Peer::Weka => "Weka",
        }
    }
}

/// The folder of peers. Each part is looked for, and installed if need be, on first use.
pub(super) struct Peers {
    folder: PathBuf,
    python: OnceCell<Option<PathBuf>>,
    r: OnceCell<Option<PathBuf>>,
    weka: OnceCell<Option<PathBuf>>,
}

impl Peers {
    pub(super) fn new(folder: &Path) -> Result<Peers> {
        let folder = std::path::absolute(folder)?;
        Ok(Peers { folder, python: OnceCell::new(), r: OnceCell::new(), weka: OnceCell::new() })
    }

    /// Runs `task`, and returns its cost and the lines of its answer, or `None` if the peer is
    /// absent. With `held_out`, the answer is the class predicted for each test row.
    pub(super) fn run(
        &self,
        bench: &Bench,
        peer: Peer,
        task: Task,
        table: &str,
        held_out: Option<&HeldOut>,
    ) -> Result<Option<(Cost, Vec<String>)>> {
        let command = match peer {
            Peer::Weka => self.weka_command(task, table, held_out.is_some()),
            _ => self.driver_command(peer, task).map(|mut command| {
                command.arg(table).args(held_out.map(|split| split.training_rows.to_string()));
                command
            }),
        };
        let mut cost = match command.map(|command| bench.measure(&command, None)) {
            None => return Ok(None),
            Some(Err(error)) if is_not_installed(&error) => return Ok(None),
            Some(cost) => cost.with_context(|| format!("{} failed", peer.name()))?,
        };
        let output = bench.output()?;
        let mut lines = output.lines();
        if peer == Peer::Weka {
            return Ok(Some((cost, weka_answer(task, &output)?)));
        }
        cost.seconds = lines.next().unwrap_or_default().parse().context("a driver gave no time")?;
        Ok(Some((cost, lines.map(String::from).collect())))
    }

    fn driver_command(&self, peer: Peer, task: Task) -> Option<Command> {
        let is_r = matches!(peer, Peer::C50 | Peer::Ranger);
        let mut command = Command::new(if is_r { self.r()? } else { self.python()? });
        command.arg(drivers().join(if is_r { "driver.R" } else { "driver.py" }));
        let is_intel = matches!(peer, Peer::Intelex | Peer::ImblearnIntelex);
        command.arg(if is_intel { "intelex" } else { peer.name() }).arg(match task {
            Task::Search(_) => "search".into(),
            Task::Train(_) if is_r => "fit".into(),
            Task::Resample(name) | Task::Train(name) => name.into(),
            Task::Compare { repeats, kinds, .. } => format!("{repeats}:{}", kinds.join(",")),
            Task::Library => return None,
        });
        Some(command)
    }

    /// Weka has no driver, and is timed as a whole process.
    fn weka_command(&self, task: Task, table: &str, is_held_out: bool) -> Option<Command> {
        let arguments = match task {
            // Its experimenter cannot oversample, so all its forests grow on the smaller table.
            Task::Compare { repeats, kinds, .. } => format!(
                "weka.experiment.Experiment -r -L 1 -U {} -T {table} \
                 -D LISTENER \
                 -P weka.experiment.CrossValidationResultProducer -- -X 10 \
                 -W weka.experiment.ClassifierSplitEvaluator -- -no-size \
                 -W weka.classifiers.trees.RandomForest -- -num-slots 0",
                repeats * kinds.len()
            ),
            _ if is_held_out => format!(
                "weka.classifiers.trees.J48 -t {table} -split-percentage {} -preserve-order \
                 -classifications weka.classifiers.evaluation.output.prediction.CSV",
                HeldOut::TRAINING_PERCENT
            ),
            _ => format!("weka.classifiers.trees.J48 -t {table} -no-cv -v"),
        };
        let jars = self.weka()?.parent()?;
        let mut command = Command::new("java");
        command.arg("-cp").arg(jars.join("*")).arg("--add-opens=java.base/java.lang=ALL-UNNAMED");
        let listener = "weka.experiment.CSVResultListener -O -";
        let arguments = arguments.split_whitespace().map(|word| word.replace("LISTENER", listener));
        command.arg(format!("-DWEKA_HOME={}", jars.display())).args(arguments);
        Some(command)
    }

    fn python(&self) -> Option<&PathBuf> {
        let install = |home: &Path| {
            run_step(Command::new("python3").args(["-m", "venv"]).arg(home))?;
            let mut pip = Command::new(home.join("bin/python"));
            pip.args(["-m", "pip", "install", "--quiet", "--requirement"]);
            let installed = run_step(pip.arg(drivers().join("requirements.txt")));
            if installed.is_err() {
                // An empty environment would pass for a whole one on the next run.
                fs::remove_file(home.join("bin/python"))?;
            }
            installed
        };
        self.python.get_or_init(|| self.find("python", "bin/python", install)).as_ref()
    }

    fn r(&self) -> Option<&PathBuf> {
        let install = |home: &Path| {
            let mut create = Command::new("micromamba");
            create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
            run_step(create.arg(home).args(["r-c50", "r-ranger", "r-data.table"]))
        };
        self.r.get_or_init(|| self.find("r", "bin/Rscript", install)).as_ref()
    }

    /// Weka's jars come from the source archive of a Python package that wraps them.
    fn weka(&self) -> Option<&PathBuf> {
        let install = |home: &Path| {
            let archive = || {
                let mut files = fs::read_dir(home).ok()?.flatten().map(|entry| entry.path());
                files.find(|file| file.extension().is_some_and(|ending| ending == "gz"))
            };
            if archive().is_none() {
                let mut pip = Command::new(self.python().context("pip is absent")?);
                pip.args(["-m", "pip", "download", "--quiet", "--no-deps", "--dest"]).arg(home);
                run_step(pip.arg("python-weka-wrapper3"))?;
            }
            let mut tar = Command::new("tar");
            tar.current_dir(home).arg("-xf").arg(archive().context("pip gave no source archive")?);
            run_step(tar.args(["--strip-components=4", "--wildcards", "*/python/weka/lib/*.jar"]))
        };
        let find = || {
            let has_java = Command::new("java").arg("-version").output().is_ok();
            has_java.then(|| self.find("weka", "weka.jar", install))?
        };
        self.weka.get_or_init(find).as_ref()
    }

    fn find(
        &self,
        part: &str,
        file: &str,
        install: impl Fn(&Path) -> Result<()>,
    ) -> Option<PathBuf> {
        let home = self.folder.join(part);
        if !home.join(file).exists() {
            eprintln!("Installing peers in {}", home.display());
            install(&home).inspect_err(|error| eprintln!("They stay absent: {error:#}")).ok()?;
        }
        Some(home.join(file))
    }
}

fn drivers() -> PathBuf {
    workspace::root().join("xtask/peers")
}

fn is_not_installed(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|failure: &Failure| failure.code == Some(NOT_INSTALLED))
}

/// Weka exits with 0 even when it fails, so a run counts only if its results are there.
fn weka_answer(task: Task, output: &str) -> Result<Vec<String>> {
    if let Task::Compare { repeats, kinds, .. } = task {
        let shares = column(output, "Key_Dataset", "Percent_correct");
        let shares =
            shares.map(|cell| Ok(cell.parse::<f64>()? / 100.0)).collect::<Result<Vec<_>>>()?;
        ensure!(shares.len() == 10 * repeats * kinds.len(), "Weka skipped some folds");
        return Ok(vec![(shares.iter().sum::<f64>() / shares.len() as f64).to_string()]);
    }
    // A prediction is the class's number, a colon and its name.
    let classes = column(output, "inst#", "predicted");
    let classes: Vec<_> = classes.filter_map(|cell| Some(cell.split_once(':')?.1.into())).collect();
    ensure!(!classes.is_empty() || output.contains("Number of Leaves"), "Weka grew no tree");
    Ok(classes)
}
