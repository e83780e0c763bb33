//! `evenhand show`.

use std::path::PathBuf;

use anyhow::bail;
use pipeline::{AnyModel, Decision};
use report::model::{card, rules, size, summary};
use report::tree::{write_dot, write_svg};
use table_io::{check_output, write_file};

use crate::exit::Usage;
use crate::saved;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A model that `train` saved, or `-` for standard input
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// What to print [default: tree for a tree, rules for rules, and summary for other models]
    #[arg(long = "as", value_name = "FORM")]
    form: Option<Form>,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Form {
    /// The branches, in Weka's layout
    Tree,
    /// IF-THEN rules, with their counts of real rows
    Rules,
    /// Graphviz source
    Dot,
    /// A picture
    Svg,
    /// A page to print, with short rules and their cross-validated figures
    Card,
    /// The model's size and settings, its held-out figures, and the columns that matter
    Summary,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        check_output(output, &[&args.model])?;
    }
    let classifier = saved::load(&args.model)?;
    let output = args.output.as_deref();
    let class_for = |scores: &[f64]| classifier.class_for(scores);
    let is_plain = classifier.calibrator().is_none() && *classifier.decision() == Decision::Highest;
    let decide = (!is_plain).then_some(&class_for as _);
    let print = |text: String| write_file(output, |out| out.write_all(text.as_bytes()));
    match (classifier.model(), args.form) {
        (AnyModel::Tree(tree), None | Some(Form::Tree)) => {
            write_file(output, |out| tree.write_text(decide, out))?
        }
        (AnyModel::Tree(tree), Some(Form::Rules)) => {
            write_file(output, |out| tree.write_rules(decide, out))?
        }
        (AnyModel::Tree(tree), Some(Form::Dot)) => {
            write_file(output, |out| write_dot(tree, decide, out))?
        }
        (AnyModel::Tree(tree), Some(Form::Svg)) => {
            write_file(output, |out| write_svg(tree, decide, out))?
        }
        (AnyModel::Rules(list), None | Some(Form::Rules)) => print(rules(&classifier, list))?,
        (AnyModel::Rules(list), Some(Form::Card)) => print(card(&classifier, list))?,
        (_, None | Some(Form::Summary)) => print(summary(&classifier))?,
        (model, Some(form)) => {
            let (lacking, models) = match form {
                Form::Card => ("card", "--model rules"),
                Form::Rules => ("rules", "--model rules or --model c45"),
                _ => ("single tree to draw", "--model c45"),
            };
            bail!(Usage(format!(
                "this is {}, which has no {lacking}; train with {models}, or leave out --as",
                size(model)
            )));
        }
    }
    Ok(())
}
