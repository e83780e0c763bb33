//! `evenhand compare`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use experiments::{Comparison, Experiment, Method, NamedLearner};
use nominal_core::{Copies, Notice, Seed};
use report::wording::{flag, shell_command};
use report::{Failure, Study};
use table_io::{Dataset, check_output, check_page_output, write_file};

use crate::console::Console;
use crate::exit::Usage;
use crate::goal::GoalArgs;
use crate::reading::Reading;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The tables: CSV, TSV, ARFF, KEEL, a workbook, Parquet or Arrow, or `-` for standard input
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The methods to compare with `none`; NAME:key=3,5,7 sweeps a key [default: weights, threshold,
    /// random-over, random-under, and smote-n, adasyn-n, adasyn-knn if every column is nominal or smote,
    /// adasyn, dec if not]
    #[arg(short, long, value_name = "A,B", value_parser = Method::list)]
    method: Vec<List<Method>>,
    /// The models to try them with [default: forest, and auto alone unless --method is given]
    #[arg(long, value_name = "A,B", value_parser = NamedLearner::list)]
    model: Vec<List<NamedLearner>>,
    /// The method to test the others against
    #[arg(long, value_name = "METHOD", default_value = "none")]
    baseline: Method,
    /// Folds in each repeat [default: 10, or fewer past 20,000 rows]
    #[arg(long, value_name = "N")]
    folds: Option<usize>,
    /// How often to deal the folds afresh [default: 3, or fewer past 20,000 rows]
    #[arg(long, value_name = "N")]
    repeats: Option<usize>,
    /// Which repeated rows stay on one side of a split: auto (more than chance explains), together or free
    #[arg(long, default_value = "auto")]
    copies: Copies,
    /// Also resample before the split, as many papers do, to see how far that inflates the figures
    #[arg(long)]
    resample_before_split: bool,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Also write a self-contained page with charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write the matrices, charts, scores and a methods paragraph for a paper into this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    reading: Reading,
}

/// What one use of an option gives. Clap would take a `Vec` of `Vec` for something else.
type List<T> = Vec<T>;

impl Args {
    fn experiment(&self, seed: Seed) -> nominal_core::Result<Experiment> {
        let experiment = Experiment::default()
            .methods(self.method.concat())
            .models(self.model.concat())
            .baseline(self.baseline.clone())
            .aim(self.goal.aim())
            .positive(self.goal.positive.clone())
            .before_split(self.resample_before_split)
            .seed(seed);
        let experiment = self.folds.into_iter().try_fold(experiment, Experiment::folds)?;
        self.repeats.into_iter().try_fold(experiment, Experiment::repeats)
    }

    /// The options that `train` needs to learn what was compared.
    fn train_options(&self, seed: Seed) -> Vec<String> {
        let mut words = [self.goal.arguments(), self.reading.arguments()].concat();
        if self.copies != Copies::default() {
            words.extend(flag("copies", Some(self.copies.name().into())));
        }
        words.extend((seed != Seed::default()).then(|| format!("--seed={}", seed.0)));
        words
    }
}

/// `arguments` are the words that `args` came from, which the report repeats.
pub(crate) fn run(
    args: &Args,
    arguments: &[std::ffi::OsString],
    seed: Seed,
    console: &Console,
) -> anyhow::Result<()> {
    // Each of these errors starts with the name of its setting.
    let experiment = args.experiment(seed).map_err(|error| Usage(format!("--{error}")))?;
    args.goal.aim().checked()?;
    let inputs: Vec<&Path> = args.data.iter().map(PathBuf::as_path).collect();
    if let Some(report) = &args.report {
        check_page_output(report, &inputs)?;
    }
    if let Some(folder) = &args.export {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        check_output(&folder.join("results.csv"), &inputs)?;
    }

    let (mut comparisons, mut failures) = (Vec::new(), Vec::new());
    for path in &args.data {
        match compare(args, &experiment, path, console) {
            Ok(comparison) => comparisons.push(comparison),
            Err(error) if args.data.len() == 1 => return Err(error),
            Err(error) => failures.push(Failure {
                data: path.display().to_string(),
                error: crate::exit::message(&error),
            }),
        }
    }
    let words = arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut study = Study::new(comparisons);
    study.failures = failures;
    study.command = Some(shell_command(["evenhand".to_owned()].into_iter().chain(words)));
    study.train_options = Some(args.train_options(seed));

    // Each is tried whatever became of the others, since the results may have taken long.
    let page = args.report.as_deref().map(|path| {
        write_file(Some(path), |out| out.write_all(report::html::page(&study).as_bytes()))
    });
    let exported = args.export.as_deref().map(|folder| export(&study, folder, &inputs));
    let printed = write_file(None, |out| {
        if args.json { study.write_json(out) } else { out.write_all(study.text().as_bytes()) }
    });
    page.transpose()?;
    exported.transpose()?;
    match &study.faults()[..] {
        [] => Ok(printed?),
        [only] => bail!("{only}"),
        [first, others @ ..] => bail!("{first}; {} more failed, as the results say", others.len()),
    }
}

fn export(study: &Study, folder: &Path, inputs: &[&Path]) -> anyhow::Result<()> {
    let files = study.export();
    files.iter().try_for_each(|file| check_output(&folder.join(&file.name), inputs))?;
    for file in files {
        write_file(Some(&folder.join(&file.name)), |out| out.write_all(&file.bytes))?;
    }
    Ok(())
}

fn compare(
    args: &Args,
    experiment: &Experiment,
    path: &Path,
    console: &Console,
) -> anyhow::Result<Comparison> {
    let name = path.display().to_string();
    let tell = |notices: &[Notice]| {
        let prefix = if args.data.len() > 1 { format!("{name}: ") } else { String::new() };
        console.notices(
            &notices
                .iter()
                .map(|notice| Notice { text: format!("{prefix}{}", notice.text), ..notice.clone() })
                .collect::<Vec<_>>(),
        );
    };
    let data = Dataset::read(path, &args.reading.options())?;
    let read_notices = data.notices().to_vec();
    tell(&read_notices);
    let table = data.into_table().with_copies(args.copies);

    let comparison =
        console.watch(&name, |progress| experiment.run(&name, &table.with_progress(progress)));
    let mut comparison = comparison.with_context(|| name.clone())?;
    tell(&comparison.notices);
    tell(&comparison.method_notices());
    comparison.notices.splice(0..0, read_notices);
    Ok(comparison)
}
