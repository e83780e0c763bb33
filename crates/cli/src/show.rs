//! `evenhand show`.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use report::model::{Form, Shown};
use table_io::{check_output, write_file};

use crate::saved;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A model that `train` saved, or `-` for standard input
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// What to print [default: tree for a tree, rules for rules, and summary for other models]
    #[arg(long = "as", value_name = "FORM", value_parser = forms())]
    form: Option<Form>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn forms() -> impl TypedValueParser<Value = Form> {
    let described = Form::ALL.map(|(name, _, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(described).try_map(|name| name.parse::<Form>())
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        check_output(output, &[&args.model])?;
    }
    let classifier = saved::load(&args.model)?;
    let shown = Shown::new(&classifier, args.form)?;
    Ok(write_file(args.output.as_deref(), |out| shown.write(out))?)
}
