//! `evenhand evaluate`.

use std::path::PathBuf;

use metrics::Aim;
use report::model::Checkup;
use table_io::{Dataset, check_page_output, write_file};

use crate::console::Console;
use crate::reading::Reading;
use crate::{goal, saved};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A model that `train` saved
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// Rows that it was not trained on, with its columns and their classes, or `-` for standard input
    data: PathBuf,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Also write a page to read and print
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Reckon the cost of its decisions at these prices [default: those that it was trained with]
    #[arg(long, value_name = "miss=N,alarm=N", value_parser = goal::cost)]
    cost: Option<Aim>,
    /// The class that the figures are about [default: the one that it was trained to find]
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    positive: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args, console: &Console) -> anyhow::Result<()> {
    if let Some(report) = &args.report {
        check_page_output(report, &[&args.model, &args.data])?;
    }
    let classifier = &saved::load(&args.model)?;
    let positive = saved::class(classifier, args.positive.as_deref())?;
    let data = Dataset::read_for(&args.data, classifier, &args.reading.options())?;
    console.notices(data.notices());
    let (assessment, importance) =
        console.watch("Evaluating", |progress| -> nominal_core::Result<_> {
            let table = data.into_table().with_progress(progress);
            let assessment = classifier.evaluate(&table, args.cost, positive)?;
            let importance = args
                .report
                .as_ref()
                .map(|_| classifier.importance(&table, assessment.goal.positive));
            Ok((assessment, importance.transpose()?.flatten()))
        })?;
    console.notices(&assessment.notices);
    let name = args.data.file_name().unwrap_or_default().to_string_lossy();
    let data = if name == "-" { "standard input" } else { &name };
    let checkup =
        Checkup { classifier, assessment: &assessment, data, version: env!("CARGO_PKG_VERSION") };
    if let Some(report) = &args.report {
        write_file(Some(report), |out| {
            out.write_all(checkup.page(importance.as_deref()).as_bytes())
        })?;
    }
    Ok(write_file(None, |out| match args.json {
        true => checkup.write_json(out),
        false => out.write_all(checkup.text().as_bytes()),
    })?)
}
