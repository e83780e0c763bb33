//! `evenhand predict`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use nominal_core::text::quoted;
use nominal_core::{Model, Notice, Remedy};
use pipeline::Predictions;
use table_io::{Unlabelled, check_output};

use crate::console::Console;
use crate::reading::Reading;
use crate::saved;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A model that `train` saved
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// The rows to classify, with the model's columns in any order, or `-` for standard input
    data: PathBuf,
    /// Where to write, as .csv, .tsv, .arff, .xlsx, .parquet or .arrow [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write only the N rows with the highest scores for the positive class, highest first
    #[arg(long, value_name = "N")]
    top: Option<NonZeroUsize>,
    /// Name the N cells that raised each row's score most
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    reasons: Option<u8>,
    /// The class that --top and --reasons are about [default: the one that it was trained to find]
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    positive: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args, console: &Console) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        check_output(output, &[&args.model, &args.data])?;
    }
    let model = saved::load(&args.model)?;
    let positive = saved::class(&model, args.positive.as_deref())?;
    let rows = Unlabelled::read(&args.data, &model, &args.reading.options())?;
    console.notices(rows.notices());
    console.notices(&model.drift(rows.columns()));
    let columns = rows.columns();
    let predictions =
        console.watch("Predicting", |progress| model.predict_columns(columns, progress))?;
    let (mut written, mut reasons) = (None, Vec::new());
    if args.top.is_some() || args.reasons.is_some() {
        let class = positive.unwrap_or_else(|| model.positive(&predictions.scores));
        if positive.is_none() && model.goal().is_none() {
            console.notices(&[guessed(&model.schema().classes[usize::from(class)])]);
        }
        let chosen = written.insert(match args.top {
            Some(count) => predictions.top(class, count.get()),
            None => (0..predictions.classes.len() as u32).collect(),
        });
        if let Some(count) = args.reasons.map(usize::from) {
            let found = console.watch("Finding reasons", |progress| {
                model.reasons(columns, chosen, class, count, progress)
            })?;
            reasons = report::model::reasons(&model, columns, chosen, &found, count);
        }
    }
    let Predictions { scores, classes } = &predictions;
    Ok(rows.write_predictions(
        scores,
        classes,
        written.as_deref(),
        &reasons,
        args.output.as_deref(),
    )?)
}

fn guessed(class: &str) -> Notice {
    let text =
        format!("The model names no positive class, so {} is taken as the rarest.", quoted(class));
    Notice::new("positive-class-guessed", text).remedy(Remedy::new("For another", "positive"))
}
