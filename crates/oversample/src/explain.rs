//! The working of an oversampler, in the order of the ADASYN-N paper's example.

use nominal_core::distance::{LearnedDistance, Measure, Vdm};
use nominal_core::{Code, Feature, MISSING, Result, Table, TextTable};

use crate::allocation::Allocation;

/// A larger δ table is cut off here: nobody checks it by hand, and it grows as its square.
const MOST_CATEGORIES: usize = 30;

pub(crate) fn tables(allocation: &Allocation, uses_own_class: bool) -> Result<Vec<TextTable>> {
    let Allocation { plan, amounts, neighbours, hardness, .. } = allocation;
    let table = plan.table;
    let mut tables = vec![class_sizes(table, amounts)];
    if plan.rows.is_empty() {
        return Ok(tables);
    }
    let own_class = uses_own_class.then(|| plan.own_class_neighbours(&mut Vec::new()));
    table.progress().check()?;
    let metric = plan.search.parameters().1.learn(table);
    let mut header = vec!["row", "class"];
    if neighbours.is_some() {
        header.extend(["neighbours", "distances", "r"]);
    }
    if uses_own_class {
        header.extend(["neighbours in its class", "distances"]);
    }
    if header.len() > 2 {
        tables.extend(measures(table, &metric));
    }
    header.push("rows seeded");

    let mut seeds = TextTable::new("Rows seeded", header);
    for (at, &row) in plan.rows.iter().enumerate() {
        let class = &table.schema().classes[usize::from(table.labels()[row as usize])];
        let mut cells = vec![(row + 1).to_string(), class.clone()];
        if let Some(neighbours) = neighbours {
            cells.extend(neighbour_cells(table, &metric, row, neighbours.of(at)));
            cells.push(format!(
                "{:.3}",
                hardness[at].others as f64 / hardness[at].neighbours as f64
            ));
        }
        if let Some(neighbours) = &own_class {
            cells.extend(neighbour_cells(table, &metric, row, neighbours.of(at)));
        }
        cells.push(plan.counts[at].to_string());
        seeds.rows.push(cells);
    }
    tables.push(seeds);
    Ok(tables)
}

fn class_sizes(table: &Table, amounts: &[usize]) -> TextTable {
    let sizes = table.class_sizes();
    let largest = sizes.iter().copied().max().unwrap_or(1) as f64;
    let mut working = TextTable::new(
        "New rows for each class",
        ["class", "rows", "ratio to the largest", "new rows"],
    );
    for ((name, size), amount) in table.schema().classes.iter().zip(sizes).zip(amounts) {
        let ratio = format!("{:.3}", size as f64 / largest);
        working.rows.push(vec![name.clone(), size.to_string(), ratio, amount.to_string()]);
    }
    working
}

fn measures(table: &Table, metric: &LearnedDistance) -> Vec<TextTable> {
    let header = ["column", "divisor", "a missing cell stands at"];
    let mut numeric = TextTable::new("δ in the numeric columns: |a − b| / divisor", header);
    let mut tables = Vec::new();
    for (feature, measure) in table.schema().features.iter().zip(metric.measures()) {
        match measure {
            Measure::Nominal(vdm) => tables.push(deltas(feature, vdm)),
            Measure::Numeric { mean, divisor } => {
                numeric.rows.push(vec![
                    feature.name.clone(),
                    format!("{divisor:.6}"),
                    format!("{mean:.6}"),
                ]);
            }
        }
    }
    tables.extend((!numeric.rows.is_empty()).then_some(numeric));
    tables
}

fn deltas(feature: &Feature, vdm: &Vdm) -> TextTable {
    let named =
        feature.categories().iter().map(String::as_str).zip(0..=Code::MAX).chain([("?", MISSING)]);
    let mut shown: Vec<_> = named.filter(|&(_, code)| vdm.delta(code, code).is_some()).collect();
    let mut title = format!("δ in {}", feature.name);
    if shown.len() > MOST_CATEGORIES {
        title += &format!(", for the first {MOST_CATEGORIES} of {} categories", shown.len());
        shown.truncate(MOST_CATEGORIES);
    }
    let mut working =
        TextTable::new(title, [""].into_iter().chain(shown.iter().map(|&(name, _)| name)));
    for &(name, a) in &shown {
        let deltas = shown.iter().filter_map(|&(_, b)| vdm.delta(a, b)).map(|d| format!("{d:.3}"));
        working.rows.push([name.to_string()].into_iter().chain(deltas).collect());
    }
    working
}

fn neighbour_cells(table: &Table, metric: &LearnedDistance, row: u32, near: &[u32]) -> [String; 2] {
    let points = metric.points(table, &[near, &[row]].concat());
    let numbers = near.iter().map(|&row| (row + 1).to_string());
    let distances =
        (0..near.len()).map(|at| format!("{:.3}", points.squared_distance(at, near.len()).sqrt()));
    [numbers.collect::<Vec<_>>().join(", "), distances.collect::<Vec<_>>().join(", ")]
}
