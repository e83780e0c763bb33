//! `evenhand resample`.

use std::path::PathBuf;

use anyhow::bail;
use nominal_core::{Changes, Notice, Sampler, Seed, Table, TextTable};
use pipeline::{Audit, Method};
use report::terminal::table;
use serde::Serialize;
use table_io::{Dataset, check_output, write_file};

use crate::console::Console;
use crate::exit::Usage;
use crate::reading::Reading;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The table: CSV, TSV, ARFF, KEEL, a workbook, Parquet or Arrow, or `-` for standard input
    data: PathBuf,
    /// How to add or remove rows
    #[arg(short, long)]
    method: Method,
    /// Where to write, as .csv, .tsv, .arff, .xlsx, .parquet or .arrow [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add the columns _origin (real or synthetic) and _source_row
    #[arg(long)]
    provenance: bool,
    /// Print the working on standard error: distances, neighbours and rows seeded
    #[arg(long)]
    explain: bool,
    /// Print the class counts and the audit as JSON on standard output; needs -o
    #[arg(long, requires = "output")]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Summary<'a> {
    method: &'a str,
    classes: Vec<ClassCounts<'a>>,
    audit: Audit,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct ClassCounts<'a> {
    class: &'a str,
    before: usize,
    after: usize,
}

pub(crate) fn run(args: &Args, seed: Seed, console: &Console) -> anyhow::Result<()> {
    if args.method.needs_model() {
        bail!(Usage(
            "weights, calibrate and threshold add no rows; use them with `train` or `compare`"
                .into()
        ));
    }
    if let Some(output) = &args.output {
        check_output(output, &[&args.data])?;
    }
    let data = Dataset::read(&args.data, &args.reading.options())?;
    console.notices(data.notices());
    let (changes, data) = console.watch("Resampling", |progress| {
        let data = data.with_progress(progress);
        args.method.changes(data.table(), seed).map(|changes| (changes, data))
    })?;
    console.notices(&changes.notices);
    if args.explain {
        if data.data_rows() > data.table().rows() {
            console.notices(&[Notice::new(
                "rows-renumbered",
                "The working numbers only the rows that have a class.",
            )]);
        }
        console.working(&args.method.explain(data.table(), seed)?);
    }

    let (written, audit) = rayon::join(
        || data.write_resampled(&changes, args.provenance, args.output.as_deref()),
        || (args.json || !console.is_quiet()).then(|| Audit::of(data.table(), &changes)),
    );
    written?;
    let Some(audit) = audit.transpose()? else { return Ok(()) };
    let classes = class_counts(data.table(), &changes);
    if args.json {
        let notices = data.notices().iter().chain(&changes.notices).cloned().chain(audit.warning());
        let summary = Summary {
            method: args.method.name(),
            classes,
            audit,
            notices: notices.map(|notice| report::wording::notice(&notice)).collect(),
        };
        write_file(None, |out| report::write_json(&summary, out))?;
    } else {
        console.summary(&in_words(&classes, &audit));
    }
    console.notices(audit.warning().as_slice());
    Ok(())
}

fn class_counts<'a>(before: &'a Table, changes: &Changes) -> Vec<ClassCounts<'a>> {
    let sizes = before.class_sizes().into_iter().zip(changes.class_sizes(before));
    let classes = before.schema().classes.iter().zip(sizes);
    classes.map(|(class, (before, after))| ClassCounts { class, before, after }).collect()
}

fn in_words(classes: &[ClassCounts], audit: &Audit) -> String {
    let mut counts = TextTable::new("", ["class", "before", "after"]);
    for ClassCounts { class, before, after } in classes {
        counts.rows.push(vec![(*class).into(), before.to_string(), after.to_string()]);
    }
    let Audit { synthetic, distinct, repeat_real_row, equal_other_class, .. } = audit;
    if *synthetic == 0 {
        return table(&counts);
    }
    format!(
        "{}Of {synthetic} synthetic rows, {distinct} are distinct, {repeat_real_row} repeat a real row of their \
         class,\nand {equal_other_class} equal a real row of another class.\n",
        table(&counts)
    )
}
