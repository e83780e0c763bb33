use anyhow::Result;
use experiments::{Experiment, Method, Metric, NamedLearner};
use nominal_core::{Learner, Seed, Table, Working};
use pipeline::AnyModel;
use trees::{Tree, TreeLearner};

use super::{Codes, compare, dataset, mean, parsed, print_table, print_text, row};

const PRUNINGS: [&str; 4] = ["none", "pessimistic", "rep", "pre"];
const NOMINAL: [&str; 8] =
    ["balance-scale", "car", "contact-lenses", "flare", "nursery", "soybean", "vote", "weather"];
const WITH_NUMBERS: [&str; 7] =
    ["abalone9-18", "credit-g", "glass", "hypothyroid", "ionosphere", "labor", "pima"];

pub(super) fn run() -> Result<()> {
    let weather = dataset("weather", Codes::Categories)?;
    for (name, learner) in [("ID3", TreeLearner::id3()), ("C4.5", TreeLearner::c45())] {
        let tree = learner.fit(&weather, Seed::default())?.model;
        print_text(&format!("{name} on weather, and its rules"));
        for write in [Tree::write_text, Tree::write_rules] {
            write(&tree, None, &mut std::io::stdout())?;
            println!();
        }
    }
    let nominal = NOMINAL.map(|name| (name, Codes::Categories));
    across_tables("id3", &nominal)?;
    across_tables("c45", &[&nominal[..], &WITH_NUMBERS.map(|name| (name, Codes::Numbers))].concat())
}

fn across_tables(model: &str, tables: &[(&str, Codes)]) -> Result<()> {
    let names = PRUNINGS.map(|pruning| format!("{model}:prune={pruning}"));
    let learners: Vec<NamedLearner> = parsed(&names.each_ref().map(String::as_str))?;
    let experiment = Experiment::default().methods(vec![Method::none()]).models(learners.clone());
    let title = format!(
        "{model}: accuracy in % over 3 repeats of 10 folds, and nodes in the tree of the whole table"
    );
    let mut results = Working::new(
        title,
        row("table", PRUNINGS.iter().flat_map(|&name| [name, "nodes"].map(String::from))),
    );
    let mut sums = [(0.0, 0); PRUNINGS.len()];
    for &(name, codes) in tables {
        let table = dataset(name, codes)?;
        let mut cells = Vec::new();
        for ((outcome, learner), sum) in
            compare(&experiment, name, &table)?.outcomes.iter().zip(&learners).zip(&mut sums)
        {
            let (accuracy, nodes) =
                (100.0 * mean(outcome, Metric::Accuracy), nodes(learner, &table)?);
            *sum = (sum.0 + accuracy, sum.1 + nodes);
            cells.extend([format!("{accuracy:.1}"), nodes.to_string()]);
        }
        results.rows.push(row(name, cells));
    }
    let count = tables.len() as f64;
    let means = sums.map(|(accuracy, nodes)| {
        [format!("{:.1}", accuracy / count), format!("{:.0}", nodes as f64 / count)]
    });
    results.rows.push(row("mean", means.concat()));
    print_table(&results);
    Ok(())
}

fn nodes(learner: &NamedLearner, table: &Table) -> Result<usize> {
    match learner.learner().fit(table, Seed::default())?.model {
        AnyModel::Tree(tree) => Ok(tree.size()),
        _ => anyhow::bail!("{} is not a tree", learner.name()),
    }
}
