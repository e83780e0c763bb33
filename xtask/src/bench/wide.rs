//! Times every command, method and model on tables of many shapes, and at ten times the rows.

use anyhow::{Result, ensure};

use super::args::Args;
use super::harness::{Bench, Cost, Failure, RESULT, TIMED_OUT};
use super::markdown::{print_header, print_row, seconds};
use super::synthetic::Shape;
use super::tables::Data;
use crate::catalogue::{models, samplers};

const MIXED: Shape = Shape::new(10_000, 10, 10);

const SHAPES: &[(&str, Shape)] = &[
    ("tiny", Shape { rows: 500, ..MIXED }),
    ("tall", Shape::new(200_000, 5, 5)),
    ("5-columns", Shape::new(20_000, 5, 0)),
    ("1000-columns", Shape::new(1_000, 500, 500)),
    ("nominal", Shape::new(10_000, 0, 20)),
    ("26-classes", Shape { classes: 26, rare_per_mille: 5, ..MIXED }),
    ("missing", Shape { missing_percent: 15, ..MIXED }),
    ("duplicates", Shape { copies: 50, ..MIXED }),
    ("many-categories", Shape { categories: 50_000, ..Shape::new(10_000, 5, 5) }),
    ("rare-0.1", Shape { rows: 20_000, rare_per_mille: 1, ..MIXED }),
    ("rare-30", Shape { rare_per_mille: 300, ..MIXED }),
];

/// A command line, with `DATA` for the table and `MODEL` for the model's file.
struct Step {
    title: String,
    command: String,
    /// Whether it reads what an earlier step wrote to `MODEL`.
    reads_model: bool,
}

/// What is done with a saved model besides a plain `predict`.
fn readers(model: &str) -> &'static [&'static str] {
    match model {
        "auto" => &[
            "predict MODEL DATA --top 100 --reasons 3 -o OUT",
            "evaluate MODEL DATA --report page.html",
            "show MODEL",
        ],
        "c45" => &[
            "show MODEL --as tree",
            "show MODEL --as rules",
            "show MODEL --as dot",
            "show MODEL --as svg",
        ],
        "rules" => &["show MODEL --as card"],
        _ => &[],
    }
}

fn steps(shape: &Shape) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut add = |title: &str, command: &str| {
        let reads_model = command.split(' ').nth(1).is_some_and(|word| word.starts_with("MODEL"));
        steps.push(Step { title: title.into(), command: command.into(), reads_model });
    };
    add("inspect", "inspect DATA");
    for method in samplers() {
        add(&format!("resample {method}"), &format!("resample DATA --method {method} -o {RESULT}"));
    }
    for model in models(shape.numeric > 0) {
        add(&format!("train {model}"), &format!("train DATA --model {model} -o MODEL"));
        add(&format!("predict {model}"), &format!("predict MODEL DATA -o {RESULT}"));
        for command in readers(model) {
            let title = command.replace(" MODEL", "").replace(" DATA", "").replace(" -o OUT", "");
            add(&format!("{title}, with {model}"), &command.replace("OUT", RESULT));
        }
    }
    for options in ["--method weights", "--method calibrate", "--method threshold", "--recall 0.9"]
    {
        add(&format!("train c45 {options}"), &format!("train DATA --model c45 {options} -o MODEL"));
    }
    for ending in ["arff", "parquet", "xlsx"] {
        // The file stands where a model does, so that it is read only if it was written.
        add(&format!("write {ending}"), &format!("resample DATA --method none -o MODEL.{ending}"));
        add(&format!("read {ending}"), &format!("inspect MODEL.{ending}"));
    }
    add("compare on 3 folds", "compare DATA --folds 3 --repeats 1");
    add(
        "compare forests, with a page and an export",
        "compare DATA --model forest --folds 3 --repeats 1 --report page.html --export study",
    );
    steps
}

pub(super) fn run(args: &Args) -> Result<()> {
    let shapes = args.pick(SHAPES, |(name, _)| name)?;
    let is_wanted = |step: &Step| {
        args.only.is_empty() || args.only.iter().any(|text| step.title.contains(text))
    };
    let has_steps = shapes.iter().any(|(_, shape)| steps(shape).iter().any(is_wanted));
    ensure!(has_steps, "no command contains a text that --only names");
    let bench = Bench::start(args.runs.unwrap_or(1))?;

    let mut crashes = 0;
    for &(name, shape) in shapes {
        let large = Shape { rows: 10 * shape.rows, ..shape };
        let tables = [bench.generate(&shape)?, bench.generate(&large)?];
        println!("\n### {name}: {}, and ten times the rows", Data::Generated(shape));
        print_header(&["command", "seconds", "at 10×", "growth", "peak MB", "at 10×", "growth"]);
        let mut failures = Vec::new();
        // A step and those that read what it wrote run together or not at all.
        let steps = steps(&shape);
        let groups = steps.chunk_by(|_, next| next.reads_model);
        for group in groups.filter(|group| group.iter().any(is_wanted)) {
            let mut tables = &tables[..];
            for step in group {
                let (costs, failure) = measure(&bench, args.cap, step, tables)?;
                if !tables.is_empty() {
                    print_costs(&step.title, &costs, failure.as_ref().map_or("no input", word));
                }
                if !step.reads_model {
                    tables = &tables[..costs.len()];
                }
                failures.extend(failure.map(|failure| (&step.title, failure)));
            }
        }
        for (title, failure) in failures.iter().filter(|pair| pair.1.code != Some(TIMED_OUT)) {
            println!("\n{title}: {failure}");
            crashes += usize::from(!failure.is_refusal());
        }
    }
    ensure!(crashes == 0, "{crashes} commands crashed");
    Ok(())
}

/// The cost on each table, up to the first on which the step fails.
fn measure(
    bench: &Bench,
    cap: u32,
    step: &Step,
    tables: &[String],
) -> Result<(Vec<Cost>, Option<Failure>)> {
    let mut costs = Vec::new();
    for (size, table) in tables.iter().enumerate() {
        let command =
            step.command.replace("DATA", table).replace("MODEL", &format!("saved-{size}"));
        match bench.best(&bench.evenhand(&command), Some(cap)) {
            Ok(cost) => costs.push(cost),
            Err(error) => return Ok((costs, Some(error.downcast()?))),
        }
    }
    Ok((costs, None))
}

/// `excuse` stands where the first cost is lacking.
fn print_costs(title: &str, costs: &[Cost], excuse: &str) {
    let mut cells = vec![String::new(); 6];
    for (size, cost) in costs.iter().enumerate() {
        (cells[size], cells[3 + size]) = (seconds(cost.seconds), format!("{:.0}", cost.megabytes));
    }
    if let [small, large] = costs {
        cells[2] = format!("{:.1}×", large.seconds / small.seconds);
        cells[5] = format!("{:.1}×", large.megabytes / small.megabytes);
    } else {
        cells[costs.len()] = excuse.into();
    }
    print_row(&[title, &cells.join(" | ")]);
}

fn word(failure: &Failure) -> &'static str {
    match failure.code {
        Some(TIMED_OUT) => "over the cap",
        _ if failure.is_refusal() => "refused",
        _ => "crashed",
    }
}
