//! `evenhand show`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use nominal_core::{Model, Working};
use pipeline::{AnyModel, Calibrator, Classifier, Decision};
use report::terminal::table;
use report::tree::{write_dot, write_svg};
use table_io::{check_output, write_file};

use crate::exit::Usage;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// A model that `train` saved, or `-` for standard input
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// What to print [default: tree for a tree, and summary for other models]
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
    /// IF-THEN rules, with their support and confidence on real rows
    Rules,
    /// Graphviz source
    Dot,
    /// A picture
    Svg,
    /// The model's size and settings, and a forest's column importance
    Summary,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if let Some(output) = &args.output {
        check_output(output, &[&args.model])?;
    }
    let classifier = load(&args.model)?;
    let output = args.output.as_deref();
    let class_for = |scores: &[f64]| classifier.class_for(scores);
    let is_plain = classifier.calibrator().is_none() && *classifier.decision() == Decision::Highest;
    let decide = (!is_plain).then_some(&class_for as _);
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
        (model, Some(Form::Rules | Form::Dot | Form::Svg)) => {
            bail!(Usage(format!(
                "only id3 and c45 have rules and pictures, and this is {}; leave out --as",
                size(model)
            )));
        }
        _ => write_file(output, |out| out.write_all(summary(&classifier).as_bytes()))?,
    }
    Ok(())
}

pub(crate) fn load(path: &Path) -> anyhow::Result<Classifier> {
    let read = || -> anyhow::Result<Classifier> {
        let mut json = Vec::new();
        if path == Path::new("-") {
            std::io::stdin().read_to_end(&mut json)?;
        } else {
            json = std::fs::read(path)?;
        }
        Ok(Classifier::load(&json)?)
    };
    read().with_context(|| path.display().to_string())
}

/// The model's kind and size, as part of a sentence.
pub(crate) fn size(model: &AnyModel) -> String {
    match model {
        AnyModel::Tree(tree) if tree.size() == 1 => "a tree that is a single leaf".into(),
        AnyModel::Tree(tree) => {
            format!("a tree with {} leaves and {} nodes", tree.leaves(), tree.size())
        }
        AnyModel::Forest(forest) => {
            format!("a forest of {} trees with {} nodes", forest.trees(), forest.nodes())
        }
        AnyModel::Svm(svm) => format!("an SVM with {} support vectors", svm.support_vectors()),
        AnyModel::Logistic(model) => {
            format!("a logistic regression with {} coefficients", model.coefficients())
        }
        AnyModel::NaiveBayes(_) => "a naive Bayes model".into(),
        AnyModel::Knn(knn) => format!("a vote of the {} nearest of {} rows", knn.k(), knn.rows()),
        AnyModel::Blend(blend) => format!("a blend of {} models", blend.members().len()),
        _ => "a model".into(),
    }
}

fn summary(classifier: &Classifier) -> String {
    let schema = classifier.schema();
    let mut facts = Working::new(
        format!("This is {}.", size(classifier.model())),
        ["model", classifier.learner()],
    );
    let mut add = |name: &str, value: String| facts.rows.push(vec![name.into(), value]);
    add("method", classifier.method().into());
    add("target", schema.target.clone());
    add("classes", schema.classes.join(", "));
    add("columns", schema.features.len().to_string());
    match (classifier.calibrator(), classifier.decision()) {
        (Some(Calibrator::Factors(factors)), _) | (_, Decision::Factors(factors)) => {
            for (class, factor) in schema.classes.iter().zip(factors) {
                add(&format!("factor for {class}"), format!("{factor:.4}"));
            }
        }
        (_, &Decision::Cut { class, above }) => {
            add(&format!("cut for {}", schema.classes[usize::from(class)]), format!("{above:.4}"));
        }
        _ => {}
    }
    match classifier.model() {
        AnyModel::Svm(svm) => svm.summary().into_iter().for_each(|(name, value)| add(&name, value)),
        AnyModel::Logistic(model) => add("c", model.c().to_string()),
        AnyModel::Blend(blend) => {
            for (name, _, weight) in blend.members() {
                add(&format!("weight of {name}"), format!("{weight:.2}"));
            }
        }
        AnyModel::Forest(forest) => {
            let mut columns: Vec<_> = schema.features.iter().zip(forest.importance()).collect();
            columns.sort_by(|a, b| b.1.total_cmp(a.1));
            let title = "Column importance: each column's share of the fall in Gini impurity";
            let mut importance = Working::new(title, ["column", "importance"]);
            importance.rows = columns
                .iter()
                .map(|(column, share)| vec![column.name.clone(), format!("{share:.4}")])
                .collect();
            return format!("{}\n{}", table(&facts), table(&importance));
        }
        _ => {}
    }
    table(&facts)
}
