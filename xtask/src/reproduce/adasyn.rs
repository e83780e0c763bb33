use anyhow::Result;
use experiments::{Experiment, Method, Metric, Protocol};
use nominal_core::{Code, Column, Kind, Resampled, Sampler, Schema, Seed, Table, Working};

use super::{Codes, compare, dataset, mean, parsed, print_table, print_text, row};

const METHODS: [&str; 2] = ["adasyn-n", "adasyn-knn"];
/// The gains in accuracy that the paper reports, in points. Its table of accuracies is not in the text.
const PUBLISHED_GAINS: [f64; 2] = [9.05, 7.84];

pub(super) fn run() -> Result<()> {
    worked_example()?;
    balance_scale()
}

fn worked_example() -> Result<()> {
    print_text("The paper's worked example, with k=5 and beta=0.9.");
    let table = dataset("adasyn-example", Codes::Categories)?;
    for (at, name) in METHODS.iter().enumerate() {
        let method: Method = format!("{name}:k=5:beta=0.9").parse()?;
        if at == 0 {
            method.explain(&table, Seed::default())?.iter().for_each(print_table);
        }
        let resampled = method.resample(&table, Seed::default())?;
        let names = table.schema().features.iter().map(|feature| feature.name.clone());
        let mut added = Working::new(format!("Rows that {name} adds"), row("from row", names));
        for (new, origin) in resampled.origins.iter().enumerate().skip(table.rows()) {
            added
                .rows
                .push(row(&(origin.row() + 1).to_string(), categories(&resampled.table, new)));
        }
        print_table(&added);
    }
    Ok(())
}

fn categories(table: &Table, row: usize) -> impl Iterator<Item = String> {
    table.schema().features.iter().zip(table.columns()).filter_map(move |(feature, column)| {
        match column {
            Column::Nominal(codes) => feature.categories().get(usize::from(codes[row])).cloned(),
            Column::Numeric(_) => None,
        }
    })
}

fn balance_scale() -> Result<()> {
    let experiment = Experiment::default().repeats(30)?.metric(Metric::Accuracy).before_split(true);
    let header = [
        "resampled",
        "codes as",
        "none",
        "adasyn-n",
        "adasyn-knn",
        "gain, adasyn-n",
        "gain, adasyn-knn",
    ];
    let mut results = Working::new(
        "Balance-Scale: a forest's accuracy in %, over 30 repeats of 10 folds",
        header,
    );
    let published = ["the paper", "", "", ""].map(String::from).into_iter();
    results.rows.push(row(
        "before the split",
        published.chain(PUBLISHED_GAINS.map(|gain| format!("{gain:+.2}"))),
    ));

    let methods: Vec<Method> = parsed(&METHODS)?;
    let on_numbers = methods
        .iter()
        .map(|method| Method::from_sampler(method.name(), AsCategories(method.clone())));
    let readings = [
        ("numbers", Codes::Numbers, on_numbers.collect()),
        ("categories", Codes::Categories, methods),
    ];
    for (reading, codes, methods) in readings {
        let table = dataset("balance-scale", codes)?;
        let outcomes =
            compare(&experiment.clone().methods(methods), "balance-scale", &table)?.outcomes;
        let plain = 100.0 * mean(&outcomes[0], Metric::Accuracy);
        for (protocol, when) in
            [(Protocol::BeforeSplit, "before the split"), (Protocol::InFold, "inside each fold")]
        {
            let resampled = outcomes[1..].iter().filter(|outcome| outcome.protocol == protocol);
            let accuracies = resampled.map(|outcome| 100.0 * mean(outcome, Metric::Accuracy));
            let figures = [plain]
                .into_iter()
                .chain(accuracies.clone())
                .map(|accuracy| format!("{accuracy:.2}"));
            let gains = accuracies.map(|accuracy| format!("{:+.2}", accuracy - plain));
            results
                .rows
                .push(row(when, [reading.to_owned()].into_iter().chain(figures).chain(gains)));
        }
    }
    results.rows[1..].sort_by(|a, b| a[0].cmp(&b[0]));
    print_table(&results);
    print_text(
        "The samplers always read the codes as categories; only the forest's reading changes. Resampling \
         before the split puts copies of test rows in training, and fills the test folds with them.",
    );
    Ok(())
}

/// Runs an oversampler on Balance-Scale's numbers, 1 to 5, as if they were categories.
struct AsCategories(Method);

impl Sampler for AsCategories {
    fn resample(&self, table: &Table, seed: Seed) -> nominal_core::Result<Resampled> {
        let mut schema = Schema::clone(table.schema());
        let digits = Kind::Nominal((0..=5).map(|digit| digit.to_string()).collect());
        schema.features.iter_mut().for_each(|feature| feature.kind = digits.clone());
        let nominal = Table::new(
            schema.into(),
            table.columns().iter().map(swap_type).collect(),
            table.labels().into(),
        )?;

        let resampled = self.0.resample(&nominal, seed)?;
        let (made, sources) = resampled.added();
        Resampled::adding(table, made.iter().map(swap_type).collect(), &sources, resampled.notices)
    }
}

fn swap_type(column: &Column) -> Column {
    match column {
        Column::Numeric(values) => {
            Column::Nominal(values.iter().map(|&value| value as Code).collect())
        }
        Column::Nominal(codes) => Column::Numeric(codes.iter().map(|&code| code.into()).collect()),
    }
}
