//! `evenhand train`.

use std::borrow::Cow;
use std::path::PathBuf;

use experiments::{AnyModel, Goal, Method, Metric, NamedLearner, Pipeline};
use nominal_core::Seed;
use nominal_core::io::{Dataset, check_output, write_file};
use nominal_core::text::quoted;

use crate::console::Console;
use crate::reading::Reading;
use crate::show;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The table: CSV, TSV, ARFF, KEEL or .xlsx, or `-` for standard input
    data: PathBuf,
    /// What to learn
    #[arg(long, default_value = "c45")]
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
    /// What `threshold` is tuned for: accuracy, balanced_accuracy, g_mean, mcc, recall, precision or f1
    #[arg(long, default_value_t)]
    metric: Metric,
    /// The class that recall, precision and f1 refer to [default: the rarest]
    #[arg(long, value_name = "CLASS")]
    positive: Option<String>,
    /// Leave out the rows that _origin marks as synthetic, as `compare` does
    #[arg(long)]
    real_only: bool,
    #[command(flatten)]
    reading: Reading,
}

pub(crate) fn run(args: &Args, seed: Seed, console: &Console) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        check_output(output, &[&args.data])?;
    }
    let data = Dataset::read(&args.data, &args.reading.options())?;
    console.notices(data.notices());
    let table = data.into_table();
    let table = if args.real_only { table.real() } else { Cow::Borrowed(&table) };
    let goal = Goal::new(args.metric, args.positive.as_deref(), &table)?;
    let pipeline = Pipeline { method: &args.method, learner: &args.model, goal };
    let mut working = Vec::new();
    let fitted = pipeline.fit_explained(&table, seed, args.explain.then_some(&mut working))?;
    console.working(&working);
    if args.explain && !matches!(fitted.model.model(), AnyModel::Tree(_)) {
        console.notices(&[
            "Only id3 and c45 have working to explain; `evenhand show` sums up this model.".into(),
        ]);
    }
    console.notices(&fitted.notices);
    write_file(args.output.as_deref(), |out| fitted.model.save(out))?;
    let (model, target) = (show::size(fitted.model.model()), quoted(&table.schema().target));
    console.summary(&format!("Trained {model} on {} rows, to predict {target}.\n", table.rows()));
    Ok(())
}
