//! `evenhand train`.

use std::path::PathBuf;

use metrics::Goal;
use nominal_core::{AsIs, Copies, Learner, Notice, Seed};
use pipeline::{Method, NamedLearner, Pipeline};
use table_io::{Dataset, check_output, write_file};

use crate::console::Console;
use crate::goal::GoalArgs;
use crate::reading::Reading;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The table: CSV, TSV, ARFF, KEEL, a workbook, Parquet or Arrow, or `-` for standard input
    data: PathBuf,
    /// What to learn
    #[arg(long, default_value = "auto")]
    model: NamedLearner,
    /// What to do about rare classes first
    #[arg(short, long, default_value = "none")]
    method: Method,
    /// Where to save the model [default: standard output]
    #[arg(short, long, value_name = "MODEL.json")]
    output: Option<PathBuf>,
    /// Print a tree's working on standard error: entropies, gains and pruning decisions
    #[arg(long)]
    explain: bool,
    /// Leave out the rows that _origin marks as synthetic, as `compare` does
    #[arg(long)]
    real_only: bool,
    /// Which repeated rows stay on one side of a split: auto (more than chance explains), together or free
    #[arg(long, default_value = "auto")]
    copies: Copies,
    #[command(flatten)]
    goal: GoalArgs,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args, seed: Seed, console: &Console) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        check_output(output, &[&args.data])?;
    }
    let data = Dataset::read(&args.data, &args.reading.options())?;
    console.notices(data.notices());
    let reading = data.reading().clone();
    let table = data.into_table().with_copies(args.copies);
    let table = if args.real_only { table.real().into_owned() } else { table };
    let goal = Goal::new(args.goal.aim(), args.goal.positive.as_deref(), &table)?;
    let pipeline = Pipeline { method: &args.method, learner: &args.model, goal };
    let (fitted, table) = console.watch("Training", |progress| {
        let table = table.with_progress(progress);
        pipeline.fit(&table, seed).map(|fitted| (fitted, table))
    })?;
    if args.explain {
        let working = pipeline.explain(&table, &AsIs, seed)?;
        console.working(&working);
        if working.is_empty() {
            let text = "Only --model c45 and id3 have working to explain; `evenhand show` sums up this model.";
            console.notices(&[Notice::new("nothing-to-explain", text)]);
        }
    }
    console.notices(&fitted.notices);
    let fitted = fitted.map(|model| model.with_reading(reading));
    write_file(args.output.as_deref(), |out| fitted.model.save(out))?;
    console.summary(&report::model::trained(&fitted.model, table.rows()));
    Ok(())
}
