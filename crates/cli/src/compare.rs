//! `evenhand compare`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use experiments::{Comparison, Experiment, Method, NamedLearner, Protocol, Ranking, Verdict};
use nominal_core::{Notice, Seed};
use report::wording::shell_command;
use report::{Failure, Study};
use table_io::{Dataset, check_page_output, write_file};

use crate::console::Console;
use crate::goal::GoalArgs;
use crate::reading::Reading;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The tables: CSV, TSV, ARFF, KEEL or .xlsx, or `-` for standard input
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The methods to compare with `none` [default: weights, threshold, random-over, random-under, and
    /// smote-n, adasyn-n, adasyn-knn if every column is nominal or smote, adasyn, dec if not]
    #[arg(short, long, value_name = "A,B", value_delimiter = ',')]
    method: Vec<Method>,
    /// The models to try them with
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "forest")]
    model: Vec<NamedLearner>,
    /// Folds in each repeat
    #[arg(long, value_name = "N", default_value_t = 10)]
    folds: usize,
    /// How often to deal the folds afresh
    #[arg(long, value_name = "N", default_value_t = 3)]
    repeats: usize,
    /// Also resample before the split, as many papers do, to see how far that inflates the figures
    #[arg(long)]
    resample_before_split: bool,
    /// Print JSON in place of the tables
    #[arg(long)]
    json: bool,
    /// Also write a self-contained page with charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args, seed: Seed, console: &Console) -> anyhow::Result<()> {
    let experiment = Experiment::default().methods(args.method.clone()).models(args.model.clone());
    let experiment = experiment.folds(args.folds)?.repeats(args.repeats)?.seed(seed);
    let experiment = experiment.aim(args.goal.aim()).positive(args.goal.positive.clone());
    let experiment = experiment.before_split(args.resample_before_split);
    if let Some(report) = &args.report {
        check_page_output(report, &args.data.iter().map(PathBuf::as_path).collect::<Vec<_>>())?;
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
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let study = Study {
        rankings: Ranking::of(&comparisons, args.goal.aim().metric()),
        comparisons,
        failures,
        command: shell_command(["evenhand".to_owned()].into_iter().chain(words)),
        version: env!("CARGO_PKG_VERSION").into(),
    };

    // Each is tried whatever became of the other, since the results may have taken long.
    let page = args.report.as_deref().map(|path| {
        write_file(Some(path), |out| out.write_all(report::html::page(&study).as_bytes()))
    });
    let printed = write_file(None, |out| {
        if args.json { study.write_json(out) } else { out.write_all(study.text().as_bytes()) }
    });
    page.transpose()?;
    match &study.faults()[..] {
        [] => Ok(printed?),
        [only] => bail!("{only}"),
        [first, others @ ..] => bail!("{first}; {} more failed, as the results say", others.len()),
    }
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
    let table = data.into_table();

    let rows = table.rows();
    let comparison =
        console.watch(&name, |progress| experiment.run(&name, &table.with_progress(progress)));
    let mut comparison = comparison.with_context(|| name.clone())?;
    tell(&comparison.notices);
    tell(&comparison.method_notices());
    comparison.notices.splice(0..0, read_notices);

    let has_synthetic_rows = comparison.class_sizes.iter().sum::<usize>() < rows;
    let ran = |verdict: &Verdict| {
        let mut honest =
            comparison.outcomes.iter().filter(|outcome| outcome.protocol == Protocol::InFold);
        honest.any(|outcome| outcome.model == verdict.model && outcome.error.is_none())
    };
    for verdict in comparison.verdicts.iter_mut().filter(|verdict| ran(verdict)) {
        verdict.command =
            Some(train_command(args, &name, verdict, Seed(comparison.seed), has_synthetic_rows));
    }
    Ok(comparison)
}

/// Trains what the verdict recommends, with the options that bear on it.
fn train_command(
    args: &Args,
    data: &str,
    verdict: &Verdict,
    seed: Seed,
    real_only: bool,
) -> String {
    let data = if data.starts_with('-') && data != "-" { format!("./{data}") } else { data.into() };
    let mut words: Vec<String> =
        ["evenhand", "train", &data, "--model", &verdict.model].map(String::from).into();
    if let Some(method) = &verdict.winner {
        words.extend(["--method".into(), method.clone()]);
    }
    words.extend(args.goal.arguments());
    words.extend(real_only.then(|| "--real-only".into()));
    words.extend(args.reading.arguments());
    words.extend((seed != Seed::default()).then(|| format!("--seed={}", seed.0)));
    words.extend(["-o", "model.json"].map(String::from));
    shell_command(words)
}
