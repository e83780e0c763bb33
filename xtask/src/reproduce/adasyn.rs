use anyhow::Result;
use experiments::{Experiment, Method, Metric, NamedLearner};
use nominal_core::{Code, Column, Kind, Resampled, Sampler, Schema, Seed, Table, TextTable};
use report::Study;

use super::common::{Codes, compare, dataset, export, print_table, print_text, row};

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
        let mut added = TextTable::new(format!("Rows that {name} adds"), row("from row", names));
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

/// The paper uses a forest, and the study that it builds on uses naive Bayes, beside SMOTE-N.
fn balance_scale() -> Result<()> {
    let experiment = Experiment::default().repeats(30)?.metric(Metric::Accuracy).before_split(true);
    let experiment = experiment.models(NamedLearner::list("forest,naive-bayes")?);
    let methods = Method::list(&format!("{},smote-n", METHODS.join(",")))?;
    let on_numbers =
        methods.iter().map(|it| Method::from_sampler(it.name(), AsCategories(it.clone())));
    let readings = [
        ("numbers", Codes::Numbers, on_numbers.collect()),
        ("categories", Codes::Categories, methods),
    ];
    for (reading, codes, methods) in readings {
        let (name, table) =
            (format!("balance-scale as {reading}"), dataset("balance-scale", codes)?);
        let study = Study::new(vec![compare(&experiment.clone().methods(methods), &name, &table)?]);
        println!("{}", study.text());
        export(&study, &format!("adasyn-{reading}"))?;
    }
    print_text(&format!(
        "The paper resamples before the split, and reports that a forest's accuracy gains {} points from \
         adasyn-n and {} from adasyn-knn. Here the samplers always read the codes as categories; only the \
         models' reading changes.",
        PUBLISHED_GAINS[0], PUBLISHED_GAINS[1]
    ));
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
