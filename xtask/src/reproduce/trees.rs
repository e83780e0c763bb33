use anyhow::Result;
use experiments::{Experiment, Method, Metric, NamedLearner};
use nominal_core::{Learner, Seed, Table};
use pipeline::AnyModel;
use report::Study;
use trees::{Tree, TreeLearner};

use super::common::{Codes, compare, dataset, export, print_text};

const PRUNINGS: &str = "prune=none,pessimistic,rep,pre";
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
    let learners = NamedLearner::list(&format!("{model}:{PRUNINGS}"))?;
    let experiment = Experiment::default().methods(vec![Method::none()]).models(learners.clone());
    let experiment = experiment.metric(Metric::Accuracy);
    let (mut comparisons, mut sizes) = (Vec::new(), vec![0; learners.len()]);
    for &(name, codes) in tables {
        let table = dataset(name, codes)?;
        comparisons.push(compare(&experiment, name, &table)?);
        for (size, learner) in sizes.iter_mut().zip(&learners) {
            *size += nodes(learner, &table)?;
        }
    }
    let study = Study::new(comparisons);
    println!("{}", study.matrix_text(Metric::Accuracy));
    let sizes = sizes.iter().map(|&size| format!("{:.0}", size as f64 / tables.len() as f64));
    let sizes = sizes.collect::<Vec<_>>().join(", ");
    print_text(&format!(
        "In the same order, the mean nodes in the tree of a whole table are {sizes}."
    ));
    export(&study, &format!("trees-{model}"))
}

fn nodes(learner: &NamedLearner, table: &Table) -> Result<usize> {
    match learner.learner().fit(table, Seed::default())?.model {
        AnyModel::Tree(tree) => Ok(tree.size()),
        _ => anyhow::bail!("{} is not a tree", learner.name()),
    }
}
