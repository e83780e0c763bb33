use anyhow::Result;
use experiments::Experiment;
use nominal_core::{Seed, Table, Working};
use rand::RngExt;

use super::{compare, print_table, row};

/// Each kind of table, and the share of its columns that are numeric.
const KINDS: [(&str, f64); 3] = [("nominal", 0.0), ("mixed", 0.5), ("numeric", 1.0)];

pub(super) fn run(tables: usize) -> Result<()> {
    let mut counts = [(0, 0); KINDS.len()];
    for case in 0..tables {
        let (kind, seed) = (case % KINDS.len(), Seed::default().derive(case));
        let table = noise(KINDS[kind].1, seed.derive(0))?;
        let comparison = compare(&Experiment::default().seed(seed.derive(1)), "noise", &table)?;
        counts[kind].0 += 1;
        counts[kind].1 += usize::from(comparison.verdicts[0].winner.is_some());
    }
    let title =
        "Winners that a default `compare` claims where the classes are independent of the columns";
    let mut results = Working::new(title, ["columns", "tables", "with a winner", "share"]);
    let all = ("all", (tables, counts.iter().map(|count| count.1).sum()));
    for (name, (tables, claims)) in KINDS.map(|kind| kind.0).into_iter().zip(counts).chain([all]) {
        let share = format!("{:.1}%", 100.0 * claims as f64 / tables as f64);
        results.rows.push(row(name, [tables.to_string(), claims.to_string(), share]));
    }
    print_table(&results);
    Ok(())
}

/// 150 to 1,000 rows, 3 to 12 columns, and a rare class of 5% to 30%.
fn noise(numeric_share: f64, seed: Seed) -> Result<Table> {
    let random = &mut seed.random();
    let (rows, columns) = (random.random_range(150..=1000), random.random_range(3..=12));
    let mut builder = Table::builder();
    for column in 0..columns {
        let (name, categories) = (format!("x{column}"), random.random_range(2..=6));
        builder = if f64::from(column) < numeric_share * f64::from(columns) {
            builder.numeric(&name, (0..rows).map(|_| f64::from(random.random_range(0..1000))))
        } else {
            builder.nominal(
                &name,
                (0..rows)
                    .map(|_| ["a", "b", "c", "d", "e", "f"][random.random_range(0..categories)]),
            )
        };
    }
    let rare = rows * random.random_range(5..=30) / 100;
    Ok(builder.target("class", (0..rows).map(|row| if row < rare { "rare" } else { "usual" }))?)
}
