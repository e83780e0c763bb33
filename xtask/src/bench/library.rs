//! Times the crates' calls directly, without the binary.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use experiments::{Classifier, Experiment, Goal, Method, Metric};
use nominal_core::{Learner, Model, Sampler, Seed, Table};
use pipeline::Pipeline;

use super::harness::{Bench, RESULT};
use super::markdown::{print_header, print_row, seconds};
use super::tables::Data;
use crate::catalogue::{models, samplers};

pub(super) fn run(bench: &Bench, data: &Data, file: &str) -> Result<()> {
    print_header(&[&format!("`library`, {data}"), "seconds"]);
    let path = bench.folder.join(file);
    let calls = Calls { table: table_io::read_table(&path)?, runs: bench.runs };
    calls.time("read", |_| Ok(table_io::read_table(&path)?))?;
    calls.time("write", |table| Ok(table_io::write_table(table, bench.folder.join(RESULT))?))?;
    for name in samplers() {
        let method: Method = name.parse()?;
        calls.time(&format!("resample {name}"), |table| Ok(method.resample(table, Seed(1))?))?;
    }
    let goal = Goal::new(Metric::BalancedAccuracy, None, &calls.table)?;
    for name in models(!calls.table.schema().is_nominal()) {
        let learner = &name.parse()?;
        let pipeline = Pipeline { method: &Method::none(), learner, goal };
        let model =
            calls.time(&format!("fit {name}"), |table| Ok(pipeline.fit(table, Seed(1))?))?.model;
        calls.time(&format!("score {name}"), |table| Ok(model.scores(table)?))?;
        let json = calls.time(&format!("save {name}"), |_| {
            let mut json = Vec::new();
            model.save(&mut json)?;
            Ok(json)
        })?;
        calls.time(&format!("load {name}"), |_| Ok(Classifier::load(&json)?))?;
    }
    let methods = Method::usual(calls.table.schema());
    let experiment = Experiment::default().methods(methods).folds(3)?.repeats(1)?;
    calls.time("compare on 3 folds", |table| Ok(experiment.run("", table)?))?;
    Ok(())
}

/// Reads a table, and prints the time and the answer as driver.py does.
pub(crate) fn read(path: &Path) -> Result<()> {
    let start = Instant::now();
    let table = table_io::read_table(path)?;
    println!("{}", start.elapsed().as_secs_f64());
    for (class, rows) in table.schema().classes.iter().zip(table.class_sizes()) {
        println!("{class},{rows}");
    }
    Ok(())
}

struct Calls {
    table: Table,
    runs: u32,
}

impl Calls {
    /// Prints the best time of `call`, and returns what it last returned.
    fn time<T>(&self, title: &str, call: impl Fn(&Table) -> Result<T>) -> Result<T> {
        let (mut best, mut last) = (f64::INFINITY, None);
        for _ in 0..self.runs {
            // A clone has none of the neighbours or sorted columns that earlier calls worked out.
            let table = self.table.clone();
            let start = Instant::now();
            let result = black_box(call(&table).context(title.to_owned())?);
            best = best.min(start.elapsed().as_secs_f64());
            last = Some(result);
        }
        print_row(&[title, &seconds(best)]);
        last.context("no run was asked for")
    }
}
