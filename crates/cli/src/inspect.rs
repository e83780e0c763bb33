//! `evenhand inspect`: how a file was read, before anything is learned from it.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;

use nominal_core::text::{exact, plain};
use nominal_core::{Code, Column, MISSING, Spread, Table, TextTable, distinct_rows};
use rayon::prelude::*;
use report::terminal::table;
use report::wording::{flag, notices, shell_command};
use report::write_json;
use serde::Serialize;
use table_io::{Aside, Dataset, FileColumn, Role, write_file};

use crate::console::Console;
use crate::reading::Reading;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The table: CSV, TSV, ARFF, KEEL, a workbook, Parquet or Arrow, or `-` for standard input
    data: PathBuf,
    /// Print JSON, with every category
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Summary<'a> {
    data: String,
    format: String,
    /// The rows that have a class. Every figure below is of these.
    rows: usize,
    rows_without_class: usize,
    synthetic_rows: usize,
    columns: Vec<ColumnSummary<'a>>,
    target: &'a str,
    classes: Vec<Count<'a>>,
    /// The size of the largest class over that of the smallest that has rows.
    imbalance: f64,
    /// Rows that repeat an earlier row's features and class.
    duplicate_rows: usize,
    /// Rows whose features also occur with another class.
    conflicting_rows: usize,
    notices: Vec<String>,
    next: String,
}

#[derive(Serialize)]
struct ColumnSummary<'a> {
    name: &'a str,
    #[serde(flatten)]
    content: Content<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Content<'a> {
    Nominal { missing: usize, categories: Vec<Count<'a>> },
    Numeric { missing: usize, min: f64, max: f64, mean: f64 },
    Class,
    Group { groups: usize },
    Time,
    SetAside { reason: String },
}

#[derive(Serialize)]
struct Count<'a> {
    name: &'a str,
    rows: usize,
}

pub(crate) fn run(args: &Args, console: &Console) -> anyhow::Result<()> {
    let dataset = Dataset::survey(&args.data, &args.reading.options())?;
    console.notices(dataset.notices());
    let summary = summarise(args, &dataset);
    write_file(
        None,
        |out| if args.json { write_json(&summary, out) } else { print(&summary, out) },
    )?;
    Ok(())
}

fn summarise<'a>(args: &Args, dataset: &'a Dataset) -> Summary<'a> {
    let (table, data) = (dataset.table(), args.data.display().to_string());
    let classes = tally(table.labels(), &table.schema().classes);
    let sizes = || classes.iter().map(|class| class.rows).filter(|&rows| rows > 0);
    let imbalance = sizes().max().unwrap_or(1) as f64 / sizes().min().unwrap_or(1) as f64;
    let (duplicate_rows, conflicting_rows) = count_repeats(table);
    let command = ["evenhand", "compare", &data].map(String::from).into_iter();
    let too_large = dataset
        .columns()
        .iter()
        .filter(|column| column.role == Role::Aside(Aside::TooManyCategories));
    let left_out = too_large.flat_map(|column| flag("ignore", Some(column.name.clone())));
    Summary {
        format: dataset.format().to_string(),
        rows: table.rows(),
        rows_without_class: dataset.rows_without_class(),
        synthetic_rows: table.rows() - table.real_rows(),
        columns: dataset.columns().par_iter().map(|column| describe(column, table)).collect(),
        target: &table.schema().target,
        classes,
        imbalance,
        duplicate_rows,
        conflicting_rows,
        notices: notices(dataset.notices()),
        next: shell_command(command.chain(args.reading.arguments()).chain(left_out)),
        data,
    }
}

fn tally<'a>(codes: &[Code], names: &'a [String]) -> Vec<Count<'a>> {
    let mut counts: Vec<Count> = names.iter().map(|name| Count { name, rows: 0 }).collect();
    let known = codes.iter().filter(|&&code| code != MISSING);
    known.for_each(|&code| counts[usize::from(code)].rows += 1);
    counts
}

