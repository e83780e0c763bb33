use anyhow::Result;
use experiments::{Comparison, Experiment, Metric, Outcome, Ranking};
use metrics::significance;
use nominal_core::Working;

use super::{Codes, compare, dataset, mean, parsed, print_table, print_text, row};

const METHODS: [&str; 5] = ["none", "weights", "smote", "de", "dec"];
const TITLES: [&str; 5] = ["SVM", "weighted", "SMOTE-SVM", "DE-SVM", "DEC-SVM"];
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
    let experiment =
        Experiment::default().methods(parsed(&METHODS)?).models(parsed(&["svm:solver=linfa"])?);
    let mut comparisons = Vec::new();
    for name in TABLES {
        eprintln!("{name}");
        comparisons.push(compare(&experiment, name, &dataset(name, Codes::Numbers)?)?);
    }
    for metric in METRICS {
        let mut table =
            by_table(metric.in_words(), &comparisons, 3, |outcome| mean(outcome, metric));
        for ranking in Ranking::of(&comparisons, metric) {
            table.rows.push(row(
                "mean rank",
                ranking.ranks.iter().map(|rank| format!("{:.2}", rank.mean_rank)),
            ));
            let p_values = ranking
                .ranks
                .iter()
                .map(|rank| rank.p_holm.map(|p| format!("{p:.3}")).unwrap_or_default());
            table.rows.push(row("p against SVM (Holm)", p_values));
        }
        print_table(&table);
    }
    print_table(&by_table("Training rows", &comparisons, 0, |outcome| {
        outcome.training_rows.unwrap_or(f64::NAN)
    }));

    let header = ["metric", "against", "mean change", "better on", "worse on", "Wilcoxon p"];
    let mut effects = Working::new("DEC-SVM against its nearest rivals, over the tables", header);
    for rival in (1..4).rev() {
        for metric in METRICS {
            let change = |table: &Comparison| {
                mean(&table.outcomes[4], metric) - mean(&table.outcomes[rival], metric)
            };
            let changes: Vec<f64> = comparisons.iter().map(change).collect();
            let count = |sign: f64| {
                changes.iter().filter(|&&change| change * sign > 0.0).count().to_string()
            };
            let mean = format!("{:+.4}", changes.iter().sum::<f64>() / changes.len() as f64);
            let p = format!("{:.3}", significance::wilcoxon(&changes));
            effects.rows.push(row(
                metric.in_words(),
                [TITLES[rival].into(), mean, count(1.0), count(-1.0), p],
            ));
        }
    }
    print_table(&effects);
    Ok(())
}

fn by_table(
    title: &str,
    comparisons: &[Comparison],
    decimals: usize,
    figure: impl Fn(&Outcome) -> f64,
) -> Working {
    let mut table = Working::new(title, ["table"].into_iter().chain(TITLES));
    let text = |figure: f64| format!("{figure:.decimals$}");
    for comparison in comparisons {
        table.rows.push(row(&comparison.data, comparison.outcomes.iter().map(&figure).map(text)));
    }
    let sum = |method: usize| {
        comparisons.iter().map(|comparison| figure(&comparison.outcomes[method])).sum::<f64>()
    };
    table.rows.push(row(
        "mean",
        (0..METHODS.len()).map(|method| text(sum(method) / comparisons.len() as f64)),
    ));
    table
}
