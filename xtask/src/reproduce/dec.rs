use anyhow::Result;
use experiments::{Experiment, Method, Metric, NamedLearner};
use report::Study;

use super::common::{Codes, compare, dataset, export, print_text};

const METRICS: [Metric; 3] = [Metric::F1, Metric::GMean, Metric::RocAuc];
const TABLES: [&str; 12] = [
    "abalone9-18",
    "ecoli3",
    "glass2",
    "haberman",
    "ionosphere",
    "page-blocks0",
    "pima",
    "vehicle1",
    "winequality-red-4",
    "yeast3",
    "yeast4",
    "yeast6",
];

pub(super) fn run() -> Result<()> {
    print_text(
        "An RBF SVM at C = 1 on linfa-svm, over 3 repeats of 10 folds, resampling inside each fold.",
    );
    let experiment = Experiment::default().methods(Method::list("weights,smote,de,dec")?);
    let experiment =
        experiment.models(NamedLearner::list("svm:solver=linfa")?).metric(Metric::GMean);
    let mut comparisons = Vec::new();
    for name in TABLES {
        eprintln!("{name}");
        comparisons.push(compare(&experiment, name, &dataset(name, Codes::Numbers)?)?);
    }
    let mut study = Study::new(comparisons);
    export(&study, "dec")?;
    // The matrices' tests need only the means, so they can be made against DEC-SVM too.
    for baseline in ["none", "dec"] {
        study.comparisons.iter_mut().for_each(|table| table.baseline = baseline.into());
        METRICS.iter().for_each(|&metric| println!("{}", study.matrix_text(metric)));
    }
    Ok(())
}
