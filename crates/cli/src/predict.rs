//! `evenhand predict`.

use std::path::PathBuf;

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
    /// Where to write, as .csv, .tsv, .arff or .xlsx [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args, console: &Console) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        check_output(output, &[&args.model, &args.data])?;
    }
    let model = saved::load(&args.model)?;
    let rows = Unlabelled::read(&args.data, &model, &args.reading.options())?;
    console.notices(rows.notices());
    console.notices(&model.drift(rows.columns()));
    let Predictions { scores, classes } =
        console.watch("Predicting", |progress| model.predict_columns(rows.columns(), progress))?;
    Ok(rows.write_predictions(&scores, &classes, None, &[], args.output.as_deref())?)
}