fn describe<'a>(column: &'a FileColumn, table: &'a Table) -> ColumnSummary<'a> {
    let aside = |reason: &str| Content::SetAside { reason: reason.to_owned() };
    let content = match column.role {
        Role::Feature(at) => {
            let (cells, categories) =
                (&table.columns()[at], table.schema().features[at].categories());
            let missing = cells.missing();
            match cells {
                Column::Nominal(codes) => {
                    Content::Nominal { missing, categories: tally(codes, categories) }
                }
                Column::Numeric(values) => {
                    let Spread { min, max, mean, .. } = Spread::of(values);
                    Content::Numeric { missing, min, max, mean }
                }
            }
        }
        Role::Target => Content::Class,
        Role::Group => {
            let last = table.groups().into_iter().flatten().max();
            Content::Group { groups: last.map_or(0, |&last| last as usize + 1) }
        }
        Role::Time => Content::Time,
        Role::Aside(reason) => aside(&reason.to_string()),
        Role::Ignored => aside("it is ignored"),
        Role::Origin | Role::SourceRow => aside("it is provenance"),
    };
    ColumnSummary { name: &column.name, content }
}

/// The numbers of duplicate rows and of conflicting rows.
fn count_repeats(table: &Table) -> (usize, usize) {
    let mut rows: Vec<(u32, Code)> =
        distinct_rows(table.columns()).into_iter().zip(table.labels().iter().copied()).collect();
    rows.par_sort_unstable();
    let alike = rows.chunk_by(|a, b| a.0 == b.0);
    let conflicting = alike.filter(|alike| alike.first() != alike.last()).map(<[_]>::len).sum();
    (rows.len() - rows.chunk_by(|a, b| a == b).count(), conflicting)
}

fn print(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    let Summary { data, format, rows, imbalance, .. } = summary;
    let (data, width) = (if data == "-" { "standard input" } else { data }, summary.columns.len());
    writeln!(out, "{}: {rows} rows and {width} columns, read as {format}\n", plain(data))?;

    let mut columns = TextTable::new("Columns", ["column", "type", "missing", "values"]);
    for ColumnSummary { name, content } in &summary.columns {
        let (kind, missing, values) = match content {
            Content::Nominal { missing, categories } => {
                ("nominal", Some(missing), commonest(categories))
            }
            Content::Numeric { missing, .. } if missing == rows => {
                ("numeric", Some(missing), "none".into())
            }
            Content::Numeric { missing, min, max, .. } => {
                ("numeric", Some(missing), format!("{} to {}", exact(*min), exact(*max)))
            }
            Content::Class => {
                ("class", Some(&summary.rows_without_class), commonest(&summary.classes))
            }
            Content::Group { groups } => ("group", None, format!("{groups} groups")),
            Content::Time => ("time", None, String::new()),
            Content::SetAside { reason } => ("set aside", None, reason.clone()),
        };
        let missing = missing.map(usize::to_string).unwrap_or_default();
        columns.rows.push(vec![(*name).to_owned(), kind.to_owned(), missing, values]);
    }
    let mut classes = TextTable::new("Classes", [summary.target, "rows", "share"]);
    for class in &summary.classes {
        let share = format!("{:.1}%", 100.0 * class.rows as f64 / *rows as f64);
        classes.rows.push(vec![class.name.to_owned(), class.rows.to_string(), share]);
    }
    writeln!(out, "{}\n\n{}\n", table(&columns).trim_end(), table(&classes).trim_end())?;

    writeln!(out, "Imbalance, largest class to smallest: {imbalance:.1} to 1")?;
    writeln!(out, "Duplicate rows: {}", summary.duplicate_rows)?;
    writeln!(out, "Identical rows with different classes: {}", summary.conflicting_rows)?;
    if summary.synthetic_rows > 0 {
        writeln!(out, "Synthetic rows: {}", summary.synthetic_rows)?;
    }
    writeln!(out, "\nTo see whether balancing helps:\n  {}", plain(&summary.next))
}

/// The number of categories, and as many of the commonest as fit on a line.
fn commonest(categories: &[Count]) -> String {
    const WIDTH: usize = 48;
    let mut ranked: Vec<&Count> = categories.iter().collect();
    ranked.sort_by_key(|category| Reverse(category.rows));
    let names: Vec<&str> = ranked.iter().take(WIDTH).map(|category| category.name).collect();
    let list = names.join(", ");
    match list.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}: {}...", categories.len(), &list[..end]),
        None => format!("{}: {list}", categories.len()),
    }
}
